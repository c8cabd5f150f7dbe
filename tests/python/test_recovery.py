"""Learning against planted truth."""

import itertools
import warnings

import numpy as np
import pytest
import scipy.sparse as sp
from killick import KillickWarning, TopicModel
from planted import draw, match, planted_topics

K = 4
STRONG = planted_topics(K, 100, 0.08)
# These anchors are rarer than the average word.
WEAK = planted_topics(K, 100, 0.008)
SEPARATE = np.kron(np.eye(K), np.full(25, 1 / 25))


def errors(truth, counts, mixtures, **settings):
    with warnings.catch_warnings(action="ignore", category=KillickWarning):
        model = TopicModel(len(truth), **settings).fit(counts)
    order, topic_error = match(truth, model.components_)
    cooccurrence = model.topic_cooccurrence_[np.ix_(order, order)]
    return topic_error, np.abs(cooccurrence - mixtures.T @ mixtures / len(mixtures)).sum()


@pytest.mark.parametrize("kind", ["single", "dirichlet", "correlated"])
@pytest.mark.parametrize(("length", "documents"), [(2, 12_000), (30, 400)])
@pytest.mark.parametrize("truth", [STRONG, WEAK], ids=["strong", "weak"])
def test_error_keeps_falling_as_documents_are_added(truth, length, documents, kind):
    corpora = [draw(truth, kind, documents * times, length) for times in (1, 10, 100)]
    for refine in (False, True):
        topic_errors, r_errors = zip(
            *(errors(truth, *c, refine=refine) for c in corpora), strict=True
        )
        # Sampling error alone would fall to 0.32 of itself at each step.
        assert all(after < 0.65 * before for before, after in itertools.pairwise(topic_errors))
        assert r_errors[2] < 0.6 * r_errors[0]
        assert max(topic_errors[2], r_errors[2]) < (0.06 if truth is STRONG else 0.15)


def test_the_algebraic_recovery_is_consistent():
    few, many = (
        errors(STRONG, *draw(STRONG, "dirichlet", n, 30), refine=False, recovery="algebraic")
        for n in (1000, 25_000)
    )
    assert max(many) < min(0.04, max(few) / 3)


def test_refinement_improves_on_the_anchors_when_documents_are_few():
    truth = planted_topics(10, 800, 0.002)
    corpus = draw(truth, "dirichlet", 900, 100)
    refined, unrefined = errors(truth, *corpus), errors(truth, *corpus, refine=False)
    assert refined[0] < 0.9 * unrefined[0]


def test_refined_topics_come_with_their_cooccurrence():
    truth = planted_topics(K, 100, 0.08)
    counts, mixtures = draw(truth, "correlated", 350, 600)
    assert TopicModel(K).fit(counts).diagnostics_["refined"]
    assert max(errors(truth, counts, mixtures)) < 0.06


@pytest.mark.parametrize(
    ("documents", "topics"), [(350, SEPARATE), (3000, STRONG)], ids=["refined", "anchors"]
)
def test_the_prior_and_the_proportions_are_recovered(documents, topics):
    counts, mixtures = draw(topics, "dirichlet", documents, 200)
    model = TopicModel(K).fit(counts)
    order, _ = match(topics, model.components_)
    assert model.alpha_ == pytest.approx(0.2, rel=0.3)
    assert np.abs(model.transform(counts)[:, order] - mixtures).sum(axis=1).mean() < 0.1
    assert list(topics[:, model.anchors_[order]].argmax(axis=0)) == list(range(K))
    assert np.count_nonzero(topics[:, model.anchors_]) == K


def test_sorted_input_duplicates_and_a_very_long_document_do_no_harm():
    counts, mixtures = draw(STRONG, "single", 2000, 60)
    clean = TopicModel(K).fit(counts).components_
    by_topic = counts[np.argsort(mixtures.argmax(axis=1))]
    assert np.array_equal(TopicModel(K).fit(by_topic).components_, clean)
    duplicated = sp.vstack([counts, counts[[0] * 200]])
    assert np.array_equal(TopicModel(K).fit(duplicated).components_, clean)
    very_long = np.zeros((1, 100))
    very_long[0, 50:70] = 50_000
    assert match(clean, TopicModel(K).fit(sp.vstack([counts, very_long])).components_)[1] < 0.03


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize(
    ("documents", "length", "k"),
    [(15, 20, 13), (150, 40, 3), (4000, 600, 5), (3000, 60, 10), (5000, 4, 5)],
)
def test_pure_noise_gets_a_warning(documents, length, k, refine):
    frequencies = 1 / np.arange(1, 401)
    counts = np.random.default_rng(0).multinomial(
        length, frequencies / frequencies.sum(), documents
    )
    with pytest.warns(KillickWarning) as caught:
        TopicModel(k, refine=refine).fit(counts)
    assert "may be noise" in str(caught[0].message)


def test_counts_like_a_single_cell_experiments():
    """Long rows, large counts, unused columns, and a few columns that dominate every row."""
    random = np.random.default_rng(0)
    expression = random.lognormal(0, 2.5, 1500) * random.lognormal(0, 0.4, (5, 1500))
    expression[:, ::10] = 0
    types = random.integers(5, size=600)
    depth = random.lognormal(8, 0.5, (600, 1))
    counts = random.poisson(depth * (expression / expression.sum(axis=1, keepdims=True))[types])
    model = TopicModel(5)
    found = model.fit_transform(counts).argmax(axis=1)
    assert len(set(zip(types, found, strict=True))) == len(set(found)) == 5
    assert not model.components_[:, ::10].any()


