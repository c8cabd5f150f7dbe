"""Reads the table in an xlsx, xls or ods workbook, as its sheet shows it."""

from killick.files.layout import TableOptions, Texts
from killick.files.streams import Note, Source


def read_workbook(source: Source, options: TableOptions, note: Note) -> Texts:
    # The libraries behind these take time to load, which other inputs need not spend.
    from killick.files.workbooks.choice import find_sheet
    from killick.files.workbooks.table import SheetTable

    with source.seekable() as file:
        sheet = find_sheet(source, file, options, note)
    return SheetTable(sheet, source.name, options, note).texts()
