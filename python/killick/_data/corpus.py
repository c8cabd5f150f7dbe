"""Hands the caller's texts, tokens or count matrix to the core."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypeVar

import numpy as np

from killick import _core
from killick._core import KillickError

Document = str | list[str]
T = TypeVar("T")

_BATCH_CHARACTERS = 1 << 23
_BATCH_ENTRIES = 1 << 18
_EXPECTED = (
    "expected one string or list of tokens for each document, or a documents x words matrix of "
    "real numbers"
)


def as_columns(data: Any) -> Any:
    """Arrow columns become Python's strings, and a table with one column of text that column."""
    if type(data).__module__.startswith("pyarrow"):
        if hasattr(data, "num_columns"):
            if data.num_columns != 1:
                raise KillickError(f"{_EXPECTED}; pass a table's text column alone")
            data = data.column(0)
        batches = (data.slice(start, 4096).to_pylist() for start in range(0, len(data), 4096))
        return itertools.chain.from_iterable(batches)
    if hasattr(data, "__array__") and getattr(data, "shape", ())[1:] == (1,):
        column = np.asarray(data)[:, 0]
        if column.dtype.kind in "OU" and any(isinstance(cell, str | list) for cell in column):
            return column
    return data


def is_matrix(data: Any) -> bool:
    if isinstance(data, list | tuple):
        rows = (row for row in data if not isinstance(row, list | tuple) or row)
        first = next(rows, None)
        if hasattr(first, "text"):  # From read_documents or split_documents.
            return False
        return isinstance(first, list | tuple | np.ndarray) and not all(
            isinstance(cell, str) for cell in first
        )
    if hasattr(data, "shape"):
        return len(data.shape) != 1
    return hasattr(data, "__array__") and not isinstance(data, Iterable)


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


