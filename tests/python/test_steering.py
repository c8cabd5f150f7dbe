"""Seeded themes and edits."""

import csv
import json
import pickle

import killick
import numpy as np
import pytest
from killick import KillickError, KillickWarning, TopicModel
from planted import THEMES, draw, match, planted_topics, themed_texts


@pytest.fixture(scope="module")
def planted():
    truth = planted_topics(6, 300, 0.04)
    counts, mixtures = draw(truth, "dirichlet", 4000, 40)
    return truth, counts, mixtures, TopicModel(6).fit(counts)


def fresh(model):
    return pickle.loads(pickle.dumps(model))


def test_themes_find_their_planted_topics_beside_free_ones(planted):
    truth, counts, *_ = planted
    model = TopicModel(6, themes={"Two": [2], "Five": [5]}).fit(counts)
    order, error = match(truth, model.components_)
    assert error < 0.15
    assert [model.topic_names_[order[j]] for j in (2, 5)] == ["Two", "Five"]
    assert np.flatnonzero(model.components_[:, 2]).tolist() == [order[2]]
    assert model.anchors_[order[2]] == 2


@pytest.mark.parametrize("refine", [True, False])
def test_seeds_hold_even_against_the_data(refine):
    themes = {"Odd": "Apple, TRAIN", "Music": ["violin", "piano"]}
    model = TopicModel(4, themes=themes, refine=refine).fit(themed_texts(600))
    for name, word in [("Odd", "apple"), ("Odd", "train"), ("Music", "piano")]:
        users = np.flatnonzero(model.components_[:, model.vocabulary_.index(word)])
        assert [model.topic_names_[j] for j in users] == [name]
    np.testing.assert_allclose(model.components_.sum(axis=1), 1)
    assert model.label(["harp cello flute" if refine else "piano"])[0].theme == "Music"


def test_a_narrow_theme_does_not_take_over_the_subject_around_it():
    texts = themed_texts(900) + [f"quince jam {word}" for word in THEMES[0]] * 2
    model = TopicModel(4, themes={"Jam": "quince"}).fit(texts)
    themes = [label.theme for label in model.label(texts)]
    assert set(themes[900:]) == {"Jam"}
    assert "Jam" not in themes[:900]


def subject_texts(subjects, count, seed=0):
    """Text i has three words of subject subjects[i % len(subjects)], and two that all use."""
    random = np.random.default_rng(seed)
    falling = 1 / np.arange(1, 13)
    texts = []
    for subject in np.resize(subjects, count):
        own = random.choice(12, 3, p=falling / falling.sum())
        words = [f"s{subject}w{word}" for word in own]
        texts.append(" ".join(words + [f"any{word}" for word in random.choice(40, 2)]))
    return texts


SEEDED = {"A": "s0w0", "B": "s1w0", "C": "s2w0"}


@pytest.fixture(scope="module")
def twelve_subjects():
    return subject_texts(range(12), 3600), np.resize(range(12), 3600)


@pytest.mark.filterwarnings("ignore:these topics predict")  # Unrefined, so few cannot.
@pytest.mark.parametrize(("k", "refine"), [(4, True), (6, True), (12, True), (4, False)])
def test_themes_keep_to_their_subjects_when_topics_are_few(twelve_subjects, k, refine):
    texts, subjects = twelve_subjects
    model = TopicModel(k, themes=SEEDED, refine=refine).fit(texts)
    labels = np.array([label.theme for label in model.label(texts)])
    for subject, (name, seed) in enumerate(SEEDED.items()):
        assert np.mean(subjects[labels == name] == subject) > 0.95
        if not refine:
            continue
        searched = np.array([seed in text.split() for text in texts])
        assert np.sum(labels[subjects == subject] == name) > 1.25 * searched.sum()
        topic = model.topic_names_.index(name)
        foreign = [not word.startswith((f"s{subject}w", "any")) for word in model.vocabulary_]
        assert model.components_[topic, foreign].sum() < 0.02
        assert 0.5 / 12 < model.shares_[topic] < 1.5 / 12


def test_with_no_free_topic_other_subjects_are_unassigned(twelve_subjects, tmp_path):
    texts, subjects = twelve_subjects
    with pytest.warns(KillickWarning, match="other subjects too"):
        TopicModel(3, themes=SEEDED).fit(texts).save(tmp_path / "m")
    model = killick.load(tmp_path / "m")
    assert model.n_components == 3
    assert sorted(model.topic_names_) == [*SEEDED]
    assert model._model.edits == []
    labels = model.label(texts)
    statuses = np.array([label.status for label in labels])
    assert np.mean(statuses[subjects >= 3] == "dropped_topic") > 0.98
    assert np.mean(statuses[subjects < 3] == "ok") > 0.85
    assert len(model.stability(texts)) == 3

    roomy = TopicModel(4, themes=SEEDED).fit(texts)
    ids = dict(zip(roomy.topic_names_, roomy.topic_ids_, strict=True))
    assert len(model.inherit(roomy)) == 1
    assert model.topic_ids_ == [ids[name] for name in model.topic_names_]
    assert [label.theme for label in model.label(texts)] == [label.theme for label in labels]
    roomy.inherit(model)
    assert len(roomy.topic_ids_) == 4


