"""Names from phrases and from a user's function, and examples."""

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel

SUBJECTS = [
    ("My card payment was declined", "shop till online checkout terminal purchase"),
    ("The parcel did not arrive", "courier doorstep depot tracking van address"),
    ("I moved to New York", "flat rent brooklyn landlord subway lease"),
]


def requests(count=600, seed=0, subjects=SUBJECTS):
    random = np.random.default_rng(seed)
    return [
        f"{opening}. {', '.join(random.choice(others.split(), 3, replace=False))} {row}"
        for row in range(count)
        for opening, others in [subjects[row % len(subjects)]]
    ]


def first_phrases(model):
    return sorted(name.split(", ")[0] for name in model.topic_names_)


def test_names_are_phrases_in_their_own_order_and_case(tmp_path):
    texts = requests()
    model = TopicModel(3, clean=False).fit(texts)
    assert first_phrases(model) == [
        "Card payment was declined",
        "Moved to New York",
        "Parcel did not arrive",
    ]
    for data in (texts[::-1], killick.write_corpus(texts, tmp_path / "c", clean=False)):
        assert TopicModel(3, clean=False, n_jobs=1).fit(data).topic_names_ == model.topic_names_


@pytest.mark.parametrize("settings", [{"stem": True}, {"phrases": True}, {"stop_words": None}])
def test_every_way_of_counting_gives_phrases_that_occur(settings):
    texts = requests()
    names = TopicModel(3, clean=False, **settings).fit(texts).topic_names_
    assert len(set(names)) == 3
    for phrase in ", ".join(names).lower().split(", "):
        assert sum(phrase in text.lower() for text in texts) >= 3


def test_a_name_holds_nothing_rare_or_hidden():
    texts = [text.replace("card payment", "card Okafor payment") for text in requests()]
    texts[0] += " " + "declined for Wexford card payment was declined " * 30
    texts += [texts[0]] * 20
    names = (
        TopicModel(3, clean=False, extra_stop_words=["okafor"], min_documents=1)
        .fit(texts)
        .topic_names_
    )
    assert "okafor" not in " ".join(names).lower()
    assert "wexford" not in " ".join(names).lower()


def test_words_that_touch_are_written_without_spaces():
    subjects = [("股票市场上涨", "基金 银行 利率 投资"), ("足球比赛结束", "球队 教练 冠军 联赛")]
    assert first_phrases(TopicModel(2, clean=False).fit(requests(subjects=subjects)))[0].startswith(
        "股票市场"
    )


def test_a_report_quotes_no_phrase_of_other_documents(tmp_path):
    model = TopicModel(3, clean=False).fit(requests())
    own = [" ".join(text.split()[::-1]) for text in requests(30)]
    model.report(own, tmp_path / "r.html", stability=False)
    assert "payment was declined" not in (tmp_path / "r.html").read_text("utf-8")


def test_a_function_names_topics_from_masked_examples():
    texts = [f"{text} from ann@example.org" for text in requests()]
    model = TopicModel(3, clean=False, n_parents=2, themes={"Mine": "courier"}).fit(texts)
    seen = []

    def namer(words, examples):
        seen.append(examples)
        return " Same\nname " if len(seen) < 3 else None

    def broken(words, examples):
        return "Unassigned" if len(seen) > 4 else seen.append(0) or "Changed"

    parent_of_two = max(model.parents_, key=model.parents_.count)
    name = model.parent_level().topics()[model.parent_level().topic_ids_.index(parent_of_two)].name
    model.name_with(namer, texts, n=2)
    assert sorted(model.topic_names_) == ["Mine", "Same name", "Same name (2)"]
    assert name in model.parent_level().topic_names_
    assert [len(examples) for examples in seen] == [2] * 4
    assert all(text.endswith("[e-mail]") for examples in seen for text in examples)
    with pytest.raises(KillickError, match="Unassigned"):
        model.name_with(broken)
    assert "Changed" not in model.topic_names_


def test_examples_are_the_best_and_differ():
    words = ["apple", "pear", "plum", "fig", "lime", "bus"]
    model = TopicModel.from_topics([[1, 1, 1, 1, 1, 0], [0, 0, 0, 0, 0, 1]], words)
    texts = [
        "bus",
        "apple pear plum",
        "plum, apple, pear!",
        "apple apple pear plum",
        "fig lime fig",
    ]
    found = model.examples([*texts, "apple bus bus bus", None], 0, n=2)
    assert [(one.index, one.text) for one in found] == [(3, texts[3]), (4, texts[4])]
    assert found[0].share == pytest.approx(model.transform(texts)[3, 0])
    assert [one.index for one in model.examples(texts, 0)] == [3, 4, 1]
    [part] = model.examples(["apple", "bus bus bus fig lime plum"], 0, n=1, split=3)
    assert (part.index, part.text) == (1, "fig lime plum")
