"""Parquet, whose columns keep their types."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from killick.files import cells
from killick.files.annotating.table import Batch, Table, no_rows
from killick.files.layout import Columns
from killick.files.streams import Source


class ParquetTable(Table):
    def __init__(self, source: Source, file: Any, columns: Columns) -> None:
        self._source, self._file, self._text = source, file, columns.text
        self.schema = file.schema_arrow
        self.names = self.schema.names

    def batches(self) -> Iterator[Batch]:
        if not self._file.metadata.num_rows:
            raise no_rows()
        numbers = itertools.count(1)
        for batch in self._file.iter_batches(8192):
            self._source.budget.spend(batch.nbytes)
            texts = [
                cells.checked_text(value, self._source.name, "row", next(numbers))
                for value in batch.column(self._text).to_pylist()
            ]
            yield Batch(texts, batch.columns)
