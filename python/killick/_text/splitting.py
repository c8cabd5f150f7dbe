"""Cuts long documents into parts that remember where they came from."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from killick._base import checks
from killick._data import corpus

Split = Literal["paragraphs"] | int

_BLANK_LINE = re.compile(r"\n\s*\n")
# Where there are no spaces, two characters stand for a word.
_UNSPACED = r"\u0e00-\u0eff\u3000-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")


class Part(NamedTuple):
    source: int
    """The position of its document, from 0."""
    number: int
    """Within that document, from 1."""
    text: str


def parts_of(text: str, by: Split) -> list[str]:
    """Always at least one, so that no document is lost."""
    if isinstance(by, str):
        text = text.replace("\r\n", "\n").strip()
        parts = _BLANK_LINE.split(text)
        return [part.strip() for part in (parts if len(parts) > 1 else text.split("\n"))]
    starts = [word.start() for word in _WORD.finditer(text)]
    # A last window of under half the size joins the one before.
    cuts = [0, *starts[by : len(starts) - (by - 1) // 2 : by], len(text)]
    return [text[start:end].strip() for start, end in itertools.pairwise(cuts)]


def split_documents(texts: Iterable[Any], by: Split = "paragraphs") -> Iterator[Part]:
    """`by` is `paragraphs`, or the number of words in a window.

    Paragraphs are between blank lines or, in a document that has none, between line breaks.
    """
    if by != "paragraphs":
        by = checks.whole("by, if not 'paragraphs',", by, 1)
    return (
        Part(source, number, part)
        for source, text in enumerate(corpus.each_text(texts))
        for number, part in enumerate(parts_of(text, by), 1)
    )
