"""Splits the lines of a CSV or TSV file into records."""

import csv
import functools
import itertools
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from killick._core import KillickError
from killick.files import streams
from killick.files.layout import SAMPLE_ROWS, Records, Row, TableOptions, is_blank, usual_width

_DELIMITERS = "\t,;|"
_QUOTES = "\"'"
_NO_DELIMITER = "\x00"  # Text never holds it.


class Dialect(NamedTuple):
    delimiter: str
    quote: str


class _Fit(NamedTuple):
    """How well a dialect explains the first lines; more is better."""

    names_text: bool
    regularity: float


def take_head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in itertools.islice(lines, 2 * SAMPLE_ROWS):
        head.append(line)
        size += len(line)
        if size > 300_000:
            break
    return head


def _fit(head: list[str], dialect: Dialect, options: TableOptions) -> _Fit:
    csv.field_size_limit(streams.MAX_CHARACTERS)
    parsed = csv.reader(head, delimiter=dialect.delimiter, quotechar=dialect.quote)
    rows = [row for row in parsed if not is_blank(row)]
    width, times = usual_width(rows)
    named = any(
        len(row) > 1 and (place == 0 or len(row) == width) and options.names_text(row)
        for place, row in enumerate(rows[:20])
    )
    return _Fit(named, times / len(rows) if width > 1 else 0)


def find_dialect(head: list[str], options: TableOptions) -> Dialect:
    """Apostrophes are quotes only if the table is more regular that way, and quotes whole cells."""
    fits = {}
    for delimiter in [options.delimiter] if options.delimiter else _DELIMITERS:
        quoted = re.compile(f"(^|{re.escape(delimiter)})'.*'($|{re.escape(delimiter)})")
        singles = sum(1 for line in head if quoted.search(line[:20_000]))
        for quote in options.quote or _QUOTES[: 2 if singles else 1]:
            fits[Dialect(delimiter, quote)] = _fit(head, Dialect(delimiter, quote), options)
    best = max(fits, key=fits.__getitem__)
    first = next((line for line in head if line.strip()), "")
    if options.delimiter or fits[best].names_text:
        return best
    one_name = options.names_text([first.strip('"')])
    if fits[best].regularity > 0.5 and not one_name:
        return best
    # The first line alone is left to judge by. Rows that disagree with it will be errors.
    cells = {d: next(csv.reader([first], delimiter=d), []) for d in _DELIMITERS}
    delimiter = max(cells, key=lambda d: len(cells[d]))
    return Dialect(delimiter if len(cells[delimiter]) > 1 else _NO_DELIMITER, options.quote or '"')


def is_table(head: list[str]) -> bool:
    """Whether text with no telling name has tabs throughout, or a header that names its text."""
    rows = [line for line in head if line.strip()]
    tabs = {line.strip(" ").lstrip("\t").count("\t") for line in rows}
    if len(rows) < 2:
        return False
    if len(tabs) == 1 and tabs != {0} and all("\t" in line.strip() for line in rows[:2]):
        return True
    fits = (_fit(rows, Dialect(d, '"'), TableOptions()) for d in _DELIMITERS)
    return any(fit.names_text and fit.regularity > 0.9 for fit in fits)


@functools.lru_cache(16)
def _whole_row(dialect: Dialect, width: int) -> re.Pattern[str]:
    d, q = map(re.escape, dialect)
    return re.compile(d.join([f"({q}(?:[^{q}]++|{q}{q})*+{q}|(?!{q})[^{d}]*+)"] * width))


def split_simply(line: str, dialect: Dialect, width: int) -> Row | None:
    """What csv.reader gives, several times faster, for a line that is plainly one whole record."""
    delimiter, quote = dialect
    if quote not in line:
        return line.split(delimiter)
    if width > 100 or not (match := _whole_row(dialect, width).fullmatch(line)):
        return None
    return [
        cell[1:-1].replace(2 * quote, quote) if cell.startswith(quote) else cell
        for cell in match.groups()
    ]


def _split_with_care(
    first: str, lines: Iterator[str], returned: deque[str], dialect: Dialect, place: str
) -> tuple[Row, int]:
    """A record that may go on over later lines, and how many it took."""
    taken = [first]

    def feed() -> Iterator[str]:
        yield first + "\n"
        while (line := returned.popleft() if returned else next(lines, None)) is not None:
            taken.append(line)
            yield line + "\n"

    delimiter, quote = dialect
    try:
        # Strictness makes a stray quote an error, where it would otherwise swallow later rows.
        row = next(csv.reader(feed(), delimiter=delimiter, quotechar=quote, strict=True))
    except csv.Error as error:
        if delimiter != "\t":
            raise KillickError(
                f"{place}: a quoted cell is not closed properly ({error}); "
                f"put quotes around the whole cell and write each {quote} inside it twice"
            ) from None
        row = []
    # Many programs write TSV with no quoting. A quote that breaks the rules, or would join lines
    # that are each a whole row, is then part of the text.
    tabs = {text.count("\t") for text in taken if text.strip()}
    if delimiter == "\t" and (not row or (len(taken) > 1 and len(tabs) == 1 and tabs != {0})):
        returned.extendleft(reversed(taken[1:]))
        return first.split("\t"), 1
    return row, len(taken)


def records(lines: Iterator[str], dialect: Dialect, name: str) -> Records:
    csv.field_size_limit(streams.MAX_CHARACTERS)
    returned: deque[str] = deque()
    number = width = 1
    while (line := returned.popleft() if returned else next(lines, None)) is not None:
        row, taken = split_simply(line, dialect, width), 1
        if row is None:
            row, taken = _split_with_care(line, lines, returned, dialect, f"{name}, line {number}")
        yield number, row
        number, width = number + taken, len(row)
