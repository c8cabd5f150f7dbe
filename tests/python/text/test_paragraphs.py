"""Paragraphs are found however the lines are laid out, and broken words are joined."""

import itertools
import textwrap

import killick
import numpy as np
import pytest
from planted import THEMES

WORDS = [*itertools.chain(*THEMES), "of", "the", "and", "in"]


def prose(count, seed=0):
    """Paragraphs whose last line is short when they are wrapped at 60 columns."""
    random = np.random.default_rng(seed)

    def sentence():
        return " ".join(random.choice(WORDS, random.integers(8, 20))).capitalize() + "."

    made = (" ".join(sentence() for _ in range(4)) for _ in itertools.count())
    return [*itertools.islice((p for p in made if len(textwrap.wrap(p, 60)[-1]) < 35), count)]


def parts(text, by="paragraphs"):
    found = [part.text for part in killick.split_documents([text], by)]
    assert "".join("".join(found).split()) == "".join(text.split())
    return found


def unwrapped(text):
    return [" ".join(part.split()) for part in parts(text)]


def wrap(paragraphs, between="\n", line_end="\n", **options):
    return between.join(line_end.join(textwrap.wrap(p, 60, **options)) for p in paragraphs)


LAYOUTS = {
    "blank lines": lambda p: wrap(p, "\n\n"),
    "short last lines": wrap,
    "indents": lambda p: wrap(p, initial_indent="    "),
    "double spaced": lambda p: wrap(p, "\n\n", "\n\n"),
    "double spaced with gaps": lambda p: wrap(p, "\n\n\n\n", "\n\n"),
    "CRLF": lambda p: wrap(p, "\r\n", "\r\n"),
    "one on each line": "\n".join,
    "one sentence on each line": lambda p: "\n\n".join(p).replace(". ", ".\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_paragraphs_back(layout):
    assert unwrapped(LAYOUTS[layout](prose(12))) == prose(12)


def test_headings_and_numbered_paragraphs():
    numbered = ["The harvest", *(f"{i}. {p}" for i, p in enumerate(prose(6), 1))]
    assert unwrapped(wrap(numbered, subsequent_indent="   ")) == numbered


@pytest.mark.parametrize("page", ["\n\n{}\n\n", "\n\f", "\n- {} -\n\fAnnual report\n\n"])
def test_a_sentence_goes_on_across_pages(page):
    lines = wrap(prose(12)).split("\n")
    pages = ["\n".join(lines[i : i + 13]) for i in range(0, len(lines), 13)]
    text = pages[0] + "".join(page.format(i) + rest for i, rest in enumerate(pages[1:], 2))
    assert [part.split()[:3] for part in parts(text)] == [p.split()[:3] for p in prose(12)]


def test_ragged_lines():
    random, lines = np.random.default_rng(0), []
    for rest in prose(30):
        while rest:
            lines.append(textwrap.wrap(rest, random.integers(52, 72))[0])
            rest = rest[len(lines[-1]) :].strip()
    found = unwrapped("\n".join(lines))
    assert all(part.endswith(".") for part in found)
    assert len(set(found) & set(prose(30))) >= 18


def test_single_sentences_are_gathered_and_titles_are_not():
    sentences = " ".join(prose(10)).replace(". ", ".\n")
    assert 5 <= len(parts(sentences)) <= 10
    assert len(parts(sentences.replace(".", ""))) == 40


def test_a_script_without_spaces():
    paragraphs = ["银行利率下调，市场反应平淡。" * times for times in (5, 8, 7, 5)]
    text = "\n".join(p[i : i + 30] for p in paragraphs for i in range(0, len(p), 30))
    assert [part.replace("\n", "") for part in parts(text)] == paragraphs
    assert words_of(text) == words_of("\n".join(paragraphs))


def words_of(text, **settings):
    return sorted(killick.count_words([text], language="en", min_documents=1, **settings)[1])


def test_html_is_cut_between_its_paragraphs():
    tagged = [f'<p class="a"><b>So</b> {p}</p>' for p in prose(3)]
    tagged[0] += "<style>\n\np { margin: 0 }\n\n</style>"
    assert parts("".join(tagged)) == tagged


@pytest.mark.parametrize("by", ["paragraphs", 10])
def test_splitting_does_not_bring_back_a_quoted_reply(by):
    quoted = "-----Original Message-----\nFrom: Ann\nSent: Monday\nSubject: zebra\n\n"
    text = wrap(prose(2), "\n\n") + "\n\n" + quoted + "The zebra ran off, as zebras do.\n\n" * 9
    assert len(parts(text, by)) > 1
    assert "zebra" not in {word for part in parts(text, by) for word in words_of(part + " pear")}


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("environ-\nmental", "environmental"),
        ("manage- \r\n  ment", "management"),
        ("govern\u00ad\nment", "government"),
        ("ENVIRON-\nMENTAL", "environmental"),
        ("Bevöl-\nkerung прави-\nтельство", "Bevölkerung правительство"),
        ("pol-\n\n28\n\n\ficy", "policy"),
        ("well-\nknown self-\nish", "well-known selfish"),
        ("Secretary-\nGeneral COVID-\n19 UN-\nled", "Secretary-General COVID-19 UN-led"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("co-\noperation, co-operation", "co-operation"),
        ("cross-\nbow crossbow", "crossbow"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("apples -\npears--\nplums", "apples pears plums"),
    ],
)
def test_a_word_at_the_end_of_a_line_counts_as_it_would_within_one(broken, whole):
    assert words_of(broken) == words_of(whole)


def test_without_cleaning_the_halves_stay_apart():
    assert words_of("environ-\nmental", clean=False) == ["environ", "mental"]


def test_a_wrapped_book_is_read_by_paragraph_and_other_lines_are_not(tmp_path, monkeypatch):
    def read(text, **options):
        (tmp_path / "a.txt").write_text(text)
        return [
            " ".join(one.text.split())
            for one in killick.read_documents(tmp_path / "a.txt", **options)
        ]

    book = wrap(prose(40), "\n\n")
    assert read(book) == prose(40)
    assert len(read(book, format="lines")) == len(book.split("\n"))
    monkeypatch.setattr("killick._io.readers.wrapped._CHARACTERS_AT_ONCE", 5000)
    assert read(book) == prose(40)
    cut_short = [p[:130] for p in prose(40)]
    for messages in (prose(40), cut_short, [text.lower() for text in cut_short]):
        assert len(read("\n".join(messages))) == 40
