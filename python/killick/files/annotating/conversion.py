"""Writes a table's cells, and the added ones, as a new file."""

from __future__ import annotations

import csv
import datetime
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from killick import output
from killick._core import KillickError
from killick.files.annotating.table import Annotator, Table

_MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767
_EXACT_IN_EXCEL = 10**15


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def _rows(table: Table, annotator: Annotator) -> Iterator[tuple[Sequence[Any], Sequence[Any]]]:
    """Each row's own cells and its added ones."""
    if table.has_header:
        yield table.names, annotator.names
    for texts, columns in table.batches():
        lists = [c.to_pylist() if hasattr(c, "to_pylist") else c for c in columns]
        yield from zip(zip(*lists, strict=True), annotator.cells_for(texts), strict=True)


def to_delimited(table: Table, path: Path, annotator: Annotator) -> None:
    def own(value: Any) -> str:
        guarded = table.cells_are_typed and isinstance(value, str | bytes)
        return output.as_spreadsheet_text(_text(value)) if guarded else _text(value)

    with output.replacing(path) as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        for cells, added in _rows(table, annotator):
            writer.writerow([*map(own, cells), *map(output.as_cell, added)])


def _is_native_to_excel(value: Any) -> bool:
    if isinstance(value, datetime.date):
        return value.year >= 1900 and getattr(value, "tzinfo", None) is None
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _EXACT_IN_EXCEL


def to_workbook(table: Table, path: Path, annotator: Annotator) -> None:
    import xlsxwriter

    with (
        output.replacing(path) as file,
        xlsxwriter.Workbook(file.buffer, {"constant_memory": True, "use_zip64": True}) as book,
    ):
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same bytes each time.
        sheet = book.add_worksheet()
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for row, (cells, added) in enumerate(_rows(table, annotator)):
            for column, value in enumerate([*cells, *added]):
                if not _is_native_to_excel(value):
                    text = _text(value)
                    failed = text and sheet.write_string(row, column, text)
                elif isinstance(value, datetime.date):
                    style = moment if isinstance(value, datetime.datetime) else day
                    failed = sheet.write_datetime(row, column, value, style)
                else:
                    failed = sheet.write(row, column, value)
                if failed:
                    raise KillickError(
                        f"row {row + 1:,} does not fit in a workbook, which holds {_MOST_ROWS:,} "
                        f"rows and {_MOST_CHARACTERS:,} characters in a cell; write a .csv file"
                    )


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
        return pa.array([None if value is None else _text(value) for value in column], pa.string())

    if len(set(table.names)) < len(table.names):
        raise KillickError(
            "two columns have one name, which Parquet cannot hold; write .csv or .xlsx"
        )
    fields = [
        pa.field(name, pa.float64() if numeric else pa.string())
        for name, numeric in zip(annotator.names, annotator.numeric, strict=True)
    ]
    with output.replacing(path) as file, ExitStack() as stack:
        writer = None
        for texts, columns in table.batches():
            arrays = [*map(array, columns)]
            if writer is None:
                own = getattr(table, "schema", None) or pa.schema(
                    zip(table.names, [a.type for a in arrays], strict=True)
                )
                schema = pa.schema([*own, *fields], own.metadata)
                writer = stack.enter_context(pq.ParquetWriter(file.buffer, schema))
            added = map(list, zip(*annotator.cells_for(texts), strict=True))
            writer.write_table(pa.Table.from_arrays([*arrays, *added], schema=schema))
