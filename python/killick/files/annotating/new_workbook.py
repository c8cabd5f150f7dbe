"""Writes a table's cells, and the added ones, as a new workbook."""

import datetime
import math
from pathlib import Path
from typing import Any

from killick import output
from killick._core import KillickError
from killick.files.annotating.conversion import plain_text, rows_with_added
from killick.files.annotating.table import Annotator, Table

_MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767
_EXACT_IN_EXCEL = 10**15


def _is_native_to_excel(value: Any) -> bool:
    if isinstance(value, datetime.date):
        return value.year >= 1900 and getattr(value, "tzinfo", None) is None
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _EXACT_IN_EXCEL


def to_workbook(table: Table, path: Path, annotator: Annotator) -> None:
    import xlsxwriter

    with (
        output.replacing(path) as file,
        xlsxwriter.Workbook(file.buffer, {"constant_memory": True, "use_zip64": True}) as book,
    ):
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same bytes each time.
        sheet = book.add_worksheet()
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for row, (cells, added) in enumerate(rows_with_added(table, annotator)):
            for column, value in enumerate([*cells, *added]):
                if not _is_native_to_excel(value):
                    text = plain_text(value)
                    failed = text and sheet.write_string(row, column, text)
                elif isinstance(value, datetime.date):
                    style = moment if isinstance(value, datetime.datetime) else day
                    failed = sheet.write_datetime(row, column, value, style)
                else:
                    failed = sheet.write(row, column, value)
                if failed:
                    raise KillickError(
                        f"row {row + 1:,} does not fit in a workbook, which holds {_MOST_ROWS:,} "
                        f"rows and {_MOST_CHARACTERS:,} characters in a cell; write a .csv file"
                    )
