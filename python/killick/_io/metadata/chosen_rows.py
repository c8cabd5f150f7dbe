"""The rows of a table that meet conditions, to be labelled as a table of their own."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io.cells import sample_text
from killick._io.derived import DerivedTable
from killick._io.documents import Record
from killick._io.layout import plain_name
from killick._io.metadata.describing import Describer, Metadata
from killick._io.options import ReadOptions
from killick._io.table import Table


class ChosenRows(DerivedTable):
    def __init__(self, table: Table, path: Path, metadata: Metadata, options: ReadOptions) -> None:
        super().__init__(table)
        self._describer = Describer(metadata, (), options.note)
        self._describer.begin_input(path)
        self._id = self._place_of(options.id or "id")
        if self._id is None:
            self._describer.check_row_numbers(table.has_columns)
        self._places = []
        for option, column in self._describer.own:
            if (place := self._place_of(column)) is None:
                listed = ", ".join(map(repr, self.names[:50]))
                raise KillickError(f"{option} names {column!r}, but the columns are {listed}")
            self._places.append(place)

    def _place_of(self, column: str) -> int | None:
        if column in self.names:
            return self.names.index(column)
        plain = [*map(plain_name, self.names)]
        if plain_name(column) in plain:
            return plain.index(plain_name(column))
        return int(column) - 1 if column.isdecimal() and 0 < int(column) <= len(plain) else None

    def rows(self) -> Iterator[tuple[str, Sequence[Any]]]:
        cells: Sequence[Any] = ()

        def records() -> Iterator[Record]:
            nonlocal cells
            for place, (text, cells) in enumerate(self.original_rows()):
                id_ = str(place + 1) if self._id is None else sample_text(cells[self._id])
                further = [sample_text(cells[column]) for column in self._places]
                yield Record(id_, text, further, place)

        # The describer reads no further than the row that it gives.
        return ((record.text, cells) for record in self._describer.described(records()))
