"""Folders and zip archives, whose files are each a document, or else the parts of one table."""

import functools
import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from killick._core import KillickError
from killick._io import formats
from killick._io.options import ReadOptions
from killick._io.readers import parquet
from killick._io.readers.ragged import NamedRows, RaggedTable
from killick._io.streams import Note, Source, open_source, suffix_of
from killick._io.table import Documents, Table

_OpenMember = Callable[[str], AbstractContextManager[Source]]

_TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
_TABLE_FORMATS = set(formats.FORMATS) - {"zip", *formats.COUNT_FORMATS}
# A folder of counts has a few files, so larger folders are spared the look.
_MOST_FILES_WITH_COUNTS = 9
_NOTES = re.compile(r"(?i)(.*/)?(readme|license)(\.\w+)?")
# What editors and systems leave behind, and the markers and unfinished work of Spark and Hadoop.
_HIDDEN = re.compile(
    r"(^|/)(\.|~\$|__MACOSX|_(SUCCESS|metadata|common_metadata|started_\d|committed_|temporary/"
    r"|spark_metadata/))|_\$folder\$$"
)
# As Spark, Hadoop and Hive name the parts of one table.
_PART = re.compile(r"(.*/)?(part-([mr]-)?\d{5}([-.][^/]*)?|0\d{5}_\d+(_copy_\d+)?(\.\w+)?)")
# These keep deleted rows in their files, and only their log says which rows count.
_LOGGED_TABLES = {
    "Delta Lake": re.compile(r"(^|/)_delta_log/"),
    "Iceberg": re.compile(r"(^|/)metadata/[^/]*\.metadata\.json$"),
    "Hudi": re.compile(r"(^|/)\.hoodie/"),
}
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def _is_visible(member: str) -> bool:
    return not _HIDDEN.search(member)


def is_part(member: str) -> bool:
    return bool(_PART.fullmatch(member))


def files_in(folder: Path, note: Note) -> list[str]:
    """Their paths from the folder, with forward slashes."""
    files, links, waiting = [], 0, [""]
    while waiting:
        inner = waiting.pop()
        with os.scandir(folder / inner) as entries:
            for entry in entries:
                if entry.is_file():
                    files.append(inner + entry.name)
                elif entry.is_symlink():
                    links += 1
                elif entry.is_dir():
                    waiting.append(f"{inner}{entry.name}/")
    if links:
        note(f"{folder}: left out {links} links that are not to files")
    return files


def _partition_of(member: str) -> dict[str, str]:
    """The cells that a path such as year=2024/party=a/part-0.csv stands for."""
    pairs = (folder.split("=", 1) for folder in member.split("/")[:-1] if "=" in folder)
    return {unquote(key): "" if cell == _NULL_PARTITION else unquote(cell) for key, cell in pairs}


def _choose(name: str, members: Sequence[str], options: ReadOptions) -> tuple[list[str], bool]:
    """The members to read, and whether they are parts of a table and not one document each."""
    for kind, log in _LOGGED_TABLES.items():
        if any(map(log.search, members)):
            raise KillickError(
                f"{name} holds a table of {kind}, whose files may hold deleted rows; "
                "export the table as plain Parquet first"
            )
    if any("_temporary/" in member for member in members):
        options.note(
            f"warning: {name}: left out _temporary, so the job that wrote it may not have finished"
        )
    visible = sorted(filter(_is_visible, members), key=lambda member: member.split("/"))
    suffixes = {member: suffix_of(member) for member in visible}
    tables = [m for m in visible if formats.BY_SUFFIX.get(suffixes[m]) in _TABLE_FORMATS]
    # A numbered file such as 1790.01 has no suffix to speak of.
    texts = [m for m in visible if suffixes[m].rstrip("0123456789.") in _TEXT_SUFFIXES]
    data = [m for m in visible if not _NOTES.fullmatch(m) and not m.startswith("_")]
    if data and all(map(is_part, data)):
        chosen, kind = data, "parts of the table"
    elif options.named_columns or (tables and all(map(_NOTES.fullmatch, texts))):
        chosen, kind = tables, "tables"
    else:
        chosen, kind = texts, ".txt files"
    if not chosen:
        needed = (
            "tables, which a named column needs" if kind == "tables" else ".txt files or tables"
        )
        raise KillickError(f"{name}: there are no documents; it holds no {needed}")
    if others := sorted(set(visible) - set(chosen)):
        options.note(f"{name}: left out {len(others)} (not {kind}), such as {others[0]}")
    return chosen, chosen is not texts


