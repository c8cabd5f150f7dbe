"""Hands the caller's texts or count matrix to the core."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np

from killick import _core
from killick._core import KillickError

_BATCH_CHARACTERS = 1 << 23


def is_matrix(data: Any) -> bool:
    if isinstance(data, list | tuple) and data:
        return isinstance(data[0], list | tuple | np.ndarray)
    return getattr(data, "ndim", 1) > 1


def words_by_column(vocabulary: Iterable[str] | Mapping[str, int] | None) -> list[str]:
    """Takes a list of words, or a map from word to column as CountVectorizer has."""
    if vocabulary is None:
        return []
    if isinstance(vocabulary, Mapping):
        if sorted(vocabulary.values()) != list(range(len(vocabulary))):
            raise KillickError("the vocabulary must map words to columns 0, 1, 2 and so on")
        vocabulary = sorted(vocabulary, key=vocabulary.__getitem__)
    if isinstance(vocabulary, str | Set):
        raise KillickError("the vocabulary must list one word for each column, in order")
    return [str(word) for word in vocabulary]


def column_names(matrix: Any) -> list[str]:
    """Those of a data frame, if they are words."""
    names = list(getattr(matrix, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def from_matrix(data: Any, vocabulary: Sequence[str] = ()) -> _core.Corpus:
    import scipy.sparse as sp

    if not sp.issparse(data):
        try:
            # A data frame may hold its numbers in types of its own.
            data = np.asarray(data, float if hasattr(data, "columns") else None)
        except (TypeError, ValueError):
            data = np.empty(0)
    if data.ndim != 2 or data.dtype.kind not in "biuf":
        raise KillickError(
            "expected one string for each document, or a documents x words matrix of real "
            "numbers; pass a table's text column alone, and join lists of tokens with spaces"
        )
    if data.dtype not in (np.float32, np.float64, np.int32, np.int64):
        data = data.astype(np.float64)
    matrix = sp.csr_array(data)
    return _core.Corpus.from_csr(
        matrix.indptr.astype(np.int64),
        np.ascontiguousarray(matrix.indices, np.int32).view(np.uint32),
        np.ascontiguousarray(matrix.data),
        matrix.shape[1],
        vocabulary,
    )


def to_matrix(counted: _core.Corpus, columns: int) -> Any:
    import scipy.sparse as sp

    return sp.csr_matrix(counted.to_csr(), (counted.documents, columns))


def _as_text(document: Any, position: int) -> str:
    if isinstance(document, str):
        return document
    # These are how tables mark a missing cell.
    if document is None or type(document).__name__ == "NAType":
        return ""
    if isinstance(document, float) and np.isnan(document):
        return ""
    raise KillickError(f"document {position} is of type {type(document).__name__}, not a string")


def batches(texts: Iterable[Any]) -> Iterator[list[str]]:
    """The texts in lists of bounded size, with a missing value as an empty text."""
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise KillickError(
            f"expected a sequence of texts or a count matrix, not a {type(texts).__name__}; "
            "for one document, pass [text]"
        )
    batch: list[str] = []
    size = 0
    for text in map(_as_text, texts, itertools.count()):
        batch.append(text)
        size += len(text) + 64
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def split_texts(texts: Iterable[Any], workers: _core.Workers) -> _core.TextCounter:
    counter = _core.TextCounter(workers)
    for batch in batches(texts):
        try:
            counter.add(batch)
        except TypeError:
            raise KillickError(
                "a text holds a lone surrogate, so it was decoded wrongly; decode it again"
            ) from None
    return counter


def normalise(pieces: list[str]) -> list[str]:
    # ASCII text never needs the Unicode libraries, which are slow to import.
    from killick import language

    return language.normalise(pieces)
