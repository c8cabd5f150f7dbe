"""Long documents give themes, and a corpus keeps its subject."""

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel
from planted import speeches, themed_texts

SECTIONS = 30
TEXTS, SHARES = speeches(48, sections=SECTIONS)


@pytest.fixture(scope="module")
def model():
    return TopicModel(6, language="english").fit(TEXTS)


def themes_of(model):
    """For each topic, the planted theme that its first five words belong to, or None."""
    kinds = [{word[:-1] for word in topic.words[:5]} for topic in model.topics()]
    return [int(k.pop()[-1]) if len(k) == 1 and "theme" in min(k) else None for k in kinds]


def test_passages_give_the_themes_where_whole_documents_give_the_authors(model):
    assert set(themes_of(model)) == set(range(6))
    whole = TopicModel(6, language="english", clean=False).fit(TEXTS)
    assert whole.diagnostics_["passages"] == 0
    assert themes_of(whole).count(None) >= 4


def test_answers_and_numbers_are_for_whole_documents(model):
    found = model.transform(TEXTS)
    assert np.abs(found - SHARES[:, themes_of(model)]).mean() < 0.03
    # A passage has about one theme and a document has all six.
    assert model.alpha_.sum() > 12
    repeated = TopicModel(6, language="english").fit([*TEXTS, TEXTS[0], ""])
    numbers = repeated.diagnostics_
    assert (numbers["documents"], numbers["copies"], numbers["too_short"]) == (50, 1, 1)
    np.testing.assert_array_equal(repeated.components_, model.components_)


def test_order_threads_and_a_stored_corpus_give_the_same_bytes(model, tmp_path):
    expected = model._model.to_bytes()
    other = TopicModel(6, language="english", n_jobs=1).fit(TEXTS[::-1])
    assert other._model.to_bytes() == expected
    killick.write_corpus(TEXTS, tmp_path / "c", language="english")
    corpus = killick.open_corpus(tmp_path / "c")
    assert len(corpus) == len(TEXTS)
    assert TopicModel(6).fit(corpus)._model.to_bytes() == expected
    assert model.stability(corpus, resamples=2) == model.stability(TEXTS, resamples=2)


def test_the_choice_of_k_and_stability_use_passages(model):
    assert killick.choose_k(TEXTS[:6], [2, 3, 6], language="english").recommended == 6
    assert {topic.verdict for topic in model.stability(TEXTS, resamples=2)} == {"stable"}
    with pytest.raises(KillickError, match="passages"):
        model.stability(np.ones((60, len(model.vocabulary_))))


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.filterwarnings("ignore:the corpus has its own vocabulary")
def test_an_update_cuts_its_documents_too(model, tmp_path, stored):
    model.save(tmp_path / "m")
    grown = killick.load(tmp_path / "m")
    more = speeches(24, authors=8, sections=SECTIONS, seed=1)[0]
    grown.update(killick.write_corpus(more, tmp_path / "c", language="en") if stored else more)
    assert themes_of(grown) == themes_of(model)
    assert grown.diagnostics_["documents"] == 72
    assert grown.diagnostics_["passages"] == 72 * SECTIONS * 100 // 40
    assert 0.5 < grown.alpha_.sum() / model.alpha_.sum() < 2


def test_a_few_giants_do_not_take_over_short_texts_and_many_long_ones_add_their_themes():
    short = themed_texts(900)
    assert TopicModel(3).fit([*short, *TEXTS[:2]]).diagnostics_["passages"] == 0
    mixed = TopicModel(9, language="english").fit([*short, *TEXTS])
    assert set(themes_of(mixed)) == {*range(6), None}
    assert len({*mixed.transform(short[:3]).argmax(axis=1)}) == 3


@pytest.mark.filterwarnings("ignore::killick.KillickWarning")
def test_tokens_and_words_in_sorted_order_are_not_cut():
    assert TopicModel(2).fit([text.split() for text in TEXTS[:12]]).diagnostics_["passages"] == 0
    in_order = [" ".join(sorted(text.split())) for text in TEXTS[:12]]
    assert TopicModel(2).fit(in_order).diagnostics_["passages"] == len(in_order)


def test_the_subject_stays_and_the_function_words_of_an_unlisted_language_go():
    random = np.random.default_rng(0)
    particles = [first + second for first in "qxz" for second in ("a", "ee", "iq", "uxa")]
    subject = [f"subject{letter}" for letter in "abcdefghijkl"]
    rare = [f"detail{number}" for number in range(300)]

    def words_kept(common, **settings):
        texts = [" ".join(random.permutation([*common, *random.choice(rare, 60)])) for _ in rare]
        return set(killick.count_words(texts, **settings)[1]) - set(rare)

    assert words_kept([*particles * 3, *subject]) == set(subject)
    complaints = ["card", "bank", "fee", "loan", "paid", "debt", "cash", "bill", "rate", "late"]
    assert words_kept([*complaints, *subject, "the", "of"]) == {*complaints, *subject}
    assert not words_kept([*complaints, *subject], clean=False)
