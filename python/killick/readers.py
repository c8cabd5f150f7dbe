"""Reads the command's inputs: text files, folders and tables, compressed or not, and counts."""

import io
import itertools
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from xopen import xopen

from killick._core import KillickError
from killick.tables import MAX_CHARACTERS, read_table

_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
_TABLES = {".csv", ".tsv", ".tab"}
_TEXTS = {".txt", ".text", ".md", ""}
# Read as lines, these would give topics made of their markup.
_OTHER_FORMATS = {
    *(".json", ".jsonl", ".ndjson", ".xml", ".html", ".rtf", ".pdf", ".doc", ".docx"),
    *(".xls", ".xlsx", ".ods", ".parquet", ".zip", ".tar", ".tgz", ".mtx", ".mm"),
}


class Document(NamedTuple):
    id: str
    text: str


def _ignore(_: object) -> None:
    pass


def kind_of(path: Path) -> str:
    """The file's suffix, under any that says how it is compressed."""
    inner = path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path
    return inner.suffix.lower()


@dataclass
class Reader:
    text_column: str | None = None
    id_column: str | None = None
    encoding: str = "utf-8"
    on_progress: Callable[[float], None] = _ignore
    on_note: Callable[[str], None] = _ignore
    _done: int = field(default=0, init=False)
    _total: int = field(default=1, init=False)

    def documents(self, inputs: Sequence[Path]) -> Iterator[Document]:
        """Every document in order. Without an id column, ids are file names or count from 1."""
        for path in inputs:
            if kind_of(path) in _OTHER_FORMATS and not path.is_dir():
                raise KillickError(
                    f"{path}: killick cannot read {kind_of(path)} files; "
                    "save it as CSV, or as text with one document a line"
                )
        files = [self._text_files(path) if path.is_dir() else [path] for path in inputs]
        self._done = 0
        self._total = max(1, sum(file.stat().st_size for group in files for file in group))
        numbers = map(str, itertools.count(1))
        for path, group in zip(inputs, files, strict=True):
            if path.is_dir():
                for file in group:
                    name = file.relative_to(path) if len(inputs) == 1 else file
                    yield Document(name.as_posix(), "".join(self.lines(file)))
            elif kind_of(path) in _TABLES or self.text_column or self.id_column:
                for id_, text in read_table(
                    self.lines(path), path, self.text_column, self.id_column, self.on_note
                ):
                    number = next(numbers)
                    yield Document(number if id_ is None else id_, text)
            else:
                yield from (Document(next(numbers), line) for line in self.lines(path))

    def _text_files(self, folder: Path) -> list[Path]:
        if self.text_column or self.id_column:
            raise KillickError(f"{folder} is a folder, so it has no columns; name the table in it")
        visible = [
            path
            for path in sorted(folder.rglob("*"))
            if (path.is_symlink() or not path.is_dir())
            and not any(p.startswith(".") for p in path.relative_to(folder).parts)
        ]
        # A numbered file such as 1790.01 has no suffix to speak of.
        texts = [
            path
            for path in visible
            if path.is_file() and kind_of(path).rstrip("0123456789.") in _TEXTS
        ]
        if others := sorted(set(visible) - set(texts)):
            self.on_note(
                f"{folder}: left out {len(others)} (not .txt files), such as {others[0].name}"
            )
        if not texts:
            raise KillickError(f"{folder}: there are no documents; it holds no .txt files")
        return texts

    @contextmanager
    def _open(self, path: Path) -> Iterator[tuple[TextIO, Callable[[], int]]]:
        with path.open("rb") as raw:
            try:
                with xopen(raw, "rb", threads=0) as unpacked:
                    text = io.TextIOWrapper(unpacked, self.encoding)
                    yield text, raw.tell if raw.seekable() else int
            except UnicodeError:
                raise KillickError(
                    f"{path} is not {self.encoding} text; save it as UTF-8, or name an input's "
                    "encoding, such as --encoding cp1252 or --encoding utf-16 from Windows"
                ) from None
            except (EOFError, OSError, ImportError, lzma.LZMAError, zlib.error) as error:
                raise KillickError(f"{path} is truncated or cannot be unpacked: {error}") from None
        self._done += path.stat().st_size

    def lines(self, path: Path) -> Iterator[str]:
        """The file's lines, each with its line break as \\n."""
        with self._open(path) as (text, position):
            for number in itertools.count(1):
                line = text.readline(MAX_CHARACTERS + 1)
                if number == 1:
                    line = line.removeprefix("\ufeff")
                if not line:
                    return
                if len(line) > MAX_CHARACTERS:
                    raise KillickError(
                        f"{path}, line {number}: longer than the limit of "
                        f"{MAX_CHARACTERS:,} characters; put each document on its own line"
                    )
                if "\0" in line:
                    raise KillickError(
                        f"{path}, line {number}: a zero byte, so this is not {self.encoding} text; "
                        "for UTF-16, pass --encoding utf-16-le"
                    )
                if number % 512 == 1:
                    self.on_progress((self._done + position()) / self._total)
                yield line


def read_counts(path: Path) -> Any:
    """A matrix that scipy.sparse.save_npz wrote."""
    import scipy.sparse as sp

    try:
        matrix = sp.load_npz(path)
        if hasattr(matrix, "check_format"):
            matrix.check_format()
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise KillickError(
            f"{path} is truncated, or is not a matrix from scipy.sparse.save_npz"
        ) from None
    return matrix
