"""Copies an xlsx file with more columns. Only one sheet's XML and the ranges on it are changed,
since libraries that load a whole workbook and save it lose charts and the results of formulas."""

from __future__ import annotations

import itertools
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from killick._core import KillickError
from killick._io import output
from killick._io.table import Added
from killick._io.workbooks.package import area_of
from killick._io.workbooks.sheet import MOST_COLUMNS, Area
from killick._io.workbooks.sheet_xml import SheetXml, escaped
from killick._io.workbooks.xlsx import XlsxSheet

_FILTER_NAME = "_xlnm._FilterDatabase"
_LAST_COLUMN = re.compile(r"(?<=:)(\$?)[A-Za-z]+")
# A hidden span that gets this far was meant to hide all the rest: it is the last column of xls.
_FAR_COLUMN = 255


class Additions(NamedTuple):
    names: Sequence[str]
    header_row: int | None
    text_column: int
    cells: Mapping[int, Added]
    """For the row of each document."""
    heading_at: Callable[[int, int], str]
    """The text that the sheet holds at a row and column."""


def write_copy(sheet: XlsxSheet, additions: Additions, name: str, path: Path) -> None:
    archive = sheet.package.archive
    try:
        changed = _Extension(sheet, additions, name).changed_parts()
        with output.replacing(path) as file, zipfile.ZipFile(file.buffer, "w") as copy:
            for member in archive.infolist():
                entry = zipfile.ZipInfo(member.filename.replace("\\", "/"), member.date_time)
                entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, member.file_size
                if member.filename in changed:
                    root = changed[member.filename]
                    copy.writestr(entry, etree.tostring(root, encoding="UTF-8", standalone=True))
                    continue
                with archive.open(member) as old, copy.open(entry, "w") as new:
                    shutil.copyfileobj(old, new)
    except KillickError:
        raise
    except (etree.Error, zipfile.BadZipFile, zlib.error, ValueError) as error:
        raise KillickError(
            f"{name} is damaged ({error}); save it again, or write a .csv file"
        ) from None


def _widened(reference: str, last_column: int) -> str:
    if ":" not in reference:
        reference = f"{reference}:{reference}"
    return _LAST_COLUMN.sub(rf"\g<1>{xl_col_to_name(last_column)}", reference)


def _area(element: Any) -> Area:
    return area_of(element.get("ref", ""))


