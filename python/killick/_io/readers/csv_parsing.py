"""Finds how a CSV or TSV file is written, and has `csv` split its lines into rows.

`csv.Sniffer` is not used, because a title above the header or commas in prose mislead it.
"""

import csv
import itertools
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from killick._core import KillickError
from killick._io import streams
from killick._io.layout import (
    MOST_TITLE_ROWS,
    SAMPLE_ROWS,
    NumberedRows,
    is_blank,
    names_text,
    usual_width,
)
from killick._io.options import ReadOptions
from killick._io.streams import Note

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x00"  # Text never holds it.
_NO_QUOTE = "\uffff"
# `csv` takes a step for each character, so past this length it is quicker to cut a text out whole.
_LONG_LINE = 300
_WORDS_IN_A_LABEL = 3  # An id, a date or a name has no more, and a line of prose has.
_LINES_COMPARED = 10  # Enough to tell rows from prose, and little work on a long cell.
_ROWS_FOR_A_STRAY = 4  # If more than one row in so many takes several lines, the writer meant it.
_MOST_HEAD_CHARACTERS = 300_000  # The head is parsed once for each dialect that is tried.


class Dialect(NamedTuple):
    delimiter: str
    quote: str
    spaced: bool = False  # Whether a space follows each delimiter.
    surely_quoted: bool = False  # Whether the user said so, or the file shows that it is.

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
    """The first lines, which are enough to tell how the rest is written."""
    head, size = [], 0
    for line in itertools.islice(lines, 2 * SAMPLE_ROWS):
        head.append(line)
        size += len(line)
        if size > _MOST_HEAD_CHARACTERS:
            break
    return head


def _fit(head: list[str], dialect: Dialect, options: ReadOptions) -> _Fit:
    csv.field_size_limit(streams.MAX_CHARACTERS)
    parsed = csv.reader(head, delimiter=dialect.delimiter, quotechar=dialect.quote)
    rows = [row for row in parsed if not is_blank(row)]
    width, times = usual_width(rows)
    named = any(
        len(row) > 1 and (place == 0 or len(row) == width) and names_text(row, options)
        for place, row in enumerate(rows[:MOST_TITLE_ROWS])
    )
    return _Fit(named, times / len(rows) if width > 1 else 0)


def _find_marks(head: list[str], options: ReadOptions) -> Dialect:
    """Apostrophes are quotes only if the table is more regular that way, and quotes whole cells."""
    fits = {}
    for delimiter in [options.delimiter] if options.delimiter else _DELIMITERS:
        quoted = re.compile(f"(^|{re.escape(delimiter)})'.*'($|{re.escape(delimiter)})")
        has_single_quotes = any(quoted.search(line[:20_000]) for line in head)
        for quote in options.quote or ("\"'" if has_single_quotes else '"'):
            fits[Dialect(delimiter, quote)] = _fit(head, Dialect(delimiter, quote), options)
    best = max(fits, key=fits.__getitem__)
    first = next((line for line in head if line.strip()), "")
    if options.delimiter or fits[best].names_text:
        return best
    one_name = names_text([first.strip('"')], options)
    if fits[best].regularity > 0.5 and not one_name:
        return best
    # The first line alone is left to judge by. Rows that disagree with it will be errors.
    cells = {d: next(csv.reader([first], delimiter=d), []) for d in _DELIMITERS}
    delimiter = max(cells, key=lambda d: len(cells[d]))
    return Dialect(delimiter if len(cells[delimiter]) > 1 else _NO_DELIMITER, options.quote or '"')


def find_dialect(head: list[str], options: ReadOptions) -> Dialect:
    if options.delimiter == "none":
        options = replace(options, delimiter=_NO_DELIMITER)
    if options.quote == "none":
        options = replace(options, quote=_NO_QUOTE)
    head = [*streams.without_breaks(iter(head))]
    delimiter, quote, *_ = _find_marks(head, options)
    first = next((line for line in head if delimiter in line), "")
    spaced = 0 < first.count(delimiter + " ") == first.count(delimiter) and any(
        f"{delimiter} {quote}" in line for line in head
    )
    # A program that writes CSV doubles a quote, and in one column it quotes a cell with a comma.
    surely_quoted = bool(options.quote) or any(2 * quote in line for line in head)
    if delimiter == _NO_DELIMITER:
        surely_quoted |= any("," in line and line[0] == line[-1] == quote for line in head)
    return Dialect(delimiter, quote, spaced, surely_quoted)