def test_a_row_of_everyday_words_gets_no_theme():
    model = TopicModel(3, themes=SEEDED).fit(subject_texts(range(3), 900))
    assert not model.infer(["any1"]).dropped.any()
    everyday, telling = model.label(["any1", "any1 s1w5"])
    assert (everyday.theme, everyday.status) == ("Unassigned", "little_evidence")
    assert telling.theme == "B"


def test_an_update_keeps_themes_from_new_subjects(twelve_subjects, tmp_path):
    TopicModel(4, themes=SEEDED).fit(twelve_subjects[0]).save(tmp_path / "m")
    model = killick.load(tmp_path / "m")
    later = subject_texts([0, 20, 21, 22], 2400, seed=1)
    later[::4] = [f"{text} novelty" for text in later[::4]]
    for start in range(0, len(later), 800):
        model.update(later[start : start + 800])
    labels = np.array([label.theme for label in model.label(later)])
    assert np.mean(labels[::4] == "A") > 0.9
    assert np.isin(np.delete(labels, np.s_[::4]), [*SEEDED]).mean() < 0.01
    assert model.label(["novelty"])[0].theme == "A"


def test_a_narrow_theme_keeps_its_cap_through_updates(tmp_path):
    jam = [f"quince jam {word}" for word in THEMES[0]] * 2
    TopicModel(4, themes={"Jam": "quince"}).fit(themed_texts(900) + jam).save(tmp_path / "m")
    model = killick.load(tmp_path / "m")
    for seed in range(1, 4):
        later = themed_texts(900, seed) + [f"jam {text}" for text in subject_texts([0], 300, seed)]
        model.update(later)
    cap = 3 * (len(jam) + 1) / model.diagnostics_["documents"]
    assert model.shares_[model.topic_names_.index("Jam")] < cap
    assert "Jam" not in [label.theme for label in model.label(later)]


@pytest.mark.filterwarnings("ignore:every topic is a theme")
def test_two_themes_can_share_one_subject_or_be_all_there_is():
    texts = themed_texts(300)
    for k in (2, 4):
        model = TopicModel(k, themes={"A": "apple", "P": "pear"}).fit(texts)
        assert [label.theme for label in model.label(["apple", "pear"])] == ["A", "P"]


def test_a_missing_seed_is_named_and_an_empty_theme_is_an_error():
    texts = themed_texts(90)
    with pytest.warns(KillickWarning, match='Fruit.*"aple"'):
        TopicModel(3, themes={"Fruit": "pear,aple"}).fit(texts)
    with pytest.warns(KillickWarning, match='another theme also has "bus"'):
        TopicModel(3, themes={"Fruit": "pear,bus", "Travel": "bus,tram"}).fit(texts)
    for themes, message in [
        ({"Fruit": "aple"}, 'Fruit has no seed word left.*"aple"'),
        ({"Fruit": ""}, "no seed word left"),
        ({"Unassigned": "pear"}, "no theme"),
        (dict(zip("abcd", THEMES[0], strict=False)), "4 themes count among"),
        ("pear", "must map names"),
        (["pear"], "unless an `encoder`"),
    ]:
        with pytest.raises(KillickError, match=message):
            TopicModel(3, themes=themes).fit(texts)


def test_seeds_survive_stop_words_rarity_and_stemming():
    texts = [*themed_texts(600), "it apple pear plum", "kiwis apple pear melon"]
    model = TopicModel(3, themes={"Fruit": "IT,kiwi,apples"}, stem=True, max_words=24).fit(texts)
    assert {"it", "kiwis"} <= set(model.vocabulary_)
    assert [label.theme for label in model.label(["it", "kiwi", "apple"])] == ["Fruit"] * 3
    with pytest.warns(KillickWarning, match="counts as 'tram'"):
        assert "on" not in TopicModel(3, themes={"Go": "on tram"}).fit(texts).vocabulary_


def test_a_merge_is_the_mixture_and_other_ids_stay(planted):
    _, counts, _, model = planted
    edited = fresh(model).merge(4, 1).rename(4, "Both")
    assert edited.topic_ids_ == [0, 2, 3, 4, 5]
    assert edited.topic_names_ == [
        model.topic_names_[j] if j != 4 else "Both" for j in (0, 2, 3, 4, 5)
    ]
    joining = np.eye(6)[[0, 2, 3, 4, 5]]
    joining[3, 1] = 1
    np.testing.assert_allclose(edited.shares_, joining @ model.shares_)
    np.testing.assert_allclose(edited.alpha_, joining @ model.alpha_, rtol=1e-6)
    mixed = joining * model.shares_ @ model.components_ / edited.shares_[:, None]
    np.testing.assert_allclose(edited.components_, mixed, atol=1e-7)
    joint = joining @ model.topic_cooccurrence_ @ joining.T
    np.testing.assert_allclose(edited.topic_cooccurrence_, joint)
    assert np.abs(edited.transform(counts) - model.transform(counts) @ joining.T).mean() < 0.03


