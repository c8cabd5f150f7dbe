"""The documents in files, folders and archives."""

from __future__ import annotations

import itertools
import os
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from killick._core import KillickError
from killick._io import (
    archives,
    delimited,
    folders,
    formats,
    json_records,
    layout,
    parquet,
    workbooks,
)
from killick._io.layout import TableOptions, Texts
from killick._io.streams import Note, Source, ignore, open_source, suffix_of, without_breaks

_Open = Callable[[str], AbstractContextManager[Source]]

# A folder of counts has a few files, so larger folders are spared the look.
_MOST_FILES_WITH_COUNTS = 9


class Document(NamedTuple):
    id: str
    text: str


class Record(NamedTuple):
    id: str
    text: str
    further: Sequence[Any]
    source: int
    """The position of the document, or of the one that it is a part of."""


def line_texts(lines: Iterator[str]) -> Texts:
    return zip(itertools.repeat(None), without_breaks(lines), itertools.repeat(()))


def numbered(texts: Texts) -> Iterator[Record]:
    new = tuple.__new__  # On short lines, calling Record would slow the reading by a fifth.
    for place, (id_, text, further) in enumerate(texts):
        yield new(Record, (str(place + 1) if id_ is None else id_, text, further, place))


@contextmanager
def _open_member(archive: zipfile.ZipFile, outer: Source, member: str) -> Iterator[Source]:
    name = f"{outer.name}/{member}"
    try:
        file = archive.open(member)
    except (OSError, RuntimeError, zipfile.BadZipFile, ValueError) as error:
        raise KillickError(f"{name} cannot be unpacked: {error}") from None
    with file:
        yield Source(name, file, outer.budget)


