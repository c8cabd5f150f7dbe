"""With many topics, the inverse and the standard errors work from a sparse sketch of them."""

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel


@pytest.fixture(scope="module")
def topics():
    """Each has a few words of its own above an even floor, as a fitted topic does."""
    counts = np.random.default_rng(0).gamma(0.01, 300, (141, 1500)) + 0.02
    return counts / counts.sum(axis=1, keepdims=True)


def model_of(topics, n_jobs):
    return TopicModel.from_topics(topics).set_params(n_jobs=n_jobs)


def test_the_certificate_holds_for_the_topics_themselves(topics):
    model = model_of(topics, 1)
    found, exact = model.inverse(), model.components_.T
    assert np.abs(found.matrix @ exact - np.eye(len(topics))).max() < 1e-9
    proven = np.diag(found.witnesses) / np.abs(exact @ found.witnesses.T).sum(axis=0)
    assert (np.abs(found.matrix).max(axis=1) <= 1.01 * proven).all()
    assert (model_of(topics, 2).inverse().matrix == found.matrix).all()


def test_standard_errors_match_the_formula_whatever_documents_are_beside(topics):
    model = model_of(topics, 2)
    counts = killick.simulate(model, 19, 400).counts
    found = model.infer(counts, standard_errors=True)
    for shares, errors in zip(found.proportions, found.standard_errors, strict=True):
        x = np.maximum(shares, 0.5 / 400)
        covariance = np.linalg.inv(topics / (x @ topics) @ topics.T) - np.outer(x, x) / x.sum()
        assert errors == pytest.approx(np.sqrt(np.diag(covariance) / 400), rel=0.005)
    alone = model.infer(counts[5:6], standard_errors=True)
    assert (alone.standard_errors == found.standard_errors[5]).all()


@pytest.mark.parametrize("asked", [{"confidence": 0.9}, {"standard_errors": True}])
def test_too_many_topics_to_invert_are_refused(asked):
    with pytest.raises(KillickError, match="limited to 2000 topics"):
        TopicModel.from_topics(np.eye(2001)).infer(np.ones((1, 2001)), **asked)


def test_one_text_at_a_time_gives_what_a_batch_does():
    words = ["apple", "pear", "bus", "train", *(f"word{i}" for i in range(2000))]
    model = TopicModel.from_topics(np.random.default_rng(1).gamma(0.3, 1, (3, 2004)), words)
    texts = ["Train, apple, train and bus", "", "nothing known", "pear \ud83d pear"] * 10
    assert (
        np.vstack([model.transform([t]) for t in texts]) == model.infer(texts).proportions
    ).all()
    assert [model.label([text])[0] for text in texts] == model.label(texts)
