"""Near copies count once in learning, and are quoted once."""

import killick
import numpy as np
import pytest
from form_letters import FORM, SUBJECTS, letters, subject_texts
from killick import TopicModel
from killick._report import excerpts


def share_of(words, model):
    """Each topic's probability of those words."""
    return model.components_[:, np.isin(model.vocabulary_, words)].sum(axis=1)


@pytest.mark.parametrize("reordered", [False, True])
def test_a_campaign_of_form_letters_takes_no_topic(reordered):
    texts = subject_texts(600) + letters(500, reordered)
    model = TopicModel(3).fit(texts)
    assert share_of(FORM, model).max() < 0.1
    assert min(share_of(subject, model).max() for subject in SUBJECTS) > 0.8
    as_given = TopicModel(3, clean=False).fit(texts)
    assert as_given.diagnostics_["near_copies"] == 0
    assert share_of(FORM, as_given).max() > 0.5


def test_the_same_letters_are_left_out_in_any_order_and_on_any_threads():
    texts = subject_texts(300) + letters(500, reordered=True)
    model = TopicModel(3, refine=False, n_jobs=1).fit(texts)
    assert 490 <= model.diagnostics_["near_copies"] < 500
    other = TopicModel(3, refine=False, n_jobs=3).fit(texts[::-1])
    assert other._model.to_bytes() == model._model.to_bytes()
    counts, _ = killick.count_words(texts)
    assert TopicModel(3, refine=False).fit(counts).diagnostics_["near_copies"] == 0


@pytest.mark.parametrize(("length", "stock"), [(6, 10), (20, 12), (14, 40), (60, 30), (400, 100)])
def test_texts_that_are_alike_by_chance_all_count(length, stock):
    model = TopicModel(3, refine=False).fit(subject_texts(1500, length, stock))
    assert model.diagnostics_["near_copies"] == 0


def test_a_formula_does_not_make_copies_of_different_subjects():
    random = np.random.default_rng(0)
    titles = [[*FORM[:8], *random.choice(SUBJECTS[i % 3], 5, replace=False)] for i in range(900)]
    texts = [" ".join(random.permutation(title)) for title in titles]
    model = TopicModel(3, refine=False, max_document_share=1).fit(texts)
    assert model.diagnostics_["near_copies"] == 0


def test_a_report_quotes_one_of_the_near_copies(monkeypatch, tmp_path):
    texts = subject_texts(300)
    # In another order each time, or they would be taken out as boilerplate.
    shuffled = np.random.default_rng(0).permutation
    texts += [" ".join(shuffled([*SUBJECTS[0][:90], own])) for own in SUBJECTS[0][100:112]]
    quoted, find = [], excerpts.best_documents

    def watched(*arguments):
        quoted.extend(find(*arguments))
        return quoted

    monkeypatch.setattr(excerpts, "best_documents", watched)
    TopicModel(3).fit(texts).report(texts, tmp_path / "r.html", stability=False)
    assert [len(documents) for documents in quoted] == [5, 5, 5]
    assert sum(one["row"] >= 300 for documents in quoted for one in documents) == 1


def test_a_campaign_is_one_cluster_in_a_comparison():
    texts = subject_texts(300)
    shuffled = np.random.default_rng(0).permutation
    campaign = [" ".join(shuffled([*SUBJECTS[0][:60], own])) for own in SUBJECTS[0][60:]]
    groups = ["north"] * 150 + ["south"] * (150 + len(campaign))
    model = TopicModel(3).fit(texts)
    with pytest.warns(killick.KillickWarning, match="few clusters in south"):
        rows = model.effects(texts + campaign, by=groups).rows
    assert {(row.documents, row.clusters) for row in rows} == {(150, 150), (240, 151)}
    assert not any(row.p < 0.05 for row in rows if row.group == "south")
