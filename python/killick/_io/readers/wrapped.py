"""A text file that is one hard-wrapped text, such as a book, and not a document on each line."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from killick import _core
from killick._io.options import ReadOptions
from killick._io.streams import Source
from killick._io.table import Documents, Table

# Enough to get past a book's title page and table of contents.
_JUDGED_CHARACTERS = 1 << 17
# Paragraphs are found in stretches of this size, so that a file of any length fits in memory.
_CHARACTERS_AT_ONCE = 1 << 22


def _take(lines: Iterator[str], characters: int) -> list[str]:
    taken = []
    for line in lines:
        taken.append(line)
        characters -= len(line)
        if characters <= 0:
            break
    return taken


class Paragraphs(Table):
    """A document for each paragraph."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines

    def documents(self) -> Documents:
        last = b""
        while lines := _take(self._lines, _CHARACTERS_AT_ONCE):
            text = last + "".join(lines).encode()
            *whole, last = _core.paragraphs_of(text)
            yield from ((None, paragraph.decode(), ()) for paragraph in whole)
            if len(last) > _CHARACTERS_AT_ONCE:
                yield None, last.decode(), ()
                last = b""
            else:  # It may go on in the next stretch, so it keeps its line ends.
                last = text[text.rindex(last) :]
        if last.strip():
            yield None, last.strip().decode(), ()


def as_paragraphs(
    source: Source, options: ReadOptions, lines: Iterator[str]
) -> tuple[Paragraphs | None, Iterator[str]]:
    """The paragraphs if the lines, which have their ends, are wrapped prose; and all the lines."""
    head = _take(lines, _JUDGED_CHARACTERS)
    lines = itertools.chain(head, lines)
    if not _core.is_wrapped_prose("".join(head).encode()):
        return None, lines
    options.note(
        f"{source.name}: its lines are wrapped, so each paragraph is a document; "
        'if each line is one, pass `format="lines"`'
    )
    return Paragraphs(lines), lines
