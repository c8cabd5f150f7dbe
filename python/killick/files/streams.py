"""Opens an input, unpacks it within limits, and decodes it."""

from __future__ import annotations

import codecs
import io
import itertools
import re
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any, cast

from killick._core import KillickError

MAX_CHARACTERS = 200_000_000
MAX_LINES_IN_A_CELL = 3_000_000
MAX_RATIO = 100
FREE_BYTES = 32 << 20

Note = Callable[[str], None]

_CHUNK_BYTES = 1 << 20
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def ignore(_: object) -> None:
    pass


def without_compression(name: str) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def suffix_of(name: str) -> str:
    return without_compression(name).suffix.lower()


def _split_lines(text: str) -> list[str]:
    """At LF, CRLF and CR only, and several times faster than translating the breaks first."""
    parts = text.split("\n")
    if "\r" in text:
        parts[:-1] = [part.removesuffix("\r") for part in parts[:-1]]
        if any("\r" in part for part in parts):
            return [line for part in parts for line in part.split("\r")]
    return parts


@dataclass
class Budget:
    """What one input may unpack to, through every layer. Text packs 3 to 10 times."""

    name: str
    packed: int = 0
    unpacked: int = 0

    def spend(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > max(FREE_BYTES, MAX_RATIO * self.packed):
            raise KillickError(
                f"{self.name} unpacks to more than the limit of {MAX_RATIO} times its size; "
                "if it is sound, unpack it first"
            )


class _Metered(io.RawIOBase):
    """Gives little at a time, so that an unpacker's reading ahead earns it no budget."""

    def __init__(self, file: IO[bytes], on_read: Callable[[int], None]) -> None:
        self._file, self._on_read, self._ahead = file, on_read, file.read(8)

    def readable(self) -> bool:
        return True

    def peek(self, _: int) -> bytes:
        return self._ahead

    def readinto(self, buffer: Any) -> int:
        data, self._ahead = self._ahead[: len(buffer)], self._ahead[len(buffer) :]
        data += self._file.read(min(len(buffer), 1 << 16) - len(data))
        buffer[: len(data)] = data
        self._on_read(len(data))
        return len(data)


class Source:
    """A file's bytes, unpacked. They can be read once, after a look at their start."""

    def __init__(
        self, name: str, file: IO[bytes], budget: Budget, on_read: Callable[[int], None] = ignore
    ) -> None:
        self.name, self.suffix, self.budget = name, suffix_of(name), budget
        self._file, self._packed = file, False
        self.encoding: str | None = None  # Known once a byte has told.
        rest = self._unpack(on_read)
        # Most input that unpacks without end is then refused before any of it is worked on.
        self._first = list(itertools.islice(rest, 1))
        if self._packed:
            self._first += itertools.islice(rest, FREE_BYTES // _CHUNK_BYTES)
        self.head = self._first[0] if self._first else b""
        self.chunks = itertools.chain(self._first, rest)

    def _unpack(self, on_read: Callable[[int], None]) -> Iterator[bytes]:
        from xopen import xopen

        try:
            metered = _Metered(self._file, on_read)
            opened: Any = xopen(cast(IO[bytes], metered), "rb", threads=0)
            self._packed = opened is not metered
            stream = opened if self._packed else io.BufferedReader(metered)
            while chunk := stream.read(_CHUNK_BYTES):
                self.budget.spend(len(chunk) if self._packed else 0)
                yield chunk
        except (KillickError, MemoryError):
            raise
        except Exception as error:  # Each unpacker has errors of its own.
            raise KillickError(f"{self.name} is truncated or cannot be unpacked: {error}") from None

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For the formats that keep their index at the end."""
        if not self._packed and isinstance(self._file, io.BufferedReader) and self._file.seekable():
            self.budget.packed = max(self.budget.packed, self._file.seek(0, io.SEEK_END))
            self._file.seek(0)
            yield self._file
            return
        with tempfile.TemporaryFile() as copy:
            copy.writelines(self.chunks)
            copy.seek(0)
            yield copy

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

    def _encoding_of(self, chunk: bytes, note: Note) -> str:
        import charset_normalizer

        if len(chunk) == _CHUNK_BYTES and b"\0" not in chunk:  # It may end inside a character.
            chunk = chunk.rstrip(bytes(range(0x80, 0xC0)))[:-1]
        # UTF-8 with a damaged byte would pass for cp1252, with every accent garbled.
        possible = _ENCODINGS[:-1] if re.search(rb"\xc3[\xa0-\xbf]|\xe2\x80", chunk) else _ENCODINGS
        found = charset_normalizer.from_bytes(
            chunk, cp_isolation=possible, preemptive_behaviour=False, threshold=1
        )
        best = min((match.encoding for match in found), key=_ENCODINGS.index, default="utf_8")
        if best != "utf_8":
            note(f"{self.name}: reading it as {best.replace('_', '-')}")
        return best

    def _text(self, encoding: str | None, note: Note) -> Iterator[str]:
        self.encoding = encoding
        decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
        held = ""
        for chunk in itertools.chain(self.chunks, [b""]):
            # Until a byte tells them apart, the encodings agree.
            if decoder is None and (not chunk.isascii() or b"\0" in chunk):
                self.encoding = self._encoding_of(chunk, note)
                decoder = codecs.getincrementaldecoder(self.encoding)()
            text = decoder.decode(chunk, not chunk) if decoder else chunk.decode("ascii")
            if "\0" in text:
                yield held + text[: text.index("\0")]
                raise UnicodeError("it has a zero byte")
            # A CR may be half of a line break.
            text, held = held + text, "\r" if chunk and text.endswith("\r") else ""
            yield text.removesuffix(held)

    def lines(
        self, encoding: str | None = None, note: Note = ignore, breaks: deque[str] | None = None
    ) -> Iterator[str]:
        """Without their line breaks, which may be LF, CRLF or CR, and are added to `breaks`."""
        started: list[str] = []
        done = length = 0
        try:
            for number, text in enumerate(self._text(encoding, note)):
                if breaks is not None:
                    breaks.extend(re.findall(r"\r\n?|\n", text))
                *whole, rest = _split_lines(text if number else text.removeprefix("\ufeff"))
                if length + len(whole[0] if whole else rest) > MAX_CHARACTERS:
                    raise KillickError(
                        f"{self.name}, line {done + 1}: longer than the limit of "
                        f"{MAX_CHARACTERS:,} characters; put each document on its own line"
                    )
                if whole:
                    whole[0], started, length = "".join([*started, whole[0]]), [], 0
                    yield from whole
                started.append(rest)
                done, length = done + len(whole), length + len(rest)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                done, cause = done + error.object[: error.start].count(b"\n"), ""
            else:
                cause = f"{error}, so "
            raise KillickError(
                f"{self.name}, line {done + 1}: {cause}this is not text in "
                f"{encoding or 'one of UTF-8, UTF-16 and Windows-1252'}; save it as UTF-8, or name "
                "its encoding, such as --encoding gbk or --encoding cp1251"
            ) from None
        if length:
            yield "".join(started)


@contextmanager
def open_source(path: Path, on_read: Callable[[int], None] = ignore) -> Iterator[Source]:
    """The path - is standard input."""
    piped = str(path) == "-"
    budget = Budget("standard input" if piped else str(path))

    def count(size: int) -> None:
        budget.packed += size
        on_read(size)

    with open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file:
        yield Source(budget.name, file, budget, count)


def read_lines(path: Path) -> list[str]:
    with open_source(path) as source:
        return list(source.lines())
