"""Columns from another table, whose rows are joined to the documents."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io.cells import sample_text
from killick._io.documents import open_input
from killick._io.layout import plain_name
from killick._io.metadata.name_patterns import without_ending
from killick._io.options import ReadOptions
from killick._io.readers.ragged import RaggedTable
from killick._io.table import Table


def _as_key(cell: str) -> str:
    """A table with gaps in a column of whole numbers writes 12 as 12.0."""
    return re.sub(r"\A(\d+)\.0+\Z", r"\1", unicodedata.normalize("NFC", cell.strip()))


def _contents(table: Table) -> tuple[Sequence[str], Iterable[Iterable[Any]]]:
    if not isinstance(table, RaggedTable):
        return table.names, (row for _, row in table.rows())
    records = [record for _, record in table.named_rows()]
    names = [*dict.fromkeys(name for record in records for name in record)]
    return names, (map(record.get, names) for record in records)


class SideTable:
    """It is held in memory, and must have a header."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_input(path, ReadOptions(text="1", header=True)) as table:
            names, rows = _contents(table)
            self.names = [name.strip() for name in names]
            self.rows = [*filter(any, ([*map(sample_text, row)] for row in rows))]
        self._by_key: dict[str, Sequence[str]] = {}

    def spell_as(self, wanted: Iterable[str]) -> None:
        """Renames the columns that differ from those names only in case or spacing."""
        spellings = {plain_name(name): name for name in wanted if name not in self.names}
        self.names = [spellings.pop(plain_name(name), name) for name in self.names]

    def usual_key(self, fields: Sequence[str]) -> str | None:
        """A first column of numbers could be anything, and would match the rows' numbers."""
        if named := [name for name in ("id", *fields) if name in self.names]:
            return named[0]
        is_of_names = not all(row[0].strip().isdecimal() for row in self.rows)
        return self.names[0] if is_of_names else None

    def index_by(self, name: str) -> None:
        if name not in self.names:
            listed = ", ".join(map(repr, self.names[:50]))
            raise KillickError(f"{self.path} has no column {name!r}; its columns are {listed}")
        place = self.names.index(name)
        for row in self.rows:
            key = _as_key(row[place])
            if key and self._by_key.setdefault(key, row) is not row:
                raise KillickError(
                    f"{self.path} has several rows whose {name} is {key!r}, so a document would "
                    "match them all; remove all but one, or choose another column with `join`"
                )

    def row_for(self, key: str) -> Sequence[str] | None:
        return self._by_key.get(_as_key(key))

    def row_for_id(self, id_: str) -> Sequence[str] | None:
        """A file may be named without its folder or its suffix, and a part as its document."""
        if row := self.row_for(id_):
            return row
        name = posixpath.basename(id_)
        shorter = re.sub(r"#\d+\Z", "", id_), without_ending(id_), name, without_ending(name)
        return next(filter(None, map(self.row_for, shorter)), None)
