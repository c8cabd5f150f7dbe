"""The documents in files, folders and archives."""

from __future__ import annotations

import itertools
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from killick._core import KillickError
from killick.files import archives, delimited, formats, json_records, layout, parquet, workbooks
from killick.files.layout import TableOptions, Texts
from killick.files.streams import Note, Source, ignore, open_source, suffix_of

_Members = dict[str, Callable[[], AbstractContextManager[Source]]]

_TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
_TABLE_FORMATS = {"csv", "json", "xlsx", "parquet"}


class Document(NamedTuple):
    id: str
    text: str


class Record(NamedTuple):
    id: str
    text: str
    further: layout.Row
    source: int
    """The position of the document, or of the one that it is a part of."""


def _is_visible(name: str) -> bool:
    return not any(
        part.startswith((".", "~$", "__MACOSX", "_SUCCESS", "_metadata", "_common_metadata"))
        for part in PurePosixPath(name).parts
    )


@contextmanager
def _open_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, outer: Source
) -> Iterator[Source]:
    name = f"{outer.name}/{member.filename}"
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
        texts = itertools.chain.from_iterable(self._input(one, len(inputs) > 1) for one in inputs)
        for place, (id_, text, further) in enumerate(texts):
            yield Record(str(place + 1) if id_ is None else id_, text, further, place)

    def _input(self, one: Path | Source, among_others: bool) -> Texts:
        if isinstance(one, Source):
            yield from self._file(one, among_others)
        elif one.is_dir():
            members: _Members = {
                path.relative_to(one).as_posix(): partial(open_source, path, self.on_read)
                for path in one.rglob("*")
                if path.is_file()
            }
            if links := [p for p in one.rglob("*") if p.is_symlink() and not p.is_file()]:
                self.on_note(f"{one}: left out {len(links)} links that are not to files")
            yield from self._members(str(one), members, among_others)
        else:
            with open_source(one, self.on_read) as source:
                yield from self._file(source, among_others)

    def _members(self, name: str, members: _Members, among_others: bool) -> Texts:
        """Each text file is a document. With none, or with a column named, tables are read."""
        visible = sorted(filter(_is_visible, members), key=PurePosixPath)
        tables = [m for m in visible if formats.BY_SUFFIX.get(suffix_of(m)) in _TABLE_FORMATS]
        # A numbered file such as 1790.01 has no suffix to speak of.
        texts = [m for m in visible if suffix_of(m).rstrip("0123456789.") in _TEXT_SUFFIXES]
        notes_only = all(PurePosixPath(m).stem.lower() in ("readme", "license") for m in texts)
        as_tables = self._columns_named or (notes_only and bool(tables))
        if not (chosen := tables if as_tables else texts):
            kind = "tables, which a named column needs" if as_tables else ".txt files or tables"
            raise KillickError(f"{name}: there are no documents; it holds no {kind}")
        if others := sorted(set(visible) - set(chosen)):
            kind = "tables" if as_tables else ".txt files"
            self.on_note(f"{name}: left out {len(others)} (not {kind}), such as {others[0]}")
        for member in chosen:
            with members[member]() as source:
                if as_tables:
                    yield from self._file(source, among_others)
                elif len(chosen) < 10 and formats.format_of(source) in formats.COUNT_FORMATS:
                    raise KillickError(f"{source.name} holds counts; name that file itself")
                else:
                    text = "\n".join(source.lines(self.encoding, self.on_note))
                    yield f"{name}/{member}" if among_others else member, text, ()

    @property
    def _columns_named(self) -> bool:
        return self.table.text is not None or self.table.id is not None or bool(self.table.further)

    def _archive(self, source: Source, among_others: bool) -> Texts:
        with source.seekable() as file:
            archive = archives.open_zip(source, file)
            members: _Members = {}
            for member in archive.infolist():
                if member.filename in members:
                    raise KillickError(f"{source.name} holds {member.filename} twice")
                if not member.is_dir() and _is_visible(member.filename):
                    members[member.filename] = partial(_open_member, archive, member, source)
            if len(members) != 1 or suffix_of(next(iter(members))) == ".zip":
                yield from self._members(source.name, members, among_others)
                return
            with next(iter(members.values()))() as only:  # It was zipped only to make it small.
                yield from self._file(only, among_others, nested=True)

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
        lines = source.lines(self.encoding, self.on_note)
        if kind == "json":
            return json_records.read_json(lines, source.name, self.table, self.on_note)
        head = delimited.take_head(lines)
        lines = itertools.chain(head, lines)
        if not self.is_delimited(kind, head, source.name):
            return ((None, line, ()) for line in lines)
        records = delimited.records(lines, delimited.find_dialect(head, self.table), source.name)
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
    """Reads what the command reads. The choices it makes are logged to `killick` at level INFO."""
    import logging

    inputs = [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]
    columns = (None if column is None else str(column) for column in (text, id))
    table = TableOptions(next(columns), next(columns), header, delimiter, quote, sheet)
    reader = Reader(table, format, encoding, on_note=logging.getLogger("killick").info)
    return (Document(record.id, record.text) for record in reader.records(inputs))
