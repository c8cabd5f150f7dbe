"""CSV and TSV. A copy keeps every line, with its own quoting and line break."""

from __future__ import annotations

import codecs
import itertools
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from killick import output
from killick.files import delimited, layout
from killick.files.annotating.table import Added, Annotator, Batch, Table, in_batches
from killick.files.documents import Reader
from killick.files.layout import Row
from killick.files.streams import Source


def _line_count(row: Row) -> int:
    return 1 + sum(cell.count("\n") for cell in row)


def _size(record: tuple[int, Row]) -> int:
    return sum(map(len, record[1]))


class DelimitedTable(Table):
    cells_are_typed = False

    def __init__(
        self,
        reader: Reader,
        source: Source,
        head: list[str],
        lines: Iterator[str],
        breaks: deque[str],
    ) -> None:
        parsed, self._lines = itertools.tee(itertools.chain(head, lines))
        self._source, self._breaks, self._line = source, breaks, 1
        self._dialect = delimited.find_dialect(head, reader.table)
        records = delimited.records(parsed, self._dialect, source.name)
        self._grid = layout.Grid(records, source.name, reader.table, reader.on_note)
        self.names, self.has_header = self._grid.names, self._grid.header_line is not None

    def _take(self, end: int) -> list[tuple[str, str]]:
        """The lines before that one which are not yet taken, each with its break."""
        lines = itertools.islice(self._lines, end - self._line)
        self._line = end
        return [(line, self._breaks.popleft() if self._breaks else "") for line in lines]

    def _with_own_breaks(self, line: int, row: Row) -> Row:
        self._take(line)
        breaks = (ending for _, ending in self._take(line + _line_count(row)))
        return [re.sub("\n", lambda _: next(breaks), c) if "\n" in c else c for c in row]

    def batches(self) -> Iterator[Batch]:
        for batch in in_batches(self._grid.rows(keep_blank=True), _size):
            columns = [*zip(*itertools.starmap(self._with_own_breaks, batch), strict=True)]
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
        *before, (last, ending) = self._take(line + _line_count(row))
        return "".join([*map("".join, before), last, self._appended(cells), ending])

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        suffix, source, grid = path.suffix.lower(), self._source, self._grid
        is_tsv = self._dialect.delimiter == "\t"
        same = suffix == source.suffix or suffix != (".csv" if is_tsv else ".tsv")
        if suffix in (".xlsx", ".parquet") or not same or not self._dialect.can_hold_any_cell:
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
            file.writelines(map("".join, self._take(2**62)))
        return True
