"""Folders, whose files are each a document, or else the parts of one table."""

import itertools
import os
import posixpath
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from killick._core import KillickError
from killick._io import formats, layout
from killick._io.options import ReadOptions
from killick._io.readers import chats, csv_parsing, parquet
from killick._io.readers.files import COLUMNS, MAIL_FORMATS, File, Files, OpenMember
from killick._io.readers.ragged import NamedRows, RaggedTable
from killick._io.streams import Budget, Note, Source, open_source, suffix_of
from killick._io.table import Documents, Table

_TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
_TABLE_FORMATS = set(formats.FORMATS).difference(
    formats.ARCHIVES, formats.DOCUMENT_FORMATS, formats.COUNT_FORMATS
)
_NOTES = re.compile(r"(?i)(.*/)?(read_?me[^/]*|licen[cs]e|code_?book|data.dictionary)(\.\w+)?")
_FILES_TRIED_FOR_REFERENCES = 5  # Notes on the search may lie among them.
_KEY_OF_A_STRING = re.compile(rb'"(\w{1,40})"\s{0,9}:\s{0,9}"')
# What editors and systems leave behind, and the markers and unfinished work of Spark and Hadoop.
_HIDDEN = re.compile(
    r"(^|/)(\.|~\$|__MACOSX|_(SUCCESS|metadata|common_metadata|started_\d|committed_|temporary/"
    r"|spark_metadata/))|_\$folder\$$|(^|/)archive_browser\.html$"
)
# A message in a Maildir, whose own subfolders are named like .Sent.
_MAILDIR = re.compile(r"((?:[^._][^/]*/)*)(?:\.[^/]+/)?(?:cur|new)/\d{9,}[._][^/]*")
# Where browsers, in several languages, put the pictures and frames of a saved page.
_PAGE_FOLDER = re.compile(r"([_.]files|-Dateien|_fichiers|_archivos|_arquivos|_bestanden)/")
# As Spark, Hadoop and Hive name the parts of one table.
_PART = re.compile(r"(.*/)?(part-([mr]-)?\d{5}([-.][^/]*)?|0\d{5}_\d+(_copy_\d+)?(\.\w+)?)")
# These keep deleted rows in their files, and only their log says which rows count.
_LOGGED_TABLES = {
    "Delta Lake": re.compile(r"(^|/)_delta_log/"),
    "Iceberg": re.compile(r"(^|/)metadata/[^/]*\.metadata\.json$"),
    "Hudi": re.compile(r"(^|/)\.hoodie/"),
}
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def is_visible(member: str) -> bool:
    return not _HIDDEN.search(member) or bool(_MAILDIR.fullmatch(member))


