"""CSV and TSV. A copy keeps every line, with its own quoting and line break."""

from __future__ import annotations

import codecs
import itertools
from collections.abc import Iterator
from pathlib import Path

from killick._io import delimited, layout, output
from killick._io.annotating.table import Added, Annotator, Batch, Table, in_batches
from killick._io.documents import Reader
from killick._io.layout import Row
from killick._io.streams import Source


def _line_count(row: Row) -> int:
    cells = ",".join(row)
    if "\r" in cells:
        cells = cells.replace("\r\n", "\n").replace("\r", "\n")
    return 1 + cells.count("\n")


def _size(record: tuple[int, Row]) -> int:
    return sum(map(len, record[1]))


class DelimitedTable(Table):
    cells_are_typed = False

    def __init__(
        self, reader: Reader, source: Source, head: list[str], lines: Iterator[str]
    ) -> None:
        parsed, self._lines = itertools.tee(itertools.chain(head, lines))
        self._source, self._next_line = source, 1
        self._dialect = delimited.find_dialect(head, reader.table)
        records = delimited.records(parsed, self._dialect, source.name, reader.on_note)
        self._grid = layout.Grid(records, source.name, reader.table, reader.on_note)
        self.names, self.has_header = self._grid.names, self._grid.header_line is not None

    def batches(self) -> Iterator[Batch]:
        del self._lines  # Or every line would be kept for it.
        for batch in in_batches(self._grid.rows(keep_blank=True), _size):
            columns = [*zip(*(row for _, row in batch), strict=True)]
            yield Batch([*columns[self._grid.columns.text]], columns)

    def _appended(self, cells: Added) -> str:
        delimiter, quote, spaced, _ = self._dialect
        texts = map(output.as_cell, cells)
        return "".join(
            delimiter
            + " " * spaced
            + (
                quote + text.replace(quote, 2 * quote) + quote
                if delimiter in text or quote in text
                else text
            )
            for text in texts
        )

    def _through(self, line: int, row: Row, cells: Added) -> str:
        """The file's own lines up to the end of that row, with the cells added."""
        end = line + _line_count(row)
        *before, last = itertools.islice(self._lines, end - self._next_line)
        self._next_line = end
        content = last.rstrip("\r\n")
        return "".join([*before, content, self._appended(cells), last[len(content) :]])

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        suffix, source, grid = path.suffix.lower(), self._source, self._grid
        is_tsv = self._dialect.delimiter == "\t"
        same = suffix == source.suffix or suffix != (".csv" if is_tsv else ".tsv")
        if (
            suffix not in (".csv", ".tsv", ".txt")
            or not same
            or not self._dialect.can_hold_any_cell
        ):
            return False
        with output.replacing(path) as file:
            # The mark makes Excel read UTF-8, as it could read what the file was in before.
            recoded = codecs.lookup(source.encoding or "utf-8").name != "utf-8"
            if recoded or source.head.startswith(codecs.BOM_UTF8):
                file.write("\ufeff")
            if grid.header_line is not None:
                file.write(self._through(grid.header_line, grid.names, annotator.names))
            for batch in in_batches(grid.rows(keep_blank=True), _size):
                added = annotator.cells_for([row[grid.columns.text] for _, row in batch])
                for (line, row), cells in zip(batch, added, strict=True):
                    file.write(self._through(line, row, cells))
            file.writelines(self._lines)
        return True
