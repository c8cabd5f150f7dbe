"""Opens a table of any kind, and writes it back."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from killick._core import KillickError
from killick.files import delimited, formats, parquet
from killick.files.annotating import conversion, new_workbook
from killick.files.annotating.delimited import DelimitedTable
from killick.files.annotating.parquet import ParquetTable
from killick.files.annotating.table import Annotator, Listing, StoredTable, Table
from killick.files.documents import Reader, Record
from killick.files.streams import open_source
from killick.stored import is_corpus, open_corpus

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".parquet")


@contextmanager
def open_table(reader: Reader, path: Path) -> Iterator[Table]:
    if is_corpus(path):
        yield StoredTable(open_corpus(path))
        return
    if path.is_dir():
        yield Listing(reader.records([path]))
        return
    with open_source(path, reader.on_read) as source:
        kind = reader.format or formats.format_of(source)
        if kind in formats.COUNT_FORMATS:
            raise KillickError(f"{source.name} holds counts and no table; use `killick infer`")
        if kind == "xlsx":
            from killick.files.annotating.workbook import Workbook

            with source.seekable() as file:
                yield Workbook(reader, source, file)
        elif kind == "parquet":
            with parquet.open_parquet(source, reader.table, reader.on_note) as opened:
                yield ParquetTable(source, *opened)
        elif kind in ("csv", None):
            breaks: deque[str] = deque()
            lines = source.lines(reader.encoding, reader.on_note, breaks)
            head = delimited.take_head(lines)
            if reader.is_delimited(kind, head, source.name):
                yield DelimitedTable(reader, source, head, lines, breaks)
            else:
                numbered = enumerate(itertools.chain(head, lines))
                yield Listing(Record(str(n + 1), line, (), n) for n, line in numbered)
        else:
            yield Listing(reader.records([source]))


def free_names(wanted: Sequence[str], taken: Sequence[str]) -> list[str]:
    """A name that the table has already, in any case, gets killick_ in front."""
    used = {name.strip().casefold() for name in taken}
    names = []
    for name in wanted:
        numbered = (f"killick{number}_{name}" for number in itertools.count(2))
        choices = itertools.chain([name, f"killick_{name}"], numbered)
        names.append(next(choice for choice in choices if choice not in used))
    return names


def write(table: Table, path: Path, annotator: Annotator) -> None:
    if table.copy_to(path, annotator):
        return
    if path.suffix.lower() == ".xlsm":
        raise KillickError(f"only a .xlsm file can be written as one; name {path.stem}.xlsx")
    by_suffix = {".xlsx": new_workbook.to_workbook, ".parquet": conversion.to_parquet}
    by_suffix.get(path.suffix.lower(), conversion.to_delimited)(table, path, annotator)
