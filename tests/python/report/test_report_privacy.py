"""What a report gives away."""

import json
import re

import killick
import pandas as pd
import pytest
from killick import KillickError
from planted import themed_texts

pytestmark = pytest.mark.filterwarnings("ignore::killick.KillickWarning")


@pytest.fixture(scope="module")
def tickets():
    """Two clients in turn, then only Globex, whose tickets have a word and a year of their own."""
    frame = pd.DataFrame({"text": themed_texts(90), "client": ["globex", "acme"] * 45})
    frame.loc[70:, "client"] = "globex"
    theirs = frame["client"] == "globex"
    frame.loc[theirs, "text"] += " zebra" * 6
    frame["text"] += ["\n\n" + text for text in themed_texts(90, seed=1)]
    frame["day"] = [f"{1987 if theirs[i] else 2024}-0{1 + i % 4}-05" for i in range(90)]
    return frame


@pytest.fixture(scope="module")
def model(tickets):
    return killick.TopicModel(3).fit(tickets["text"])


def contents(path):
    """The page without its scripts."""
    return path.read_text(encoding="utf-8").partition("<script>")[0].partition("</style>")[2]


def data_in(page, name):
    return json.loads(re.search(rf'id="{name}-data">(.*?)</script>', page)[1])


@pytest.fixture
def report(tmp_path):
    def report(model, data, **options):
        model.report(data, tmp_path / "r.html", **{"stability": False, **options})
        return contents(tmp_path / "r.html")

    return report


@pytest.mark.parametrize("kind", ["texts", "split", "parts", "counts", "frame"])
def test_only_gives_the_page_of_the_kept_rows(model, tickets, report, kind):
    def page(frame, **options):
        data = [*frame["text"]]
        if kind == "split":
            options["split"] = "paragraphs"
        elif kind == "parts":
            data = [*killick.split_documents(data)]
        elif kind == "counts":
            data = [[text.count(word) for word in model.vocabulary_] for text in data]
            data = pd.DataFrame(data).to_numpy()
        elif kind == "frame":
            data, options["text"] = frame, "text"
        return report(model, data, by=frame["client"], date=frame["day"], **options)

    assert "zebra" in page(tickets)
    filtered = page(tickets, only=iter(["acme"]))
    assert filtered == page(tickets[tickets["client"] == "acme"])
    assert not re.search(r"zebra|globex|\b1987-|\b(90|55) (doc|in)", filtered)
    assert "may have learned from other documents" in filtered


def test_the_command_filters_files_and_stored_corpora(model, tickets, report, run, tmp_path):
    model.save(tmp_path / "m")
    tickets.to_csv(tmp_path / "acme-and-globex.csv", index=False)
    split = "--split", "paragraphs"
    options = "--by", "client", "--only", "acme", "--no-stability", "-o", "r.html"
    run("report", "m", "acme-and-globex.csv", *split, *options)
    kept = tickets[tickets["client"] == "acme"]
    page = contents(tmp_path / "r.html")
    assert page == report(model, kept, by="client", text="text", split="paragraphs")

    run("corpus", "acme-and-globex.csv", *split, "--keep", "client", "-o", "stored")
    stored = report(model, killick.open_corpus(tmp_path / "stored"), by="client", only="acme")
    assert not re.search("zebra|globex", stored)
    assert data_in(stored, "report")["groups"] == data_in(page, "report")["groups"]
    assert data_in(stored, "search")["rows"][-1][0] == "35#2 · acme"


def test_own_ids_stay_and_unknown_groups_are_refused(model, tickets, report):
    options = {"text": "text", "by": "client"}
    page = report(model, tickets, ids=range(1, 91), only="acme", **options)
    assert [row[0] for row in data_in(page, "search")["rows"][:2]] == ["2 · acme", "4 · acme"]
    with pytest.raises(KillickError, match="'acne' is not among the groups"):
        report(model, tickets, only="acne", **options)
    with pytest.raises(KillickError, match="need `by`"):
        report(model, tickets["text"], only="acme")


