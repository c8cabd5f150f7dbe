"""Edits the cells and columns in the XML of a sheet. Rows and columns count from 0."""

from __future__ import annotations

import copy
import re
import string
from collections.abc import Iterator
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_col_to_name

from killick._io.table import Added
from killick._io.workbooks.package import column_of
from killick._io.workbooks.xlsx import is_hidden_column

# A workbook spells what XML cannot hold as _x000B_, so text of that form needs an escape itself.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_COLUMN_WIDTH = "12"


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _cells_of(row: Any) -> Iterator[tuple[int, Any]]:
    """Each cell with its column. A cell need not state its own."""
    column = -1
    for cell in row.iterchildren("{*}c"):
        reference = cell.get("r")
        column = column_of(reference.rstrip(string.digits)) if reference else column + 1
        yield column, cell


class SheetXml:
    def __init__(self, root: Any) -> None:
        self.root, self._data = root, root.find("{*}sheetData")
        self._namespace = self._data.tag.removesuffix("sheetData")
        self._rows: dict[int, Any] = {}
        row = -1
        for element in self._data.iterchildren("{*}row"):
            row = int(element.get("r", row + 2)) - 1
            self._rows[row] = element

    def filled_cells(self) -> Iterator[tuple[int, int]]:
        for row, element in self._rows.items():
            yield from ((row, column) for column, cell in _cells_of(element) if len(cell))

    def write(self, row: int, first: int, values: Added, styled: bool = False) -> None:
        """Fills cells that are empty. `styled` ones take the style of the cell to their left."""
        if row not in self._rows:
            self._rows[row] = self._data.makeelement(f"{self._namespace}row")
        element, place, style = self._rows[row], 0, None
        for column, cell in [*_cells_of(element)]:
            if column < first:
                place, style = place + 1, cell.get("s") if len(cell) else style
            elif column < first + len(values):
                element.remove(cell)
            else:  # It can no longer take its place from the cell before it.
                cell.set("r", f"{xl_col_to_name(column)}{row + 1}")
        cells = [
            self._cell(f"{xl_col_to_name(column)}{row + 1}", value, style if styled else None)
            for column, value in enumerate(values, first)
            if value is not None and value != ""
        ]
        element[place:place] = cells
        element.attrib.pop("spans", None)

    def _cell(self, reference: str, value: str | float, style: str | None) -> Any:
        cell = self._data.makeelement(f"{self._namespace}c", r=reference)
        if style:
            cell.set("s", style)
        if not isinstance(value, str):
            etree.SubElement(cell, f"{self._namespace}v").text = repr(value)
            return cell
        cell.set("t", "inlineStr")
        inline = etree.SubElement(cell, f"{self._namespace}is")
        text = etree.SubElement(inline, f"{self._namespace}t")
        text.text = escaped(value)
        if value != value.strip():
            text.set(_XML_SPACE, "preserve")
        return cell

    def unhide(self, first: int, last: int) -> None:
        """Splits each hidden span of columns around these."""
        for span in [*filter(is_hidden_column, self.root.iter("{*}col"))]:
            left, right = int(span.get("min")) - 1, int(span.get("max")) - 1
            if right < first or last < left:
                continue
            inside = max(left, first), min(right, last)
            for start, end in [(left, first - 1), inside, (last + 1, right)]:
                if start > end:
                    continue
                piece = copy.copy(span)
                piece.attrib.update({"min": str(start + 1), "max": str(end + 1)})
                if (start, end) == inside:
                    piece.attrib.pop("hidden", None)
                    piece.set("width", _COLUMN_WIDTH)
                span.addprevious(piece)
            span.getparent().remove(span)

    def finish(self, last_column: int) -> None:
        """Puts new rows in their places, and states the sheet's new size."""
        for row in sorted(self._rows):
            self._rows[row].set("r", str(row + 1))
            self._data.append(self._rows[row])
        for dimension in self.root.iterchildren("{*}dimension"):
            dimension.set("ref", f"A1:{xl_col_to_name(last_column)}{max(self._rows) + 1}")
