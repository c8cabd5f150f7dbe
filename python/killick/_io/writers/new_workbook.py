"""Writes a table's cells, and the added ones, as a new workbook."""

import contextlib
import datetime
import functools
import io
import math
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io import output
from killick._io.cells import EXACT_IN_A_DOUBLE, ShownNumber, plain_text
from killick._io.table import Annotator, Table
from killick._io.workbooks.sheet import MOST_COLUMNS, MOST_ROWS
from killick._io.writers.conversion import header_and_rows

_MOST_CHARACTERS = 32_767


def _is_native_to_excel(value: Any) -> bool:
    if isinstance(value, datetime.date):
        return value.year >= 1900 and getattr(value, "tzinfo", None) is None
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < EXACT_IN_A_DOUBLE


def to_workbook(table: Table, path: Path, annotator: Annotator) -> None:
    import xlsxwriter

    # XlsxWriter leaves its temporary files behind if it fails, and an archive that it could not
    # finish complains when it is freed. So they go in a folder of ours, and the archive in memory.
    packed = io.BytesIO()
    with output.replacing(path) as file, tempfile.TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(
            packed, {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        )
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same bytes each time.
        sheet = book.add_worksheet()
        style_for = functools.cache(lambda code: book.add_format({"num_format": code}))
        try:
            for row, (cells, added) in enumerate(header_and_rows(table, annotator)):
                for column, value in enumerate([*cells, *added]):
                    if _write_cell(sheet, row, column, value, style_for):
                        raise KillickError(
                            f"row {row + 1:,} does not fit in a workbook, which holds "
                            f"{MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and "
                            f"{_MOST_CHARACTERS:,} characters in a cell; write a .csv file"
                        )
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            cause = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # Frees the archive while it can close.
            raise cause from None
        finally:
            for handle in (sheet.row_data_fh, sheet.fh):
                with contextlib.suppress(OSError):
                    handle.close()
        file.buffer.write(packed.getbuffer())


def _write_cell(
    sheet: Any, row: int, column: int, value: Any, style_for: Callable[[str], Any]
) -> Any:
    """Returns XlsxWriter's code, which is true if the cell does not fit."""
    if not _is_native_to_excel(value):
        text = plain_text(value)
        if text.startswith("<r>") and text.endswith("</r>"):  # It would be written as markup.
            return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        return text and sheet.write_string(row, column, text)
    if isinstance(value, datetime.datetime):
        return sheet.write_datetime(row, column, value, style_for("yyyy-mm-dd hh:mm:ss"))
    if isinstance(value, datetime.date):
        return sheet.write_datetime(row, column, value, style_for("yyyy-mm-dd"))
    if isinstance(value, ShownNumber) and value.text.endswith("0") and "." in value.text:
        decimals = len(value.text.partition(".")[2])
        return sheet.write_number(row, column, value, style_for("0." + "0" * decimals))
    return sheet.write(row, column, value)
