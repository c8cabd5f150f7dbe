"""Chat logs in which each message starts with its date and time, and may take several lines."""

import itertools
import re
from collections.abc import Iterator, Sequence

from killick._core import KillickError
from killick._io import streams
from killick._io.options import ReadOptions
from killick._io.table import Documents, Table

_DATE_AND_TIME = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?,?\s\D{0,10}\d\d?[:.]\d\d[^\]\n-]{0,20}"
_STAMP = re.compile(rf"[\u200e\u200f]?(\[{_DATE_AND_TIME}\]|{_DATE_AND_TIME}[-\u2013])\s")
# With fewer, the lines without a time could as well be documents of their own.
_SHARE_OF_STAMPS = 0.5
_MOST_LINES_OF_PREAMBLE = 10
_FEWEST_BLOCKS = 3


def _has_blocks(head: Sequence[str]) -> bool:
    """Whether blank lines part the messages, each under a line with its time and sender."""
    starts = [
        (place, bool(_STAMP.match(line)))
        for place, (above, line) in enumerate(itertools.pairwise(["", *head]))
        if line.strip() and not above.strip()
    ]
    stamped = [place for place, is_stamped in starts if is_stamped]
    if len(stamped) < _FEWEST_BLOCKS or stamped[0] > _MOST_LINES_OF_PREAMBLE:
        return False
    return len(stamped) > _SHARE_OF_STAMPS * len(starts)


def is_log(head: Sequence[str]) -> bool:
    lines = [line for line in head if line.strip()]
    stamps = sum(1 for _ in filter(_STAMP.match, lines))
    if stamps > _SHARE_OF_STAMPS * len(lines) and _STAMP.match(head[0]):
        return True
    return _has_blocks(head)


class Messages(Table):
    def __init__(self, lines: Iterator[str], name: str, options: ReadOptions) -> None:
        self._lines, self._name, self._note = lines, name, options.note

    def documents(self) -> Documents:
        lines = streams.without_breaks(self._lines)
        message = [next(lines)]
        size = joined = 0
        for number, line in enumerate(lines, 2):
            if _STAMP.match(line):
                yield None, "\n".join(message), ()
                message, size = [line], 0
                continue
            message.append(line)
            size, joined = size + len(line), joined + 1
            if size > streams.MAX_CHARACTERS or len(message) > streams.MAX_LINES_IN_A_CELL:
                raise KillickError(
                    f"{self._name}, line {number - len(message) + 1}: the message is over the "
                    'limit for one document; to read each line as one, pass `format="lines"`'
                )
        yield None, "\n".join(message), ()
        if joined:
            self._note(
                f"{self._name}: {joined:,} lines with no date were joined to the message above "
                'them; to read each line as a document, pass `format="lines"`'
            )
