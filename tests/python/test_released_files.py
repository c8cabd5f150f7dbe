"""Files that the first release wrote from made-up text, with what it said of them.

The model has stems, phrases, two languages, the stop words Zorblat and Quuxington, parts of an
address as words, a seeded theme, a merge, a drop and an inverse. The corpus is split into
paragraphs and keeps a column. Never write these files again.
"""

import json
import pickle
from pathlib import Path

import killick
import numpy as np
import pytest

FOLDER = Path(__file__).parents[1] / "data" / "released"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
TEXTS = EXPECTED["texts"]

pytestmark = pytest.mark.filterwarnings("ignore::killick.KillickWarning")


@pytest.fixture
def model():
    return killick.load(FOLDER / "model-3.killick")


@pytest.mark.parametrize("saved_again", [False, True])
def test_the_model_gives_the_same_names_and_proportions(model, tmp_path, saved_again):
    if saved_again:
        model.save(tmp_path / "again")
        model = killick.load(tmp_path / "again")
    assert (model.topic_ids_, model.topic_names_) == (EXPECTED["ids"], EXPECTED["names"])
    assert list(model.vocabulary_) == EXPECTED["vocabulary"]
    assert model.infer(TEXTS).tokens.tolist() == EXPECTED["tokens"]
    np.testing.assert_allclose(model.transform(TEXTS), EXPECTED["proportions"], atol=1e-4)
    assert model._model.stored_inverse().delta == 0.01
    linear = model.transform(TEXTS, "tli", delta=0.01)
    np.testing.assert_allclose(linear, EXPECTED["tli_proportions"], atol=1e-4)
    assert model.label(["harp cello"])[0].status == "dropped_topic"


def test_the_settings_that_chose_the_words_are_migrated(model, tmp_path):
    model.save(tmp_path / "again")
    from_corpus = killick.TopicModel(5).fit(killick.open_corpus(FOLDER / "corpus-1"))
    from_corpus.save(tmp_path / "from_corpus")
    for path, least in (FOLDER / "model-3.killick", 3), ("again", 3), ("from_corpus", None):
        loaded = killick.load(tmp_path / path)
        assert (loaded.min_documents, loaded.max_words) == (least, 100_000)
        assert (loaded.stem, loaded.phrases, loaded.stop_words) == (True, True, "auto")
        assert loaded._model.analyzer.languages == ["english", "german"]


def test_the_users_stop_words_are_unreadable_once_it_is_saved_again(model, tmp_path):
    assert b"quuxington" in (FOLDER / "model-3.killick").read_bytes()
    model.save(tmp_path / "again")
    assert b"quuxington" not in (tmp_path / "again").read_bytes() + pickle.dumps(model)


def test_an_update_lets_in_new_words_but_no_stop_word_or_address(model):
    texts = [f"{text} quince und Quuxington's Quuxingtons ann.lee@mail.test" for text in TEXTS[:12]]
    assert model.update(texts).new_words == ["quince"]
    assert (model.topic_ids_, model.topic_names_) == (EXPECTED["ids"], EXPECTED["names"])
    assert model.infer(TEXTS).tokens.tolist() == EXPECTED["tokens"]


def test_the_corpus_opens_whole(model, tmp_path):
    corpus, expected = killick.open_corpus(FOLDER / "corpus-1"), EXPECTED["corpus"]
    assert corpus.vocabulary == expected["vocabulary"]
    assert [id_ for ids, _ in corpus.batches() for id_ in ids] == expected["ids"]
    assert ([*corpus.cells("team")], corpus.sources()) == (expected["team"], expected["sources"])
    assert np.ravel(corpus.counts().sum(axis=0)).tolist() == expected["word_totals"]
    np.testing.assert_allclose(model.transform(corpus), expected["proportions"], atol=1e-4)
    assert model.update(corpus).documents == len(corpus)

    fitted = killick.TopicModel(5).fit(corpus)
    assert fitted.infer(["help.desk@example.com"]).tokens[0] > 0
    fitted.save(tmp_path / "fitted")
    assert b"quuxington" not in (tmp_path / "fitted").read_bytes()
