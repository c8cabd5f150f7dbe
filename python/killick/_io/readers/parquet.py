"""A Parquet file, or a folder of them as one table, read a batch of rows at a time."""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io import formats
from killick._io.cells import checked_text, id_text, sample_text
from killick._io.layout import SAMPLE_ROWS, choose_columns, titled
from killick._io.options import ReadOptions
from killick._io.streams import Budget, Source
from killick._io.table import NO_ROWS, Added, Annotator, Batch, Documents, Table
from killick._io.writers import conversion

# In nanoseconds, which is pyarrow's choice, a year after 2262 would wrap around.
_INT96_UNIT = "us"
_BATCH_ROWS = 1024
_ROWS_IN_A_GROUP = 8192
# Spark believes this list of the columns, and hides any column that it lacks.
_SPARK_COLUMNS = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_TYPES = {"string": "string", "double": "double", "int32": "integer"}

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


def _with_spark_columns(metadata: dict[bytes, bytes], fields: Sequence[Any]) -> dict[bytes, bytes]:
    """Extends Spark's list, which holds types that Parquet cannot, or else drops it."""
    with suppress(KeyError, TypeError, ValueError):
        listed = {
            entry["name"]: entry for entry in json.loads(metadata.pop(_SPARK_COLUMNS))["fields"]
        }
        for field in fields:
            if field.name not in listed:
                kind = _SPARK_TYPES[str(field.type)]
                listed[field.name] = {
                    "name": field.name,
                    "type": kind,
                    "nullable": True,
                    "metadata": {},
                }
        columns = [listed[field.name] for field in fields]
        metadata[_SPARK_COLUMNS] = json.dumps({"type": "struct", "fields": columns}).encode()
    return metadata


def _trimmed(column: Any) -> Any:
    """Each row group is written with its column's whole dictionary, so a large one is cut down."""
    if len(getattr(column, "dictionary", ())) > _ROWS_IN_A_GROUP and not column.type.ordered:
        return column.dictionary_decode().dictionary_encode().cast(column.type)
    return column