@pytest.mark.parametrize("method", ["auto", "mle", "variational"])
def test_a_dropped_topic_keeps_its_words_from_the_others(planted, method):
    _, counts, _, model = planted
    before = model.transform(counts[:200], method)
    after = fresh(model).drop(5).infer(counts[:200], method)
    np.testing.assert_allclose(after.dropped, before[:, 5], atol=2e-3)
    np.testing.assert_allclose(after.proportions.sum(axis=1), 1)
    kept = after.proportions * (1 - after.dropped[:, None])
    np.testing.assert_allclose(kept, before[:, :5], atol=2e-3)


def test_intervals_cover_the_shares_of_what_remains():
    truth = planted_topics(4, 200, 0.1)
    counts, mixtures = draw(truth, "dirichlet", 300, 3000)
    low, high = TopicModel.from_topics(truth).drop(1).bounds(counts)
    remaining = np.delete(mixtures, 1, axis=1)
    remaining /= remaining.sum(axis=1, keepdims=True)
    assert ((low <= remaining + 1e-9) & (remaining <= high + 1e-9)).all(axis=1).mean() >= 0.95
    assert np.median(high - low) < 0.2


def test_edits_are_saved_and_drop_a_stored_inverse(planted, tmp_path):
    _, counts, _, model = planted
    edited = fresh(model)
    edited.inverse(store=True)
    edited.merge(0, 1).drop(3).merge(2, 0).drop(5).rename(4, "Café").save(tmp_path / "m")
    loaded = killick.load(tmp_path / "m")
    assert loaded.topics() == edited.topics()
    assert loaded.inverse().matrix.shape == (2, 300)
    np.testing.assert_array_equal(loaded.infer(counts).dropped, edited.infer(counts).dropped)
    for edit, message in [
        (lambda: loaded.drop(1), "topic 1 was merged into topic 2"),
        (lambda: loaded.rename(3, "x"), "topic 3 was dropped"),
        (lambda: loaded.merge(2, 9), "no topic 9"),
        (lambda: loaded.merge(2, 2), "twice"),
        (lambda: loaded.merge(2), "two topics"),
        (lambda: loaded.drop(2, "Café"), "must remain"),
        (lambda: loaded.rename(2, "Café"), "already"),
        (lambda: loaded.rename(2, "a\nb"), "one line"),
    ]:
        with pytest.raises(KillickError, match=message):
            edit()
    assert loaded.topics() == edited.topics()


def test_topics_with_the_same_words_get_different_names():
    names = TopicModel.from_topics([[5, 4, 3], [5, 4, 3], [5, 4, 3]], [*"abc"]).topic_names_
    assert names == ["a b c", "a b c #1", "a b c #2"]


def test_ids_and_names_are_the_same_everywhere(run, tmp_path):
    (tmp_path / "t.txt").write_text("\n".join(themed_texts(300)))
    run("fit", "t.txt", "-k", 5, "--theme", "Fruit=apple", "--theme", "Fruit=pear", "-o", "m")
    first = killick.load(tmp_path / "m")
    fruit = first.topic_names_.index("Fruit")
    gone, merged, *kept = (id_ for id_ in range(5) if id_ != fruit)
    edits = "--drop", gone, "--merge", f"Fruit,{merged}", "--rename", f"{kept[1]}=Last, a=b"
    assert "Last, a=b" in run("edit", "m", *edits, "-o", "m").stdout
    model = killick.load(tmp_path / "m")
    ids = sorted([fruit, *kept])
    names = {fruit: "Fruit", kept[0]: first.topic_names_[kept[0]], kept[1]: "Last, a=b"}
    assert {t.id: t.name for t in model.topics()} == names
    assert {t["id"]: t["name"] for t in json.loads(run("topics", "m", "--json").stdout)} == names
    assert {
        t["id"]: t["name"] for t in json.loads(run("stability", "m", "t.txt", "--json").stdout)
    } == names
    columns = [f"topic_{id_}" for id_ in ids]
    assert [*model.get_feature_names_out()] == columns
    assert next(csv.reader(run("infer", "m", "t.txt").stdout.splitlines()))[3:] == columns
    assert next(csv.reader(run("export", "m").stdout.splitlines()))[1:] == columns
    keys = run("export", "m", "--to", "mallet-keys").stdout.splitlines()
    assert [int(line.split()[0]) for line in keys] == ids
    proportions = model.transform(themed_texts(300))
    lines = run("export", "m", "t.txt", "--to", "mallet-doc-topics").stdout.splitlines()
    np.testing.assert_allclose(np.loadtxt(lines)[:, 2:][:, ids], proportions)
    np.testing.assert_allclose(
        model.to_pyldavis(themed_texts(300))["doc_topic_dists"][:, ids], proportions
    )
    assert "nothing to do" in run("edit", "m", "-o", "m", ok=False).stderr


def test_a_notebook_shows_a_table_in_which_names_stay_text(themed):
    table = fresh(themed).rename(0, "<b>$x$")._repr_html_()
    assert table.count("<tr>") == 4
    assert "&lt;b&gt;" in table
    assert TopicModel()._repr_html_() is None
