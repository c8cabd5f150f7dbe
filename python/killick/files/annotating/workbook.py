"""Workbooks. A copy changes the XML of one sheet and its tables and nothing else, since libraries
that load a whole workbook and save it lose charts and the values of formulas."""

from __future__ import annotations

import posixpath
import re
import shutil
import zipfile
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range, xl_rowcol_to_cell

from killick import output
from killick._core import KillickError
from killick.files import workbooks
from killick.files.annotating.table import Added, Annotator, Batch, Table, in_batches, no_rows
from killick.files.documents import Reader
from killick.files.streams import Source

MOST_COLUMNS = 16_384
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _parse(archive: zipfile.ZipFile, member: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    return etree.fromstring(archive.read(member), parser)


def _links_of(archive: zipfile.ZipFile, member: str) -> dict[str, str]:
    """The members that this one refers to, by their ids."""
    folder, name = posixpath.split(member)
    if (index := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return {}
    return {
        link.get("Id"): posixpath.normpath(posixpath.join(f"/{folder}", link.get("Target")))[1:]
        for link in _parse(archive, index)
    }


def _link_in(element: Any) -> str:
    link: str = next(value for key, value in element.items() if key.endswith("}id"))
    return link


def _corners(element: Any) -> tuple[int, int, int, int]:
    """The first row and column of its range, and the last, from 0."""
    first, _, last = element.get("ref").partition(":")
    return *xl_cell_to_rowcol(first), *xl_cell_to_rowcol(last or first)


def _member_of(archive: zipfile.ZipFile, name: str) -> str:
    sheets = _parse(archive, "xl/workbook.xml").iter("{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    return _links_of(archive, "xl/workbook.xml")[_link_in(sheet)]


def _cells_of(row: Any) -> Iterator[tuple[int, Any]]:
    """Each cell with its column, from 0. A cell need not state its own."""
    column = -1
    for cell in row.findall("{*}c"):
        column = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else column + 1
        yield column, cell


def _extend_row(row: Any, number: int, first: int, added: Added, styled: bool) -> None:
    space = row.tag.removesuffix("row")
    cells = [*_cells_of(row)]
    for _, cell in (placed for placed in cells if placed[0] >= first):
        row.remove(cell)  # It is empty, and at most formatted.
    kept = [cell for column, cell in cells if column < first]
    for offset, value in reversed([*enumerate(added)]):
        if value is None or value == "":
            continue
        cell = row.makeelement(f"{space}c", r=xl_rowcol_to_cell(number - 1, first + offset))
        if styled and kept and kept[-1].get("s"):
            cell.set("s", kept[-1].get("s"))
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            inline = etree.SubElement(cell, f"{space}is")
            etree.SubElement(inline, f"{space}t").text = _NOT_IN_XML.sub(" ", value)
        else:
            etree.SubElement(cell, f"{space}v").text = repr(value)
        row.insert(len(kept), cell)
    row.attrib.pop("spans", None)


def _first_free_column(
    sheet: Any, rows: Mapping[int, Any], used: Container[int], width: int
) -> int:
    """After every cell that is filled or merged, and clear of hidden columns."""
    filled = (column for row in rows.values() for column, cell in _cells_of(row) if len(cell))
    merges = map(_corners, sheet.iter("{*}mergeCell"))
    first = 1 + max(
        [*filled, *(right for top, _, _, right in merges if top + 1 in used)], default=-1
    )
    for span in sheet.iter("{*}col"):
        left, right = int(span.get("min")) - 1, int(span.get("max"))
        if (
            span.get("hidden") in ("1", "true")
            and left < first + width
            and first < right < MOST_COLUMNS
        ):
            first = right
    return first


def _extend_ranges(root: Any, header: int | None, first: int, names: Sequence[str]) -> None:
    """A filter or a table that ended beside the new columns must sort them along with its own."""
    for element in root.iter("{*}table", "{*}autoFilter", "{*}sortState"):
        top, left, bottom, right = _corners(element)
        if right + 1 != first or header not in (top, top + 1):
            continue
        element.set("ref", xl_range(top, left, bottom, right + len(names)))
        for columns in element.findall("{*}tableColumns"):
            unused = 1 + max(int(column.get("id")) for column in columns)
            for number, name in enumerate(names, unused):
                etree.SubElement(columns, columns.tag[:-1], id=str(number), name=name)
            columns.set("count", str(len(columns)))


def _extend_sheet(sheet: Any, added: Mapping[int, Added], header: int | None, width: int) -> int:
    """Returns the first new column."""
    data = sheet.find("{*}sheetData")
    rows, number = {}, 0
    for row in data.findall("{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    first = _first_free_column(sheet, rows, added, width)
    if first + width > MOST_COLUMNS:
        raise KillickError("the sheet has no room for more columns; write a .csv file")
    for number, cells in added.items():
        if number not in rows:
            rows[number] = data.makeelement(data.tag.removesuffix("sheetData") + "row")
        _extend_row(rows[number], number, first, cells, styled=number == header)
    for number in sorted(rows):
        rows[number].set("r", str(number))
        data.append(rows[number])
    for dimension in sheet.findall("{*}dimension"):
        dimension.set("ref", f"A1:{xl_rowcol_to_cell(max(rows) - 1, first + width - 1)}")
    return first


class Workbook(Table):
    def __init__(self, reader: Reader, source: Source, file: IO[bytes]) -> None:
        self._source, self._file = source, file
        self._sheet = workbooks.find_sheet(source, file, reader.table, reader.on_note)
        self._grid = workbooks.sheet_grid(self._sheet, source.name, reader.table, reader.on_note)
        self.names, self.has_header = self._grid.names, self._grid.header_line is not None

    def batches(self) -> Iterator[Batch]:
        """One batch, so that a column's type can be told from all of its cells."""
        texts = {n: row[self._grid.columns.text] for n, row in self._grid.rows(keep_blank=True)}
        typed = enumerate(self._sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1)
        rows = (
            [int(c) if isinstance(c, float) and c.is_integer() else c for c in row]
            for number, row in typed
            if number in texts
        )
        if not texts:
            raise no_rows()
        yield Batch([*texts.values()], [*zip(*rows, strict=True)])

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        suffix = ".xlsm" if self._source.suffix == ".xlsm" else ".xlsx"
        if path.suffix.lower() != suffix or not zipfile.is_zipfile(self._file):
            return False
        archive, grid = zipfile.ZipFile(self._file), self._grid
        if "xl/workbook.xml" not in archive.namelist():
            return False
        added: dict[int, Added] = {grid.header_line: annotator.names} if grid.header_line else {}
        texts = ((number, row[grid.columns.text]) for number, row in grid.rows(keep_blank=True))
        for batch in map(dict, in_batches(texts, lambda numbered: len(numbered[1]))):
            added.update(zip(batch, annotator.cells_for([*batch.values()]), strict=True))
        try:
            own = _member_of(archive, self._sheet.name)
            sheet, links = _parse(archive, own), _links_of(archive, own)
            tables = (links[_link_in(part)] for part in sheet.iter("{*}tablePart"))
            changed = {own: sheet} | {table: _parse(archive, table) for table in tables}
            first = _extend_sheet(sheet, added, grid.header_line, len(annotator.names))
            for root in changed.values():
                _extend_ranges(root, grid.header_line, first, annotator.names)
            with output.replacing(path) as file, zipfile.ZipFile(file.buffer, "w") as copy:
                for member in archive.infolist():
                    entry = zipfile.ZipInfo(member.filename, member.date_time)
                    entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, member.file_size
                    if member.filename in changed:
                        xml = etree.tostring(
                            changed[member.filename], encoding="UTF-8", standalone=True
                        )
                        copy.writestr(entry, xml)
                        continue
                    with archive.open(member) as old, copy.open(entry, "w") as new:
                        shutil.copyfileobj(old, new)
        except (etree.Error, zipfile.BadZipFile, KeyError, StopIteration) as error:
            raise KillickError(
                f"{self._source.name} is damaged ({error}); save it again, or write a .csv file"
            ) from None
        return True
