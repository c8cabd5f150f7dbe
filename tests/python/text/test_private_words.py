"""Addresses, contact numbers and the user's stop words cannot be read in what is saved."""

import pickle

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel
from killick._text import words
from planted import THEMES, themed_texts

pytestmark = pytest.mark.filterwarnings("ignore::killick.KillickWarning")

SUBJECTS = {word for theme in THEMES for word in theme}


def vocabulary_of(documents, **settings):
    return set(killick.count_words(documents, **settings)[1])


def saved(model, tmp_path):
    model.save(tmp_path / "model")
    return (tmp_path / "model").read_bytes().lower()


@pytest.mark.parametrize(
    "address",
    [
        "ann@example.com",
        "<Ann.O'Lee+news@Mail.Example.CO.UK>,",
        "[x](MAILTO:ann_lee@example.com)",
        "“ann@example.com”—",
        "ann@example.com's",
        "józef.o’neil@bücher.example",
        "иван@почта.рф",
        "用户@例子.广告",
        "ａｎｎ＠ｅｘａｍｐｌｅ．ｃｏｍ",
        '"ann lee"@example.com',
        "{ann, bob}@example.com",
        "ann=lee/sales@163.com",
        "ann@[192.168.0.1]",
        "ann%40example.com",
        "ann @ example.com",
        "ann@example.com;bob@example.org/cyd@example.net",
    ],
)
def test_no_part_of_an_address_is_a_word(address):
    assert vocabulary_of([f"apple {address} pear", address]) == {"apple", "pear"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("银行ann@example.com利率", "银行 利率"),
        ("apple—ann@example.com—pear", "apple pear"),
        ("apple|ann@example.com|pear", "apple pear"),
        (
            "thanks @ann.lee, recall@10 react@16.8.0 meet @ noon",
            "thanks recall react meet noon",
        ),
        ("tel.555-0101 555-0101x12 ph2025550101 card_4111-1111-1111-1111 win10", "win10"),
        ("cve-2021-44228 kb5001234 v1.2.3 covid-19", "cve-2021-44228 kb5001234 v1.2.3 covid-19"),
    ],
)
def test_what_stands_beside_or_resembles_a_contact_detail_stays(text, expected):
    assert vocabulary_of([text], stop_words=None) == set(expected.split())


def test_tokens_hold_no_contact_details_but_keep_their_ids():
    private = ["<Ann@example.com>,", "bob", "@", "example.org", "(202) 555-0101", "+442079460000"]
    kept = ["Apple", "@ann", "4006381333931", "ENSG00000141510", "2024-01-05"]
    assert vocabulary_of([[*private, "4111111111111111", *kept]]) == set(kept)


def test_an_address_counts_for_nothing_in_new_text_and_parts_a_phrase():
    texts = [f"{text} ice cream" for text in themed_texts(90)]
    model = TopicModel(3, phrases=True).fit(texts)
    new = ["apple@pear.com", "ice cream", "ice ann@example.com cream"]
    assert model.infer(new).tokens.tolist() == [0, 1, 0]
    assert model.update([f"{text} ann@example.com" for text in texts]).new_words == []


def test_no_address_gets_in_through_a_seed_or_a_name(tmp_path):
    model = TopicModel(3, themes={"Fruit": ["apple", "ann@example.com"]}).fit(themed_texts(90))
    with pytest.raises(KillickError, match="e-mail address"):
        model.rename("Fruit", "From ann@example.com")
    assert b"example.com" not in saved(model, tmp_path)


FORMS = "Zorblat ZORBLAT'S zorblat’s Zorblat-Smith mr.zorblat zorblat_2 zorblat7 Zorblat'ın"


@pytest.mark.parametrize("setting", ["extra_stop_words", "stop_words"])
@pytest.mark.parametrize("kind", ["text", "stems and phrases", "tokens"])
def test_a_word_left_out_is_unreadable_and_stays_out(tmp_path, setting, kind):
    rich = kind == "stems and phrases"
    texts = [f"{text} {FORMS} {'Zorblats' * rich}" for text in themed_texts(90)]
    data = [text.split() for text in texts] if kind == "tokens" else texts
    settings = {setting: ["Zorblat"], "stem": rich, "phrases": rich, "max_document_share": 1}
    model = TopicModel(3, **settings).fit(data)
    assert b"zorblat" not in saved(model, tmp_path)

    loaded = killick.load(tmp_path / "model")
    refitted = TopicModel(3, **words.settings_of(loaded._model)).fit(data)
    assert refitted._model.to_bytes() == model._model.to_bytes()
    assert loaded.update(data).new_words == []
    assert b"zorblat" not in saved(loaded, tmp_path)

    killick.write_corpus(data, tmp_path / "corpus", **settings)
    assert not [f for f in (tmp_path / "corpus").iterdir() if b"zorblat" in f.read_bytes().lower()]


def test_hidden_settings_can_be_pickled_and_leave_the_same_words_out():
    settings = words.with_words_hidden(
        TopicModel(language="en", extra_stop_words=["Zorblat"]).get_params()
    )
    pickled = pickle.dumps(settings)
    assert b"zorblat" not in pickled.lower()
    texts = [f"{text} {FORMS}" for text in themed_texts(30)]
    assert vocabulary_of(texts, **pickle.loads(pickled)) == SUBJECTS


@pytest.mark.parametrize(
    "settings",
    [
        {"stop_words": None, "min_documents": 3},
        {"stop_words": "german", "max_document_share": 0.9},
        {"language": ["german", "english"], "max_words": 50},
    ],
)
def test_a_model_knows_the_settings_that_chose_its_words(settings):
    model = TopicModel(3, **settings).fit(themed_texts(60))
    restored = words.settings_of(model._model)
    assert restored == {name: model.get_params()[name] for name in restored}


def test_a_function_word_on_the_users_list_takes_no_other_word_along():
    found = vocabulary_of(
        ["out opt-out does doe co co-op"], stop_words=["out", "does", "co"], stem=True
    )
    assert found == {"opt-out", "doe", "co-op"}


def test_a_vectorizers_stop_words_are_unreadable_and_still_apply(tmp_path):
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    texts = ["apple zorblat pear", "bus tram"]
    vectorizer = CountVectorizer(stop_words=["zorblat"], ngram_range=(1, 2))
    counts = vectorizer.fit_transform(texts)
    lda = LatentDirichletAllocation(2, max_iter=1, random_state=0).fit(counts)
    assert b"zorblat" not in saved(TopicModel.from_sklearn(lda, vectorizer), tmp_path)
    tokens = killick.load(tmp_path / "model").infer(texts).tokens
    assert tokens.tolist() == np.ravel(counts.sum(axis=1)).tolist()
