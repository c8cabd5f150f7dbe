"""Parents, splits and the default number of topics, against a planted hierarchy."""

import io
import json
import pickle

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError, TopicModel
from planted import nested_texts

TEXTS, LEAVES = nested_texts()


@pytest.fixture(scope="module")
def fitted():
    return TopicModel(9, n_parents=3).fit(TEXTS)


@pytest.fixture
def model(fitted):
    return pickle.loads(pickle.dumps(fitted))


def agrees(found, truth):
    """The share of the documents that are with the commonest of their kind."""
    return pd.crosstab(np.array(found, str), truth).max(axis=0).sum() / len(truth)


def test_parents_are_the_planted_families_and_change_no_topic(model):
    labels = model.label(TEXTS)
    assert agrees([label.parent for label in labels], LEAVES // 3) > 0.95
    assert agrees([label.theme for label in labels], LEAVES) > 0.95
    assert sorted(model.parents_) == [9] * 3 + [10] * 3 + [11] * 3
    parent_of = dict(zip(model.topic_ids_, model.parents_, strict=True))
    assert all(label.parent_id == parent_of.get(label.theme_id) for label in labels)
    assert [label.parent for label in labels if label.parent] == [
        label.theme for label in model.parent_level().label(TEXTS) if label.status == "ok"
    ]
    flat = TopicModel(9).fit(TEXTS)
    assert flat.parents_ is None
    assert (flat.components_ == model.components_).all()
    again = TopicModel(9, n_parents=3, n_jobs=1).fit(TEXTS[::-1])
    assert again._model.to_bytes() == model._model.to_bytes()


def test_a_parents_share_is_the_sum_of_its_childrens_everywhere(model):
    model.drop(0)
    top = model.parent_level()
    members = np.equal.outer(model.parents_, top.topic_ids_)
    assert top.shares_ == pytest.approx(model.shares_ @ members)
    assert top.transform(TEXTS) == pytest.approx(model.transform(TEXTS) @ members, abs=1e-12)
    low, _ = model.bounds(TEXTS[:5])
    assert top.bounds(TEXTS[:5])[0] == pytest.approx(low @ members)
    years = 2000 + np.arange(len(TEXTS)) % 7
    slopes = [[row.slope for row in sorted(one.trends(TEXTS, years).rows)] for one in (top, model)]
    assert slopes[0] == pytest.approx(slopes[1] @ members)
    shares = [[row.share for row in one.effects(TEXTS, years * 0).rows] for one in (top, model)]
    assert shares[0] == pytest.approx(shares[1] @ members)
    assert min(one.returned for one in top.stability(TEXTS, 2)) > 0


def test_edits_keep_the_levels_sound(model, tmp_path):
    first, second, third = model.parent_level().topic_ids_
    child = model.topic_ids_[model.parents_.index(first)]
    model.rename(second, "Second").move(child, "Second")
    assert model.parents_.count(second) == 4
    model.merge(first, third).drop("Second")
    assert model.parents_ == [first] * 5
    model.save(tmp_path / "m")
    loaded = killick.load(tmp_path / "m")
    assert loaded.parent_level().topics() == model.parent_level().topics()
    assert loaded.n_parents == 3


def test_a_refit_takes_over_the_parents_too(model):
    model.rename(9, "Mine")
    refit = TopicModel(9, n_parents=3).fit(nested_texts(seed=1)[0])
    refit.inherit(model)
    assert (refit.topic_ids_, refit.parents_) == (model.topic_ids_, model.parents_)
    assert refit.parent_level().topic_names_[0] == "Mine"


def test_impossible_edits_change_nothing(model):
    siblings = [
        id_ for id_, parent in zip(model.topic_ids_, model.parents_, strict=True) if parent == 9
    ]
    model.merge(*siblings)
    before = model._model.to_bytes()
    for message, edit in [
        ("only two levels", lambda: model.move(9, siblings[0])),
        ("only two levels", lambda: model.move(9, 10)),
        ("only under a parent", lambda: model.move(siblings[0], siblings[0])),
        ("would leave the parent 9 .* empty", lambda: model.move(siblings[0], 10)),
        ("only with other parents", lambda: model.merge(siblings[0], 10)),
        ("is a parent", lambda: model.split(9, TEXTS)),
        ("each part needs 10", lambda: model.split(siblings[0], TEXTS[:30], 2)),
        ("view of the parents", lambda: model.parent_level().rename(9, "x")),
        ("10 parents needs a topic", lambda: model.set_params(n_parents=10).fit(TEXTS)),
    ]:
        with pytest.raises(KillickError, match=message):
            edit()
        assert model._model.to_bytes() == before
    with pytest.raises(KillickError, match="no parents"):
        TopicModel(3).fit(TEXTS).parent_level()


@pytest.mark.parametrize("parts", [3, "auto"])
def test_a_split_finds_the_subtopics_and_leaves_the_rest(parts):
    model = TopicModel(3).fit(TEXTS)
    before, words, shares = model.topics(), model.components_, model.shares_
    own = np.array([label.theme_id == 1 for label in model.label(TEXTS)])
    model.split(1, TEXTS, parts)
    assert model.topic_ids_ == [0, 2, 3, 4, 5]
    assert model.topic_names_[:2] == [before[0].name, before[2].name]
    assert model.components_[:2] == pytest.approx(words[[0, 2]])
    assert model.shares_[2:] @ model.components_[2:] == pytest.approx(
        shares[1] * words[1], abs=1e-6
    )
    themes = np.array([label.theme for label in model.label(TEXTS)])
    assert agrees(themes[own], LEAVES[own]) > 0.9
    assert len(set(themes[own]) - {"Unassigned"}) >= 3


def test_the_default_has_parents_only_above_twenty_topics():
    assert TopicModel("auto").fit(TEXTS).parents_ is None
    texts, leaves = nested_texts(families=8, documents=4000)
    model = TopicModel("auto").fit(texts)
    assert len(model.topic_ids_) == 24
    assert 5 <= len(set(model.parents_)) <= 12
    assert agrees([label.parent for label in model.label(texts)], leaves // 3) > 0.85


def test_a_subject_of_one_document_in_a_hundred_gets_a_topic():
    random = np.random.default_rng(0)
    chances = 1 / np.arange(2, 17)
    for _ in range(3):
        subjects = random.choice(4, 4000, p=[0.97, 0.01, 0.01, 0.01])
        counts = random.multinomial(10, np.kron(np.eye(4), chances / chances.sum())[subjects])
        found = TopicModel("auto").fit_transform(counts).argmax(axis=1)
        assert pd.crosstab(found, subjects).max(axis=1).sum() > 3995


def test_the_commands_work_at_either_level(run, tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "side": LEAVES % 2})
    frame.to_csv(tmp_path / "t.csv", index=False)
    listed = run("fit", "t.csv", "-k9", "--parents=3", "-om").stdout.splitlines()
    assert len(listed) == 1 + 12
    parents = json.loads(run("topics", "m", "--level=parents", "--json").stdout)
    assert [one["id"] for one in parents] == [9, 10, 11]
    inferred = pd.read_csv(io.StringIO(run("infer", "m", "t.csv", "--level=parents").stdout))
    assert [*inferred][-3:] == ["topic_9", "topic_10", "topic_11"]
    for _ in range(2):
        run("label", "m", "t.csv", "-ol.csv")
    assert set(pd.read_csv(tmp_path / "l.csv").parent.dropna()) == {one["name"] for one in parents}
    assert (
        "choose that level with --level"
        in run("effects", "m", "t.csv", "--by=side", "--topic=9", ok=False).stderr
    )
    run("effects", "m", "t.csv", "--by=side", "--topic=9", "--level=parents", "--refits=2")

    run("edit", "m", "--merge=0,1", "--move=2=9", "--rename=9=Things, various", "-om")
    assert (
        "is now the topics 12, 13" in run("split", "m", "t.csv", "--topic=0", "-k2", "-om").stderr
    )
    found = json.loads(run("examples", "m", "t.csv", "--topic=Things, various,12", "--json").stdout)
    assert [one["topic"] for one in found] == [9] * 5 + [12] * 5
    assert all(TEXTS[int(one["id"]) - 1] == one["text"] for one in found)

    run("label", "m", "t.csv", "--split=8", "-oparts.csv")
    parts = pd.read_csv(tmp_path / "parts.csv")
    assert " ".join(parts.text[parts.part.eq(1).cumsum() == 1]) == TEXTS[0]
    assert (parts.part == 1).sum() == len(TEXTS)
