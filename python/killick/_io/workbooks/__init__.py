"""Reads the table in an xlsx, xls or ods workbook, as its sheet shows it."""

from killick._io.layout import TableOptions, Texts
from killick._io.streams import Note, Source


def read_workbook(source: Source, options: TableOptions, note: Note) -> Texts:
    # The libraries behind these take time to load, which other inputs need not spend.
    from killick._io.workbooks.choice import find_sheet
    from killick._io.workbooks.table import SheetTable

    with source.seekable() as file:
        sheet = find_sheet(source, file, options, note)
    return SheetTable(sheet, source.name, options, note).texts()
