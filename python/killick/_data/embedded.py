"""Documents together with their embeddings, or with an encoder that can make them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._base.resources import Resources
from killick._core import KillickError
from killick._data import containers
from killick._text import counted_text

Array = NDArray[np.float32] | NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Embedded:
    data: Any
    source: Any
    """An array from `as_array`, or else an encoder."""


def as_array(embeddings: Any) -> Array:
    """An array of single or double precision is not copied, even if it is mapped from a file."""
    if hasattr(embeddings, "tocsr"):
        embeddings = embeddings.toarray()
    try:
        array = np.asarray(embeddings)
        if array.dtype == object and array.ndim == 1:  # A column of lists.
            array = np.stack([*array])
        if array.ndim != 2 or array.dtype.kind in "USc":
            raise ValueError
        if array.dtype == np.float64:
            return np.ascontiguousarray(array, np.float64)
        return np.ascontiguousarray(array, np.float32)
    except (TypeError, ValueError):
        raise KillickError(
            "`embeddings` must be numbers, with a row of one length for each document; give a "
            "document that has none a row of zeros, and an encoder's name as `encoder`"
        ) from None


def source_of(embeddings: Any, encoder: Any) -> Any:
    return encoder if embeddings is None else as_array(embeddings)


def attach(data: Any, source: Any) -> Any:
    return data if source is None else Embedded(data, source)


def detach(data: Any) -> tuple[Any, Any]:
    return (data.data, data.source) if isinstance(data, Embedded) else (data, None)


def is_array(source: Any) -> bool:
    return isinstance(source, np.ndarray)


def to_read_twice(data: Any, source: Any) -> tuple[Any, bool]:
    """The data, held in a list if an encoder is to read them, and whether they can be embedded."""
    if source is None or is_array(source):
        return data, source is not None
    data = [*data] if isinstance(data, Iterator) else data
    found = containers.classify(data)
    return ([*found.documents], True) if isinstance(found, containers.Texts) else (data, False)


def encoded(texts: Any, encoder: Any, analyzer: _core.Analyzer, resources: Resources) -> Array:
    """An encoder reads what is counted, so markup and boilerplate make no topics."""
    from killick._text.encoder import encode

    kept = [counted_text.of(text, analyzer) for text in containers.each_text(texts)]
    return as_array(encode(encoder, kept, resources))


def embeddings_of(
    data: Any, source: Any, analyzer: _core.Analyzer, resources: Resources
) -> _core.Embeddings:
    """The data come from `to_read_twice`."""
    return _core.Embeddings(
        source if is_array(source) else encoded(data, source, analyzer, resources)
    )


class Batches:
    """Deals an array's rows out to documents that come a batch at a time.

    If the array has rows `for_text_alone`, a blank text takes none.
    """

    def __init__(self, source: Any, for_text_alone: bool = False) -> None:
        self._source, self._for_text_alone, self._documents = source, for_text_alone, 0

    def attach(self, batch: Any) -> Any:
        if not is_array(self._source):
            return attach(batch, self._source)
        takes = np.ones(len(batch), bool)
        if self._for_text_alone:
            takes[:] = [bool(text.strip()) for text in containers.each_text(batch)]
        first, self._documents = self._documents, self._documents + int(takes.sum())
        if self._documents > len(self._source):
            raise KillickError(
                f"the embeddings have only {len(self._source):,} rows, and there are more "
                "documents; give one row for each, in the same order"
            )
        rows = np.zeros((len(batch), self._source.shape[1]), self._source.dtype)
        rows[takes] = self._source[first : self._documents]
        return Embedded(batch, rows)

    def finish(self) -> None:
        if is_array(self._source):
            _core.Embeddings(self._source).check_rows(self._documents)