def test_earlier_names_of_topics_give_no_word_away(tickets, report):
    model = killick.TopicModel(4).fit(tickets["text"])
    theirs = next(topic.id for topic in model.topics() if "zebra" in topic.name)
    other = next(id_ for id_ in model.topic_ids_ if id_ != theirs)
    model.merge(theirs, other).rename(theirs, "Mixed")
    page = report(model, tickets, text="text", by="client", only="acme")
    assert "zebra" not in page
    assert f"merged {other} into {theirs}; renamed {theirs}." in page
    assert '"name":"Mixed"' in page


def test_addresses_and_numbers_are_masked_everywhere(report):
    secrets = [
        "ann.lee@corp.example",
        "gil(at)corp.example",
        "tel2025550143",
        "DE89370400440532013000",
    ]
    tokens = [
        [*re.findall(r"\w+", text), *secrets * 3 * (i % 3 == 0)]
        for i, text in enumerate(themed_texts(60))
    ]
    model = killick.TopicModel(3).fit(tokens).rename(0, "For 202 555 0143")
    assert "gil(at)corp.example" in model.vocabulary_
    senders = pd.Series(["cy@corp.example", "di@corp.example", "di@corp.example"] * 20)
    options = {
        "by": senders.rename("to ed@corp.example"),
        "cluster": pd.Series(range(60), name="fay@corp.example") % 6,
        "reference": "cy@corp.example",
        "ids": ["x" * 92 + " 202 555 0143"] * 60,
        "date": ["1709640000", "1719640000"] * 30,
        "title": "Ring 202-555-0143 in 2024",
    }
    page = report(model, tokens, **options)
    assert not re.search(r"@|corp\.|ann\.lee|555\D?0143|x 202|370400", page)
    assert "<h1>Ring [number] in 2024</h1>" in page
    assert "· 1709640000" in page
    groups = data_in(page, "report")["groups"]
    assert (groups["labels"], groups["reference"]) == (
        ["[e-mail] #1", "[e-mail] #2"],
        "[e-mail] #2",
    )
    plain = report(model, tokens, mask=False, **options)
    assert all(
        secret in plain for secret in [*secrets, "For 202", "cy@", "Nothing in it is masked"]
    )
    assert data_in(plain, "report")["groups"]["figures"] == groups["figures"]


def test_halves_of_addresses_in_a_models_words_are_not_shown(report):
    texts = [
        text + " annlee@bigcorp.example" * 5 * (i % 3 == 0)
        for i, text in enumerate(themed_texts(60))
    ]
    counts, words = killick.count_words([text.replace("@", " ") for text in texts])
    model = killick.TopicModel(3).fit(counts, vocabulary=words)
    assert "annlee" in " ".join(model.topic_names_)
    assert not re.search("annlee|bigcorp", report(model, texts, documents=0))


def test_no_cut_leaves_half_of_a_number(themed, report):
    texts = [f"{'apple ' * (i % 7)}+44 20 7946 0958 pear" for i in range(14)]
    rows = data_in(report(themed, texts, split=3), "search")["rows"]
    assert not any(re.search(r"\d", text) for *_, text in rows)


@pytest.mark.parametrize("most", [0, 1, 4, 20, 60, 99])
def test_documents_limits_the_whole_page(themed, report, most):
    page = report(themed, [f"{t} mark{i}x" for i, t in enumerate(themed_texts(60))], documents=most)
    assert len(set(re.findall(r"mark\d+x", page))) == min(most, 60)
    said = "no document's text" if most == 0 else f"{most} of the 60" if most < 60 else "of 60 doc"
    assert said in page.replace("&#x27;", "'")
    quoting = [topic for topic in data_in(page, "report")["topics"] if topic["documents"]]
    assert len(quoting) == min(most, 3)
