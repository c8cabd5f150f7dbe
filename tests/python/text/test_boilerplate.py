"""Passages that many documents repeat are learned and left out, and subjects are kept."""

import pickle
import random
from collections import Counter

import killick
import numpy as np
import pytest
from killick import TopicModel
from killick._report.excerpts import excerpt

pytestmark = pytest.mark.filterwarnings("ignore::killick.KillickWarning")

LETTERS = "bdfgklmnprst"
SUBJECTS = [[f"{stem}{a}o{b}" for a in LETTERS for b in LETTERS[:5]] for stem in ("ka", "lu", "mi")]
NAMES = ["Anna Berg", "Tom Okafor", "Li Wei", "Maria de Souza", "Omar", "Priya Nair", "Eva Lind"]
LEGAL = (
    "This note and its attachments are confidential and meant solely for the named recipient. If it"
    " reached you in error, please tell the sender at once and destroy all copies of it."
)
DRESSES = {
    "long": lambda text, _: f"{text} {LEGAL}",
    "short": lambda text, _: f"{text} Written with the Acme pocket app",
    "header": lambda text, _: f"CAUTION: this came from outside the firm. {text}",
    "shares words": lambda text, _: f"{text}. Ask us about kabob, lubob and mibob today!",
    "rewrapped": lambda text, draw: (
        f"{text}\n" + "".join(word + draw.choice(" \n;") for word in LEGAL.split())
    ),
    "slots": lambda text, draw: (
        f"{text}\nTicket {draw.randrange(999)} was handled by {draw.choice(NAMES)} of the customer"
        f" care team. Best wishes, {draw.choice(NAMES)}"
    ),
    "copyright": lambda text, draw: (
        f"{text} Copyright {draw.randrange(1990, 2020)} {draw.choice(NAMES)}. All rights reserved."
    ),
    "several": lambda text, draw: (
        f"{text} " + draw.choice([LEGAL, "To leave this list, write to its owner any time."])
    ),
    "unspaced": lambda text, _: f"{text}。本邮件及其附件含有保密信息,仅限于发送给指定的收件人。",
}


def written(count, length=12, seed=0):
    draw = random.Random(seed)
    return [" ".join(draw.choices(SUBJECTS[row % 3], k=length)) for row in range(count)]


def dressed(texts, dress, share=0.35):
    draw = random.Random(1)
    return [DRESSES[dress](text, draw) if draw.random() < share else text for text in texts]


def assert_same_counts(texts, others):
    (counts, words), (expected, expected_words) = map(killick.count_words, (texts, others))
    assert list(words) == list(expected_words)
    assert (counts != expected).nnz == 0


@pytest.mark.parametrize("dress", DRESSES)
@pytest.mark.parametrize(("count", "share"), [(90, 0.35), (300, 1), (2000, 0.03)])
def test_the_counts_are_those_of_the_text_without_it(dress, count, share):
    texts = written(count)
    assert_same_counts(dressed(texts, dress, share), texts)


def test_a_short_tag_line_goes_and_a_short_remark_stays():
    texts = written(300)
    tagged = [text + "\nPowered by Acme" * (row % 4 == 0) for row, text in enumerate(texts)]
    assert_same_counts(tagged, texts)
    places = ["{}. Far too expensive.", "Far too expensive. {}", "{}", "{}"]
    remarks = [places[row % 4].format(text) for row, text in enumerate(texts)]
    assert "expensive" in killick.count_words(remarks, max_document_share=1)[1]


def test_the_headers_of_pages_go():
    draw = random.Random(0)
    books = [
        [written(1, draw.randint(90, 110), draw.random())[0] for _ in range(5)] for _ in "abcdefgh"
    ]
    paged = [" Annual Report of Acme Holdings, page 3 ".join(pages) for pages in books]
    assert_same_counts(paged, [" ".join(pages) for pages in books])


def test_a_formula_that_goes_with_a_subject_stays():
    texts = written(600)
    texts[::3] = [f"To amend the revenue code regarding {text}" for text in texts[::3]]
    assert "revenue" in killick.count_words(texts)[1]


def test_a_phrase_that_is_only_shared_with_a_footer_stays():
    model = TopicModel(3, refine=False).fit(dressed(written(300), "shares words"))
    whole, part = model.label(["Ask us about kabob, lubob and mibob today", "about kabob"])
    assert (whole.status, part.status) == ("empty", "ok")


@pytest.mark.parametrize(
    ("repeated", "length", "is_placeholder"),
    [
        ("[deleted]", 12, True),
        ("No abstract available.", 12, True),
        ("Kein Inhalt vorhanden", 80, True),
        ("Too expensive", 12, False),
        ("No response", 12, False),
        ("kabob kadob", 80, False),
    ],
)
def test_a_placeholder_is_empty_and_a_common_answer_is_not(repeated, length, is_placeholder):
    model = TopicModel(3, refine=False).fit(written(240, length) + [repeated] * 30)
    assert [(one.kind, one.documents) for one in model.boilerplate_] == (
        [("placeholder", 30)] if is_placeholder else []
    )
    assert (model.label([repeated])[0].status == "empty") == is_placeholder


def test_a_model_saves_counts_and_no_passage_and_reads_new_text_alike(tmp_path):
    texts = dressed(written(300), "long")
    model = TopicModel(3, refine=False).fit(texts)
    [footer] = model.boilerplate_
    assert footer[:3] == ("footer", len(LEGAL.split()), sum(LEGAL in text for text in texts))
    assert footer.quotation.startswith("this note and its attachments are confidential")
    model.save(tmp_path / "model")
    assert b"confidential" not in (tmp_path / "model").read_bytes() + pickle.dumps(model)
    loaded = killick.load(tmp_path / "model")
    assert loaded.boilerplate_ == [footer._replace(quotation="")]
    new = written(20, seed=5)
    np.testing.assert_array_equal(loaded.transform(dressed(new, "long", 1)), model.transform(new))
    assert "confidential" in TopicModel(3, refine=False, clean=False).fit(texts).vocabulary_


def test_an_update_keeps_the_old_and_learns_the_new():
    first = dressed(written(300), "long")
    later = dressed(dressed(written(150, seed=2), "long", 0.2), "header", 0.5)
    model = TopicModel(3).fit(first)
    model.update(later)
    expected = Counter(footer=sum(LEGAL in text for text in first + later))
    expected["header"] = sum("CAUTION" in text for text in later)
    assert {one.kind: one.documents for one in model.boilerplate_} == expected
    assert not {"caution", "confidential"} & {*model.vocabulary_}


def test_threads_and_order_change_nothing_when_only_a_sample_is_read():
    texts = dressed(written(20_000, length=5), "slots") + ["[removed]"] * 50
    one, other = (
        TopicModel(3, refine=False, n_jobs=threads).fit(order)
        for threads, order in [(1, texts), (3, texts[::-1])]
    )
    assert [passage.kind for passage in one.boilerplate_] == ["footer", "placeholder"]
    assert one._model.to_bytes() == other._model.to_bytes()


def test_evidence_is_not_marked_in_a_footer():
    model = TopicModel(3, refine=False).fit(dressed(written(300), "shares words"))
    text = DRESSES["shares words"]("kadod kabob", None)
    assert excerpt(text, ["kabob"], "", model._model.analyzer)[1::2] == ["kabob"]
