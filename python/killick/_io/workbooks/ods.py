"""Sheets of OpenDocument files. They are read here because calamine builds every sheet's full
rectangle on opening the file, and leaves out what is hidden, merged or shown."""

from __future__ import annotations

import datetime
import re
import zipfile
from typing import Any

from lxml import etree

from killick._io.cells import ShownNumber
from killick._io.streams import Budget
from killick._io.workbooks.sheet import MOST_COLUMNS, Area, Sheet

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
# The names that are looked up for every cell.
_REPEATS = f"{_TABLE}number-columns-repeated"
_ROW_REPEATS = f"{_TABLE}number-rows-repeated"
_FORMULA = f"{_TABLE}formula"
_ROWS_SPANNED = f"{_TABLE}number-rows-spanned"
_CELL = f"{_TABLE}table-cell"
_KIND = f"{_OFFICE}value-type"
_NUMBER = f"{_OFFICE}value"
_STRING = f"{_OFFICE}string-value"
_PARAGRAPH = f"{_TEXT}p"
_ERROR = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_MARKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
# What a repeated cell costs beyond its text: about the XML that it would take if written out.
_BYTES_FOR_A_CELL = 8


class OdsBook:
    def __init__(self, archive: zipfile.ZipFile, budget: Budget) -> None:
        self.is_visible: dict[str, bool] = {}
        self._sheets: dict[str, OdsSheet] = {}
        hidden_styles = set()
        sheet = OdsSheet(budget)
        tags = [f"{_TABLE}table{part}" for part in ("", "-row", "-column")]
        with archive.open("content.xml") as xml:
            for _, element in etree.iterparse(
                xml, tag=[*tags, f"{_STYLE}table-properties"], resolve_entities=False
            ):
                if element.tag == f"{_TABLE}table-row":
                    sheet.add_rows(element)
                elif element.tag == f"{_TABLE}table-column":
                    sheet.add_columns(element)
                elif element.tag == f"{_TABLE}table":
                    sheet.name = element.get(f"{_TABLE}name", "")
                    style = element.get(f"{_TABLE}style-name")
                    self.is_visible[sheet.name] = style not in hidden_styles
                    self._sheets[sheet.name], sheet = sheet, OdsSheet(budget)
                elif element.get(f"{_TABLE}display") == "false":
                    hidden_styles.add(element.getparent().get(f"{_STYLE}name"))
                element.clear()

    def sheet(self, name: str) -> OdsSheet:
        return self._sheets[name]


def _count(element: Any, name: str) -> int:
    return max(int(element.get(name, 1)), 1)


def _is_hidden(element: Any) -> bool:
    return element.get(f"{_TABLE}visibility") in ("collapse", "filter")


class OdsSheet(Sheet):
    def __init__(self, budget: Budget) -> None:
        super().__init__("")
        self._budget = budget
        # Equal cells, which the file holds once: their rows, first column, number and value.
        self._runs: list[tuple[range, int, int, Any]] = []
        self._next_row = self._next_column = 0

    def add_columns(self, element: Any) -> None:
        first = self._next_column
        self._next_column += _count(element, _REPEATS)
        if _is_hidden(element):
            self.hidden_columns.update(range(first, min(self._next_column, MOST_COLUMNS)))

    def add_rows(self, element: Any) -> None:
        row = self._next_row
        self._next_row += _count(element, _ROW_REPEATS)
        rows, column, filled = range(row, self._next_row), 0, 0
        for cell in element:
            attributes = dict(cell.items())
            columns = _count(attributes, _REPEATS) if _REPEATS in attributes else 1
            value = self._value_of(cell, attributes)
            is_filled = value != ""
            if _FORMULA in attributes:
                self.formulas[column].add(row)
                if not is_filled and not len(cell) and _KIND not in attributes:
                    self.uncalculated[column].add(row)
                    is_filled = True
            if is_filled:
                if len(rows) * columns > 1:
                    self._budget.spend(len(rows) * columns * (_BYTES_FOR_A_CELL + len(str(value))))
                    self.filled_columns.update(range(column, column + columns))
                self.filled_columns.add(column)
                self._runs.append((rows, column, columns, value))
                filled += columns
            if _ROWS_SPANNED in attributes:
                bottom = row + _count(attributes, _ROWS_SPANNED) - 1
                right = column + _count(attributes, f"{_TABLE}number-columns-spanned") - 1
                self.merges.append(Area(row, column, bottom, right))
            column += columns
        if filled:
            self.filled_cells += filled * len(rows)
            self.filled_rows.update(rows)
            if _is_hidden(element):
                self.hidden_rows.update(rows)

    def _value_of(self, cell: Any, attributes: dict[str, str]) -> Any:
        if cell.tag != _CELL:  # A merged cell covers it.
            return ""
        kind = attributes.get(_KIND)
        if kind == "date":
            moment = datetime.datetime.fromisoformat(attributes[f"{_OFFICE}date-value"])
            return moment.date() if moment.time() == datetime.time() else moment
        if kind == "boolean":
            return attributes[f"{_OFFICE}boolean-value"].lower() == "true"
        if kind == "time" and (found := _DURATION.fullmatch(attributes[f"{_OFFICE}time-value"])):
            days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
            length = datetime.timedelta(days, hours=hours, minutes=minutes, seconds=seconds)
            return -length if found[1] else length
        if len(cell) == 1 and (only := cell[0]).tag == _PARAGRAPH:  # The usual case, done quickly.
            text = self._text_of(only)
        else:
            text = "\n".join(map(self._text_of, cell.iterchildren(_PARAGRAPH)))
        if kind in ("float", "percentage", "currency") and attributes.get(_ERROR) != "error":
            number = float(attributes[_NUMBER])
            loses_digits = not text or text.startswith("#") or "E+" in text or "E-" in text
            is_plain = text == attributes[_NUMBER]
            return number if is_plain or loses_digits else ShownNumber(number, text)
        return attributes.get(_STRING) or text

    def _text_of(self, element: Any) -> str:
        if not len(element):
            return element.text or ""
        parts = [element.text or ""]
        for child in element:
            if child.tag in _MARKS:
                repeats = _count(child, f"{_TEXT}c")
                self._budget.spend(repeats)
                parts.append(_MARKS[child.tag] * repeats)
            elif child.tag in (f"{_TEXT}span", f"{_TEXT}a") or not len(child):
                parts.append(self._text_of(child))
            parts.append(child.tail or "")
        return "".join(parts)

    def load(self) -> list[list[Any]]:
        top, left, bottom, right = self.extent
        rows = [[""] * (right - left + 1) for _ in range(top, bottom + 1)]
        for run_rows, column, columns, value in self._runs:
            for row in run_rows:
                rows[row - top][column - left : column - left + columns] = [value] * columns
        return rows
