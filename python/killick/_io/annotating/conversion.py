"""Writes a table's cells, and the added ones, as a new file."""

from __future__ import annotations

import csv
import datetime
import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io import output
from killick._io.annotating.table import Annotator, Table
from killick._io.cells import json_text, plain_text


def rows_with_added(
    table: Table, annotator: Annotator
) -> Iterator[tuple[Sequence[Any], Sequence[Any]]]:
    """Each row's own cells and its added ones."""
    if table.has_header:
        yield table.names, annotator.names
    for texts, columns in table.batches():
        lists = [c.to_pylist() if hasattr(c, "to_pylist") else c for c in columns]
        yield from zip(zip(*lists, strict=True), annotator.cells_for(texts), strict=True)


def to_delimited(table: Table, path: Path, annotator: Annotator) -> None:
    def own(value: Any) -> str:
        guarded = table.cells_are_typed and isinstance(value, str | bytes)
        return output.as_spreadsheet_text(plain_text(value)) if guarded else plain_text(value)

    with output.replacing(path) as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        for cells, added in rows_with_added(table, annotator):
            writer.writerow([*map(own, cells), *map(output.as_cell, added)])


def _check_names_differ(table: Table, format_name: str) -> None:
    if len(set(table.names)) < len(table.names):
        raise KillickError(
            f"two columns have one name, which {format_name} cannot hold; write .csv or .xlsx"
        )


def write_json(records: Iterable[dict[str, Any]], path: Path) -> None:
    """An array if the path ends in .json, and otherwise a record on each line."""
    start, between, end = (
        ("[\n", ",\n", "\n]\n") if path.suffix.lower() == ".json" else ("", "\n", "\n")
    )
    with output.replacing(path) as file:
        for place, record in enumerate(records):
            file.write((between if place else start) + json_text(record))
        file.write(end)


def to_json(table: Table, path: Path, annotator: Annotator) -> None:
    _check_names_differ(table, "JSON")
    names = [*table.names, *annotator.names]
    rows = itertools.islice(rows_with_added(table, annotator), int(table.has_header), None)
    write_json((dict(zip(names, [*own, *added], strict=True)) for own, added in rows), path)


def to_parquet(table: Table, path: Path, annotator: Annotator) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(column: Any) -> Any:
        if isinstance(column, pa.Array):
            return column
        kinds = {type(value) for value in column} - {type(None)}
        if len(kinds) == 1 or kinds == {int, float}:
            try:
                return pa.array(column)
            except (pa.ArrowException, OverflowError):
                pass
        if kinds == {datetime.date, datetime.datetime}:  # A workbook's midnight is a date.
            return pa.array([v and datetime.datetime.fromisoformat(str(v)) for v in column])
        return pa.array(
            [None if value is None else plain_text(value) for value in column], pa.string()
        )

    _check_names_differ(table, "Parquet")
    fields = [
        pa.field(name, pa.float64() if numeric else pa.string())
        for name, numeric in zip(annotator.names, annotator.numeric, strict=True)
    ]
    with output.replacing(path) as file, ExitStack() as stack:
        writer = None
        for texts, columns in table.batches():
            arrays = [*map(array, columns)]
            if writer is None:
                own = [pa.field(n, a.type) for n, a in zip(table.names, arrays, strict=True)]
                schema = table.arrow_schema(fields) or pa.schema([*own, *fields])
                writer = stack.enter_context(pq.ParquetWriter(file.buffer, schema))
            added = map(list, zip(*annotator.cells_for(texts), strict=True))
            writer.write_table(pa.Table.from_arrays([*arrays, *added], schema=schema))