@dataclass
class Reader:
    table: TableOptions = field(default_factory=TableOptions)
    format: str | None = None
    encoding: str | None = None
    on_read: Callable[[int], None] = ignore
    on_note: Note = ignore

    def records(self, inputs: Sequence[Path | Source]) -> Iterator[Record]:
        """Every document in order. Without an id column, ids are file names or count from 1."""
        runs = (run for one in inputs for run in self._input(one, len(inputs) > 1))
        return numbered(itertools.chain.from_iterable(runs))

    def _input(self, one: Path | Source, among_others: bool) -> Iterator[Texts]:
        """Its one run of documents, for which its file stays open."""
        if isinstance(one, Source):
            yield self._file(one, among_others)
        elif one.is_dir():
            opened = self.open_folder(one, among_others)
            yield opened.texts() if isinstance(opened, parquet.Parquet) else opened
        else:
            with open_source(one, self.on_read) as source:
                yield self._file(source, among_others)

    def open_folder(self, folder: Path, among_others: bool = False) -> parquet.Parquet | Texts:
        def open_member(member: str) -> AbstractContextManager[Source]:
            return open_source(folder / member, self.on_read)

        members = folders.files_in(folder, self.on_note)
        contents = folders.choose(str(folder), members, self.table, self.on_note)
        table = parquet.open_folder(
            folder, contents.members, self.table, self.on_note, self.on_read
        )
        return table or self._members(str(folder), contents, open_member, among_others)

    def _members(
        self, name: str, contents: folders.Contents, open_member: _Open, among_others: bool
    ) -> Texts:
        parts = replace(self, table=replace(self.table, text_of_parts={}))
        for member in contents.members:
            with open_member(member) as source:
                if contents.are_parts:
                    yield from parts._part(source, folders.partition_of(member), among_others)
                elif (
                    len(contents.members) <= _MOST_FILES_WITH_COUNTS
                    and formats.format_of(source) in formats.COUNT_FORMATS
                ):
                    raise KillickError(f"{source.name} holds counts; name that file itself")
                else:
                    text = "".join(source.ended_lines(self.encoding, self.on_note))
                    id_ = f"{name}/{member}" if among_others else member
                    yield id_, text.removesuffix("\n"), ()

    def _part(self, source: Source, partition: dict[str, str], among_others: bool) -> Texts:
        """A folder such as party=a gives each row of its tables that cell."""
        if not source.head:
            return
        if not partition:
            yield from self._file(source, among_others)
            return
        own = tuple(pair for pair in self.table.further if pair[1] not in partition)
        reader = replace(self, table=replace(self.table, further=own))
        for id_, text, further in reader._file(source, among_others):
            if self.table.every_column:
                fields = dict(further or [("text", text)])
                yield id_, text, [*(fields | partition | fields).items()]
            else:
                cells = dict(zip((column for _, column in own), further, strict=True)) | partition
                yield id_, text, [cells[column] for _, column in self.table.further]

    def _archive(self, source: Source, among_others: bool) -> Texts:
        with source.seekable() as file:
            archive = archives.open_zip(source, file)
            members = [member.filename for member in archive.infolist() if not member.is_dir()]
            visible = Counter(filter(folders.is_visible, members))
            if twice := [member for member, times in visible.items() if times > 1]:
                raise KillickError(f"{source.name} holds {twice[0]} twice")
            open_member = partial(_open_member, archive, source)
            if len(visible) == 1 and suffix_of(only := next(iter(visible))) != ".zip":
                with open_member(only) as inner:  # It was zipped only to make it small.
                    yield from self._file(inner, among_others, nested=True)
            else:
                contents = folders.choose(source.name, members, self.table, self.on_note)
                yield from self._members(source.name, contents, open_member, among_others)

    def _file(self, source: Source, among_others: bool, nested: bool = False) -> Texts:
        kind = formats.format_of(source) if self.format is None or nested else self.format
        if kind in formats.COUNT_FORMATS:
            raise KillickError(
                f"{source.name} holds counts, which must be the only input, unzipped"
            )
        if kind == "zip" and nested:
            raise KillickError(f"{source.name} is an archive inside an archive; unpack it first")
        if kind == "zip":
            return self._archive(source, among_others)
        if kind == "xlsx":
            return workbooks.read_workbook(source, self.table, self.on_note)
        if kind == "parquet":
            return parquet.read_parquet(source, self.table, self.on_note)
        if kind == "json":
            lines = source.lines(self.encoding, self.on_note)
            return json_records.read_json(lines, source.name, self.table, self.on_note)
        lines = source.ended_lines(self.encoding, self.on_note)
        head = delimited.take_head(lines)
        lines = itertools.chain(head, lines)
        if not self.is_delimited(kind, head, source.name):
            return line_texts(lines)
        dialect = delimited.find_dialect(head, self.table)
        records = delimited.records(lines, dialect, source.name, self.on_note)
        return layout.Grid(records, source.name, self.table, self.on_note).texts()

    def is_delimited(self, kind: str | None, head: list[str], name: str) -> bool:
        """Whether text that starts with these lines is a table."""
        if kind is not None or self.table != TableOptions():
            return kind in (None, "csv")
        if found := delimited.is_table(head):
            self.on_note(f"{name}: reading it as a table; if not, pass --format lines")
        return found


def read_documents(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    text: str | int | None = None,
    id: str | int | None = None,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    quote: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Document]:
    """Read the documents in files, folders or archives, as the command does.

    The choices that are made for you are logged to the logger ``killick`` at level INFO.

    Parameters
    ----------
    paths : path or iterable of paths
        Text files, tables, folders or zip archives, which are read in order.
    text, id : str or int, optional
        A table's columns of texts and of ids, by name or by number from 1. Found if not given.
    header : bool, optional
        Whether a table's first row names its columns.
    delimiter, quote : str, optional
        The mark between cells and the mark around them. `quote` may be ``"none"``.
    sheet : str, optional
        The sheet of a workbook.
    encoding : str, optional
        The encoding of text, such as ``"cp1250"``.
    format : {"lines", "csv", "xlsx", "json", "parquet", "zip"}, optional
        What kind of file it is, if its name and first bytes do not tell.

    Returns
    -------
    iterator of Document
        Each has an `id` and a `text`.
    """
    import logging

    inputs = [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]
    columns = (None if column is None else str(column) for column in (text, id))
    table = TableOptions(next(columns), next(columns), header, delimiter, quote, sheet)
    reader = Reader(table, format, encoding, on_note=logging.getLogger("killick").info)
    return (Document(record.id, record.text) for record in reader.records(inputs))