def is_part(member: str) -> bool:
    return bool(_PART.fullmatch(member))


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Windows also has junctions, such as "My Music" in Documents, which no one may list."""
    if sys.platform == "win32":
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        return tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
    return entry.is_symlink()


def files_in(folder: Path, note: Note) -> list[str]:
    """Their paths from the folder, with forward slashes."""
    files, links, waiting = [], 0, [""]
    while waiting:
        inner = waiting.pop()
        with os.scandir(folder / inner) as entries:
            for entry in entries:
                if entry.is_file():
                    files.append(inner + entry.name)
                elif _is_link(entry):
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


def _without_page_folders(members: list[str]) -> list[str]:
    pages = {m.rpartition(".")[0] for m in members if m.endswith((".html", ".htm"))}
    if not pages:
        return members
    return [
        m for m in members if not any(m[: f.start()] in pages for f in _PAGE_FOLDER.finditer(m))
    ]


def _documents_among(suffixes: dict[str, str], format: str | None) -> dict[str, str | None]:
    """Each member that is a document, with its format, which is None for text."""
    if format in formats.DOCUMENT_FORMATS:
        return dict.fromkeys(suffixes, format)
    found: dict[str, str | None] = {}
    maildirs = set()
    for member, suffix in suffixes.items():
        if (by_suffix := formats.BY_SUFFIX.get(suffix)) in formats.DOCUMENT_FORMATS:
            found[member] = by_suffix
        elif suffix in _TEXT_SUFFIXES and suffix:
            found[member] = None
        elif not by_suffix and (message := _MAILDIR.fullmatch(member)):
            found[member] = "eml"
            maildirs.add(message[1].rstrip("/"))
        elif not suffix.rstrip("0123456789."):  # A numbered file such as 1790.01 has no suffix.
            found[member] = None
    if maildirs:  # Beside the messages lie a mail server's indexes.
        for member in [m for m, kind in found.items() if not kind and not suffixes[m]]:
            if posixpath.dirname(member) in maildirs:
                del found[member]
    return found


def _prefers_tables(
    tables: list[str], documents: dict[str, str | None], options: ReadOptions
) -> bool:
    has_mail = any(format in MAIL_FORMATS for format in documents.values())
    if options.named_columns:
        text_is_ours = layout.plain_name(options.text or "text") in COLUMNS
        return bool(tables) and not (has_mail and text_is_ours)
    kinds = [format for member, format in documents.items() if not _NOTES.fullmatch(member)]
    # A table may come with a codebook as PDF, and many PDFs with a table that lists them.
    return bool(tables) and all(kinds) and not has_mail and len(kinds) <= len(tables)


def _counted_by_suffix(members: Sequence[str]) -> str:
    suffixes = Counter(suffix_of(member) or "with no suffix" for member in members)
    return ", ".join(f"{count:,} {suffix}" for suffix, count in suffixes.most_common(5))


def _first_lines(member: str, open_member: OpenMember, options: ReadOptions) -> list[str]:
    # A file that cannot be read is reported when its turn comes.
    with suppress(KillickError, OSError), open_member(member) as source:
        return csv_parsing.take_head(source.ended_lines(options.encoding))
    return []


def _exported_references(
    members: Sequence[str], open_member: OpenMember, options: ReadOptions
) -> list[str]:
    """The .txt files that hold references, which databases export in batches."""
    from killick._io.readers import tagged  # Readers of records import this module.

    def holds_references(member: str) -> bool | None:
        if not (head := _first_lines(member, open_member, options)):
            return None
        names = head[0].split("\t")
        return bool(tagged.style_of(head) or (len(names) > 1 and layout.bibliography(names)))

    texts = [m for m in members if suffix_of(m) == ".txt" and not _NOTES.fullmatch(m)]
    if options.format in formats.DOCUMENT_FORMATS:
        return []
    if not any(map(holds_references, texts[:_FILES_TRIED_FOR_REFERENCES])):
        return []
    found = [member for member in texts if holds_references(member) is not False]
    is_main = holds_references(texts[0]) or 2 * len(found) >= len(texts)
    return found if is_main else []


def _exported_chat(
    members: Sequence[str], open_member: OpenMember, options: ReadOptions
) -> list[str]:
    """The only text file if it is a chat log, which is exported along with its attachments."""
    texts = [m for m in members if suffix_of(m) == ".txt"]
    if len(texts) != 1 or options.format or (len(members) > 1 and "chat" not in texts[0].lower()):
        return []
    return texts if chats.is_log(_first_lines(texts[0], open_member, options)) else []


def _without_indexes(tables: list[str], open_member: OpenMember, options: ReadOptions) -> list[str]:
    """Above its folders of messages, an export in JSON lists such things as users and channels."""

    def has_text(member: str) -> bool:
        with open_member(member) as source:
            keys = {key.decode() for key in _KEY_OF_A_STRING.findall(source.head)}
        return layout.names_text([*keys], options)

    top = min(member.count("/") for member in tables)
    inner = next((member for member in tables if member.count("/") > top), None)
    if not inner or any(suffix_of(m) != ".json" for m in tables) or not has_text(inner):
        return tables
    indexes = [m for m in tables if m.count("/") == top and not has_text(m)]
    return [*itertools.filterfalse({*indexes}.__contains__, tables)]


def _choose(
    name: str, members: Sequence[str], open_member: OpenMember, options: ReadOptions
) -> tuple[list[str], list[File]]:
    """Either the parts of a table, or the files that are documents."""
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
    visible = sorted(filter(is_visible, members), key=lambda member: member.split("/"))
    suffixes = {member: suffix_of(member) for member in _without_page_folders(visible)}
    tables = [m for m in suffixes if formats.BY_SUFFIX.get(suffixes[m]) in _TABLE_FORMATS]
    documents = _documents_among(suffixes, options.format)
    data = [m for m in suffixes if not _NOTES.fullmatch(m) and not m.startswith("_")]
    files = []
    if data and all(map(is_part, data)):
        parts, kind = data, "parts of the table"
    elif references := _exported_references([*documents], open_member, options):
        tagged = [m for m in tables if formats.BY_SUFFIX[suffixes[m]] == "tagged"]
        parts, kind = sorted(references + tagged), "references"
    elif _prefers_tables(tables, documents, options):
        parts = _without_indexes(tables, open_member, options)
        kind = "tables" if parts == tables else "tables with a text column"
    elif chat := _exported_chat([*documents], open_member, options):
        parts, kind = chat, "the chat"
    else:
        parts, kind = [], "documents"
        start = f"{name}/" if options.several_inputs else ""
        files = [
            File(member, start + member, documents.get(member, suffix))
            for member, suffix in suffixes.items()
            if member in documents or suffix in formats.UNREAD_DOCUMENTS
        ]
    others = sorted(set(suffixes).difference(parts, (file.member for file in files)))
    if not parts and not files:
        held = f"only {_counted_by_suffix(others)}" if others else "no files"
        raise KillickError(
            f"{name}: there are no documents; it holds {held}, and killick reads text, PDF, Word, "
            "HTML, mail and tables"
        )
    if others:
        options.note(
            f"{name}: left out {len(others)} (not {kind}), such as {others[0]}"
            + (f"; they include {_counted_by_suffix(others)}" if len(others) > 1 else "")
        )
    return parts, files


def _joined(members: list[str], open_member: OpenMember, options: ReadOptions) -> Table:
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

    parts, files = _choose(str(folder), files_in(folder, options.note), open_member, options)
    members = parts
    if files and not any(file.format for file in files):  # Hive writes Parquet with no suffix.
        members = [file.member for file in files]
    if table := parquet.open_folder(folder, members, options):
        return table
    if parts:
        return _joined(parts, open_member, options)
    return Files(str(folder), files, open_member, options, folder=str(folder))


def open_members(
    name: str, members: Sequence[str], open_member: OpenMember, options: ReadOptions, budget: Budget
) -> Table:
    """What an archive holds."""
    parts, files = _choose(name, members, open_member, options)
    if parts:
        return _joined(parts, open_member, options)
    return Files(name, files, open_member, options, budget)
