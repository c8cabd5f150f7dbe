"""Splits the lines of a CSV or TSV file into records."""

import csv
import functools
import itertools
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from killick._core import KillickError
from killick.files import streams
from killick.files.layout import SAMPLE_ROWS, Records, Row, TableOptions, is_blank, usual_width

_DELIMITERS = "\t,;|"
_QUOTES = "\"'"
_NO_DELIMITER = "\x00"  # Text never holds it.
_NO_QUOTE = "\uffff"


class Dialect(NamedTuple):
    delimiter: str
    quote: str
    spaced: bool = False  # Whether a space follows each delimiter.
    surely_quoted: bool = False

    @property
    def can_hold_any_cell(self) -> bool:
        return self.delimiter != _NO_DELIMITER and (
            self.quote != _NO_QUOTE or self.delimiter == "\t"
        )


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


def _find_marks(head: list[str], options: TableOptions) -> Dialect:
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


def find_dialect(head: list[str], options: TableOptions) -> Dialect:
    given = (
        (_NO_DELIMITER if options.delimiter == "none" else options.delimiter),
        (_NO_QUOTE if options.quote == "none" else options.quote),
    )
    delimiter, quote, *_ = _find_marks(head, replace(options, delimiter=given[0], quote=given[1]))
    first = next((line for line in head if delimiter in line), "")
    spaced = 0 < first.count(delimiter + " ") == first.count(delimiter) and any(
        f"{delimiter} {quote}" in line for line in head
    )
    return Dialect(
        delimiter, quote, spaced, bool(options.quote) or any(2 * quote in line for line in head)
    )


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
    d, q = map(re.escape, dialect[:2])
    return re.compile(d.join([f"({q}(?:[^{q}]++|{q}{q})*+{q}|(?!{q})[^{d}]*+)"] * width))


def split_simply(line: str, dialect: Dialect, width: int) -> Row | None:
    """What csv.reader gives, several times faster, for a line that is plainly one whole record."""
    delimiter, quote, spaced, _ = dialect
    if quote not in line and not spaced:
        return line.split(delimiter) if line.strip() or delimiter in line else []
    if spaced or width > 100 or not (match := _whole_row(dialect, width).fullmatch(line)):
        return None
    cells = list(match.groups())
    for place, cell in enumerate(cells):
        if cell.startswith(quote):
            inner = cell[1:-1]
            cells[place] = inner.replace(2 * quote, quote) if quote in inner else inner
    return cells


def _split_with_care(
    first: str, lines: Iterator[str], returned: deque[str], dialect: Dialect, width: int, place: str
) -> tuple[Row, int]:
    """A record that may go on over later lines, and how many it took."""
    taken = [first]

    def feed() -> Iterator[str]:
        yield first + "\n"
        while (line := returned.popleft() if returned else next(lines, None)) is not None:
            taken.append(line)
            if len(taken) > streams.MAX_LINES_IN_A_CELL:
                raise csv.Error(f"it goes on past the limit of {len(taken) - 1:,} lines")
            yield line + "\n"

    delimiter, quote, spaced, surely_quoted = dialect
    try:
        # Strictness makes a stray quote an error, where it would otherwise swallow later rows.
        rows = csv.reader(
            feed(), delimiter=delimiter, quotechar=quote, skipinitialspace=spaced, strict=True
        )
        row = next(rows)
    except csv.Error as error:
        if delimiter != "\t":
            raise KillickError(
                f"{place}: a quoted cell is not closed properly ({error}); "
                f"put quotes around the whole cell and write each {quote} inside it twice"
            ) from None
        # Many programs write TSV with no quoting, so a quote that breaks the rules is text.
        returned.extendleft(reversed(taken[1:]))
        return first.split("\t"), 1
    whole_rows = all(text.count("\t") == width - 1 > 0 for text in taken if text.strip())
    if delimiter == "\t" and len(taken) > 1 and whole_rows and not surely_quoted:
        raise KillickError(
            f"{place}: this could be one quoted row or {len(taken)} rows that hold quotes; "
            f"say which with --quote '{quote}' or --quote none"
        )
    return row, len(taken)


def records(lines: Iterator[str], dialect: Dialect, name: str) -> Records:
    csv.field_size_limit(streams.MAX_CHARACTERS)
    returned: deque[str] = deque()
    number = width = 1
    while (line := returned.popleft() if returned else next(lines, None)) is not None:
        row, taken = split_simply(line, dialect, width), 1
        if row is None:
            row, taken = _split_with_care(
                line, lines, returned, dialect, width, f"{name}, line {number}"
            )
        yield number, row
        number, width = number + taken, len(row) or width
