"""Parquet, whose columns keep their types."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any

from killick._io.annotating.table import Batch, Table, no_rows
from killick._io.parquet import Parquet

_ROWS_IN_A_GROUP = 8192
# Spark believes this list of the columns, and hides any column that it lacks.
_SPARK_COLUMNS = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_TYPES = {"string": "string", "double": "double", "int32": "integer"}


def _with_spark_columns(metadata: dict[bytes, bytes], fields: Sequence[Any]) -> dict[bytes, bytes]:
    """Extends Spark's list, which holds types that Parquet cannot, or else drops it."""
    others = {key: value for key, value in metadata.items() if key != _SPARK_COLUMNS}
    try:
        listed = {
            column["name"]: column for column in json.loads(metadata[_SPARK_COLUMNS])["fields"]
        }
        columns = [
            listed.get(field.name)
            or {
                "name": field.name,
                "type": _SPARK_TYPES[str(field.type)],
                "nullable": True,
                "metadata": {},
            }
            for field in fields
        ]
    except (KeyError, TypeError, ValueError):
        return others
    return others | {_SPARK_COLUMNS: json.dumps({"type": "struct", "fields": columns}).encode()}


def _trimmed(column: Any) -> Any:
    """Each row group is written with its column's whole dictionary, so a large one is cut down."""
    if (
        hasattr(column, "dictionary")
        and len(column.dictionary) > _ROWS_IN_A_GROUP
        and not column.type.ordered
    ):
        return column.dictionary_decode().dictionary_encode().cast(column.type)
    return column


class ParquetTable(Table):
    def __init__(self, table: Parquet) -> None:
        self._table, self.names = table, table.schema.names

    def arrow_schema(self, added: Sequence[Any]) -> Any:
        import pyarrow as pa

        # An INT96 is an instant, and without a zone it would come back as a local time.
        instants = {
            column.path
            for file in self._table.files
            for column in file.schema
            if column.physical_type == "INT96"
        }
        fields = [
            field.with_type(pa.timestamp("us", "UTC")) if field.name in instants else field
            for field in self._table.schema
        ]
        fields += added
        return pa.schema(fields, _with_spark_columns(self._table.schema.metadata or {}, fields))

    def batches(self) -> Iterator[Batch]:
        row = 1
        for batch in self._table.batches(_ROWS_IN_A_GROUP):
            texts = self._table.cells(batch.column(self._table.columns.text), row)
            yield Batch(texts, [*map(_trimmed, batch.columns)])
            row += len(batch)
        if row == 1:
            raise no_rows()
