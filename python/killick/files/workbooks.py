"""Finds the table in a workbook."""

import functools
import re
import zipfile
from typing import IO, Any

from killick._core import KillickError
from killick.files import layout
from killick.files.archives import open_zip
from killick.files.cells import cell_text
from killick.files.layout import TableOptions, Texts
from killick.files.streams import Note, Source

_FREE_CELLS = 5_000_000


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, which one stray cell can make enormous."""
    for member in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]+", member.filename):
            continue
        try:
            sheet = archive.read(member)
        except Exception as error:  # zipfile and zlib each have their own.
            raise KillickError(f"{name} is truncated or damaged: {error}") from None
        rows = columns = 0
        for cell in re.finditer(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>', sheet):
            rows = max(rows, int(cell[2]))
            columns = max(columns, functools.reduce(lambda n, c: 26 * n + c - 64, cell[1], 0))
        if rows * columns > max(_FREE_CELLS, len(sheet)):
            raise KillickError(
                f"{name} has a nearly empty sheet of {rows:,} rows and {columns:,} columns; "
                "delete the stray cells far from the table"
            )


def find_sheet(source: Source, file: IO[bytes], options: TableOptions, note: Note) -> Any:
    import python_calamine as calamine

    if source.head.startswith(b"PK"):
        _check_extent(open_zip(source, file), source.name)
        file.seek(0)
    try:
        book = calamine.load_workbook(file)
        every = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (options.sheet or sheet.visible == calamine.SheetVisibleEnum.Visible)
        ]
        wanted = [n for n in every if n.casefold() == (options.sheet or n).casefold()]
        sheets = [
            s for n in wanted if (s := book.get_sheet_by_name(n, load_merged_cells=False)).height
        ]
    except calamine.CalamineError as error:
        raise KillickError(f"{source.name} cannot be read as a workbook: {error}") from None
    sheets.sort(key=lambda sheet: -sheet.height * sheet.width)
    # A sheet of notes is far smaller than the table beside it.
    if (
        len(sheets) > 1
        and sheets[1].height <= 30
        and sheets[0].height * sheets[0].width >= 5 * sheets[1].height * sheets[1].width
    ):
        note(f"{source.name}: reading the sheet {sheets[0].name!r} alone; see --sheet")
    elif len(sheets) != 1:
        raise KillickError(
            f"{source.name} has {len(sheets)} sheets to read, among {', '.join(map(repr, every))}; "
            "choose one that holds a table with --sheet"
        )
    return sheets[0]


def sheet_grid(sheet: Any, name: str, options: TableOptions, note: Note) -> layout.Grid:
    """Its lines are the sheet's own row numbers."""
    rows = ([*map(cell_text, row)] for row in sheet.iter_rows(preserve_errors=True))
    return layout.Grid(enumerate(rows, 1), name, options, note)


def read_workbook(source: Source, options: TableOptions, note: Note) -> Texts:
    with source.seekable() as file:
        sheet = find_sheet(source, file, options, note)
    return sheet_grid(sheet, source.name, options, note).texts()
