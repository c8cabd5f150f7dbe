"""Hands matrices of counts to the core, and takes them back.

Some messages here hold the words that scikit-learn's checks look for. Only numbers lead to those.
"""

import itertools
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from killick import _core
from killick._core import KillickError

EXPECTED = (
    "expected one string or list of tokens for each document, or a documents x words matrix of "
    "real numbers"
)
# So many entries are converted at once, which spares a second copy of a large matrix.
_BATCH_ENTRIES = 1 << 18


def words_by_column(vocabulary: Iterable[str] | Mapping[Any, Any] | None) -> list[str]:
    """Takes a list of words, or a map between words and columns in either direction."""
    if vocabulary is None:
        return []
    if isinstance(vocabulary, Mapping):
        pairs = [(v, k) if isinstance(k, str) else (k, v) for k, v in vocabulary.items()]
        if {column for column, _ in pairs} != set(range(len(pairs))):
            raise KillickError("the vocabulary must map words to columns 0, 1, 2 and so on")
        vocabulary = [word for _, word in sorted(pairs)]
    if isinstance(vocabulary, str | Set):
        raise KillickError("the vocabulary must list one word for each column, in order")
    return [str(word) for word in vocabulary]


def _as_array(data: Any) -> Any:
    # NumPy would take any other container apart cell by cell, which may never end.
    if not isinstance(data, list | tuple) and not hasattr(data, "__array__"):
        raise KillickError(f"{EXPECTED}, not a {type(data).__name__}")
    try:
        array = np.asarray(data)
        # A data frame may hold its numbers in types of its own.
        return array.astype(float) if array.dtype.kind == "O" else array
    except (TypeError, ValueError):
        raise KillickError(f"{EXPECTED}; pass a table's text column alone") from None


def _as_csr(data: Any) -> Any:
    import scipy.sparse as sp

    if not sp.issparse(data):
        data = _as_array(data)
    if data.dtype.kind == "c":
        raise KillickError(f"Complex data not supported; {EXPECTED}")
    if data.dtype.kind not in "biuf":
        raise KillickError(f"{EXPECTED}; pass a table's text column alone")
    if data.ndim != 2:
        raise KillickError(f"{EXPECTED}. Reshape your data so that each document is a row")
    if data.shape[1] == 0:
        raise KillickError(
            f"there are no words: 0 feature(s) (shape={data.shape}) "
            "while a minimum of 1 is required."
        )
    if data.dtype not in (np.float32, np.float64, np.int32, np.int64):
        data = data.astype(np.float64)
    return sp.csr_array(data)


def _batch_of_rows(matrix: Any, first: int, last: int) -> _core.CountBatch:
    entries = slice(matrix.indptr[first], matrix.indptr[last])
    try:
        return _core.CountBatch.from_csr(
            offsets=matrix.indptr[first : last + 1].astype(np.int64) - entries.start,
            words=np.ascontiguousarray(matrix.indices[entries], np.int32).view(np.uint32),
            counts=np.ascontiguousarray(matrix.data[entries]),
            columns=matrix.shape[1],
        )
    except KillickError as error:
        if not np.isfinite(matrix.data).all():
            raise KillickError(f"NaN or inf in data: {error}") from None
        if (matrix.data < 0).any():
            raise KillickError(f"Negative values in data: {error}") from None
        raise


def from_matrix(data: Any) -> _core.CountBatch:
    matrix = _as_csr(data)
    return _batch_of_rows(matrix, 0, matrix.shape[0])


def store(matrices: Iterable[Any], storage: _core.Storage) -> _core.StoredCorpus:
    """The rows of them all, packed a few at a time."""
    stored = None
    for matrix in map(_as_csr, matrices):
        stored = stored or _core.StoredCorpus(matrix.shape[1], storage)
        cuts = np.searchsorted(matrix.indptr, range(_BATCH_ENTRIES, matrix.nnz, _BATCH_ENTRIES))
        try:
            for first, last in itertools.pairwise([0, *cuts.tolist(), matrix.shape[0]]):
                stored.append(_batch_of_rows(matrix, first, last))
        except KillickError:
            from_matrix(matrix)  # Its message has the row's number in the whole matrix.
            raise
    if stored is None:
        raise KillickError("there are no documents")
    return stored


def to_matrix(batch: _core.CountBatch, columns: int) -> Any:
    import scipy.sparse as sp

    return sp.csr_matrix(batch.to_csr(), (batch.documents, columns))
