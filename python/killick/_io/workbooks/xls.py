"""Sheets of Excel 97-2003 files."""

from __future__ import annotations

import datetime
import io
from typing import IO, Any

import xlrd

from killick._io.workbooks.number_formats import changes_the_look
from killick._io.workbooks.sheet import Area, Sheet

_EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
_DURATIONS = ("[h", "[m]", "[mm]", "[s")  # How their formats start.


class XlsBook:
    def __init__(self, file: IO[bytes]) -> None:
        content = file.read()
        if not content:
            raise ValueError("it is empty")
        if "EncryptedPackage".encode("utf-16-le") in content:  # A locked xlsx has the form of xls.
            raise ValueError("it is protected by a password; save a copy without one")
        self._book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        self.is_visible = {sheet.name: sheet.visibility == 0 for sheet in self._book.sheets()}

    def sheet(self, name: str) -> XlsSheet:
        return XlsSheet(self._book.sheet_by_name(name))


class XlsSheet(Sheet):
    def __init__(self, sheet: Any) -> None:
        super().__init__(sheet.name)
        self._sheet = sheet
        self.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
        self.hidden_columns = {
            column for column, info in sheet.colinfo_map.items() if info.hidden or not info.width
        }
        self.merges = [
            Area(top, left, below - 1, beyond - 1)
            for top, below, left, beyond in sheet.merged_cells
        ]
        for row in range(sheet.nrows):
            kinds = sheet.row_types(row)
            if filled := [column for column, kind in enumerate(kinds) if kind not in _EMPTY]:
                self.filled_cells += len(filled)
                self.filled_rows.add(row)
                self.filled_columns.update(filled)
        formats = (sheet.book.format_map.get(style.format_key) for style in sheet.book.xf_list)
        self._codes = [getattr(found, "format_str", None) or "" for found in formats]
        self._are_durations = [code.lower().startswith(_DURATIONS) for code in self._codes]

    def load(self) -> list[list[Any]]:
        top, left, bottom, right = self.extent
        rows = []
        for row in range(top, bottom + 1):
            cells = self._sheet.row_values(row, left, right + 1)
            for place, kind in enumerate(self._sheet.row_types(row, left, right + 1)):
                if kind != xlrd.XL_CELL_TEXT and kind not in _EMPTY:
                    cells[place] = self._typed(row, left + place, kind, cells[place])
            rows.append(cells + [""] * (right - left + 1 - len(cells)))
        return rows

    def _typed(self, row: int, column: int, kind: int, value: float) -> Any:
        if kind == xlrd.XL_CELL_BOOLEAN:
            return bool(value)
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(value, "#N/A")
        style = self._sheet.cell_xf_index(row, column)
        if self._are_durations[style]:
            return datetime.timedelta(seconds=round(value * 86_400))
        if kind == xlrd.XL_CELL_DATE:
            try:
                moment = xlrd.xldate_as_datetime(value, self._sheet.book.datemode)
            except OverflowError:  # The sheet shows ####.
                return value
            if 0 <= value < 1:
                return moment.time()
            return moment.date() if value.is_integer() else moment
        if changes_the_look(code := self._codes[style]):
            self.number_formats[column][row] = code
        return value
