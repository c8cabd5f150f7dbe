"""Adding documents to a model, and keeping ids through a refit."""

import json

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel
from planted import THEMES, draw, match, planted_topics, themed_texts

TRUTH = planted_topics(6, 300, 0.03)
COUNTS, _ = draw(TRUTH, "dirichlet", 8000, 40)


def test_updates_approach_the_fit_of_all_documents():
    model = TopicModel(6).partial_fit(COUNTS[:1000])
    names, (order, first_error) = model.topic_names_, match(TRUTH, model.components_)
    for start in (1000, 3000, 5000):
        model.partial_fit(COUNTS[start : start + 2000])
    assert (model.topic_names_, model.diagnostics_["documents"]) == (names, 7000)
    same_order, error = match(TRUTH, model.components_)
    assert same_order.tolist() == order.tolist()
    assert error < 0.6 * first_error
    whole = TopicModel(6).fit(COUNTS[:7000])
    assert model.score(COUNTS[7000:]) == pytest.approx(whole.score(COUNTS[7000:]), abs=0.005)
    own = match(whole.components_, model.components_)[0]
    assert model.topic_cooccurrence_[np.ix_(own, own)] == pytest.approx(
        whole.topic_cooccurrence_, abs=0.02
    )


def test_old_counts_keep_their_weight():
    model = TopicModel(3).fit(themed_texts(300))
    fruit = model.label(["apple"])[0].theme_id
    summary = model.update(themed_texts(300, seed=1)[::3])
    assert model.shares_[fruit] == pytest.approx(0.5, abs=0.01)
    assert summary.topics[fruit].share_of_new == pytest.approx(1, abs=0.01)
    assert summary.unexplained < 0.01
    assert max(topic.moved for topic in summary.topics) < 0.05


@pytest.mark.parametrize("as_counts", [False, True])
def test_new_words_join_their_topic_and_a_new_subject_is_unexplained(as_counts):
    model = TopicModel(3).fit(themed_texts(300))
    old, fruit = model.vocabulary_, model.label(["apple"])[0].theme_id
    texts = [f"{text} quince" if i % 3 == 0 else text for i, text in enumerate(themed_texts(90, 1))]
    counts, words = killick.count_words(texts)
    summary = model.update(counts, vocabulary=words) if as_counts else model.update(texts)
    assert (model.vocabulary_, summary.new_words) == ([*old, "quince"], ["quince"])
    assert model.label(["quince"])[0].theme_id == fruit
    assert max(summary.topics, key=lambda topic: topic.moved).id == fruit
    assert "quince" in summary.topics[fruit].gained
    random = np.random.default_rng(0)
    tools = [
        " ".join(random.choice(["saw", "drill", "plane", "chisel", "vice"], 12)) for _ in range(30)
    ]
    summary = model.update(themed_texts(90, 2) + tools)
    assert summary.unexplained == pytest.approx(0.25, abs=0.03)
    assert "drill" in summary.unexplained_words[:5]
    assert summary.new_topics == [3] == [model.label(["drill"])[0].theme_id]


def test_edits_seeds_and_stems_hold_through_an_update():
    model = TopicModel(3, themes={"Fruit": "apple", "Go": "bus"}, stem=True).fit(themed_texts(300))
    size, ids = len(model.vocabulary_), model.drop("Go").topic_ids_
    model.update(["apples apples harp cello violins"] * 3 + themed_texts(60, 1))
    assert (model.topic_ids_, len(model.vocabulary_)) == (ids, size)
    assert np.count_nonzero(model.components_[:, model.vocabulary_.index("apple")]) == 1
    assert [label.status for label in model.label(["pears", "tram taxi"])] == [
        "ok",
        "dropped_topic",
    ]


@pytest.mark.parametrize("stem", [False, True])
def test_a_word_too_rare_in_each_update_enters_over_several(tmp_path, stem):
    TopicModel(3, stem=stem).fit(themed_texts(2500)).save(tmp_path / "m")
    entered = []
    for batch in range(4):
        texts = themed_texts(20, seed=batch + 1)
        texts[0] += " quinces" if stem and batch % 2 else " quince"
        texts[3] += " quinces" if stem and batch % 2 else " quince"
        texts[6] += " medlar"
        model = killick.load(tmp_path / "m")
        entered.append(model.update(texts).new_words)
        model.save(tmp_path / "m")
    assert entered == [[], [], ["quince"], []]
    assert model.label(["quince"])[0].theme_id == model.label(["apple"])[0].theme_id
    assert b"medlar" not in (tmp_path / "m").read_bytes()


def test_an_update_that_fails_changes_nothing():
    model = TopicModel(6).fit(COUNTS[:1000])
    before = model.components_
    for data, message in [
        (COUNTS[:9, :50], "features"),
        (["text"], "no words"),
        (COUNTS[:0], "no doc"),
    ]:
        with pytest.raises(KillickError, match=message):
            model.update(data)
    np.testing.assert_array_equal(model.components_, before)
    with pytest.raises(KillickError, match="another tool"):
        TopicModel.from_topics(TRUTH).update(COUNTS)


def test_a_refit_takes_ids_and_names_and_never_gives_an_id_twice():
    def fitted(subjects):
        texts = [text for i, text in enumerate(themed_texts(300)) if i % 3 in subjects]
        return TopicModel(len(subjects)).fit(texts)

    def id_of(model, subject):
        return model.label([" ".join(THEMES[subject])])[0].theme_id

    first, second, third = fitted([0, 1, 2]), fitted([0, 1]), fitted([0, 1, 2])
    first.rename(id_of(first, 0), "Fruit").drop(id_of(first, 1))
    assert [topic.id for topic in second.inherit(first)] == [id_of(first, 2)]
    assert (second.topic_ids_, second.topic_names_) == ([id_of(first, 0)], ["Fruit"])
    assert third.inherit(second) == []
    assert [id_of(third, subject) for subject in range(3)] == [id_of(first, 0), None, 3]
    assert third.topic_names_[0] == "Fruit"


