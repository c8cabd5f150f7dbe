"""A workbook's table, to be written back."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from killick._io.annotating import workbook_copy
from killick._io.annotating.table import Added, Annotator, Batch, Table, in_batches, no_rows
from killick._io.documents import Reader
from killick._io.streams import Source
from killick._io.workbooks.choice import find_sheet
from killick._io.workbooks.table import SheetTable
from killick._io.workbooks.xlsx import XlsxSheet


class Workbook(Table):
    def __init__(self, reader: Reader, source: Source, file: IO[bytes]) -> None:
        self._source, self._note = source, reader.on_note
        loaded = find_sheet(source, file, reader.table, reader.on_note)
        self._table = SheetTable(loaded, source.name, reader.table, reader.on_note)
        self.names, self.has_header = self._table.names, self._table.header_row is not None

    def batches(self) -> Iterator[Batch]:
        """One batch, so that a column's type can be told from all of its cells."""
        table = self._table
        rows = [*table.document_rows(keep_blank=True, skip_hidden=True)]
        if not rows:
            raise no_rows()
        texts = [table.text_at(row, table.text_column) for row in rows]
        yield Batch(texts, [table.values_of(column, rows) for column in table.columns])

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        table = self._table
        suffix = ".xlsm" if self._source.suffix == ".xlsm" else ".xlsx"
        if path.suffix.lower() != suffix:
            return False
        if not isinstance(table.sheet, XlsxSheet):
            self._note(
                f"{self._source.name}: only the table's values are written; save it as xlsx first "
                "to keep its formats, formulas and other sheets"
            )
            return False
        texts = (
            (row, table.text_at(row, table.text_column))
            for row in table.document_rows(keep_blank=True)
        )
        added: dict[int, Added] = {}
        for batch in map(dict, in_batches(texts, lambda numbered: len(numbered[1]))):
            added.update(zip(batch, annotator.cells_for([*batch.values()]), strict=True))
        additions = workbook_copy.Additions(
            names=annotator.names,
            header_row=table.header_row,
            text_column=table.text_column,
            cells=added,
            heading_at=table.text_at,
        )
        workbook_copy.write_copy(table.sheet, additions, self._source.name, path)
        return True
