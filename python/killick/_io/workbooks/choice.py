"""Opens a workbook of any kind, and chooses the sheet to read."""

from __future__ import annotations

from typing import IO, Any, NamedTuple, Protocol

from killick._core import KillickError
from killick._io.archives import open_zip
from killick._io.layout import TableOptions
from killick._io.streams import Note, Source
from killick._io.workbooks.ods import OdsBook
from killick._io.workbooks.sheet import Sheet
from killick._io.workbooks.xls import XlsBook
from killick._io.workbooks.xlsx import XlsxBook

# A sheet of notes fits on a screen, and is far smaller than the table beside it.
_MOST_ROWS_OF_NOTES = 30
_TIMES_THE_NOTES = 5
# With more rows than this and the table's number of columns, it may well be more of the table.
_FEW_ROWS = 10
_ROWS_THAT_MAY_BE_A_HEADER = 20


class Book(Protocol):
    is_visible: dict[str, bool]
    """For the name of each sheet of cells."""

    def sheet(self, name: str) -> Sheet: ...


class LoadedSheet(NamedTuple):
    sheet: Sheet
    rows: list[list[Any]]


def find_sheet(source: Source, file: IO[bytes], options: TableOptions, note: Note) -> LoadedSheet:
    try:
        return _choose(_open(source, file), source.name, options, note)
    except (KillickError, MemoryError):
        raise
    except Exception as error:  # Each unpacker and parser has errors of its own.
        raise KillickError(f"{source.name} cannot be read as a workbook: {error}") from None


def _open(source: Source, file: IO[bytes]) -> Book:
    if not source.head.startswith(b"PK"):
        return XlsBook(file)
    archive = open_zip(source, file)
    if "content.xml" in archive.namelist():
        return OdsBook(archive, source.budget)
    return XlsxBook(archive, file)


def _choose(book: Book, name: str, options: TableOptions, note: Note) -> LoadedSheet:
    if options.sheet:
        offered = [*book.is_visible]
        wanted = [title for title in offered if title.casefold() == options.sheet.casefold()]
    else:
        offered = wanted = [title for title, visible in book.is_visible.items() if visible]
    sheets = [sheet for sheet in map(book.sheet, wanted) if sheet.filled_cells]
    sheets.sort(key=lambda sheet: -sheet.filled_cells)
    if sheets and all(_is_small_beside(other, sheets[0]) for other in sheets[1:]):
        largest = _load(sheets[0], name)
        if not any(_may_continue(other, largest) for other in sheets[1:]):
            if len(sheets) > 1:
                note(f"{name}: reading the sheet {sheets[0].name!r} alone; see --sheet")
            return largest
    raise KillickError(
        f"{name} has {len(sheets)} sheets to read, among {', '.join(map(repr, offered))}; "
        "choose one that holds a table with --sheet"
    )


def _load(sheet: Sheet, name: str) -> LoadedSheet:
    if sheet.is_too_sparse:
        raise KillickError(
            f"{name} has a nearly empty sheet, {sheet.name!r}, that reaches to {sheet.last_cell}; "
            "delete the stray cells far from the table"
        )
    return LoadedSheet(sheet, sheet.load())


def _is_small_beside(other: Sheet, table: Sheet) -> bool:
    return (
        other.filled_rows <= _MOST_ROWS_OF_NOTES
        and _TIMES_THE_NOTES * other.filled_cells <= table.filled_cells
    )


def _top_rows(rows: list[list[Any]]) -> list[set[str]]:
    return [
        {str(value).strip().casefold() for value in row} - {""}
        for row in rows[:_ROWS_THAT_MAY_BE_A_HEADER]
    ]


def _may_continue(other: Sheet, table: LoadedSheet) -> bool:
    """Whether a small sheet has the table's shape or header, as a month that has just begun has."""
    width = other.extent.right - other.extent.left + 1
    if other.filled_rows > _FEW_ROWS and width == len(table.rows[0]):
        return True
    if other.is_too_sparse or other.filled_rows == 1:
        return False
    top = _top_rows(table.rows)
    widest = max(map(len, top))
    header = next(row for row in top if 2 * len(row) > widest or not widest)
    return any(2 * len(header & row) > len(header) for row in _top_rows(other.load()))