def short_header(head: list[str], delimiter: str) -> int | None:
    """Its line, if each row has an empty last cell that the header lacks, as in Web of Science."""
    filled = [place for place, line in enumerate(head) if line.strip()]
    for place in filled[:MOST_TITLE_ROWS]:
        if delimiter in head[place].rstrip("\r\n" + delimiter):  # A title has one cell.
            return place if _rows_end_in_delimiter(head[place:], delimiter) else None
    return None


def _rows_end_in_delimiter(head: list[str], delimiter: str) -> bool:
    header, *rows = [line.rstrip("\r\n") for line in head if line.strip()]
    if not rows or header.endswith(delimiter):
        return False
    if delimiter == "\t" and all(row.endswith("\t") for row in rows):
        return all(row.count("\t") == header.count("\t") + 1 for row in rows)
    csv.field_size_limit(streams.MAX_CHARACTERS)
    parsed, seen = csv.reader([header, *rows], delimiter=delimiter, strict=True), 0
    with suppress(csv.Error):  # The head may stop inside its last row.
        width = len(next(parsed))
        for row in parsed:
            if row[width:] != [""]:
                return False
            seen += 1
    return seen > 0


def is_table(head: list[str]) -> bool:
    """Whether text with no telling name has tabs throughout, or a header that names its text."""
    rows = [line.rstrip("\r\n") for line in head if line.strip()]
    tabs = {line.strip(" ").lstrip("\t").count("\t") for line in rows}
    if len(rows) < 2:
        return False
    if len(tabs) == 1 and tabs != {0} and all("\t" in line.strip() for line in rows[:2]):
        return True
    if short_header(rows, "\t") is not None:
        return True
    fits = (_fit(rows, Dialect(d, '"'), ReadOptions()) for d in _DELIMITERS)
    return any(fit.names_text and fit.regularity > 0.9 for fit in fits)


def _around_one_quoted_cell(line: str, delimiter: str, quote: str) -> list[str]:
    """The cells of a line that plainly has just one in quotes, and otherwise none."""
    before, _, rest = line.partition(quote)
    quoted, closed, after = rest.rpartition(quote)
    first, last = before.split(delimiter), after.rstrip("\r\n").split(delimiter)
    pieces = quoted.split(quote)  # A quote that is written twice leaves every second piece empty.
    if not closed or first[-1] or last[0] or len(pieces) % 2 == 0 or any(pieces[1::2]):
        return []
    return [*first[:-1], quote.join(pieces[::2]), *last[1:]]


def _with_undoubled_quotes(line: str, delimiter: str, quote: str) -> list[str]:
    """The cells of a line in which a quote closes a cell only before a delimiter, or else none."""
    line, cells, start = line.rstrip("\r\n") + delimiter, [], 0
    closing = re.compile(re.escape(quote + delimiter) + "(?! )")  # Prose has a space there.
    while start < len(line):
        if not line.startswith(quote, start):
            end = line.index(delimiter, start)
            cells.append(line[start:end])
            start = end + 1
        elif closed := closing.search(line, start + 1):
            cells.append(line[start + 1 : closed.start()])
            start = closed.end()
        else:
            return []
    return cells


def _are_like(row: list[str], lines: list[str], dialect: Dialect) -> bool:
    """Whether most lines inside a quoted cell could be rows, since they begin or end as it does."""

    def kind_of(cell: str) -> tuple[bool, bool]:
        return any(map(str.isdigit, cell)), len(cell.split()) <= _WORDS_IN_A_LABEL

    text_is_first = "\n" in row[0] or "\r" in row[0]
    edge, after_delimiter = (-1, -1) if text_is_first else (0, 1)
    sample, alike = [line for line in lines[:_LINES_COMPARED] if line.strip()], 0
    for line in sample:
        cells = line.rstrip("\r\n").split(dialect.delimiter)
        # Prose has a space after each comma.
        if len(cells) >= len(row) and (dialect.spaced or cells[after_delimiter][:1].strip()):
            alike += kind_of(cells[edge]) == kind_of(row[edge])
    return 2 * alike > len(sample)


