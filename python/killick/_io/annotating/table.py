"""What every kind of table offers."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from killick._core import KillickError
from killick._data import corpus
from killick._data.stored import Corpus
from killick._io.documents import Record

T = TypeVar("T")
Added = Sequence[str | float | None]


class Annotator(NamedTuple):
    names: Sequence[str]
    numeric: Sequence[bool]
    cells_for: Callable[[Any], Sequence[Added]]
    """Takes texts or counts, and gives a row for each."""


class Batch(NamedTuple):
    texts: Any
    columns: Sequence[Any]
    """Each is a sequence of Python's values, or an Arrow array."""


def no_rows() -> KillickError:
    return KillickError("there are no documents; the table has no rows")


def in_batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batches = corpus.in_batches(items, size_of)
    if (first := next(batches, None)) is None:
        raise no_rows()
    yield first
    yield from batches


class Table(ABC):
    """It can be read once, by `batches` or by `copy_to`."""

    names: Sequence[str]
    has_header = True
    cells_are_typed = True
    """If so, text that looks like a formula is known to be text, and must stay so in CSV."""

    @abstractmethod
    def batches(self) -> Iterator[Batch]: ...

    def arrow_schema(self, added: Sequence[Any]) -> Any:
        """With those fields at its end, or None if the first batch is to show the types."""
        return None

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        """Writes the file as it was plus the columns, unless the path asks for another format."""
        return False


class Listing(Table):
    """Documents that have nothing but an id and a text."""

    names = ("id", "text")

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = records

    def batches(self) -> Iterator[Batch]:
        for batch in in_batches(self._records, lambda record: len(record.text)):
            texts = [record.text for record in batch]
            yield Batch(texts, [[record.id for record in batch], texts])


class StoredTable(Table):
    """Counts, which come back as their ids and the columns that were kept with them."""

    def __init__(self, counts: Corpus) -> None:
        self._counts, self.names = counts, ["id", *counts.kept]

    def batches(self) -> Iterator[Batch]:
        kept = [*map(self._counts.cells, self._counts.kept)]
        for ids, part in self._counts.batches():
            yield Batch(part, [ids, *([*itertools.islice(cells, len(ids))] for cells in kept)])
