"""Tells which files of a folder or archive hold its documents."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from killick._core import KillickError
from killick._io import formats
from killick._io.layout import TableOptions
from killick._io.streams import Note, suffix_of

_TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
_TABLE_FORMATS = {"csv", "json", "xlsx", "parquet"}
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


class Contents(NamedTuple):
    members: list[str]
    are_parts: bool
    """If so, each holds many documents. If not, each is one."""


def is_visible(member: str) -> bool:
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


def partition_of(member: str) -> dict[str, str]:
    """The cells that a path such as year=2024/party=a/part-0.csv stands for."""
    pairs = (folder.split("=", 1) for folder in member.split("/")[:-1] if "=" in folder)
    return {unquote(key): "" if cell == _NULL_PARTITION else unquote(cell) for key, cell in pairs}


def choose(name: str, members: Sequence[str], options: TableOptions, note: Note) -> Contents:
    """Each text file is a document. With none, or with a column named, tables are read."""
    for kind, log in _LOGGED_TABLES.items():
        if any(map(log.search, members)):
            raise KillickError(
                f"{name} holds a table of {kind}, whose files may hold deleted rows; "
                "export the table as plain Parquet first"
            )
    if any("_temporary/" in member for member in members):
        note(
            f"warning: {name}: left out _temporary, so the job that wrote it may not have finished"
        )
    visible = sorted(filter(is_visible, members), key=lambda member: member.split("/"))
    suffixes = {member: suffix_of(member) for member in visible}
    tables = [m for m in visible if formats.BY_SUFFIX.get(suffixes[m]) in _TABLE_FORMATS]
    # A numbered file such as 1790.01 has no suffix to speak of.
    texts = [m for m in visible if suffixes[m].rstrip("0123456789.") in _TEXT_SUFFIXES]
    data = [m for m in visible if not _NOTES.fullmatch(m) and not m.startswith("_")]
    columns_named = options.text is not None or options.id is not None or bool(options.further)
    if data and all(map(is_part, data)):
        contents, kind = Contents(data, are_parts=True), "parts of the table"
    elif columns_named or (tables and all(map(_NOTES.fullmatch, texts))):
        contents, kind = Contents(tables, are_parts=True), "tables"
    else:
        contents, kind = Contents(texts, are_parts=False), ".txt files"
    if not contents.members:
        needed = "tables, which a named column needs" if columns_named else ".txt files or tables"
        raise KillickError(f"{name}: there are no documents; it holds no {needed}")
    if others := sorted(set(visible) - set(contents.members)):
        note(f"{name}: left out {len(others)} (not {kind}), such as {others[0]}")
    return contents
