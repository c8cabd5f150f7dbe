"""A column of texts, tokens or count vectors, as executors see it."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import scipy.sparse as sp
from pyspark.ml.functions import vector_to_array
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import Column, DataFrame, functions, types

from killick import _core
from killick._core import KillickError
from killick._data import containers, intake, matrices, texts
from killick._io.embeddings import from_lists


def documents_in(frame: DataFrame, name: str) -> tuple[Column, str]:
    """The column in a form that Arrow can carry, and its kind: text, tokens or counts."""
    column = frame[name]
    kind = frame.select(column).schema[0].dataType
    if isinstance(kind, types.StringType):
        return column, "text"
    if isinstance(kind, types.ArrayType) and isinstance(kind.elementType, types.StringType):
        return functions.array_compact(column), "tokens"
    if isinstance(kind, VectorUDT):
        return functions.unwrap_udt(column), "counts"
    raise KillickError(
        f"the column {name!r} holds {kind.simpleString()}, and not text, tokens or count vectors"
    )


def size_of(vector: Column) -> Column:
    return functions.coalesce(vector["size"], functions.array_size(vector["values"]))


def _lengths(lists: Any) -> Any:
    return lists.value_lengths().fill_null(0).to_numpy()


def matrix_of(vectors: Any, columns: int) -> Any:
    """Sparse and dense vectors may mix, and a null is an empty document."""
    _, sizes, indices, values = vectors.flatten()
    lengths, dense = _lengths(values), sizes.is_null().to_numpy(zero_copy_only=False)
    found = np.where(dense, lengths, sizes.fill_null(0).to_numpy())
    if len(wrong := found[(found != columns) & vectors.is_valid().to_numpy(zero_copy_only=False)]):
        raise KillickError(f"a vector has {wrong[0]} entries, where {columns} were expected")
    starts = np.concatenate([[0], np.cumsum(lengths)])
    words = np.arange(starts[-1]) - np.repeat(starts[:-1], lengths)
    words[np.repeat(~dense, lengths)] = indices.flatten().to_numpy()
    return sp.csr_array((values.flatten().to_numpy(), words, starts), (len(lengths), columns))


def embeddings_in(frame: DataFrame, name: str) -> Column:
    """As arrays of single precision."""
    column = frame[name]
    kind = frame.select(column).schema[0].dataType
    if isinstance(kind, VectorUDT):
        return functions.when(column.isNotNull(), vector_to_array(column, "float32"))
    if not isinstance(getattr(kind, "elementType", None), types.NumericType):
        raise KillickError(f"the column {name!r} holds {kind.simpleString()}, and not embeddings")
    return column.cast("array<float>")


def embeddings_of(lists: Any, dimensions: int) -> Any:
    """A null gets zeros. The dimensions are needed only if all are null."""
    array = from_lists(lists)
    if not np.isfinite(array).all():
        raise KillickError(
            "an embedding holds NaN, infinity or a null; encode that document again, or make its "
            "whole embedding null to use its words alone"
        )
    return array if array.size else np.zeros((len(lists), dimensions), np.float32)


def passages_of(documents: Any, reader: _core.Vectorizer) -> _core.CountBatch:
    cells = containers.each_document(iter(documents.to_pylist()))
    return texts.count_passages(cells, reader, _core.Workers(1, None))


def counts_of(documents: Any, reader: _core.Model | _core.Vectorizer | int) -> _core.CountBatch:
    """`reader` holds the words, or for vectors is their size."""
    if pa.types.is_struct(documents.type):
        size = reader if isinstance(reader, int) else reader.word_count
        return matrices.from_matrix(matrix_of(documents, size))
    assert not isinstance(reader, int)
    cells, workers = iter(documents.to_pylist()), _core.Workers(1, None)
    if isinstance(reader, _core.Model):
        return intake.for_model(cells, reader, workers)
    return texts.count_known(containers.each_document(cells), reader, workers)
