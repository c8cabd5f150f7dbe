"""Tells what the caller's container holds: texts, lists of tokens, or counts."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from killick._base.public import public
from killick._base.surrogates import with_whole_characters
from killick._core import KillickError
from killick._data import bags, single_cells
from killick._data.matrices import EXPECTED
from killick._data.stored import Corpus

Document = str | list[str]
T = TypeVar("T")

# Text is handed to the core in batches of about this size, which bounds what Python holds.
BATCH_CHARACTERS = 1 << 23
# What Python spends on a record besides its text.
_RECORD_OVERHEAD = 400
_ARROW_ROWS_AT_ONCE = 4096


@public
@dataclass(frozen=True, eq=False)
class CountFile:
    """Counts that `read_counts` has read. Any method takes them as its data.

    Attributes
    ----------
    counts : scipy.sparse.csr_matrix
        A row for each document and a column for each word.
    vocabulary : list of str or None
        The word of each column, if the file came with them.
    ids : list of str or None
        The name of each document, if it has one: the barcodes of a 10x matrix.
    obs : pandas.DataFrame or None
        What an .h5ad file says of each cell. Analyses take the names of its columns.
    """

    counts: Any
    vocabulary: list[str] | None
    ids: list[str] | None
    obs: Any = None


@dataclass(frozen=True)
class Texts:
    documents: Iterator[Document | None]
    """None stands for a missing cell."""


@dataclass(frozen=True)
class Matrices:
    parts: Iterable[Any]
    """Each has some of the documents."""
    vocabulary: list[str] = field(default_factory=list)
    """Words that are matched to a model's."""
    column_names: list[str] = field(default_factory=list)
    """Those of a data frame, which must be a model's words exactly."""
    of_cells: bool = False


def classify(data: Any, columns: int | None = None) -> Texts | Matrices | Corpus:
    """Nothing of a stream is lost. Bags of words get as many `columns` as are given."""
    if isinstance(data, Corpus):
        return data
    if isinstance(data, CountFile):
        return Matrices([data.counts], vocabulary=data.vocabulary or [])
    if cells := single_cells.cells_in(data):
        return Matrices(cells.parts(), vocabulary=cells.vocabulary, of_cells=True)
    data = bags.as_counts(as_columns(data), columns)
    if is_matrix(data) or _is_one_row_of_counts(data):
        return Matrices([data], column_names=_column_names(data))
    head = []
    if isinstance(data, Iterator):
        head = [*itertools.islice(data, 1)]
        data = itertools.chain(head, data)
    elif isinstance(data, list):
        head = data[:1]
    if head and hasattr(head[0], "tocsr"):
        return Matrices(data)
    return Texts(each_document(data))


def as_columns(data: Any) -> Any:
    """Arrow columns become Python's strings, and a table with one column of text that column."""
    if type(data).__module__.startswith("pyarrow"):
        if hasattr(data, "num_columns"):
            if data.num_columns != 1:
                raise KillickError(f"{EXPECTED}; pass a table's text column alone")
            data = data.column(0)
        starts = range(0, len(data), _ARROW_ROWS_AT_ONCE)
        batches = (data.slice(start, _ARROW_ROWS_AT_ONCE).to_pylist() for start in starts)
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
        if not isinstance(first, list | tuple | np.ndarray):
            return False
        return not all(isinstance(cell, str) for cell in first)
    if hasattr(data, "shape"):
        return len(data.shape) != 1
    return hasattr(data, "__array__") and not isinstance(data, Iterable)


def _is_one_row_of_counts(data: Any) -> bool:
    """An array of nothing but NaN is a column of missing texts."""
    return isinstance(data, np.ndarray) and data.dtype.kind in "biufc" and not np.isnan(data).all()


def _column_names(matrix: Any) -> list[str]:
    names = list(getattr(matrix, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def _as_document(document: Any, position: int) -> Document | None:
    if isinstance(document, str):
        return document if document.isascii() else with_whole_characters(document)
    # These are how tables mark a missing cell.
    if document is None or type(document).__name__ == "NAType":
        return None
    if isinstance(document, float) and math.isnan(document):
        return None
    if isinstance(document, Iterable) and not isinstance(document, bytes | Mapping):
        if hasattr(document, "_fields") and hasattr(document, "text"):
            # From read_documents or split_documents.
            return with_whole_characters(str(document.text))
        tokens = list(document)
        if all(map(isinstance, tokens, itertools.repeat(str))):
            joined = "".join(tokens)
            are_whole = with_whole_characters(joined) is joined
            return tokens if are_whole else [*map(with_whole_characters, tokens)]
    raise KillickError(
        f"document {position} is of type {type(document).__name__}, not a string or a list of "
        "strings"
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
        size += size_of(item) + _RECORD_OVERHEAD
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
