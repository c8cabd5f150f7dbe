"""Topics from words and embeddings together, on planted meanings."""

import csv
import pickle
import re

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError, KillickWarning, TopicModel
from sklearn.metrics import adjusted_rand_score

DIMENSIONS = 24


def word(subject, dialect, number):
    return "".join(chr(ord("a") + n) for n in (22, subject, 14, dialect, number))


def dialects(documents=1200, subjects=4, seed=0):
    """Each subject is put in three ways that share no word, so only meaning can join them."""
    random = np.random.default_rng(seed)
    truth = random.integers(subjects, size=documents)
    texts = [
        " ".join(word(subject, dialect, n) for n in random.choice(12, 4, replace=False))
        for subject, dialect in zip(truth, random.integers(3, size=documents), strict=True)
    ]
    vectors = np.eye(DIMENSIONS)[truth] + 0.2 * random.normal(size=(documents, DIMENSIONS))
    return texts, vectors.astype(np.float32), truth


TEXTS, VECTORS, TRUTH = dialects()


class Encoder:
    """Knows the subject of a planted word, and of the name "subject 2"."""

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return np.array([self.one(text) for text in texts])

    @staticmethod
    def one(text):
        if text.startswith("subject"):
            return np.eye(DIMENSIONS)[int(text[-1])]
        noise = np.random.default_rng([*text.encode()]).normal(size=DIMENSIONS)
        return np.eye(DIMENSIONS)[ord(text[1]) - ord("a") if text else 0] + 0.2 * noise


@pytest.fixture(scope="module")
def fitted():
    return TopicModel(4).fit(TEXTS, embeddings=VECTORS)


@pytest.fixture
def model(fitted):
    return pickle.loads(pickle.dumps(fitted))


def agreement(model, texts, truth, **given):
    return adjusted_rand_score(truth, [label.theme for label in model.label(texts, **given)])


def topic_of(model, subject):
    return model.topic_ids_[
        model.components_[:, model.vocabulary_.index(word(subject, 0, 0))].argmax()
    ]


def test_meaning_joins_what_words_cannot(model):
    texts, vectors, truth = dialects(400, seed=1)
    assert agreement(TopicModel(4).fit(TEXTS), texts, truth) < 0.7
    assert agreement(model, texts, truth, embeddings=vectors) > 0.95
    assert adjusted_rand_score(truth, model.transform(texts, embeddings=vectors).argmax(1)) > 0.95


def test_only_real_words_are_shown(model):
    words = {word for text in TEXTS for word in text.split()}
    assert {*model.vocabulary_} == words
    assert model.components_.shape == (4, len(words))
    assert {topic.anchor for topic in model.topics()} <= words
    assert {*" ".join(model.topic_names_).replace(",", "").lower().split()} <= words
    for text, label in zip(TEXTS, model.label(TEXTS, embeddings=VECTORS), strict=True):
        assert {*label.evidence} <= {*text.split()}
    assert model.infer(TEXTS, embeddings=VECTORS).tokens.tolist() == [4] * len(TEXTS)
    assert model.diagnostics_["documents"] == len(TEXTS)


def test_the_same_bytes_in_any_order_on_any_threads(model):
    order = np.random.default_rng(0).permutation(len(TEXTS))
    again = TopicModel(4, n_jobs=1).fit([TEXTS[i] for i in order], embeddings=VECTORS[order])
    assert again._model.to_bytes() == model._model.to_bytes()
    alone = model.transform(TEXTS[100:101], embeddings=VECTORS[100:101])
    assert (alone[0] == model.transform(TEXTS, embeddings=VECTORS)[100]).all()


@pytest.mark.parametrize("kind", ["random", "shuffled", "constant", "zero"])
def test_embeddings_that_say_nothing_change_nothing(kind):
    vectors = {
        "random": np.random.default_rng(0).normal(size=VECTORS.shape),
        "shuffled": VECTORS[::-1],
        "constant": np.ones_like(VECTORS),
        "zero": np.zeros_like(VECTORS),
    }[kind]
    with pytest.warns(KillickWarning, match="come from words alone"):
        model = TopicModel(4).fit(TEXTS, embeddings=vectors)
    assert (model.components_ == TopicModel(4).fit(TEXTS).components_).all()


