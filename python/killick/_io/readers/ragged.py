"""JSON, and folders of tables, whose rows need not all have the same fields."""

from __future__ import annotations

import functools
import pickle
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from killick._core import KillickError
from killick._io import formats
from killick._io.cells import ShownNumber, common_type, lossless_type, plain_text
from killick._io.table import Added, Annotator, Batch, Documents, Table, in_batches
from killick._io.writers import conversion

NamedRows = Iterator[tuple[str, dict[str, Any]]]


def _encodable_text(value: Any) -> str:
    """JSON can hold half of an emoji, which UTF-8 cannot."""
    if type(value) is str and value.isascii():
        return value
    return plain_text(value).encode(errors="backslashreplace").decode()


def wrapper_of(record: Any) -> str | None:
    """The only key of a record such as {"tweet": {...}}."""
    if isinstance(record, dict) and len(record) == 1:
        ((key, inner),) = record.items()
        if isinstance(inner, dict):
            return str(key)
    return None


def _cells_of(row: dict[str, Any]) -> dict[str, Any]:
    """The fields inside a wrapper become such as tweet.id."""
    if len(row) > 1 or (wrapper := wrapper_of(row)) is None or not row[wrapper]:
        return row
    return {f"{wrapper}.{key}": value for key, value in row[wrapper].items()}


def _extended(row: dict[str, Any], added: dict[str, Any]) -> dict[str, Any]:
    """A wrapper is no column, so it may have one of the added names."""
    return row | {f"killick_{key}" if key in row else key: cell for key, cell in added.items()}


_CONVERTERS: dict[type, Callable[[Any], Any]] = {
    str: _encodable_text,
    float: lambda value: ShownNumber(float(value), str(value)),  # CSV keeps its spelling.
}


class RaggedTable(Table):
    """Takes the two ways to read one input, of which only one is used.

    The last row may bring a new field, so rows to be labelled wait in a file until all are seen.
    """

    def __init__(self, documents: Documents, named_rows: NamedRows) -> None:
        self._documents, self._named_rows = documents, named_rows

    def documents(self) -> Documents:
        return self._documents

    def named_rows(self) -> NamedRows:
        return self._named_rows

    @functools.cached_property
    def _column_types(self) -> dict[str, type]:
        """Reads every row into the spool."""
        self._spool: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        found: dict[str, set[type]] = defaultdict(set)
        try:
            for batch in in_batches(self._filled_rows()):
                for _, row in batch:
                    for name, value in _cells_of(row).items():
                        found[name].add(lossless_type(value))
                pickle.dump([*zip(*batch, strict=True)], self._spool)
        except RecursionError:
            raise KillickError("a record nests too deeply to be written back") from None
        pickle.dump([], self._spool)
        return {name: common_type(types) for name, types in found.items()}

    def _filled_rows(self) -> NamedRows:
        """A bare text becomes a row, with its number if no row so far has had fields."""
        for number, (text, row) in enumerate(self._named_rows, 1):
            self.has_columns |= bool(row)
            bare = {"text": text} if self.has_columns else {"id": str(number), "text": text}
            yield text, row or bare

    def _labelled(self, annotator: Annotator) -> Iterator[tuple[list[Any], Sequence[Added]]]:
        """Each batch of the spool's rows, and their added cells."""
        self._spool.seek(0)
        while batch := pickle.load(self._spool):
            texts, rows = batch
            yield rows, annotator.cells_for([*texts])

    @functools.cached_property
    def names(self) -> Sequence[str]:  # type: ignore[override]
        return [*map(_encodable_text, self._column_types)]

    def types(self) -> list[type]:
        return [*self._column_types.values()]

    def annotated(self, annotator: Annotator) -> Iterator[Batch]:
        for rows, added in self._labelled(annotator):
            columns, cells = [], [*map(_cells_of, rows)]
            for name, kind in self._column_types.items():
                convert = _CONVERTERS.get(kind, kind)
                values = [row.get(name) for row in cells]
                columns.append([None if value is None else convert(value) for value in values])
            yield zip(zip(*columns, strict=True), added, strict=True)

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        if formats.BY_SUFFIX.get(path.suffix.lower()) != "json":
            return False
        extended = (
            _extended(row, dict(zip(annotator.names, cells, strict=True)))
            for rows, added in self._labelled(annotator)
            for row, cells in zip(rows, added, strict=True)
        )
        conversion.write_json(extended, path)
        return True
