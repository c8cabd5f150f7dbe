"""Reads a Parquet file, or a folder of them as one table, a batch of rows at a time."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from killick._core import KillickError
from killick._io import formats, layout
from killick._io.cells import checked_text, id_text, sample_text
from killick._io.layout import SAMPLE_ROWS, TableOptions, Texts
from killick._io.streams import Budget, Note, Source

# In nanoseconds, which is pyarrow's choice, a year after 2262 would wrap around.
_INT96_UNIT = "us"
_BATCH_ROWS = 1024

_ReadBatches = Callable[[int, list[str] | None], Iterator[Any]]


@contextmanager
def _named_errors(name: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise KillickError(f"{name} cannot be read as Parquet: {error}") from None


def _unpacked_size(column: Any) -> int:
    """Each batch carries a column's whole dictionary, but only the entries that it uses count."""
    import pyarrow as pa

    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    import pyarrow.compute as pc

    if pa.types.is_primitive(column.type.value_type):
        return int(column.indices.nbytes)
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


class Parquet:
    """A table with its columns chosen. `files` is the Parquet metadata of each of its files."""

    def __init__(
        self,
        name: str,
        budget: Budget,
        schema: Any,
        files: Sequence[Any],
        read_batches: _ReadBatches,
        options: TableOptions,
        note: Note,
    ) -> None:
        self.name, self.schema, self.files = name, schema, files
        self._budget, self._read_batches, self._options = budget, read_batches, options
        groups = (file.row_group(n) for file in files for n in range(file.num_row_groups))
        # Asking a copy of the budget spends nothing; the batches are what is counted.
        Budget(name, budget.packed).spend(sum(g.total_byte_size + g.num_rows for g in groups))
        # With the text named, the sample has only to show whether the first column is an id.
        sampled = schema.names[:1] if options.text else None
        batches = self.batches(SAMPLE_ROWS, sampled)
        rows = (
            row for batch in batches for row in zip(*map(self.values, batch.columns), strict=True)
        )
        sample = [[*map(sample_text, row)] for row in itertools.islice(rows, SAMPLE_ROWS)]
        self.columns = layout.choose_columns(schema.names, sample, name, options, note)

    def batches(self, rows: int, names: list[str] | None = None) -> Iterator[Any]:
        with _named_errors(self.name):
            for batch in self._read_batches(rows, names):
                self._budget.spend(sum(map(_unpacked_size, batch.columns)))
                if len(batch):
                    yield batch

    def values(self, column: Any) -> list[Any]:
        with _named_errors(self.name):
            if hasattr(column, "dictionary_decode"):
                column = column.dictionary_decode()
            return [*column.to_pylist()]

    def cells(self, column: Any, first_row: int) -> list[str]:
        numbered = enumerate(self.values(column), first_row)
        return [checked_text(value, self.name, "row", row) for row, value in numbered]

    def texts(self) -> Texts:
        names, columns, every = self.schema.names, self.columns, self._options.every_column
        wanted = None if every else [*dict.fromkeys(names[place] for place in columns.all)]
        row = 1
        for batch in self.batches(_BATCH_ROWS, wanted):
            by_name = dict(zip(batch.schema.names, batch.columns, strict=True))
            ids: Any = itertools.repeat(None)
            if columns.id is not None:
                ids = map(id_text, self.values(by_name[names[columns.id]]))
            further: list[Sequence[Any]]
            if every:
                further = [[(n, value) for value in self.values(c)] for n, c in by_name.items()]
            else:
                further = [self.cells(by_name[names[place]], row) for place in columns.further]
            texts = self.cells(by_name[names[columns.text]], row)
            rest = zip(*further, strict=True) if further else itertools.repeat(())
            yield from zip(ids, texts, rest, strict=False)
            row += len(batch)


def open_file(source: Source, file: IO[bytes], options: TableOptions, note: Note) -> Parquet:
    import pyarrow.parquet as pq

    with _named_errors(source.name):
        table = pq.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=_INT96_UNIT
        )

        def read(rows: int, names: list[str] | None) -> Any:
            return table.iter_batches(rows, columns=names)

        schema, files = table.schema_arrow, [table.metadata]
        return Parquet(source.name, source.budget, schema, files, read, options, note)


def read_parquet(source: Source, options: TableOptions, note: Note) -> Texts:
    with source.seekable() as file:
        yield from open_file(source, file, options, note).texts()


def _parquet_files(folder: Path, members: Sequence[str]) -> list[Path]:
    """Their paths if they are all Parquet, which Hive writes with no suffix, and otherwise none."""
    paths = []
    for member in members:
        with (path := folder / member).open("rb") as file:
            start = file.read(5)
        if formats.starts_like_parquet(start):
            paths.append(path)
        elif start:  # A task with no rows may leave an empty file.
            return []
    return paths


def _common_schema(schemas: Sequence[Any]) -> Any:
    """None unless they are one table's, to which columns may have been added over time."""
    import pyarrow as pa

    widest = max(schemas, key=len)
    if not all({*schema.names} <= {*widest.names} for schema in schemas):
        return None
    try:
        return pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException:
        return None


def open_folder(
    folder: Path,
    members: Sequence[str],
    options: TableOptions,
    note: Note,
    on_read: Callable[[int], None],
) -> Parquet | None:
    """Its files as one table, if they are one, with a column for each folder such as party=a."""
    if not (paths := _parquet_files(folder, members)):
        return None
    import pyarrow.dataset as ds

    file_format = ds.ParquetFileFormat(
        coerce_int96_timestamp_unit=_INT96_UNIT, use_buffered_stream=True, pre_buffer=False
    )
    with _named_errors(str(folder)):
        dataset = ds.dataset(
            [str(path.absolute()) for path in paths],
            format=file_format,
            partitioning="hive",
            partition_base_dir=str(folder.absolute()),
        )
        parts = [*dataset.get_fragments()]
        if (schema := _common_schema([part.physical_schema for part in parts])) is None:
            return None
        for field in dataset.schema:
            if field.name not in schema.names:
                schema = schema.append(field)
        sizes = [path.stat().st_size for path in paths]

        def read(rows: int, names: list[str] | None) -> Iterator[Any]:
            for part, size in zip(parts, sizes, strict=True):
                yield from part.to_batches(
                    schema=schema, columns=names, batch_size=rows, use_threads=False
                )
                on_read(size)

        budget, files = Budget(str(folder), sum(sizes)), [part.metadata for part in parts]
        return Parquet(str(folder), budget, schema, files, read, options, note)