def test_the_commands(run, tmp_path):
    (tmp_path / "old.txt").write_text("\n".join(themed_texts(300)))
    (tmp_path / "new.txt").write_text("\n".join(f"{t} quince" for t in themed_texts(90, 1)[::3]))
    run("fit", "old.txt", "-k", 3, "--theme", "Fruit=apple", "-o", "m")
    assert "above all: quince" in run("update", "m", "new.txt", "-o", "grown").stdout
    assert json.loads(run("update", "m", "new.txt", "-o", "m", "--json").stdout)["new_words"] == [
        "quince"
    ]
    assert (tmp_path / "m").read_bytes() == (tmp_path / "grown").read_bytes()
    said = run("fit", "old.txt", "new.txt", "-k", 3, "--like", "m", "-o", "refit").stderr
    assert "new topics: none; gone: none" in said
    assert (
        killick.load(tmp_path / "refit").topic_names_ == killick.load(tmp_path / "m").topic_names_
    )


def test_a_corpus_updates_by_the_models_own_rules(run, tmp_path):
    TopicModel(3, extra_stop_words=["spam"], min_documents=4).fit(themed_texts(300)).save(
        tmp_path / "m"
    )
    texts = [f"{t} spam quince {'medlar' * (i < 3)}" for i, t in enumerate(themed_texts(30, 1))]
    (tmp_path / "t.txt").write_text("\n".join(texts))
    run("corpus", "t.txt", "-o", "c")
    for source in ("t.txt", "c"):
        run("update", "m", source, "-o", f"{source}.killick")
    assert killick.load(tmp_path / "c.killick").vocabulary_[24:] == ["quince"]
    assert (tmp_path / "c.killick").read_bytes() == (tmp_path / "t.txt.killick").read_bytes()


def test_words_too_rare_to_enter_are_unexplained_and_tokens_stay_tokens():
    texts = themed_texts(300)
    model = TopicModel(3).fit(texts)
    unknown = [text + "".join(f" w{i}x{j}" for j in range(12)) for i, text in enumerate(texts[:30])]
    assert model.update(unknown).unexplained == pytest.approx(0.5, abs=0.02)
    with pytest.raises(KillickError, match="none of the model's words"):
        model.update(["zzq qqz"])
    with pytest.raises(KillickError, match="give it lists of tokens"):
        TopicModel(3).fit([text.split()[1:] for text in texts]).update(texts)


def with_new_subjects(seed, subjects=2):
    """Documents of six planted topics, and a batch in which a tenth each is of some others."""
    random = np.random.default_rng(seed)
    topics = planted_topics(8, 2000, 0.03, seed)
    topics[6, 1000:1200] *= 50
    topics[7, 1200:1400] *= 50
    topics[:6, 1000:] /= 50
    topics /= topics.sum(axis=1, keepdims=True)
    shares = np.array([*[(1 - subjects / 10) / 6] * 6, *[0.1] * subjects, *[0] * (2 - subjects)])
    own = random.choice(8, 1500, p=shares)
    return (
        random.multinomial(30, topics[random.integers(6, size=3000)]),
        random.multinomial(30, topics[own]),
        own,
    )


@pytest.mark.parametrize("parents", [None, 2])
def test_each_new_subject_gets_a_topic_with_an_unused_id(parents, tmp_path):
    old, batch, truth = with_new_subjects(0)
    model = TopicModel(6, n_parents=parents).fit(old).drop(5)
    before = model.topics()
    summary = model.update(batch)
    first = 8 if parents else 6
    assert summary.new_topics == [first, first + 1] == model.topic_ids_[5:]
    assert [(one.id, one.name, one.parent) for one in before] == [
        (one.id, one.name, one.parent) for one in model.topics()[:5]
    ]
    themes = np.array([label.theme_id for label in model.label(batch)])
    for id_ in summary.new_topics:
        subject = np.bincount(truth[themes == id_]).argmax()
        assert subject >= 6
        assert np.mean((themes == id_) == (truth == subject)) > 0.99
    assert [one.share_of_new for one in summary.topics[5:]] == pytest.approx([0.115] * 2, abs=0.025)
    model.save(tmp_path / "m")
    assert killick.load(tmp_path / "m").topics() == model.topics()


def test_more_of_the_same_adds_no_topic():
    for seed in range(10):
        old, batch, truth = with_new_subjects(seed, subjects=0)
        assert TopicModel(6).fit(old).update(batch[truth <= seed % 6]).new_topics == []


def test_the_number_of_topics_can_be_held():
    old, batch, _ = with_new_subjects(1)
    with pytest.warns(killick.KillickWarning, match="seems to have a new subject"):
        assert len(TopicModel(6).fit(old).update(batch, new_topics=1).new_topics) == 1
    with pytest.warns(killick.KillickWarning, match="seems to have a new subject"):
        assert TopicModel(6).fit(old).partial_fit(batch).transform(batch).shape[1] == 6


def test_a_half_life_lets_the_earlier_documents_fade():
    fruit = themed_texts(900, 5)[::3]
    shares = {}
    for half_life in (None, 300, 30):
        model = TopicModel(3).fit(themed_texts(300))
        model.update(fruit, half_life=half_life)
        shares[half_life] = model.shares_.max()
    assert [*shares.values()] == pytest.approx([400 / 600, 350 / 450, 1], abs=0.02)
    with pytest.raises(KillickError, match="half_life must be above 0"):
        model.update(fruit, half_life=0)
