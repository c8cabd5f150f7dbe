"""Corpora of any size: counted once, packed, and kept on disk as far as need be."""

from __future__ import annotations

import gzip
import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from killick import _core
from killick._base.public import public
from killick._core import KillickError

MANIFEST = "killick-corpus.json"
ROWS = "rows.jsonl.gz"
# A part of a corpus ends at whichever of these it reaches first.
_BATCH_BLOCKS = 64
_BATCH_DOCUMENTS = 16_384


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@public
@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Counts that stay on disk until they are needed. Any method takes them as its data.

    `open_corpus` and `write_corpus` give one, and ``len(corpus)`` is its number of documents.

    Attributes
    ----------
    vocabulary : list of str
        The word of each column.
    kept : list of str
        The names of the table's columns that were stored beside the counts.
    """

    _stored: _core.StoredCorpus
    _folder: Path | None = None
    _ids: Sequence[str] | None = None
    _blocks: tuple[int, int] | None = None
    _rows: frozenset[int] | None = None
    """Which of the folder's documents it has, if not all."""
    _described: Any = None
    """A data frame with a row for each document, for counts that came with one."""

    def __len__(self) -> int:
        first, last = self._span
        return self._stored.first_row(last) - self._stored.first_row(first)

    def __repr__(self) -> str:
        return f"<killick.Corpus of {len(self):,} documents and {self._stored.columns:,} words>"

    @property
    def vocabulary(self) -> list[str]:
        """The word of each column, or an empty list if the words are unnamed."""
        return self._stored.vocabulary

    def counts(self) -> Any:
        """Reads all the counts into memory.

        Returns
        -------
        scipy.sparse.csr_matrix
            A row for each document and a column for each word.
        """
        return self._matrix(_core.Workers(1, None))

    def batches(self) -> Iterator[tuple[list[str], Corpus]]:
        """Goes through the documents in order, in parts that fit in memory.

        Yields
        ------
        ids : list of str
            The ids of the part's documents, or their numbers from 1 if they have none.
        part : Corpus
            Their counts, which any method takes as its data.
        """
        ids = itertools.islice(self._each_id(), self._stored.first_row(self._span[0]), None)
        return (([*itertools.islice(ids, len(part))], part) for part in self._parts())

    @property
    def kept(self) -> list[str]:
        """The names of the columns that `killick corpus --keep` stored."""
        if self._described is not None:
            return [*map(str, self._described.columns)]
        return [*self._notes.get("kept", [])]

    def cells(self, name: str) -> Iterator[str]:
        """Reads a column that was stored beside the counts.

        Parameters
        ----------
        name : str
            One of `kept`.

        Returns
        -------
        iterator of str
            The column's cell for each document.
        """
        if name not in self.kept:
            listed = f"they have {', '.join(map(repr, self.kept))}"
            remedy = listed if self._described is not None else "`killick corpus --keep` stores one"
            raise KillickError(f"these counts have no column {name!r}; {remedy}")
        if self._described is not None:
            column = self._described.iloc[:, self.kept.index(name)]
            return map(str, column.astype(str).where(column.notna(), ""))
        return self._each_cell(f"kept_{self.kept.index(name)}")

    def sources(self) -> list[int] | None:
        """Tells where the documents came from, if they are parts of longer ones.

        Returns
        -------
        list of int or None
            For each part, the position of its whole document, from 0. None if nothing was split.
        """
        return [*self._each_cell("source")] if self._notes.get("split") else None

    @property
    def _span(self) -> tuple[int, int]:
        return self._blocks or (0, self._stored.blocks)

    @property
    def _notes(self) -> dict[str, Any]:
        notes: dict[str, Any] = json.loads(self._stored.notes or "{}")
        return notes

    def _is_start_of_text(self) -> bool:
        """Whether it was counted from text, and is not one of the later parts."""
        return not self._stored.analyzer.from_counts and self._span[0] == 0

    def _parts(self) -> Iterator[Corpus]:
        (first, last), row_of = self._span, self._stored.first_row
        while first < last:
            ends = range(first + 1, min(last, first + _BATCH_BLOCKS))
            full = (end for end in ends if row_of(end) - row_of(first) >= _BATCH_DOCUMENTS)
            end = next(full, ends.stop)
            yield replace(self, _blocks=(first, end))
            first = end

    def _select(self, rows: Sequence[int], storage: _core.Storage) -> Corpus:
        """Some documents of a whole corpus, which keep their ids."""
        chosen = frozenset(rows)
        ids = itertools.islice(self._each_id(), len(self))
        kept_ids = [id_ for row, id_ in enumerate(ids) if row in chosen]
        described = None if self._described is None else self._described.iloc[[*rows]]
        selected = self._stored.select(rows, storage)
        return Corpus(selected, self._folder, kept_ids, _rows=chosen, _described=described)

    def _read(self) -> _core.CountBatch:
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
        path = self._folder / ROWS
        if not path.is_file() or sha256_of(path) != self._notes["rows"]:
            raise KillickError(
                f"{path} is missing or damaged; restore it, or make the corpus again"
            )
        with gzip.open(path) as file:
            cells = (cell for line in file for cell in json.loads(line)[name])
            if self._rows is not None:
                cells = (cell for row, cell in enumerate(cells) if row in self._rows)
            yield from cells


def is_corpus(path: Path) -> bool:
    """Even if it has lost its manifest, so that the message is about that."""
    return (path / MANIFEST).is_file() or (path / "shard-00000.bin").is_file()


def open_corpus(path: str | os.PathLike[str]) -> Corpus:
    """Opens the counts that `write_corpus` or ``killick corpus`` stored.

    Parameters
    ----------
    path : str or path
        The corpus's folder. Its shards are read, and checked, as they are needed.

    Returns
    -------
    Corpus
        The stored counts, which every method takes as its data.

    Raises
    ------
    KillickError
        If the folder is not a corpus, is damaged, or was written by a newer killick.
    """
    return Corpus(_core.StoredCorpus.open(path), Path(path).resolve())
