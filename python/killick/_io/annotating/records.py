"""JSON, and folders of tables, whose records need not all have the same fields."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from killick._core import KillickError
from killick._io import formats
from killick._io.annotating import conversion
from killick._io.annotating.table import Annotator, Batch, Table, in_batches
from killick._io.cells import JsonNumber, plain_text
from killick._io.documents import Record

_EXACT_IN_A_DOUBLE = 10**15


class _SpelledFloat(float):
    """A number in a workbook or in Parquet, which CSV still writes as JSON spelled it."""

    def __init__(self, spelling: Any) -> None:
        self._spelling = str(spelling)

    def __str__(self) -> str:
        return self._spelling


def _encodable_text(value: Any) -> str:
    """JSON can hold half of an emoji, which UTF-8 cannot."""
    return plain_text(value).encode(errors="backslashreplace").decode()


_CONVERTERS: dict[type, Callable[[Any], Any]] = {str: _encodable_text, float: _SpelledFloat}


def _kind_of(value: Any) -> type:
    """The type that holds the value with nothing lost."""
    if isinstance(value, bool | float):
        return type(value)
    if not isinstance(value, JsonNumber | int):
        return str
    try:
        if str(value).lstrip("-").isdecimal():
            return int if abs(int(value)) < _EXACT_IN_A_DOUBLE else str
        return float if Decimal(repr(float(value))) == Decimal(value) else str
    except (ValueError, ArithmeticError):
        return str


class RecordTable(Table):
    """The last record may bring a new field, so the records wait in a file until all are seen."""

    def __init__(self, records: Iterable[Record], spool: IO[bytes]) -> None:
        self._spool, self._batches = spool, 0
        self._kinds: dict[str, set[type]] = defaultdict(set)
        for batch in in_batches(records, lambda record: len(record.text)):
            rows = [dict(record.further or [("text", record.text)]) for record in batch]
            for record, row in zip(batch, rows, strict=True):
                if len(row) < len(record.further):
                    raise KillickError("two columns have one name; label each table by itself")
                for name, value in row.items():
                    self._kinds[name].update(() if value is None else [_kind_of(value)])
            pickle.dump(([record.text for record in batch], rows), spool)
            self._batches += 1
        self.names = [*map(_encodable_text, self._kinds)]

    def _spooled(self) -> Iterator[tuple[list[str], list[dict[str, Any]]]]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._batches))

    def _type_of(self, name: str) -> type:
        """A column has one type in every batch, and is text if no other type suits all of it."""
        kinds = self._kinds[name]
        if kinds == {int, float}:
            return float
        return next(iter(kinds)) if kinds in ({int}, {float}, {bool}) else str

    def arrow_schema(self, added: Iterable[Any]) -> Any:
        import pyarrow as pa

        types = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
        own = zip(self.names, (types[self._type_of(name)] for name in self._kinds), strict=True)
        return pa.schema([*own, *added])

    def batches(self) -> Iterator[Batch]:
        for texts, rows in self._spooled():
            columns = []
            for name in self._kinds:
                kind = self._type_of(name)
                convert = _CONVERTERS.get(kind, kind)
                values = (row.get(name) for row in rows)
                columns.append([None if value is None else convert(value) for value in values])
            yield Batch(texts, columns)

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        if formats.BY_SUFFIX.get(path.suffix.lower()) != "json":
            return False
        conversion.write_json(self._annotated(annotator), path)
        return True

    def _annotated(self, annotator: Annotator) -> Iterator[dict[str, Any]]:
        for texts, rows in self._spooled():
            for row, added in zip(rows, annotator.cells_for(texts), strict=True):
                yield row | dict(zip(annotator.names, added, strict=True))