class ParquetTable(Table):
    """`files` is the Parquet metadata of each of its files."""

    has_columns = True

    def __init__(
        self,
        budget: Budget,
        schema: Any,
        files: Sequence[Any],
        read_batches: _ReadBatches,
        name: str,
        options: ReadOptions,
    ) -> None:
        self.names, self._name, self._schema, self._files = schema.names, name, schema, files
        self._budget, self._read_batches = budget, read_batches
        groups = (file.row_group(n) for file in files for n in range(file.num_row_groups))
        # Asking a copy of the budget spends nothing; the batches are what is counted.
        Budget(name, budget.packed).spend(sum(g.total_byte_size + g.num_rows for g in groups))
        # With the text named, the sample has only to show whether the first column is an id.
        batches = self._batches(SAMPLE_ROWS, schema.names[:1] if options.text else None)
        rows = (row for _, batch in batches for row in self._rows_of(batch))
        sample = [[*map(sample_text, row)] for row in itertools.islice(rows, SAMPLE_ROWS)]
        self._columns = choose_columns(schema.names, sample, name, options)

    def _batches(self, rows: int, names: list[str] | None = None) -> Iterator[tuple[int, Any]]:
        """Each after the number of its first row."""
        first_row = 1
        with _named_errors(self._name):
            for batch in self._read_batches(rows, names):
                self._budget.spend(sum(map(_unpacked_size, batch.columns)))
                if len(batch):
                    yield first_row, batch
                first_row += len(batch)

    def _values(self, column: Any) -> list[Any]:
        with _named_errors(self._name):
            if hasattr(column, "dictionary_decode"):
                column = column.dictionary_decode()
            return [*column.to_pylist()]

    def _rows_of(self, batch: Any) -> Iterator[Sequence[Any]]:
        return zip(*map(self._values, batch.columns), strict=True)

    def _texts(self, column: Any, first_row: int) -> list[str]:
        numbered = enumerate(self._values(column), first_row)
        return [checked_text(value, self._name, "row", row) for row, value in numbered]

    def _document_texts(self, batch: Any, first_row: int) -> list[str]:
        def texts(place: int) -> list[str]:
            column = batch.schema.names.index(self.names[place])
            return self._texts(batch.column(column), first_row)

        text, _, _, title = self._columns
        return texts(text) if title is None else [*map(titled, texts(title), texts(text))]

    def documents(self) -> Documents:
        names, (_, id_, further, _) = self.names, self._columns
        wanted = [*dict.fromkeys(names[place] for place in self._columns.all)]
        for row, batch in self._batches(_BATCH_ROWS, wanted):
            by_name = dict(zip(batch.schema.names, batch.columns, strict=True))
            ids: Any = itertools.repeat(None)
            if id_ is not None:
                ids = map(id_text, self._values(by_name[names[id_]]))
            columns = [self._texts(by_name[names[place]], row) for place in further]
            cells = zip(*columns, strict=True) if further else itertools.repeat(())
            yield from zip(ids, self._document_texts(batch, row), cells, strict=False)

    def rows(self) -> Iterator[tuple[str, Sequence[Any]]]:
        for row, batch in self._batches(_BATCH_ROWS):
            texts = self._document_texts(batch, row)
            yield from zip(texts, self._rows_of(batch), strict=True)

    def _labelled(self, annotator: Annotator) -> Iterator[tuple[Any, Sequence[Added]]]:
        """Each Arrow batch, and its added cells."""
        if not any(file.num_rows for file in self._files):
            raise KillickError(NO_ROWS)
        for row, batch in self._batches(_ROWS_IN_A_GROUP):
            yield batch, annotator.cells_for(self._document_texts(batch, row))

    def annotated(self, annotator: Annotator) -> Iterator[Batch]:
        for batch, added in self._labelled(annotator):
            yield zip(self._rows_of(batch), added, strict=True)

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        import pyarrow as pa

        if path.suffix.lower() != ".parquet":
            return False
        conversion.check_names_differ(self, "Parquet")
        # An INT96 is an instant, and without a zone it would come back as a local time.
        stored = (column for file in self._files for column in file.schema)
        instants = {column.path for column in stored if column.physical_type == "INT96"}
        fields = [
            field.with_type(pa.timestamp("us", "UTC")) if field.name in instants else field
            for field in self._schema
        ]
        fields += conversion.arrow_fields(annotator.names, annotator.types)
        schema = pa.schema(fields, _with_spark_columns(self._schema.metadata or {}, fields))
        batches = (
            [*map(_trimmed, batch.columns), *zip(*added, strict=True)]
            for batch, added in self._labelled(annotator)
        )
        conversion.write_parquet(batches, schema, path)
        return True


def open_file(source: Source, options: ReadOptions) -> ParquetTable:
    import pyarrow.parquet as pq

    with _named_errors(source.name):
        file = pq.ParquetFile(
            source.seekable(),
            buffer_size=1 << 20,
            pre_buffer=False,
            coerce_int96_timestamp_unit=_INT96_UNIT,
        )

        def read(rows: int, names: list[str] | None) -> Any:
            return file.iter_batches(rows, columns=names)

        return ParquetTable(
            source.budget, file.schema_arrow, [file.metadata], read, source.name, options
        )


def _parquet_files(folder: Path, members: Sequence[str]) -> list[Path]:
    """Their paths if they are all Parquet, which Hive writes with no suffix, and otherwise none."""
    paths = []
    for member in members:
        with (path := folder / member).open("rb") as file:
            start = file.read(5)
        if re.match(formats.PARQUET_START, start):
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


def open_folder(folder: Path, members: Sequence[str], options: ReadOptions) -> ParquetTable | None:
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
                options.on_read(size)

        budget, files = Budget(str(folder), sum(sizes)), [part.metadata for part in parts]
        return ParquetTable(budget, schema, files, read, str(folder), options)