def test_fractional_counts_are_weights():
    counts, mixtures = draw(STRONG, "dirichlet", 3000, 80)
    assert errors(STRONG, counts * 0.37, mixtures)[0] < 0.06


def test_anchors_that_are_half_of_their_topics():
    truth = planted_topics(K, 100, 0.5)
    assert max(errors(truth, *draw(truth, "correlated", 8000, 60))) < 0.03


def test_a_vocabulary_barely_larger_than_the_topics():
    truth = planted_topics(5, 12, 0.3)
    assert max(errors(truth, *draw(truth, "dirichlet", 4000, 60))) < 0.03


def test_duplicates_of_a_short_document_count_once():
    counts, _ = draw(STRONG, "dirichlet", 500, 30)
    boilerplate = np.zeros((200, 100))
    boilerplate[:, 40:48] = 1
    assert TopicModel(K).fit(sp.vstack([counts, boilerplate])).diagnostics_["copies"] == 199


@pytest.mark.parametrize("length", [2, 3, 5, 8])
def test_documents_alike_by_chance_all_count(length):
    counts, _ = draw(planted_topics(2, 12, 0.2), "single", 20_000, length)
    assert TopicModel(2, refine=False).fit(counts).diagnostics_["copies"] < 10


def test_a_long_document_gets_its_proportions_though_topics_overlap():
    topics = 0.2 * STRONG + 0.8 * STRONG.mean(axis=0)
    mixtures = np.random.default_rng(0).dirichlet(np.ones(K), 20)
    found = TopicModel.from_topics(topics).transform(1e6 * mixtures @ topics)
    assert np.abs(found - mixtures).max() < 0.005


def test_many_topics_of_which_each_document_uses_a_few():
    """These documents are solved on a focus of their main topics."""
    random = np.random.default_rng(0)
    truth = random.dirichlet(np.full(1500, 0.02), 60)
    counts = random.multinomial(100, random.dirichlet(np.full(60, 0.05), 3000) @ truth)
    refined, anchors = (TopicModel(60, refine=r).fit(counts).components_ for r in (True, False))
    assert match(truth, refined)[1] < 0.9 * match(truth, anchors)[1]
    assert np.array_equal(TopicModel(60, n_jobs=1).fit(counts[::-1]).components_, refined)


def test_text_without_general_words_gets_no_background_topic():
    """More subjects than topics leave no gap in the spectrum, so a background is tried."""
    random = np.random.default_rng(0)
    subjects = np.kron(np.eye(12), np.full(40, 1 / 40))
    model = TopicModel(8).fit(random.multinomial(60, subjects[random.integers(12, size=3000)]))
    assert model.diagnostics_["next_eigenvalue"] > 0.8 * model.diagnostics_["eigenvalues"][-1]
    assert (model.components_ @ (subjects > 0).T).max(axis=1).min() > 0.2


FEW_DIMENSIONS = {"max_topics_in_full": 20, "spread_dimensions": 20}


def test_more_topics_than_dimensions_predict_nearly_as_well():
    """Subjects of ever smaller size leave no gap in the spectrum."""
    random = np.random.default_rng(0)
    subjects = random.dirichlet(np.full(1200, 0.02), 200)
    mixtures = random.dirichlet(0.5 / np.arange(3, 203), 3500)
    counts = random.multinomial(50, mixtures @ subjects)
    train, test = counts[:3000], counts[3000:]
    spread, full = (TopicModel(50, tuning=t).fit(train) for t in (FEW_DIMENSIONS, None))
    assert len(spread.diagnostics_["eigenvalues"]) == 20
    assert len(spread.diagnostics_["anchor_separations"]) == len(set(spread.anchors_)) == 50
    assert spread.evaluate(test).perplexity < 1.1 * full.evaluate(test).perplexity
    assert np.abs(spread.topic_cooccurrence_.sum(axis=1) - spread.shares_).sum() < 0.2
    again = TopicModel(50, tuning=FEW_DIMENSIONS, n_jobs=1).fit(train[::-1])
    assert np.array_equal(again.components_, spread.components_)
    themed = TopicModel(50, tuning=FEW_DIMENSIONS, themes={"small": [subjects[60].argmax()]})
    assert themed.fit(train).components_.shape == (50, 1200)


def test_a_gap_beyond_the_first_dimensions_is_found():
    random = np.random.default_rng(0)
    truth = random.dirichlet(np.full(1500, 0.02), 60)
    counts = random.multinomial(100, random.dirichlet(np.full(60, 0.05), 3000) @ truth)
    counted, full = (TopicModel(60, tuning=t).fit(counts) for t in (FEW_DIMENSIONS, None))
    assert np.array_equal(counted.components_, full.components_)


def test_the_short_cuts_of_a_large_corpus_find_the_same_topics():
    truth = np.random.default_rng(0).dirichlet(np.full(600, 0.1), K)
    counts, _ = draw(truth, "dirichlet", 8000, 100)
    short = TopicModel(K, tuning={"large_corpus_tokens": 0}).fit(counts)
    plain = TopicModel(K, refine=False).fit(counts)
    assert not short.diagnostics_["refined"]
    assert match(truth, short.components_)[1] < 1.05 * match(truth, plain.components_)[1]
