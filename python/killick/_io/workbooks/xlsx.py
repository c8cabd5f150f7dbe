"""Sheets of xlsx files. Calamine reads the values. It does not tell what is hidden, how a number is
shown, or how much memory a sheet will take, so one pass over the XML finds those out first."""

from __future__ import annotations

import datetime
import functools
import re
import string
import zipfile
from collections import defaultdict
from typing import IO, Any
from xml.parsers import expat

import python_calamine as calamine
from xlrd.formatting import FDT, std_format_code_types, std_format_strings
from xlrd.xldate import xldate_as_datetime

from killick._io.workbooks.number_formats import changes_the_look
from killick._io.workbooks.package import Package, area_of, column_of, is_set
from killick._io.workbooks.sheet import MOST_COLUMNS, DeclaredTable, Sheet

# Stands for the built-in date formats of East Asia and Thailand, which calamine takes for numbers.
_LOCAL_DATE = "local date"
# A value with no formula, spelled as the usual programs spell it, gives its column, row and style.
# Taking such cells out spares the XML parser most of its work, and it sees whatever is spelled
# otherwise. What follows must not be a cell that takes its place from this one.
_PLAIN_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?: s="(\d+)")?(?: t="\w+")?>'
    rb"(?:<v>[^<]*</v>|<is><t[^<>]*>[^<]*</t></is>)</c>(?=<c r=|</row>)"
)
_CHUNK_BYTES = 1 << 20


