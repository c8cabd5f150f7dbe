"""Opens a workbook of any kind, and chooses the sheet to read."""

from __future__ import annotations

from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from killick._core import KillickError
from killick._io.layout import MOST_TITLE_ROWS
from killick._io.options import ReadOptions
from killick._io.streams import Source
from killick._io.workbooks.ods import OdsBook
from killick._io.workbooks.sheet import Sheet
from killick._io.workbooks.xls import XlsBook
from killick._io.workbooks.xlsx import XlsxBook

# A sheet of notes fits on a screen, and is far smaller than the table beside it.
_MOST_ROWS_OF_NOTES = 30
_TIMES_THE_NOTES = 5
# With more rows than this and the table's number of columns, it may well be more of the table.
_FEW_ROWS = 10

# Each has `is_visible`, which is a dict with the name of each sheet of cells, and `sheet(name)`.
Book = XlsxBook | XlsBook | OdsBook


def find_sheet(source: Source, options: ReadOptions) -> Sheet:
    """With its rows loaded."""
    file = source.seekable()
    try:
        if not source.head.startswith(b"PK"):
            return _choose(XlsBook(file), source.name, options)
        archive = source.archive(file)
        if "content.xml" in archive.namelist():
            return _choose(OdsBook(archive, source.budget), source.name, options)
        return _choose(XlsxBook(archive, file), source.name, options)
    except (KillickError, MemoryError):
        raise
    except Exception as error:  # Each unpacker and parser has errors of its own.
        raise KillickError(f"{source.name} cannot be read as a workbook: {error}") from None


def _choose(book: Book, name: str, options: ReadOptions) -> Sheet:
    if options.sheet:
        offered = [*book.is_visible]
        wanted = [title for title in offered if title.casefold() == options.sheet.casefold()]
    else:
        offered = wanted = [title for title, visible in book.is_visible.items() if visible]
    sheets: list[Sheet] = [sheet for sheet in map(book.sheet, wanted) if sheet.filled_cells]
    sheets.sort(key=lambda sheet: -sheet.filled_cells)
    if sheets and all(_is_small_beside(other, sheets[0]) for other in sheets[1:]):
        largest, *others = sheets
        if largest.is_too_sparse:
            corner = xl_rowcol_to_cell(largest.extent.bottom, largest.extent.right)
            raise KillickError(
                f"{name} has a nearly empty sheet, {largest.name!r}, that reaches to {corner}; "
                "delete the stray cells far from the table"
            )
        rows = largest.rows
        if not any(_may_continue(other, rows) for other in others):
            if others:
                options.note(f"{name}: reading the sheet {largest.name!r} alone; see `sheet`")
            return largest
    raise KillickError(
        f"{name} has {len(sheets)} sheets to read, among {', '.join(map(repr, offered))}; "
        "choose one that holds a table with `sheet`"
    )


def _is_small_beside(other: Sheet, table: Sheet) -> bool:
    is_short = len(other.filled_rows) <= _MOST_ROWS_OF_NOTES
    return is_short and _TIMES_THE_NOTES * other.filled_cells <= table.filled_cells


def _top_rows(rows: list[list[Any]]) -> list[set[str]]:
    return [
        {str(value).strip().casefold() for value in row} - {""} for row in rows[:MOST_TITLE_ROWS]
    ]


def _may_continue(other: Sheet, table: list[list[Any]]) -> bool:
    """Whether a small sheet has the table's shape or header, as a month that has just begun has."""
    width = other.extent.right - other.extent.left + 1
    if len(other.filled_rows) > _FEW_ROWS and width == len(table[0]):
        return True
    if other.is_too_sparse or len(other.filled_rows) == 1:
        return False
    top = _top_rows(table)
    widest = max(map(len, top))
    header = next(row for row in top if 2 * len(row) > widest or not widest)
    return any(2 * len(header & row) > len(header) for row in _top_rows(other.rows))
