"""gensim's bags of words: for each document, a list of (column, count)."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from killick._core import KillickError

_BATCH_DOCUMENTS = 4096


def _is_bag(document: Any) -> bool:
    return isinstance(document, list | tuple) and all(type(entry) is tuple for entry in document)


def _matrix_of(bags: list[Any], columns: int | None) -> Any:
    import scipy.sparse as sp

    try:
        entries = np.array([*itertools.chain.from_iterable(bags)] or np.empty((0, 2)), float)
        words, counts = entries.T
    except (TypeError, ValueError):
        raise KillickError("a bag of words must be a list of (column, count) pairs") from None
    if columns is None:
        columns = int(words.max(initial=0)) + 1
    if (strays := words[(words < 0) | (words >= columns) | (words % 1 != 0)]).size:
        raise KillickError(f"a bag holds the column {strays[0]:g}, but there are {columns} words")
    starts = np.cumsum([0, *map(len, bags)])
    return sp.csr_array((counts, words.astype(np.int64), starts), (len(bags), columns))


def as_counts(data: Any, columns: int | None) -> Any:
    """A list or stream of bags becomes a sparse matrix. Other data come back with nothing lost.

    Without `columns`, the matrix ends at the last column that any bag holds.
    """
    if not isinstance(data, Iterable) or isinstance(data, Mapping) or hasattr(data, "shape"):
        return data
    documents = iter(data)
    head = []
    for document in documents:
        head.append(document)
        if not _is_bag(document) or document:
            break
    whole: Iterator[Any] = itertools.chain(head, documents)
    if not head or not _is_bag(head[-1]) or not head[-1]:
        # Anything but a sequence may be readable only once.
        return data if isinstance(data, Sequence) else whole
    import scipy.sparse as sp

    batches = iter(lambda: [*itertools.islice(whole, _BATCH_DOCUMENTS)], [])
    parts = [_matrix_of(batch, columns) for batch in batches]
    width = max(part.shape[1] for part in parts)
    for part in parts:
        part.resize(part.shape[0], width)
    return sp.vstack(parts, format="csr")