class _Extension:
    """A filter or table over the documents must take in the new columns, or a sort would part the
    rows from their labels."""

    def __init__(self, sheet: XlsxSheet, additions: Additions, name: str) -> None:
        self._sheet, self._additions, self._name = sheet, additions, name
        package = sheet.package
        self._xml = SheetXml(package.parse(sheet.part))
        self._tables = {part: package.parse(part) for part in package.linked(sheet.part, "table")}
        self._workbook = package.parse(package.workbook)
        self._names = self._unused_names()
        self._first_row, self._last_row = min(additions.cells), max(additions.cells)
        self._filled = {column for _, column in self._xml.filled_cells()}
        self._first = self._first_free_column()
        self._last = self._first + len(additions.names) - 1

    def changed_parts(self) -> dict[str, Any]:
        additions, xml = self._additions, self._xml
        changed = {self._sheet.part: xml.root}
        headers = set() if additions.header_row is None else {additions.header_row}
        self._bridge_gaps()
        for part, table in self._tables.items():
            if self._holds_documents(_area(table)):
                self._extend_table(table)
                changed[part] = table
                if table.get("headerRowCount") != "0":
                    headers.add(_area(table).top)
        for element in xml.root.iter("{*}autoFilter", "{*}sortState"):
            if element.get("ref") and self._holds_documents(_area(element)):
                self._extend_range(element)
                if element.tag.endswith("autoFilter") and _area(element).top == self._first_row - 1:
                    headers.add(self._first_row - 1)
        if self._extend_filter_name():
            changed[self._sheet.package.workbook] = self._workbook
        for row, cells in additions.cells.items():
            xml.write(row, self._first, cells)
        for header in headers:
            xml.write(header, self._first, self._names, styled=True)
        xml.unhide(self._first, self._last)
        xml.finish(max(self._last, self._sheet.extent.right))
        return changed

    def _unused_names(self) -> list[str]:
        """A table may have one of our names in a hidden column, and cannot have it twice."""
        used = {
            column.get("name", "").casefold()
            for table in self._tables.values()
            for column in table.iter("{*}tableColumn")
        }
        names = []
        for name in self._additions.names:
            while name.casefold() in used:
                name = f"killick_{name}"
            names.append(name)
        return names

    def _shares_rows(self, area: Area) -> bool:
        return area.top <= self._last_row and area.bottom >= self._first_row

    def _holds_documents(self, area: Area) -> bool:
        return self._shares_rows(area) and area.left <= self._additions.text_column <= area.right

    def _first_free_column(self) -> int:
        """The nearest room to the right of the text that is not filled, merged or hidden."""
        sheet, width = self._sheet, len(self._additions.names)
        taken = set(self._filled)
        header = self._additions.header_row
        top = self._first_row if header is None else header
        spans = {
            (area.left, area.right)
            for area in [*sheet.merges, *(table.area for table in sheet.tables)]
            if area.top <= self._last_row and area.bottom >= top
        }
        for left, right in spans:
            taken.update(range(left, right + 1))
        hidden = sheet.hidden_columns
        rest = itertools.takewhile(hidden.__contains__, range(_FAR_COLUMN, -1, -1))
        first_of_rest = min(rest, default=MOST_COLUMNS)
        taken.update(column for column in hidden if column < first_of_rest)
        for first in range(self._additions.text_column + 1, MOST_COLUMNS - width + 1):
            # One empty column is left before whatever stands further right.
            if taken.isdisjoint(range(first, first + width)) and first + width not in self._filled:
                return first
        raise KillickError(f"{self._name} has no room for more columns; write a .csv file")

    def _bridge_gaps(self) -> None:
        """The sort button takes the cells that touch, so an empty column would cut off the labels.
        It gets a heading, unless that would join other cells to the documents."""
        header = self._additions.header_row
        between = range(self._additions.text_column, self._first)
        merged = [area for area in self._sheet.merges if area.top == header]
        gaps = [column for column in between if column not in self._filled]
        if header is None or not gaps or self._cells_beside_documents(gaps[0]):
            return
        for column in gaps:
            if not any(area.left <= column <= area.right for area in merged):
                self._xml.write(header, column, [f"Column{column + 1}"], styled=True)

    def _cells_beside_documents(self, gap: int) -> list[tuple[int, int]]:
        """Those between an empty column and the new ones."""
        return [
            (row, column)
            for row, column in self._xml.filled_cells()
            if gap < column < self._first and self._first_row <= row <= self._last_row
        ]

    def _extend_range(self, element: Any) -> None:
        area = _area(element)
        if area.right < self._last:
            self._check_between(area)
            element.set("ref", _widened(element.get("ref"), self._last))

    def _check_between(self, area: Area) -> None:
        """Cells that stand apart from the table would be sorted along with it."""
        between = range(area.right + 1, self._first)
        gap = next((column for column in between if column not in self._filled), self._first)
        obstacles = [
            (other.top, other.left)
            for other, _, _ in self._sheet.tables
            if other.left in between and self._shares_rows(other)
        ]
        if gap < self._first:
            obstacles += self._cells_beside_documents(gap)
        if obstacles:
            raise KillickError(
                f"{self._name}: {xl_rowcol_to_cell(*min(obstacles))} stands where the table "
                "and its filter must grow; move it further right, or write a .csv file"
            )

    def _extend_table(self, table: Any) -> None:
        area = _area(table)
        for element in table.iter("{*}table", "{*}autoFilter", "{*}sortState"):
            if element.get("ref"):
                self._extend_range(element)
        for columns in table.iterchildren("{*}tableColumns"):
            used = {column.get("name", "").casefold() for column in columns}
            unused_id = 1 + max(int(column.get("id", 0)) for column in columns)
            names = [
                *self._names_between(area, table.get("headerRowCount") != "0", used),
                *self._names,
            ]
            for number, name in enumerate(names, unused_id):
                tag = columns.tag.removesuffix("s")
                etree.SubElement(columns, tag, id=str(number), name=escaped(name))
            columns.set("count", str(len(columns)))

    def _names_between(self, area: Area, has_header: bool, used: set[str]) -> list[str]:
        """Each column of a table needs a name of its own, which its header cell must hold."""
        used = used | {name.casefold() for name in self._names}
        names = []
        for column in range(area.right + 1, self._first):
            name = f"Column{column + 1}"
            if has_header and column in self._filled:
                name = self._additions.heading_at(area.top, column) or name
            while name.casefold() in used:
                name += "_"
            used.add(name.casefold())
            names.append(name)
        if names and has_header:
            self._xml.write(area.top, area.right + 1, names, styled=True)
        return names

    def _extend_filter_name(self) -> bool:
        """The workbook keeps the filter's range a second time, and LibreOffice sorts by that."""
        sheets = [entry.get("name") for entry in self._workbook.iterfind("{*}sheets/{*}sheet")]
        own = str(sheets.index(self._sheet.name))
        for defined in self._workbook.iter("{*}definedName"):
            if (defined.get("name"), defined.get("localSheetId")) != (_FILTER_NAME, own):
                continue
            prefix, _, reference = (defined.text or "#").rpartition("!")
            if not reference or "#" in reference:  # Its cells were deleted.
                continue
            area = area_of(reference)
            if self._holds_documents(area) and area.right < self._last:
                defined.text = f"{prefix}!{_widened(reference, self._last)}"
                return True
        return False
