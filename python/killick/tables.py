"""Finds the text and id columns of a CSV or TSV table. Every cell stays text."""

import csv
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from killick._core import KillickError

MAX_CHARACTERS = 200_000_000

_DELIMITERS = ",;\t|"
_LINES_TO_SEARCH = 20
_WORDS_IN_A_NAME = 3


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


def _find_header(lines: list[str], wanted: str) -> tuple[int, str]:
    """The header's line and the delimiter: where the wanted name first stands as a whole cell."""
    cells = {
        delimiter: [[*map(_plain, next(csv.reader([line], delimiter=delimiter)))] for line in lines]
        for delimiter in _DELIMITERS
    }
    spread = {delimiter: sum(len(row) > 1 for row in rows) for delimiter, rows in cells.items()}
    first = next(number for number, line in enumerate(lines) if line.strip())
    for number in range(first, len(lines)):
        for delimiter in sorted(_DELIMITERS, key=lines[number].count, reverse=True):
            *above, width = (sum(map(bool, row)) for row in cells[delimiter][: number + 1])
            # A title is narrower than its table. A row under another header is not.
            under_title = max(above, default=0) < width and spread[delimiter] == max(
                spread.values()
            )
            if _plain(wanted) in cells[delimiter][number] and (number == first or under_title):
                return number, delimiter
    return first, max(_DELIMITERS, key=lines[first].count)


def _records(
    lines: Iterator[str], delimiter: str, path: Path, line: int
) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its first line."""
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(returned.popleft() if returned else next(lines))
        return taken[-1]

    while True:
        taken.clear()
        try:
            # Strictness makes a stray quote an error, where it would otherwise swallow later rows.
            row = next(csv.reader(iter(take, None), delimiter=delimiter, strict=True), None)
        except csv.Error as error:
            if delimiter != "\t":
                raise KillickError(
                    f"{path}, line {line}: a quoted cell is not closed properly ({error}); "
                    'put quotes around the whole cell and write each " inside it twice'
                ) from None
            row = []
        if row is None:
            return
        # Many programs write TSV with no quoting. A quote that breaks the rules, or would join
        # lines that are each a whole row, is then part of the text.
        tabs = {text.count("\t") for text in taken if text.strip()}
        if delimiter == "\t" and (not row or (len(taken) > 1 and len(tabs) == 1 and tabs != {0})):
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            row = taken[0].removesuffix("\n").split("\t")
        yield line, row
        line += len(taken)


def _text_column(header: list[str], path: Path) -> str:
    if len(header) > 1:
        return "text"
    if len(header[0].split()) > _WORDS_IN_A_NAME:
        raise KillickError(
            f"{path}: the first line, {header[0][:60]!r}, looks like a document and not a column's "
            "name; add a first line that reads text"
        )
    return header[0]


def _column(header: list[str], name: str, path: Path, option: str) -> int:
    matches = [i for i, cell in enumerate(header) if cell == name] or [
        i for i, cell in enumerate(header) if _plain(cell) == _plain(name)
    ]
    if len(matches) == 1:
        return matches[0]
    problem = f"{len(matches)} columns" if matches else "no column"
    listed = ", ".join(repr(cell[:40]) for cell in header[:50])
    raise KillickError(
        f"{path} has {problem} named {name!r}; its columns are {listed}. Choose one with {option}"
    )


def read_table(
    lines: Iterator[str],
    path: Path,
    text_column: str | None,
    id_column: str | None,
    on_note: Callable[[str], None],
) -> Iterator[tuple[str | None, str]]:
    """Each row's id and text. The text is the only column or the one named `text`, unless told."""
    csv.field_size_limit(MAX_CHARACTERS)
    head = list(itertools.islice(lines, _LINES_TO_SEARCH))
    if not "".join(head).strip():
        raise KillickError(f"{path}: there are no documents; the file is empty")
    above, delimiter = _find_header(head, text_column or "text")
    records = _records(itertools.chain(head[above:], lines), delimiter, path, above + 1)
    _, header = next(records)
    text = _column(header, text_column or _text_column(header, path), path, "--text")
    id_ = _column(header, id_column, path, "--id") if id_column else None
    if not text_column:
        on_note(f"{path}: reading the column {header[text]!r}")
    for line, row in records:
        # Under a single column, a blank line is an empty cell; elsewhere it is no row at all.
        cells = row or [""]
        if len(cells) == len(header):
            yield None if id_ is None else cells[id_], cells[text]
        elif len(cells) > 1 or cells[0].strip():
            raise KillickError(
                f"{path}, line {line}: {len(cells)} cells, but the header has {len(header)}; "
                f"put quotes around any cell that holds {delimiter!r} or a line break"
            )
