"""Opens a table of any kind, and writes it back."""

from __future__ import annotations

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from killick._core import KillickError
from killick._data.stored import is_corpus, open_corpus
from killick._io import delimited, formats, parquet
from killick._io.annotating import conversion, new_workbook
from killick._io.annotating.delimited import DelimitedTable
from killick._io.annotating.parquet import ParquetTable
from killick._io.annotating.records import RecordTable
from killick._io.annotating.table import Annotator, Listing, StoredTable, Table, no_rows
from killick._io.documents import Reader, Record, line_texts, numbered
from killick._io.streams import open_source

_WRITERS = {
    ".csv": conversion.to_delimited,
    ".tsv": conversion.to_delimited,
    ".txt": conversion.to_delimited,
    ".xlsx": new_workbook.to_workbook,
    ".parquet": conversion.to_parquet,
    ".json": conversion.to_json,
    ".jsonl": conversion.to_json,
    ".ndjson": conversion.to_json,
}
SUFFIXES = (*_WRITERS, ".xlsm")


@contextmanager
def _table_of(records: Iterator[Record]) -> Iterator[Table]:
    if (first := next(records, None)) is None:
        raise no_rows()
    records = itertools.chain([first], records)
    if not first.further:
        yield Listing(records)
        return
    with tempfile.TemporaryFile() as spool:
        try:
            yield RecordTable(records, spool)
        except RecursionError:
            raise KillickError("a record nests too deeply to be written back") from None


@contextmanager
def open_table(reader: Reader, path: Path) -> Iterator[Table]:
    if is_corpus(path):
        yield StoredTable(open_corpus(path))
        return
    whole = replace(reader, table=replace(reader.table, every_column=True))
    if path.is_dir():
        opened = whole.open_folder(path)
        if isinstance(opened, parquet.Parquet):
            yield ParquetTable(opened)
        else:
            with _table_of(numbered(opened)) as table:
                yield table
        return
    with open_source(path, reader.on_read) as source:
        kind = reader.format or formats.format_of(source)
        if kind in formats.COUNT_FORMATS:
            raise KillickError(f"{source.name} holds counts and no table; use `killick infer`")
        if kind == "xlsx":
            from killick._io.annotating.workbook import Workbook

            with source.seekable() as file:
                yield Workbook(reader, source, file)
        elif kind == "parquet":
            with source.seekable() as file:
                yield ParquetTable(parquet.open_file(source, file, reader.table, reader.on_note))
        elif kind in ("csv", None):
            lines = source.ended_lines(reader.encoding, reader.on_note, newline="")
            head = delimited.take_head(lines)
            if reader.is_delimited(kind, head, source.name):
                yield DelimitedTable(reader, source, head, lines)
            else:
                yield Listing(numbered(line_texts(itertools.chain(head, lines))))
        else:
            with _table_of(whole.records([source])) as table:
                yield table


def free_names(wanted: Sequence[str], taken: Sequence[str]) -> list[str]:
    """A name that the table has already, in any case, gets killick_ in front."""
    used = {name.strip().casefold() for name in taken}
    names = []
    for name in wanted:
        further = (f"killick{number}_{name}" for number in itertools.count(2))
        choices = itertools.chain([name, f"killick_{name}"], further)
        names.append(next(choice for choice in choices if choice not in used))
    return names


def write(table: Table, path: Path, annotator: Annotator) -> None:
    if table.copy_to(path, annotator):
        return
    if path.suffix.lower() == ".xlsm":
        raise KillickError(f"only a .xlsm file can be written as one; name {path.stem}.xlsx")
    _WRITERS[path.suffix.lower()](table, path, annotator)
