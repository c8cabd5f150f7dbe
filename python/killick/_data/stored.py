"""Corpora of any size: counted once, packed, and kept on disk as far as need be."""

from __future__ import annotations

import gzip
import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from killick import _core
from killick._core import KillickError
from killick._io import output

if TYPE_CHECKING:
    from killick._io.documents import Record

MANIFEST = "killick-corpus.json"
_ROWS = "rows.jsonl.gz"
_BATCH_BLOCKS = 64
_BATCH_DOCUMENTS = 16_384


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Counts that any method takes as its data. `open_corpus` and `write_corpus` give one."""

    _stored: _core.StoredCorpus
    _folder: Path | None = None
    _ids: Sequence[str] | None = None
    _blocks: tuple[int, int] | None = None

    def __len__(self) -> int:
        first, last = self._span
        return self._stored.first_row(last) - self._stored.first_row(first)

    def __repr__(self) -> str:
        return f"<killick.Corpus of {len(self):,} documents and {self._stored.columns:,} words>"

    @property
    def vocabulary(self) -> list[str]:
        """Empty if the words are unnamed."""
        return self._stored.vocabulary

    def counts(self) -> Any:
        """All of them, as a SciPy sparse matrix in memory."""
        return self._matrix(_core.Workers(1, None))

    def batches(self) -> Iterator[tuple[list[str], Corpus]]:
        """The ids and the documents, in order and in parts that fit in memory."""
        ids = itertools.islice(self._each_id(), self._stored.first_row(self._span[0]), None)
        return (([*itertools.islice(ids, len(part))], part) for part in self._parts())

    @property
    def kept(self) -> list[str]:
        """The names of the columns that `killick corpus --keep` stored."""
        return [*self._notes.get("kept", [])]

    def cells(self, name: str) -> Iterator[str]:
        if name not in self.kept:
            raise KillickError(
                f"these counts have no column {name!r}; `killick corpus --keep` stores one"
            )
        return self._each_cell(f"kept_{self.kept.index(name)}")

    def sources(self) -> list[int] | None:
        """If the documents are parts, the position of each one's whole."""
        return [*self._each_cell("source")] if self._notes.get("split") else None

    @property
    def _span(self) -> tuple[int, int]:
        return self._blocks or (0, self._stored.blocks)

    @property
    def _notes(self) -> dict[str, Any]:
        notes: dict[str, Any] = json.loads(self._stored.notes or "{}")
        return notes

    def _parts(self) -> Iterator[Corpus]:
        (first, last), row_of = self._span, self._stored.first_row
        while first < last:
            ends = range(first + 1, min(last, first + _BATCH_BLOCKS))
            full = (end for end in ends if row_of(end) - row_of(first) >= _BATCH_DOCUMENTS)
            end = next(full, ends.stop)
            yield replace(self, _blocks=(first, end))
            first = end

    def _read(self) -> _core.Corpus:
        return self._stored.read(*self._span)

    def _matrix(self, workers: _core.Workers) -> Any:
        import scipy.sparse as sp

        arrays = self._stored.to_csr(*self._span, workers)
        return sp.csr_matrix(arrays, (len(self), self._stored.columns))

    def _each_id(self) -> Iterator[str]:
        if "rows" in self._notes:
            return self._each_cell("id")
        return iter(self._ids) if self._ids else map(str, itertools.count(1))

    def _each_cell(self, name: str) -> Iterator[Any]:
        assert self._folder
        path = self._folder / _ROWS
        if not path.is_file() or sha256_of(path) != self._notes["rows"]:
            raise KillickError(
                f"{path} is missing or damaged; restore it, or make the corpus again"
            )
        with gzip.open(path) as file:
            for line in file:
                yield from json.loads(line)[name]


def is_corpus(path: Path) -> bool:
    """Even if it has lost its manifest, so that the message is about that."""
    return (path / MANIFEST).is_file() or (path / "shard-00000.bin").is_file()


def open_corpus(path: str | os.PathLike[str]) -> Corpus:
    """Opens what `killick corpus` wrote. Its shards are read, and checked, as they are needed."""
    return Corpus(_core.StoredCorpus.open(path), Path(path).resolve())


class Writer:
    """Fills a folder with a corpus."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._notes: dict[str, Any] = {}

    def texts_of(
        self, records: Iterable[Record], kept: Sequence[str], split: bool
    ) -> Iterator[Any]:
        """Stores each record's id and cells as its text goes by."""
        names = ["id", "source", *(f"kept_{place}" for place in range(len(kept)))]
        records = iter(records)
        with gzip.GzipFile(self._folder / _ROWS, "wb", compresslevel=1, mtime=0) as file:
            while True:
                rows = []
                for record in itertools.islice(records, _BATCH_DOCUMENTS):
                    rows.append((record.id, record.source, *record.further))
                    yield record.text
                if not rows:
                    break
                file.write(json.dumps(output.columns_of(names, rows)).encode() + b"\n")
        self._notes = {"rows": sha256_of(self._folder / _ROWS), "kept": kept, "split": split}

    def finish(self, stored: _core.StoredCorpus, workers: _core.Workers) -> None:
        earlier = stored.notes
        stored.notes = json.dumps(
            {"settings": Corpus(stored)._notes.get("settings", {})} | self._notes
        )
        try:
            stored.save(self._folder, workers)
        finally:
            stored.notes = earlier


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The corpus appears at the path only if the block ends well."""
    output.check_destination(path, [])
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise KillickError(f"{path} exists already; delete it, or choose another name")
    with output.new_folder(path) as folder:
        yield Writer(folder)