class Parser:
    """Gives `csv` the lines of one row at a time, so that a row can be read again another way."""

    def __init__(self, lines: Iterator[str], dialect: Dialect, name: str, note: Note) -> None:
        self._lines, self._dialect, self._name, self._note = lines, dialect, name, note
        self._ahead: deque[str] = deque()  # Lines that were looked at, and are not yet in a record.
        self._doubt: str | None = None  # About the first row that may hold stray quotes.
        self._is_one_column = self._has_undoubled_quotes = False
        self._rows_of_several_lines = self._later_lines = 0
        csv.field_size_limit(streams.MAX_CHARACTERS)
        marks: dict[str, Any] = {
            "delimiter": dialect.delimiter,
            "quotechar": dialect.quote,
            "skipinitialspace": dialect.spaced,
            "strict": True,  # Otherwise a stray quote swallows later rows in silence.
        }
        self._standard = csv.reader([], **marks).dialect
        self._backslashed = csv.reader([], **marks, escapechar="\\", doublequote=False).dialect

    def __iter__(self) -> NumberedRows:
        delimiter, quote, spaced, _ = self._dialect
        ahead, lines = self._ahead, self._lines
        number = width = 1
        while line := ahead.popleft() if ahead else next(lines, ""):
            taken = 1
            if quote in line or spaced:
                is_long = len(line) > _LONG_LINE and not spaced
                row = _around_one_quoted_cell(line, delimiter, quote) if is_long else []
                try:
                    row = row or next(csv.reader((line,), self._standard))
                except csv.Error:
                    row = []
                if len(row) != width:
                    row, taken = self._parse_again(line, width, number)
            elif delimiter in line or line.strip():
                row = line.rstrip("\r\n").split(delimiter)
            else:
                row = []
            yield number, row
            number, width = number + taken, len(row) or width
        self._warn_of_stray_quotes(lines=number - 1)

    def _starting_with(self, first: str) -> Iterator[str]:
        yield first
        yield from self._ahead
        for line in self._lines:
            self._ahead.append(line)
            if len(self._ahead) >= streams.MAX_LINES_IN_A_CELL:
                raise csv.Error(f"it goes on past the limit of {len(self._ahead):,} lines")
            yield line

    def _parse(self, first: str, marks: Any) -> tuple[list[str], int]:
        reader = csv.reader(self._starting_with(first), marks)
        return next(reader), reader.line_num

    def _parse_again(self, first: str, width: int, number: int) -> tuple[list[str], int]:
        """A record that may go on over later lines, and how many lines it takes."""
        delimiter, quote, *_ = self._dialect
        row: list[str] = []
        taken, problem = 0, None
        try:
            row, taken = self._parse(first, self._standard)
        except csv.Error as error:
            problem = error
        # Spark writes a quote inside a cell as \" where others write it twice.
        seen = [first, *itertools.islice(self._ahead, taken - 1 if taken else None)]
        if len(row) != width and any("\\" + quote in line for line in seen):
            with suppress(csv.Error):
                escaped, escaped_lines = self._parse(first, self._backslashed)
                if len(escaped) == width:
                    row, taken, problem = escaped, escaped_lines, None
        if problem and delimiter == "\t":
            # Many programs write TSV with no quoting, so a quote that breaks the rules is text.
            return first.rstrip("\r\n").split("\t"), 1
        if problem and len(row := _with_undoubled_quotes(first, delimiter, quote)) == width > 1:
            if not self._has_undoubled_quotes:
                self._note(f"{self._name}, line {number}: quotes inside a cell are read as text")
            self._has_undoubled_quotes = True
            return row, 1
        if problem:
            raise KillickError(
                f"{self._name}, line {number}: a quoted cell is not closed properly ({problem}); "
                f"put quotes around the whole cell and write each {quote} inside it twice, "
                'or pass `quote="none"`'
            )
        if later := [self._ahead.popleft() for _ in range(taken - 1)]:
            self._check_for_stray_quotes(row, [first, *later], number)
        return row, taken

    def _check_for_stray_quotes(self, row: list[str], lines: list[str], number: int) -> None:
        """Two stray quotes make one cell of all the rows between them."""
        delimiter, quote, _, surely_quoted = self._dialect
        self._rows_of_several_lines += 1
        self._later_lines += len(lines) - 1
        if surely_quoted and (len(row) == 1 or delimiter == "\t"):
            return
        doubt = (
            f"{self._name}, line {number}: this could be one quoted row or {len(lines)} rows "
            "that hold quotes"
        )
        widths = (line.count("\t") + 1 for line in lines if line.strip())
        if delimiter == "\t" and len(row) > 1 and all(width == len(row) for width in widths):
            raise KillickError(f'{doubt}; say which with `quote={quote!r}` or `quote="none"`')
        if self._doubt is None and (len(row) == 1 or _are_like(row, lines[1:], self._dialect)):
            self._doubt, self._is_one_column = doubt, len(row) == 1

    def _warn_of_stray_quotes(self, lines: int) -> None:
        """In one column any line is like a row, so only a rare cell of several lines is suspect."""
        are_rare = _ROWS_FOR_A_STRAY * self._rows_of_several_lines <= lines - self._later_lines
        if self._doubt and (are_rare or not self._is_one_column):
            self._note(f'warning: {self._doubt}; it is read as one, unless you pass `quote="none"`')
