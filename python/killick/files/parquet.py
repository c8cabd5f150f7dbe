"""Reads Parquet, a batch of rows at a time."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from killick._core import KillickError
from killick.files import layout, streams
from killick.files.cells import checked_text, sample_text
from killick.files.layout import SAMPLE_ROWS, TableOptions, Texts
from killick.files.streams import Note, Source


@contextmanager
def open_parquet(
    source: Source, options: TableOptions, note: Note
) -> Iterator[tuple[Any, layout.Columns]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.seekable() as file:
        try:
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            # Asking a copy of the budget spends nothing; the batches are what is counted.
            streams.Budget(source.name, source.budget.packed).spend(
                sum(group.total_byte_size + group.num_rows for group in groups)
            )
            sample = []
            if options.text is None and (first := next(table.iter_batches(SAMPLE_ROWS), None)):
                source.budget.spend(first.nbytes)
                sample = [[*map(sample_text, row.values())] for row in first.to_pylist()]
            names = table.schema_arrow.names
            yield table, layout.choose_columns(names, sample, source.name, options, note)
        except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
            if isinstance(error, OSError) and error.filename:
                raise  # It is about some other file.
            raise KillickError(f"{source.name} cannot be read as Parquet: {error}") from None


def read_parquet(source: Source, options: TableOptions, note: Note) -> Texts:
    with open_parquet(source, options, note) as (table, columns):
        wanted = {place: table.schema_arrow.names[place] for place in columns.all}
        numbers = itertools.count(1)
        for batch in table.iter_batches(1024, columns=[*wanted.values()]):
            source.budget.spend(batch.nbytes)
            values = batch.to_pydict()
            for row, number in zip(range(len(batch)), numbers, strict=False):
                yield columns.pick(
                    {
                        place: checked_text(values[name][row], source.name, "row", number)
                        for place, name in wanted.items()
                    }
                )
