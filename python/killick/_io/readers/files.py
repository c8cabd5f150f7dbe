"""Files that are each a document, such as text, PDF, Word, HTML and mail, and boxes of mail."""

import itertools
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from killick._base import checks
from killick._core import KillickError
from killick._io import formats, layout, unreadable
from killick._io.extraction.content import DAMAGED, Content
from killick._io.extraction.pool import extract_all
from killick._io.extraction.worker import OUT_OF_MEMORY, Job
from killick._io.options import ReadOptions
from killick._io.streams import Budget, Source, bytes_if_small, plain_text
from killick._io.table import Documents, Table

OpenMember = Callable[[str], AbstractContextManager[Source]]

MAX_BYTES = 256_000_000
COLUMNS = ("id", "text", "folder", "date", "sender", "subject")
MAIL_FORMATS = ("eml", "mbox")

_EXTRACTORS = {"pdf": "pdf", "docx": "word", "html": "web", "eml": "mail"}
_MAIL_COLUMNS = ("id", "date", "sender", "subject", "text")
# A folder of counts has a few files, so larger folders are spared the look.
_MOST_FILES_WITH_COUNTS = 9
_MOST_NAMES = 50
# Some programs write the time otherwise, or none. A usual header then tells.
_NEXT_MESSAGE = re.compile(
    rb"\n(?:%b|\r?\nFrom .{0,300}\n(?=(?i:from|to|date|subject|received|return-path|message-id"
    rb"|delivered-to|mime-version|content-type|x-[-\w]{1,60}):))" % formats.MBOX_START
)
_LONGEST_SEPARATOR = 1000
_ESCAPED_FROM = re.compile(rb"\n>(>{0,20}From )")
# For a file among text files. Only a file with no suffix is taken for HTML or for one message.
_STARTS = re.compile(
    rb"(?P<pdf>%b)|(?P<mbox>%b)|(?P<html>(?i:<!doctype html|<html))|(?P<eml>[-\w]{1,60}: )"
    % (formats.PDF_START, formats.MBOX_START)
)
_MAIL_HEADERS = re.compile(rb"(?im)^(from|message-id|received|mime-version):")


class File(NamedTuple):
    member: str
    id: str
    format: str | None
    """By its name, or None for text. It may be a suffix of a kind that we do not read."""


def _format_by_start(source: Source) -> str | None:
    if not (found := _STARTS.match(source.head)):
        return None
    if found.lastgroup in ("html", "eml") and source.suffix.strip(".0123456789"):
        return None
    if found.lastgroup == "eml":
        headers = re.split(rb"\n\r?\n", source.head, maxsplit=1)[0]
        names = {name.lower() for name in _MAIL_HEADERS.findall(headers)}
        return "eml" if b"from" in names and len(names) > 1 else None
    return found.lastgroup


def _whole(chunks: Iterable[bytes]) -> bytes | None:
    """None if it is over the limit."""
    kept, size = [], 0
    for chunk in chunks:
        kept.append(chunk)
        if (size := size + len(chunk)) > MAX_BYTES:
            return None
    return b"".join(kept)


