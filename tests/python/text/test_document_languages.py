"""Each document loses the stop words of its own language."""

import killick
import numpy as np
import pytest
from bilingual import ENGLISH, GERMAN, SUBJECTS, bilingual_texts
from killick import TopicModel

TEXTS = bilingual_texts(300)
WORDS = {word for _, subject in SUBJECTS for word in subject.split()}


@pytest.mark.parametrize("settings", [{}, {"n_jobs": 1, "language": ["de", "en"]}])
def test_war_and_man_are_counted_in_english_alone(settings):
    counts, vocabulary = killick.count_words(TEXTS, **settings)
    assert set(vocabulary) == WORDS
    for word in ("war", "man"):
        expected = [0 if i % 3 == 2 else t.split().count(word) for i, t in enumerate(TEXTS)]
        assert counts[:, vocabulary.index(word)].toarray().ravel().tolist() == expected


def test_a_saved_model_reads_and_learns_the_same_way(tmp_path):
    model = TopicModel(3)
    proportions = model.fit_transform(TEXTS)
    model.save(tmp_path / "model")
    model = killick.load(tmp_path / "model")
    np.testing.assert_array_equal(model.transform(TEXTS), proportions)
    short = ["the war", "Der Zug war", "war", "man war war", "the der war", "und"]
    assert model.infer(short).tokens.tolist() == [1, 1, 1, 3, 0, 0]
    more = [f"{text} {'hat' if i % 3 < 2 else 'die'}" for i, text in enumerate(TEXTS[:30])]
    assert model.update(more).new_words == ["hat"]


def test_quotations_bring_no_function_words_in():
    quoting = [f"{TEXTS[3 * i]} {' '.join(GERMAN.split()[i % 7 :: 7] * 2)}" for i in range(21)]
    quoting += [
        f"{TEXTS[3 * i + 2]} {' '.join(ENGLISH.split()[i % 7 :: 7] * 2)}" for i in range(21)
    ]
    assert set(killick.count_words(TEXTS + quoting)[1]) == WORDS


def test_a_stem_is_not_shown_as_a_stop_word_that_shares_it():
    texts = [text.replace("war ", "war war war ") for text in TEXTS[2::3]] + TEXTS[1::3]
    vocabulary = killick.count_words(texts, language=["de", "en"], stem=True)[1]
    assert "ware" in vocabulary
    assert "war" not in vocabulary


def test_a_phrase_needs_both_of_its_words_in_the_documents_language():
    texts = [f"{text}, cold war" if i % 3 != 1 and i < 30 else text for i, text in enumerate(TEXTS)]
    texts = [text.replace("war ", "") for text in texts]
    counts, vocabulary = killick.count_words(texts, phrases=True)
    assert counts[:3, vocabulary.index("cold war")].toarray().ravel().tolist() == [1, 0, 0]
