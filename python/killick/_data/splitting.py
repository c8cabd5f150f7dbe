"""Cuts long documents into parts that remember where they came from."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from killick import _core
from killick._base import checks
from killick._base.public import public
from killick._data import containers

Split = Literal["paragraphs"] | int

# Where there are no spaces, two characters stand for a word.
_UNSPACED = r"\u0e00-\u0eff\u3000-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


@public
class Part(NamedTuple):
    """A piece of a document, as `split_documents` gives it. Any method takes a list of them.

    Attributes
    ----------
    source : int
        The position of its document, from 0.
    number : int
        Its position within that document, from 1.
    text : str
        The piece itself.
    """

    source: int
    number: int
    text: str


def _word_starts(text: str) -> list[int]:
    """Of the words that cleaning leaves, so that no window starts in markup or a quoted reply."""
    text, cleaning = _SURROGATE.sub("\ufffd", text), _core.AnalyzerOptions().cleaning
    if _core.clean_text(text, cleaning) == text:
        return [word.start() for word in _WORD.finditer(text)]
    cleaned, origins = _core.clean_text_with_origins(text, cleaning)
    return [origins[word.start()] for word in _WORD.finditer(cleaned)]


def parts_of(text: str, by: Split) -> list[str]:
    """Always at least one, so that no document is lost."""
    if isinstance(by, str):
        # As bytes, so that half of a surrogate pair is carried along like any other character.
        lines = text.replace("\r\n", "\n").encode(errors="surrogatepass")
        return [part.decode(errors="surrogatepass") for part in _core.paragraphs_of(lines)]
    starts = _word_starts(text)
    # A last window of under half the size joins the one before.
    cuts = [0, *starts[by : len(starts) - (by - 1) // 2 : by], len(text)]
    return [text[start:end].strip() for start, end in itertools.pairwise(cuts)]


def split_documents(texts: Iterable[Any], by: Split = "paragraphs") -> Iterator[Part]:
    """Cuts long documents into parts that remember where they came from.

    Parameters
    ----------
    texts : iterable of str
        The documents.
    by : "paragraphs" or int
        Paragraphs are found from blank lines, indents and the lengths of lines, so text may be
        hard-wrapped or HTML. A number cuts windows of that many words.

    Returns
    -------
    iterator of Part
        In order, and at least one for each document.

    Examples
    --------
    >>> import killick
    >>> [part.text for part in killick.split_documents(["one two three four"], by=2)]
    ['one two', 'three four']
    """
    if by != "paragraphs":
        by = checks.whole("by, if not 'paragraphs',", by, 1)
    return (
        Part(source, number, part)
        for source, text in enumerate(containers.each_text(texts))
        for number, part in enumerate(parts_of(text, by), 1)
    )
