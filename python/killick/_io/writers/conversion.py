"""Writes a table's cells, and the added ones, as a new file of CSV, JSON or Parquet."""

from __future__ import annotations

import csv
import datetime
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io import output
from killick._io.cells import json_text, plain_text
from killick._io.table import Annotator, Batch, Table

# As pyarrow names them.
_ARROW_TYPES = {
    **{str: "string", int: "int64", float: "double", bool: "bool"},
    **{datetime.date: "date32", datetime.datetime: "timestamp[us]", datetime.time: "time64[us]"},
}


def header_and_rows(table: Table, annotator: Annotator) -> Batch:
    if table.has_header:
        first, *further = table.header_rows or [table.names]
        yield first, annotator.names
        yield from ((row, [None] * len(annotator.names)) for row in further)
    for batch in table.annotated(annotator):
        yield from batch


def to_delimited(table: Table, path: Path, annotator: Annotator) -> None:
    def own(value: Any) -> str:
        guarded = table.cells_are_typed and isinstance(value, str | bytes)
        return output.as_spreadsheet_text(plain_text(value)) if guarded else plain_text(value)

    with output.replacing(path) as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        for cells, added in header_and_rows(table, annotator):
            writer.writerow([*map(own, cells), *map(output.as_cell, added)])


def check_names_differ(table: Table, format_name: str) -> None:
    if len(set(table.names)) < len(table.names):
        raise KillickError(
            f"two columns have one name, which {format_name} cannot hold; write .csv or .xlsx"
        )


def write_json(records: Iterable[dict[str, Any]], path: Path) -> None:
    """An array if the path ends in .json, and otherwise a record on each line."""
    start, between, end = "", "\n", "\n"
    if path.suffix.lower() == ".json":
        start, between, end = "[\n", ",\n", "\n]\n"
    with output.replacing(path) as file:
        for place, record in enumerate(records):
            file.write((between if place else start) + json_text(record))
        file.write(end)


def to_json(table: Table, path: Path, annotator: Annotator) -> None:
    check_names_differ(table, "JSON")
    names = [*table.names, *annotator.names]
    rows = itertools.chain.from_iterable(table.annotated(annotator))
    write_json((dict(zip(names, [*own, *added], strict=True)) for own, added in rows), path)


def arrow_fields(names: Sequence[str], types: Sequence[type]) -> list[Any]:
    import pyarrow as pa

    return [pa.field(name, _ARROW_TYPES[kind]) for name, kind in zip(names, types, strict=True)]


def write_parquet(batches: Iterable[Sequence[Any]], schema: Any, path: Path) -> None:
    """Each batch is a list of columns."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with output.replacing(path) as file, pq.ParquetWriter(file.buffer, schema) as writer:
        for columns in batches:
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))


def _as_type(column: Sequence[Any], kind: type) -> Sequence[Any]:
    """A workbook's column may hold values of several types."""
    if kind is str and not {*map(type, column)} <= {str, type(None)}:
        return [None if value is None else plain_text(value) for value in column]
    if kind is datetime.datetime:  # A workbook's midnight is a date.
        return [value and datetime.datetime.fromisoformat(str(value)) for value in column]
    return column


def to_parquet(table: Table, path: Path, annotator: Annotator) -> None:
    import pyarrow as pa

    check_names_differ(table, "Parquet")
    types = [*table.types(), *annotator.types]

    def columns_of(batch: Batch) -> list[Sequence[Any]]:
        own, added = zip(*batch, strict=True)
        columns = [*zip(*own, strict=True), *zip(*added, strict=True)]
        return [*map(_as_type, columns, types)]

    schema = pa.schema(arrow_fields([*table.names, *annotator.names], types))
    write_parquet(map(columns_of, table.annotated(annotator)), schema, path)
