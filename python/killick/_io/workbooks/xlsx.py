"""Sheets of xlsx files. Calamine reads the values. It does not tell what is hidden, how a number is
shown, or how much memory a sheet will take, so one pass over the XML finds those out first."""

from __future__ import annotations

import datetime
import functools
import string
import zipfile
from collections import defaultdict
from typing import IO, Any
from xml.parsers import expat

import python_calamine as calamine
from xlrd.formatting import FDT, std_format_code_types, std_format_strings
from xlrd.xldate import xldate_as_datetime

from killick._io.workbooks.number_formats import changes_the_look
from killick._io.workbooks.package import Package, area_of, is_set
from killick._io.workbooks.sheet import MOST_COLUMNS, Area, DeclaredTable, Sheet

# Stands for the built-in date formats of East Asia and Thailand, which calamine takes for numbers.
_LOCAL_DATE = "local date"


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

    def _scan(self, xml: IO[bytes]) -> None:
        """`start` runs for every element of the sheet, so it keeps its state in local names."""
        local_name = functools.cache(lambda tag: tag.rpartition(":")[2])
        column_of = functools.cache(lambda letters: area_of(letters).left)
        format_of_style, number_formats = self._book.format_of_style, self.number_formats
        row = column = -1
        cell: dict[str, str] = {}
        counted = True
        filled: list[int] = []  # The columns of this row.

        def end_row() -> None:
            if filled:
                self.count_filled(Area(row, min(filled), row, max(filled)), len(filled))
                filled.clear()

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, cell, counted
            tag = local_name(tag)
            if tag == "c":
                cell, counted = attributes, False
                if reference := cell.get("r"):
                    letters = reference.rstrip(string.digits)
                    column, own_row = column_of(letters), int(reference[len(letters) :]) - 1
                    if own_row != row:
                        end_row()
                        row = own_row
                else:
                    column += 1
            elif not counted and tag in ("v", "is", "f"):
                counted = True
                filled.append(column)
                if cell.get("s") in format_of_style and cell.get("t", "n") == "n":
                    number_formats[column][row] = format_of_style[cell["s"]]
                if tag == "f":
                    self.formulas[column].add(row)
                    if cell.get("t") != "str":  # Text that is empty is a result too.
                        self._without_text[column].add(row)
            elif tag == "row":
                end_row()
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
        parser.ParseFile(xml)
        end_row()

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