def test_a_memory_budget_changes_no_byte_and_too_small_a_one_is_refused(model):
    tight = TopicModel(4, memory="135M", n_jobs=2).fit(TEXTS, embeddings=VECTORS)
    assert tight._model.to_bytes() == model._model.to_bytes()
    with pytest.raises(KillickError, match=r"needs at least 1\d\d MB"):
        TopicModel(4, memory="135M").fit(TEXTS, embeddings=np.tile(VECTORS, 50))


def test_embeddings_of_a_few_documents_do_not_take_over_the_topics():
    vectors = VECTORS * (TRUTH == 0)[:, None]
    with pytest.warns(KillickWarning, match="most documents have no embedding"):
        model = TopicModel(12).fit(TEXTS, embeddings=vectors)
    assert np.array_equal(model.components_, TopicModel(12).fit(TEXTS).components_)


def test_rows_with_no_words_no_embedding_or_another_meaning(model):
    axes = np.eye(DIMENSIONS)
    typical = VECTORS[TRUTH == 2].mean(0)
    texts = ["never seen before", "", word(1, 0, 0) + " " + word(1, 0, 1), "never seen"]
    found = model.label(
        texts, embeddings=[typical, typical, 0 * typical, axes[20] - axes[:4].sum(0)]
    )
    assert [label.status for label in found] == ["ok", "empty", "ok", "no_known_words"]
    assert [found[0].theme_id, found[2].theme_id] == [topic_of(model, 2), topic_of(model, 1)]
    assert found[0].evidence == []


def test_it_says_when_it_answers_from_words_alone(model):
    with pytest.warns(KillickWarning, match="from their words alone"):
        assert agreement(model, TEXTS, TRUTH) > 0.9
    low, high = model.bounds(TEXTS[:3])
    assert (low <= high).all()
    with pytest.warns(KillickWarning, match="no use of embeddings"):
        TopicModel(4).fit(TEXTS).label(TEXTS, embeddings=VECTORS)


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (VECTORS[1:], "1199 rows for 1200 documents"),
        (VECTORS[:, 1:], "23 dimensions, but the model's have 24"),
        (np.where(np.arange(1200)[:, None] == 7, np.nan, VECTORS), "row 7 .* NaN"),
        (VECTORS[:, ::-1], "another encoder"),
        (VECTORS[::-1], "another order"),
        (VECTORS[0], "a row of one length"),
        ("a-name", "as `encoder`"),
    ],
)
def test_wrong_embeddings_are_refused(model, vectors, message):
    before = model._model.to_bytes()
    for method in (model.label, model.update):
        with pytest.raises(KillickError, match=message):
            method(TEXTS, embeddings=vectors)
    assert model._model.to_bytes() == before


def test_edits_parents_and_files_keep_the_landmarks(tmp_path):
    model = TopicModel(4, n_parents=2).fit(TEXTS, embeddings=VECTORS)
    shares = model.transform(TEXTS, embeddings=VECTORS)
    parents = model.parent_level()
    summed = shares @ np.equal.outer(model.parents_, parents.topic_ids_)
    assert parents.transform(TEXTS, embeddings=VECTORS) == pytest.approx(summed)

    model.merge(topic_of(model, 0), topic_of(model, 1)).drop(topic_of(model, 3))
    model.split(topic_of(model, 2), TEXTS, 3).save(tmp_path / "m")
    found = killick.load(tmp_path / "m").label(TEXTS, embeddings=VECTORS)
    themes = np.array([str(label.theme_id) for label in found])
    assert np.mean(themes[TRUTH < 2] == str(topic_of(model, 0))) > 0.95
    assert np.mean(themes[TRUTH == 3] == "None") > 0.95
    assert len({*themes[TRUTH == 2]} - {"None", str(topic_of(model, 0))}) == 3


def test_an_update_gives_a_new_subject_its_landmarks(model):
    texts, vectors, truth = dialects(1000, subjects=5, seed=2)
    texts = [re.sub("weo.", "weoa", text) for text in texts]
    added = model.update(texts, embeddings=vectors).new_topics
    found = np.array([label.theme_id in added for label in model.label(texts, embeddings=vectors)])
    assert found[truth == 4].mean() > 0.9
    assert found[truth < 4].mean() < 0.02
    assert agreement(model, TEXTS, TRUTH, embeddings=VECTORS) > 0.95


