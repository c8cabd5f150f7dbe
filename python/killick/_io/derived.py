"""Tables that are made from another table's rows, to be labelled in its place."""

from collections.abc import Iterator, Sequence
from typing import Any

from killick._data import splitting
from killick._io.table import Annotator, Documents, Table


class DerivedTable(Table):
    """It has the table's columns. It never copies the file, whose rows are not its own."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.names, self.header_rows = table.names, table.header_rows
        self.has_columns, self.has_header = table.has_columns, table.has_header
        self.cells_are_typed = table.cells_are_typed

    def documents(self) -> Documents:
        return ((None, text, ()) for text, _ in self.rows())

    def types(self) -> list[type]:
        return self._table.types()

    def original_rows(self) -> Iterator[tuple[str, Sequence[Any]]]:
        # Every table can give its cells beside an added column, and here that is its text.
        with_text = Annotator(["text"], [str], lambda texts: [(text,) for text in texts])
        for batch in self._table.annotated(with_text):
            yield from ((str(text), cells) for cells, (text,) in batch)


class PartsOfRows(DerivedTable):
    """A row for each part of each text, with the part in place of the text and its number last."""

    def __init__(self, table: Table, split: splitting.Split, name_of_number: str) -> None:
        super().__init__(table)
        self._split = split
        self.names = [*table.names, name_of_number]
        self.header_rows = [
            [*row, "" if place else name_of_number] for place, row in enumerate(table.header_rows)
        ]

    def types(self) -> list[type]:
        return [*super().types(), int]

    def rows(self) -> Iterator[tuple[str, Sequence[Any]]]:
        for text, cells in self.original_rows():
            # The text may be made of two cells, such as a title and an abstract.
            sizes = [len(cell) if isinstance(cell, str) and cell in text else 0 for cell in cells]
            place = sizes.index(max(sizes)) if any(sizes) else None
            for number, part in enumerate(splitting.parts_of(text, self._split), 1):
                yield part, [*(part if i == place else c for i, c in enumerate(cells)), number]
