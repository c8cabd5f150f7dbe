"""What every reader offers, both to read documents and to write them back with labels."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from killick._core import KillickError

Cells = TypeVar("Cells", bound=Iterable[Any])
Documents = Iterator[tuple[str | None, str, Sequence[str]]]
"""Each is an id or None, a text, and the cells of the further columns that the options name."""
Added = Sequence[str | float | None]
Batch = Iterator[tuple[Sequence[Any], Added]]
"""Each row's own cells and its added ones."""

NO_ROWS = "there are no documents; the table has no rows"


def in_batches(rows: Iterable[tuple[str, Cells]]) -> Iterator[list[tuple[str, Cells]]]:
    """Rows, each after its text, in batches that fit in memory. There must be some."""
    from killick._data import (  # It loads NumPy, which plain reading does not need.
        containers,
    )

    def size_of(row: tuple[str, Cells]) -> int:
        return len(row[0]) + sum(map(operator.length_hint, row[1]))

    batches = containers.in_batches(rows, size_of)
    if (first := next(batches, None)) is None:
        raise KillickError(NO_ROWS)
    yield first
    yield from batches


class Annotator(NamedTuple):
    """The columns that labelling adds."""

    names: Sequence[str]
    types: Sequence[type]
    cells_for: Callable[[Any], Sequence[Added]]
    """Takes texts or counts, and gives a row for each."""

    def annotate(
        self, rows: Iterable[tuple[str, Cells]]
    ) -> Iterator[Iterator[tuple[Cells, Added]]]:
        """Takes each row after its text, and gives batches of rows with their added cells."""
        for batch in in_batches(rows):
            texts, cells = zip(*batch, strict=True)
            yield zip(cells, self.cells_for([*texts]), strict=True)


class Table(ABC):
    """An open input, which can be read once.

    A reader needs only `documents`, and is then labelled as a table of ids and texts. One that has
    columns also sets `names` and `has_columns`, and gives its own `rows`.
    """

    names: Sequence[str] = ("id", "text")
    has_columns = False
    has_header = True
    header_rows: Sequence[Sequence[str]] = ()
    """A header of several rows, as the file has it."""
    cells_are_typed = True
    """If so, text that looks like a formula is known to be text, and must stay so in CSV."""

    @abstractmethod
    def documents(self) -> Documents: ...

    def rows(self) -> Iterator[tuple[str, Sequence[Any]]]:
        """Each row's text, and a value for each of `names`."""
        for number, (id_, text, _) in enumerate(self.documents(), 1):
            yield text, (id_ or str(number), text)

    def types(self) -> list[type]:
        """For each column, the Python type that can hold all of its values."""
        return [str] * len(self.names)

    def named_rows(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each row's text and its own cells by name, to be joined with other tables' rows."""
        if len(set(self.names)) < len(self.names):
            raise KillickError("two columns have one name; label each table by itself")
        for text, cells in self.rows():
            yield text, dict(zip(self.names, cells, strict=True)) if self.has_columns else {}

    def annotated(self, annotator: Annotator) -> Iterator[Batch]:
        return annotator.annotate(self.rows())

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        """Writes the file as it was plus the columns, unless the path asks for another format."""
        return False