def _pieces_of_mbox(chunks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each after its message's number.

    `mailbox` cannot read a stream, and it starts a message at any line that begins with "From ".
    """
    number, rest = 0, b"\n"
    for chunk in chunks:
        text, start = rest + chunk, 0
        for separator in _NEXT_MESSAGE.finditer(text):
            yield number, text[start : separator.start()]
            number, start = number + 1, separator.end()
        end = max(start, len(text) - _LONGEST_SEPARATOR)
        yield number, text[start:end]
        rest = text[end:]
    yield number, rest


def _messages_of(source: Source) -> Iterator[bytes | None]:
    chunks: Iterable[bytes] = source.chunks
    if b"\n" not in source.head:  # As old Macs ended lines.
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    for _, pieces in itertools.groupby(_pieces_of_mbox(chunks), lambda piece: piece[0]):
        if (message := _whole(piece for _, piece in pieces)) is None:
            yield None
        elif message.strip():
            yield _ESCAPED_FROM.sub(rb"\n\1", message)


def _listed(problems: dict[str, list[str]]) -> Iterator[str]:
    for problem, names in problems.items():
        more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
        yield f"{len(names):,} {problem}: {', '.join(names[:_MOST_NAMES])}{more}"


class Files(Table):
    """A file that cannot be read is left out, and named at the end.

    `budget` is that of the archive that holds the files. When it is spent, all reading stops.
    `folder` is that of the members, if they are files on disk.
    """

    def __init__(
        self,
        name: str,
        files: Sequence[File],
        open_member: OpenMember,
        options: ReadOptions,
        budget: Budget | None = None,
        folder: str | None = None,
    ) -> None:
        self._name, self._files, self._open_member = name, files, open_member
        self._options, self._budget, self._folder = options, budget, folder
        self._has_mail = any(file.format in MAIL_FORMATS for file in files)
        items = self._items()
        if options.for_labelling:  # Mail may be known only by its first bytes.
            items = itertools.chain([*itertools.islice(items, 1)], items)
        self._unread_items = items
        if self._has_mail:
            self.names, self.has_columns = _MAIL_COLUMNS, True

    def _job(self, format: str, data: bytes | None) -> Job | Content:
        if data is None:
            return Content(problem=f"over the limit of {MAX_BYTES // 1_000_000} MB")
        if not data:
            return Content(problem=DAMAGED)
        return Job(_EXTRACTORS[format], data, self._options.encoding)

    def _small_text(self, file: File) -> str | None:
        """The short way for a small file of plain text. None for any that needs a closer look."""
        if not self._folder or file.format or self._options.encoding:
            return None
        data = bytes_if_small(f"{self._folder}/{file.member}")
        if data is None or _STARTS.match(data) or (text := plain_text(data)) is None:
            return None
        self._options.on_read(len(data))
        return text

    def _items(self) -> Iterator[tuple[File, Job | Content]]:
        options = self._options
        may_hold_counts = len(self._files) <= _MOST_FILES_WITH_COUNTS
        for file in self._files:
            if file.format and file.format not in formats.DOCUMENT_FORMATS:
                yield file, Content(problem="of a kind that killick does not read")
                continue
            holds_counts = False
            try:
                if not may_hold_counts and (text := self._small_text(file)) is not None:
                    yield file, Content(text.removesuffix("\n"))
                    continue
                with self._open_member(file.member) as source:
                    format = file.format or (None if options.format else _format_by_start(source))
                    self._has_mail |= format in MAIL_FORMATS
                    if format == "mbox":
                        for number, data in enumerate(_messages_of(source), 1):
                            yield file._replace(id=f"{file.id}#{number}"), self._job("eml", data)
                    elif format:
                        yield file, self._job(format, _whole(source.chunks))
                    elif may_hold_counts and formats.format_of(source) in formats.COUNT_FORMATS:
                        holds_counts = True
                    else:
                        text = source.text(options.encoding, options.note)
                        yield file, Content(text.removesuffix("\n"))
            except (KillickError, OSError) as error:
                if self._budget and self._budget.is_spent:
                    raise
                yield file._replace(id=str(error)), Content(problem="that could not be read")
            except MemoryError:
                yield file, Content(problem=OUT_OF_MEMORY)
            if holds_counts:
                raise KillickError(f"{source.name} holds counts; name that file itself")

    def _as_one_document(self, content: Content) -> Content:
        is_one = self._options.format or content.sender
        problem = None if is_one else unreadable.collection_in(content.text)
        return Content(problem=problem) if problem else content

    def _contents(self) -> Iterator[tuple[File, Content]]:
        unread: dict[str, list[str]] = defaultdict(list)
        in_part: dict[str, list[str]] = defaultdict(list)
        read = 0
        extracted = extract_all(self._unread_items, checks.threads(self._options.processes))
        with closing(extracted):
            for file, found in extracted:
                content = self._as_one_document(found)
                if content.problem:
                    (in_part if content.text else unread)[content.problem].append(file.id)
                if content.text or not content.problem:
                    read += 1
                    yield file, content
        if not read and not self._options.several_inputs:
            reasons = "".join(f"; left out {line}" for line in _listed(unread))
            raise KillickError(f"{self._name}: there are no documents{reasons}")
        for what, problems in (("left out", unread), ("read only part of", in_part)):
            for line in _listed(problems):
                self._options.note(f"warning: {self._name}: {what} {line}")

    def _cells(self, columns: Sequence[int]) -> Iterator[list[str]]:
        for file, (text, date, sender, subject, _) in self._contents():
            row = file.id, text, posixpath.dirname(file.member), date, sender, subject
            yield [row[column] for column in columns]

    def _columns(self) -> layout.Columns:
        options = self._options
        options = replace(options, text=options.text or "text", id=options.id or "id")
        return layout.choose_columns(COLUMNS, [], self._name, options)

    def documents(self) -> Documents:
        if not self._options.named_columns:
            return ((file.id, content.text, ()) for file, content in self._contents())
        return ((id_, text, further) for text, id_, *further in self._cells(self._columns().all))

    def rows(self) -> Iterator[tuple[str, Sequence[str]]]:
        columns = [self._columns().text, *map(COLUMNS.index, self.names)]
        return ((text, row) for text, *row in self._cells(columns))


def open_file(source: Source, options: ReadOptions) -> Table:
    id_ = source.name if options.several_inputs else PurePath(source.name).name
    file = File(source.name, id_, options.format or formats.format_of(source))
    return Files(source.name, [file], lambda _: nullcontext(source), options, source.budget)