@dataclass
class _TextFiles(Table):
    """Each member is a document."""

    name: str
    members: list[str]
    open_member: _OpenMember
    options: ReadOptions

    def documents(self) -> Documents:
        may_hold_counts = len(self.members) <= _MOST_FILES_WITH_COUNTS
        for member in self.members:
            with self.open_member(member) as source:
                if may_hold_counts and formats.format_of(source) in formats.COUNT_FORMATS:
                    raise KillickError(f"{source.name} holds counts; name that file itself")
                text = "".join(source.ended_lines(self.options.encoding, self.options.note))
            id_ = f"{self.name}/{member}" if self.options.several_inputs else member
            yield id_, text.removesuffix("\n"), ()


def _joined(members: list[str], open_member: _OpenMember, options: ReadOptions) -> Table:
    """The rows of each member in turn. A folder such as party=a gives its rows that cell."""
    options = replace(options, text_of_parts={})

    def parts() -> Iterator[tuple[Table, dict[str, str]]]:
        for member in members:
            partition = _partition_of(member)
            own = tuple(pair for pair in options.further if pair[1] not in partition)
            with open_member(member) as source:
                if source.head:
                    yield formats.open_table(source, replace(options, further=own)), partition

    def documents() -> Documents:
        further = [column for _, column in options.further]
        for table, partition in parts():
            if partition.keys().isdisjoint(further):
                yield from table.documents()
                continue
            for id_, text, cells in table.documents():
                own = iter(cells)
                yield id_, text, [partition[c] if c in partition else next(own) for c in further]

    def named_rows() -> NamedRows:
        for table, partition in parts():
            for text, row in table.named_rows():
                if partition:
                    row = row or {"text": text}
                    row |= {name: cell for name, cell in partition.items() if name not in row}
                yield text, row

    return RaggedTable(documents(), named_rows())


def open_folder(folder: Path, options: ReadOptions) -> Table:
    def open_member(member: str) -> AbstractContextManager[Source]:
        return open_source(f"{folder}/{member}", options.on_read)  # Joining paths is slow.

    members, are_parts = _choose(str(folder), files_in(folder, options.note), options)
    if table := parquet.open_folder(folder, members, options):
        return table
    if are_parts:
        return _joined(members, open_member, options)
    return _TextFiles(str(folder), members, open_member, options)


@contextmanager
def _unzipped(archive: zipfile.ZipFile, outer: Source, member: str) -> Iterator[Source]:
    name = f"{outer.name}/{member}"
    try:
        file = archive.open(member)
    except (OSError, RuntimeError, zipfile.BadZipFile, ValueError) as error:
        raise KillickError(f"{name} cannot be unpacked: {error}") from None
    with file, (source := Source(name, file, outer.budget)).resources:
        yield source


def open_archive(source: Source, options: ReadOptions) -> Table:
    archive, options = source.archive(source.seekable()), replace(options, format=None)
    open_member = functools.partial(_unzipped, archive, source)
    files = [member.filename for member in archive.infolist() if not member.is_dir()]
    visible = [*filter(_is_visible, files)]
    if twice := [member for member, times in Counter(visible).items() if times > 1]:
        raise KillickError(f"{source.name} holds {twice[0]} twice")
    if len(visible) == 1 and suffix_of(visible[0]) != ".zip":  # It was zipped to make it small.
        inner = source.resources.enter_context(open_member(visible[0]))
        if formats.format_of(inner) == "zip":
            raise KillickError(f"{inner.name} is an archive inside an archive; unpack it first")
        return formats.open_table(inner, options)
    members, are_parts = _choose(source.name, files, options)
    if are_parts:
        return _joined(members, open_member, options)
    return _TextFiles(source.name, members, open_member, options)