def test_analyses_take_embeddings(model, tmp_path):
    groups = np.where(
        np.random.default_rng(0).random(len(TRUTH)) < 0.3 + 0.4 * (TRUTH == 0), "a", "b"
    )
    topic = topic_of(model, 0)
    result = model.effects(TEXTS, by=groups, embeddings=VECTORS, topics=[topic], refits=2)
    for row in result.rows:
        assert row.share == pytest.approx(np.mean(TRUTH[groups == row.group] == 0), abs=0.02)
    assert max(row.same_sign or 0 for row in result.rows if row.same_sign == row.same_sign) == 1
    assert min(one.similarity for one in model.stability(TEXTS, embeddings=VECTORS)) > 0.85
    assert {TRUTH[one.index] for one in model.examples(TEXTS, topic, embeddings=VECTORS)} == {0}
    thirds = np.arange(len(TEXTS)) % 3
    model.report(TEXTS, tmp_path / "r.html", by=thirds, only=[0, 1], embeddings=VECTORS)
    assert "embeddings" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_themes_by_seed_and_by_description():
    themes = {"subject 2": None, "Seeded": [word(1, dialect, 0) for dialect in range(3)]}
    model = TopicModel(4, themes=themes, encoder=Encoder()).fit(iter(TEXTS))
    found = np.array([label.theme for label in model.label(TEXTS)])
    assert np.mean((found == "subject 2") == (TRUTH == 2)) > 0.97
    assert np.mean((found == "Seeded") == (TRUTH == 1)) > 0.8
    with pytest.raises(KillickError, match="unless an `encoder`"):
        TopicModel(4, themes=["subject 2"]).fit(TEXTS, embeddings=VECTORS)


def test_an_encoder_reads_neither_markup_nor_boilerplate():
    footer = "This message is confidential and was meant only for the person to whom it was sent."
    dressed = [f"<p>{text}</p>\n{footer}" if i % 2 else text for i, text in enumerate(TEXTS)]
    encoder = Encoder()
    TopicModel(4, encoder=encoder).fit_transform(dressed)
    assert encoder.seen == TEXTS


def test_the_command_takes_arrays_and_columns(run, tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "half": np.arange(len(TEXTS)) % 2})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.assign(vector=[*VECTORS]).to_parquet(tmp_path / "t.parquet")
    np.save(tmp_path / "e.npy", VECTORS)
    np.save(tmp_path / "more.npy", np.vstack([VECTORS, VECTORS[:1]]))
    run("fit", "t.csv", "-k", 4, "--embeddings", "e.npy", "-o", "a.killick")
    run("fit", "t.parquet", "-k", 4, "--embeddings", "vector", "-o", "b.killick")
    assert (tmp_path / "a.killick").read_bytes() == (tmp_path / "b.killick").read_bytes()

    failed = run("label", "a.killick", "t.csv", "--embeddings", "more.npy", "-o", "l.csv", ok=False)
    assert "1201 rows for 1200" in failed.stderr
    assert not (tmp_path / "l.csv").exists()
    run("label", "a.killick", "t.csv", "--embeddings", "t.parquet", "-o", "l.csv")
    with (tmp_path / "l.csv").open(encoding="utf-8-sig") as file:
        assert adjusted_rand_score(TRUTH, [row["theme"] for row in csv.DictReader(file)]) > 0.95
    assert "words alone" not in run("infer", "a.killick", "t.csv", "--embeddings", "e.npy").stderr
    assert (
        "words alone; give --embeddings"
        in run("effects", "a.killick", "t.csv", "--by", "half").stderr
    )


def test_one_array_serves_every_command_despite_blank_rows_and_filters(run, tmp_path):
    lines = [f"{text},{row % 2}" for row, text in enumerate(TEXTS)]
    lines[5] = ",1"
    (tmp_path / "t.csv").write_text("\n".join(["text,half", *lines[:9], ",", *lines[9:], ","]))
    np.save(tmp_path / "e.npy", VECTORS)
    for chosen, truth in ([], TRUTH), (["--where=half=0"], TRUTH[::2]):
        given = "t.csv", "--embeddings", "e.npy", *chosen
        run("fit", *given, "-k", 4, "-o", "m")
        run("label", "m", *given, "-o", "l.csv")
        found = pd.read_csv(tmp_path / "l.csv").dropna(subset="half")
        assert adjusted_rand_score(truth, found.theme) > 0.95


def test_a_hundred_rows_out_of_order_are_refused(model):
    with pytest.raises(KillickError, match="another order"):
        model.label(TEXTS[:100], embeddings=VECTORS[100:200])
