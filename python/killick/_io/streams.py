"""Opens an input, unpacks it within limits, and decodes it."""

from __future__ import annotations

import codecs
import io
import itertools
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from killick._core import KillickError

MAX_CHARACTERS = 200_000_000
MAX_LINES_IN_A_CELL = 3_000_000
MAX_RATIO = 100
FREE_BYTES = 32 << 20

Note = Callable[[str], None]

_CHUNK_BYTES = 1 << 20
_SMALL_FILE_BYTES = 1 << 16
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
# pzstd starts with a frame that is to be skipped, which xopen does not take for zstd.
_SKIPPABLE_ZSTD_FRAME = b"\x50\x2a\x4d\x18"

# What people's programs save. Offered every encoding, chardet goes wrong on short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman"),
    *("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp1258", "cp932", "cp949", "euc_jis_2004", "gb18030", "big5hkscs"),
)
# What chardet is shown: the first 100 bytes that are not ASCII, among their words. That is enough
# to tell code pages apart, and damage further on in UTF-8 is then an error with its line.
_SAMPLE_BYTES = 100
_CONTEXT_BYTES = 1000
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")


def ignore(_: object) -> None:
    pass


def log(message: str) -> None:
    """Where notes go when the caller is a Python program."""
    import logging

    level = logging.WARNING if message.startswith("warning: ") else logging.INFO
    logging.getLogger("killick").log(level, message)


def without_compression(name: str) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def suffix_of(name: str) -> str:
    """As `without_compression(name).suffix`, in lower case. Paths would slow a large folder."""
    stem, _, ending = name.rpartition("/")[2].lstrip(".").lower().rpartition(".")
    if not stem:
        return ""
    if f".{ending}" in _COMPRESSED:
        stem, _, ending = stem.rpartition(".")
    return f".{ending}" if stem else ""


def without_breaks(lines: Iterator[str]) -> Iterator[str]:
    return map(str.rstrip, lines, itertools.repeat("\r\n"))


def encoding_of(data: bytes) -> str:
    import chardet

    telling = [
        match.start() for match in itertools.islice(_NOT_ASCII.finditer(data), _SAMPLE_BYTES)
    ]
    start = max(0, telling[0] - _CONTEXT_BYTES)
    end = telling[-1] + (_CONTEXT_BYTES if len(telling) < _SAMPLE_BYTES else 1)
    sample = data[start:end]
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def plain_text(data: bytes) -> str | None:
    """With LF for each line break. None unless it is text in UTF-8, which no packed file is."""
    try:
        text = data.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError:
        return None
    if "\0" in text:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def bytes_if_small(path: str) -> bytes | None:
    """Of a regular file, in a fraction of the time that a `Source` takes to open."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        data = os.read(descriptor, _SMALL_FILE_BYTES)
        return None if os.read(descriptor, 1) else data
    finally:
        os.close(descriptor)


@dataclass
class Budget:
    """What one input may unpack to, through every layer. Text packs 3 to 10 times."""

    name: str
    packed: int = 0
    unpacked: int = 0

    @property
    def is_spent(self) -> bool:
        return self.unpacked > max(FREE_BYTES, MAX_RATIO * self.packed)

    def spend(self, size: int) -> None:
        self.unpacked += size
        if self.is_spent:
            raise KillickError(
                f"{self.name} unpacks to more than the limit of {MAX_RATIO} times its size; "
                "if it is sound, unpack it first"
            )


class _Metered(io.RawIOBase):
    """Gives little at a time, so that an unpacker's reading ahead earns it no budget."""

    def __init__(self, file: Any, on_read: Callable[[int], None]) -> None:
        self._file, self._on_read, self.total = file, on_read, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(memoryview(buffer)[: 1 << 16])
        self.total += size
        self._on_read(size)
        return size


class _Joined(io.BufferedIOBase):
    """Chunks of bytes as a file."""

    closed = False  # It is asked for with each line, and the inherited property is slow.

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = filter(None, chunks), io.BytesIO()

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        if data := self._chunk.read(size):
            return data
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.read(size)


class _NotTextError(Exception):
    """Says what is wrong with the line that is being read."""