class XlsxBook:
    def __init__(self, archive: zipfile.ZipFile, file: IO[bytes]) -> None:
        self.package, self._file = Package(archive), file
        if self.package.workbook.lower().endswith(".bin"):
            raise ValueError("it is a binary workbook (xlsb); save it as xlsx")
        root = self.package.parse(self.package.workbook)
        entries = self.package.worksheets(root)
        self._parts = {entry.get("name", ""): part for entry, part in entries}
        self.is_visible = {
            entry.get("name", ""): entry.get("state", "visible") == "visible"
            for entry, _ in entries
        }
        self.counts_from_1904 = any(is_set(e.get("date1904")) for e in root.iter("{*}workbookPr"))
        self.awaits_calculation = any(
            is_set(element.get("fullCalcOnLoad")) for element in root.iter("{*}calcPr")
        )
        self.format_of_style: dict[str, str] = {}
        for part in self.package.linked(self.package.workbook, "styles"):
            self._read_styles(self.package.parse(part))

    def _read_styles(self, styles: Any) -> None:
        codes = std_format_strings | {
            int(element.get("numFmtId")): element.get("formatCode", "")
            for element in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        for place, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            number = int(style.get("numFmtId", 0))
            if number not in codes and std_format_code_types.get(number) == FDT:
                self.format_of_style[str(place)] = _LOCAL_DATE
            elif changes_the_look(codes.get(number, "")):
                self.format_of_style[str(place)] = codes[number]

    @functools.cached_property
    def values(self) -> calamine.CalamineWorkbook:
        self._file.seek(0)
        return calamine.load_workbook(self._file)

    def sheet(self, name: str) -> XlsxSheet:
        return XlsxSheet(name, self, self._parts[name])


class XlsxSheet(Sheet):
    def __init__(self, name: str, book: XlsxBook, part: str) -> None:
        super().__init__(name)
        self.package, self.part, self._book = book.package, part, book
        self._without_text: defaultdict[int, set[int]] = defaultdict(set)
        with self.package.archive.open(part) as xml:
            self._scan(xml)
        for table in map(self.package.parse, self.package.linked(part, "table")):
            self.tables.append(
                DeclaredTable(
                    area=area_of(table.get("ref", "")),
                    has_header=table.get("headerRowCount") != "0",
                    totals_rows=int(table.get("totalsRowCount", 0)),
                )
            )

    def _take_plain_cells(self, xml: bytes) -> bytes:
        """Returns the rest of the XML."""
        parts = _PLAIN_CELL.split(xml)
        letters, digits, styles = parts[1::4], parts[2::4], parts[3::4]
        columns = {name: column_of(name.decode()) for name in set(letters)}
        self.filled_cells += len(letters)
        self.filled_columns.update(columns.values())
        self.filled_rows.update(int(row) - 1 for row in set(digits))
        if formats := {style.encode(): code for style, code in self._book.format_of_style.items()}:
            for name, row, style in zip(letters, digits, styles, strict=True):
                if style in formats:
                    self.number_formats[columns[name]][int(row) - 1] = formats[style]
        return b"".join(parts[::4])

    def _scan(self, xml: IO[bytes]) -> None:
        row = column = -1
        cell: dict[str, str] | None = None  # Its attributes, until it is known to be filled.

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, cell
            tag = tag.rpartition(":")[2]
            if tag == "c":
                cell, column = attributes, column + 1
                if reference := cell.get("r"):
                    letters = reference.rstrip(string.digits)
                    column, row = column_of(letters), int(reference[len(letters) :]) - 1
            elif cell is not None and tag in ("v", "is", "f"):
                self.filled_cells += 1
                self.filled_rows.add(row)
                self.filled_columns.add(column)
                if code := self._book.format_of_style.get(cell.get("s", "")):
                    self.number_formats[column][row] = code
                if tag == "f":
                    self.formulas[column].add(row)
                    if cell.get("t") != "str":  # Text that is empty is a result too.
                        self._without_text[column].add(row)
                cell = None
            elif tag == "row":
                row, column = int(attributes.get("r", row + 2)) - 1, -1
                if is_set(attributes.get("hidden")):
                    self.hidden_rows.add(row)
            elif tag == "col" and is_hidden_column(attributes):
                last = min(int(attributes["max"]), MOST_COLUMNS)
                self.hidden_columns.update(range(max(int(attributes["min"]) - 1, 0), last))
            elif tag == "mergeCell":
                self.merges.append(area_of(attributes["ref"]))

        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        while chunk := xml.read(_CHUNK_BYTES):
            parser.Parse(self._take_plain_cells(chunk))
        parser.Parse(b"", True)

    def load(self) -> list[list[Any]]:
        found = self._book.values.get_sheet_by_name(self.name, load_merged_cells=False)
        rows: list[list[Any]] = found.to_python(preserve_errors=True)
        # Calamine trims cells that turn out to be empty, such as formulas with no result.
        top, left, bottom, right = self.extent
        first_row, first_column = found.start or (top, left)
        if (first_column, found.width) != (left, right - left + 1):
            before, after = first_column - left, right + 1 - first_column - found.width
            rows = [[""] * before + row + [""] * after for row in rows]
        rows[:0] = ([""] * (right - left + 1) for _ in range(top, first_row))
        rows += ([""] * (right - left + 1) for _ in range(top + len(rows), bottom + 1))
        self._convert_local_dates(rows)
        self._find_uncalculated(rows)
        return rows

    def _convert_local_dates(self, rows: list[list[Any]]) -> None:
        if _LOCAL_DATE not in self._book.format_of_style.values():
            return
        for column, formats in self.number_formats.items():
            for row in [row for row, code in formats.items() if code == _LOCAL_DATE]:
                cells, place = rows[row - self.extent.top], column - self.extent.left
                if isinstance(cells[place], float):
                    moment = xldate_as_datetime(cells[place], self._book.counts_from_1904)
                    cells[place] = moment.date() if moment.time() == datetime.time() else moment

    def _find_uncalculated(self, rows: list[list[Any]]) -> None:
        """Programs that write formulas and cannot work them out save nothing, or 0 for each."""
        top, left = self.extent.top, self.extent.left
        results = [
            (row, column, rows[row - top][column - left])
            for column, formulas in self._without_text.items()
            for row in formulas
        ]
        zeros_stand_in = (
            self._book.awaits_calculation
            and len(results) == sum(map(len, self.formulas.values()))
            and all(value in ("", 0) for _, _, value in results)
        )
        for row, column, value in results:
            if zeros_stand_in or value == "":
                self.uncalculated[column].add(row)


def is_hidden_column(attributes: Any) -> bool:
    return is_set(attributes.get("hidden")) or float(attributes.get("width", 1)) == 0