def column_names(matrix: Any) -> list[str]:
    """Those of a data frame, if they are words."""
    names = list(getattr(matrix, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def _check_is_array(data: Any) -> None:
    """NumPy would take any other container apart cell by cell, which may never end."""
    if isinstance(data, list | tuple) or hasattr(data, "__array__"):
        return
    if hasattr(data, "var_names"):
        raise KillickError(
            "an AnnData cannot be read whole; pass its raw counts, such as adata.X, and when "
            "fitting name the columns with vocabulary=adata.var_names"
        )
    raise KillickError(f"{_EXPECTED}, not a {type(data).__name__}")


def _numbers(data: Any) -> Any:
    """The messages here and in from_matrix hold the words that scikit-learn's checks look for."""
    import scipy.sparse as sp

    if not sp.issparse(data):
        _check_is_array(data)
        try:
            data = np.asarray(data)
            if data.dtype.kind == "O":  # A data frame may hold its numbers in types of its own.
                data = data.astype(float)
        except (TypeError, ValueError):
            data = np.empty(0)
    if data.dtype.kind == "c":
        raise KillickError(f"Complex data not supported; {_EXPECTED}")
    if data.ndim != 2 or data.dtype.kind not in "biuf":
        raise KillickError(f"{_EXPECTED}. Reshape your data, or pass a table's text column alone")
    if data.dtype not in (np.float32, np.float64, np.int32, np.int64):
        data = data.astype(np.float64)
    return sp.csr_array(data)


def from_matrix(data: Any) -> _core.Corpus:
    matrix = _numbers(data)
    return _from_rows(matrix, 0, matrix.shape[0])


def _from_rows(matrix: Any, first: int, last: int) -> _core.Corpus:
    entries = slice(matrix.indptr[first], matrix.indptr[last])
    if matrix.shape[1] == 0:
        raise KillickError(
            f"there are no words: 0 feature(s) (shape={matrix.shape}) "
            "while a minimum of 1 is required."
        )
    try:
        return _core.Corpus.from_csr(
            matrix.indptr[first : last + 1].astype(np.int64) - entries.start,
            np.ascontiguousarray(matrix.indices[entries], np.int32).view(np.uint32),
            np.ascontiguousarray(matrix.data[entries]),
            matrix.shape[1],
        )
    except KillickError as error:
        if not np.isfinite(matrix.data).all():
            raise KillickError(f"NaN or inf in data: {error}") from None
        if (matrix.data < 0).any():
            raise KillickError(f"Negative values in data: {error}") from None
        raise


def store(matrices: Iterable[Any], storage: _core.Storage) -> _core.StoredCorpus:
    """The rows of them all, packed a few at a time."""
    stored = None
    for matrix in map(_numbers, matrices):
        stored = stored or _core.StoredCorpus(matrix.shape[1], storage)
        cuts = np.searchsorted(matrix.indptr, range(_BATCH_ENTRIES, matrix.nnz, _BATCH_ENTRIES))
        try:
            for first, last in itertools.pairwise([0, *cuts.tolist(), matrix.shape[0]]):
                stored.append(_from_rows(matrix, first, last))
        except KillickError:
            from_matrix(matrix)  # Its message has the row's number in the whole matrix.
            raise
    if stored is None:
        raise KillickError("there are no documents")
    return stored


def to_matrix(counted: _core.Corpus, columns: int) -> Any:
    import scipy.sparse as sp

    return sp.csr_matrix(counted.to_csr(), (counted.documents, columns))


def aligned(counts: Any, words: Sequence[str], vocabulary: Sequence[str]) -> Any:
    """The counts with the vocabulary's columns. Other words are left out."""
    import scipy.sparse as sp

    if [*words] == [*vocabulary]:
        return counts
    columns = {word: column for column, word in reversed([*enumerate(vocabulary)])}
    pairs = [(place, columns[word]) for place, word in enumerate(words) if word in columns]
    if not pairs:
        raise KillickError("none of the counts' words is in the model's vocabulary")
    move = sp.csr_array((np.ones(len(pairs)), np.transpose(pairs)), (len(words), len(vocabulary)))
    return _numbers(counts) @ move


def _as_document(document: Any, position: int) -> Document | None:
    if isinstance(document, str):
        return document
    # These are how tables mark a missing cell.
    if document is None or type(document).__name__ == "NAType":
        return None
    if isinstance(document, float) and np.isnan(document):
        return None
    if isinstance(document, Iterable) and not isinstance(document, bytes | Mapping):
        if hasattr(document, "_fields") and hasattr(document, "text"):
            return str(document.text)  # From read_documents or split_documents.
        tokens = list(document)
        if all(map(isinstance, tokens, itertools.repeat(str))):
            return tokens
    raise KillickError(
        f"document {position} is of type {type(document).__name__}, not a string or a list of "
        "strings. Reshape your data if it is a row of counts"
    )


def each_document(data: Any) -> Iterator[Document | None]:
    if isinstance(data, str | bytes | Mapping) or not isinstance(data, Iterable):
        raise KillickError(
            f"expected a sequence of texts or a count matrix, not a {type(data).__name__}; "
            "for one document, pass [text]"
        )
    return map(_as_document, data, itertools.count())


def each_text(data: Any) -> Iterator[str]:
    for document in each_document(as_columns(data)):
        yield " ".join(document) if isinstance(document, list) else document or ""


def in_batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Sizes are in characters."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        if (size := size + size_of(item) + 400) >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def split_texts(
    data: Any,
    workers: _core.Workers,
    prepare: Callable[[Document], Document] | None = None,
    storage: _core.Storage | None = None,
) -> _core.TextCounter:
    """A missing value is an empty document, of the same kind as the others."""
    storage = storage or _core.Storage(1 << 59, 0, "")
    counter, most = (
        _core.TextCounter(workers, storage),
        min(_BATCH_CHARACTERS, storage.for_one_store // 4),
    )
    batch: list[Any] = []
    kind: type | None = None
    size = 0

    def flush() -> None:
        try:
            if kind is list:
                counter.add_tokens([document or [] for document in batch])
            else:
                counter.add([document or "" for document in batch])
        except TypeError:
            raise KillickError(
                "a text holds a lone surrogate, so it was decoded wrongly; decode it again"
            ) from None
        batch.clear()

    for given in each_document(data):
        document = prepare(given) if prepare and given is not None else given
        batch.append(document)
        if document is None or (not document and kind is None):
            continue
        if document and not isinstance(
            document, kind := kind or (list if isinstance(document, list) else str)
        ):
            raise KillickError(
                "some documents are texts and some are lists of tokens; give one kind"
            )
        size += len(document) * (8 if kind is list else 1) + 64
        if size >= most:
            flush()
            size = 0
    if kind is None and prepare and isinstance(prepare(""), list):
        kind = list
    flush()
    return counter


def normalise(pieces: list[str]) -> list[str]:
    # ASCII text never needs the Unicode libraries, which are slow to import.
    from killick._text import unicode

    return unicode.normalise(pieces)