def _within_limits(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Stops UTF-8 at a zero byte, or at a line that is too long to be loaded."""
    length = 0
    for chunk in chunks:
        text, zero, _ = chunk.partition(b"\0")
        first = min((place for place in map(text.find, b"\r\n") if place >= 0), default=len(text))
        length += len(text[:first].translate(None, _CONTINUATION_BYTES))
        if length <= MAX_CHARACTERS:
            yield text
            if first < len(text):
                last = max(map(text.rfind, b"\r\n"))
                length = len(text[last + 1 :].translate(None, _CONTINUATION_BYTES))
        if length > MAX_CHARACTERS:
            raise _NotTextError(
                f"longer than the limit of {MAX_CHARACTERS:,} characters; "
                "put each document on its own line"
            )
        if zero:
            raise _NotTextError(
                "it has a zero byte, so this is not text; remove the byte, or see `encoding`"
            )


class Source:
    """A file's bytes, unpacked. They can be read once, after a look at their start."""

    def __init__(
        self, name: str, file: IO[bytes], budget: Budget, on_read: Callable[[int], None] = ignore
    ) -> None:
        self.name, self.suffix, self.budget = name, suffix_of(name), budget
        self._file, self._packed = file, False
        self.resources = ExitStack()
        """Whoever made the source closes these, and so whatever was opened from it."""
        self.encoding: str | None = None  # Known once a byte has told.
        self._metered = _Metered(file, on_read)
        rest = self._unpack()
        # Most input that unpacks without end is then refused before any of it is worked on.
        self._first = list(itertools.islice(rest, 1))
        if self._packed:
            self._first += itertools.islice(rest, FREE_BYTES // _CHUNK_BYTES)
        self.head = self._first[0] if self._first else b""
        self.chunks = itertools.chain(self._first, rest)

    @property
    def bytes_read(self) -> int:
        return self._metered.total

    def _unpack(self) -> Iterator[bytes]:
        from xopen import xopen

        try:
            metered = io.BufferedReader(self._metered)
            packing: Any = "zst" if metered.peek(4).startswith(_SKIPPABLE_ZSTD_FRAME) else None
            stream: Any = xopen(metered, "rb", threads=0, format=packing)
            self._packed = stream is not metered
            while chunk := stream.read(_CHUNK_BYTES):
                self.budget.spend(len(chunk) if self._packed else 0)
                yield chunk
        except (KillickError, MemoryError):
            raise
        except Exception as error:  # Each unpacker has errors of its own.
            raise KillickError(f"{self.name} is truncated or cannot be unpacked: {error}") from None

    def seekable(self) -> IO[bytes]:
        """The bytes from their start, for the formats that keep their index at the end."""
        file = self._file
        if not self._packed and isinstance(file, io.BufferedReader) and file.seekable():
            self.budget.packed = max(self.budget.packed, file.seek(0, io.SEEK_END))
        else:
            file = self.resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            file.writelines(self.chunks)
        file.seek(0)
        return file

    def archive(self, file: IO[bytes]) -> zipfile.ZipFile:
        """Opens `seekable()` as a zip, which cannot unpack to more than its index says."""
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise KillickError(f"{self.name} is truncated or damaged: {error}") from None
        self.budget.spend(sum(member.file_size for member in archive.infolist()))
        file.seek(0)
        return archive

    @contextmanager
    def located(self) -> Iterator[None]:
        """Adds the file's name to a parser's errors."""
        try:
            yield
        except KillickError as error:
            raise KillickError(f"{self.name}, {error}") from None

    def feed(self, parser: Callable[[bytes], None]) -> None:
        for number, chunk in enumerate(self.chunks):
            with self.located():
                parser(chunk if number else chunk.removeprefix(codecs.BOM_UTF8))

    def _in_utf_8(self, note: Note) -> Iterator[bytes]:
        chunks: Iterator[bytes] = self.chunks
        if self.encoding is None:
            for chunk in chunks:
                if not chunk.isascii() or b"\0" in chunk:
                    break
                yield chunk  # The encodings agree so far.
            else:
                return
            chunk += next(chunks, b"")
            self.encoding = encoding_of(chunk)
            if not self.encoding.startswith("utf-8"):
                note(f"{self.name}: reading it as {self.encoding}; if it is not, pass `encoding`")
            chunks = itertools.chain([chunk], chunks)
        if not self.encoding.startswith("utf-8"):
            chunks = codecs.iterencode(codecs.iterdecode(chunks, self.encoding), "utf-8")
        yield from chunks

    def ended_lines(
        self, encoding: str | None = None, note: Note = ignore, newline: str | None = None
    ) -> Iterator[str]:
        """Lines with their breaks, which `newline` translates or keeps, as it does for `open`."""
        self.encoding = encoding
        stream: Any = _Joined(_within_limits(self._in_utf_8(note)))
        numbers = itertools.count(1)
        try:
            # This counts the lines with no step in Python for each.
            yield from itertools.compress(
                io.TextIOWrapper(stream, "utf-8-sig", newline=newline), numbers
            )
        except _NotTextError as error:
            raise KillickError(f"{self.name}, line {next(numbers)}: {error}") from None
        except UnicodeError as error:
            number = next(numbers)
            if isinstance(error, UnicodeDecodeError):
                number += error.object[: error.start].count(b"\n")
            raise KillickError(
                f"{self.name}, line {number}: this is not text in {self.encoding or 'utf-8'}; "
                'mend the line, or name the file\'s encoding, such as `encoding="cp1252"`'
            ) from None

    def text(self, encoding: str | None = None, note: Note = ignore) -> str:
        """All of it, with LF for each line break."""
        # Most small files are plain, and the layers below are slow for them.
        is_small = len(self.head) < _CHUNK_BYTES
        if is_small and encoding is None and (text := plain_text(self.head)) is not None:
            return text
        return "".join(self.ended_lines(encoding, note))

    def lines(self, encoding: str | None = None, note: Note = ignore) -> Iterator[str]:
        """Lines without their breaks, which may be LF, CRLF or CR."""
        return without_breaks(self.ended_lines(encoding, note))


@contextmanager
def open_source(path: Path | str, on_read: Callable[[int], None] = ignore) -> Iterator[Source]:
    """The path - is standard input."""
    piped = str(path) == "-"
    budget = Budget("standard input" if piped else str(path))

    def count(size: int) -> None:
        budget.packed += size
        on_read(size)

    with open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file:
        source = Source(budget.name, file, budget, count)
        with source.resources:
            yield source


def read_lines(path: Path) -> list[str]:
    with open_source(path) as source:
        return list(source.lines())
