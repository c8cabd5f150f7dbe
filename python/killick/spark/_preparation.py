"""Turns a column of documents into blocks of one fold each, which stay on the executors."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, functions

from killick import _core
from killick.spark import _columns as columns

_ENTRY = np.dtype([("word", "<u4"), ("count", "<f4")])
_SUMS = "key long, value long"
# Keys below zero, beside those of words or lengths.
_DOCUMENTS, _TOKENS, _COUNTED, _TOO_SHORT = -1, -2, -3, -4


@dataclass(frozen=True)
class Prepared:
    blocks: DataFrame
    summary: _core.Preparation


def _as_rows(reader: _core.Model | int, batches: Iterator[Any]) -> Iterator[Any]:
    for batch in batches:
        counted = columns.counts_of(batch.column(0), reader)
        counts, words, starts = counted.to_csr()
        entries = np.empty(len(words), _ENTRY)
        entries["word"], entries["count"] = words, counts
        buffers = [
            None,
            pa.py_buffer((_ENTRY.itemsize * starts).astype(np.int32)),
            pa.py_buffer(entries.tobytes()),
        ]
        yield pa.record_batch(
            {
                "fingerprint": _core.fingerprints(counted).view(np.int64),
                "entries": pa.Array.from_buffers(pa.binary(), len(batch), buffers),
            }
        )


def _counts_in(batch: Any, size: int) -> _core.Corpus:
    packed = batch["entries"].to_pylist()
    entries = np.frombuffer(b"".join(packed), _ENTRY)
    starts = np.cumsum([0, *map(len, packed)]) // _ENTRY.itemsize
    return _core.Corpus.from_csr(starts, entries["word"].copy(), entries["count"].copy(), size)


def _sums(values: dict[int, int]) -> Any:
    return pa.record_batch(
        [pa.array([*values], pa.int64()), pa.array([*values.values()], pa.int64())],
        ["key", "value"],
    )


def _census_sums(size: int, batches: Iterator[Any]) -> Iterator[Any]:
    census = _core.Census(size)
    for batch in batches:
        census.add(_counts_in(batch, size))
    values = {key: value for key, value in enumerate(census.holders + census.used) if value}
    yield _sums(values | {_DOCUMENTS: census.documents, _TOKENS: round(census.tokens)})


def _added(sums: DataFrame) -> dict[int, int]:
    table = sums.groupBy("key").agg(functions.sum("value")).toArrow()
    return dict(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _census_of(sums: dict[int, int], size: int) -> _core.Census:
    census = _core.Census(size)
    census.documents, census.tokens = sums.get(_DOCUMENTS, 0), sums.get(_TOKENS, 0)
    census.holders = [sums.get(word, 0) for word in range(size)]
    census.used = [int(size + word in sums) for word in range(size)]
    return census


def _as_blocks(sums: dict[int, int], size: int, batches: Iterator[Any]) -> Iterator[Any]:
    """Rows of a fold and a block, and last the partition's sums, whose fold is null."""
    census = _census_of(sums, size)
    summary = _core.Preparation(census)
    schema = pa.schema(
        [("fold", "int32"), ("block", "binary"), ("key", "int64"), ("value", "int64")]
    )
    for batch in batches:
        blocks = summary.make_blocks(census, _counts_in(batch, size), batch["alike"].to_numpy())
        yield pa.RecordBatch.from_pylist([{"fold": f, "block": b} for f, b in blocks], schema)
    own = summary.documents_of_length | {_COUNTED: summary.counted, _TOO_SHORT: summary.too_short}
    yield pa.RecordBatch.from_pylist([{"key": k, "value": v} for k, v in own.items()], schema)


@contextmanager
def _kept(frame: DataFrame) -> Iterator[DataFrame]:
    try:
        yield frame.persist(StorageLevel.MEMORY_AND_DISK)
    finally:
        frame.unpersist()


@contextmanager
def prepare(documents: DataFrame, reader: _core.Model | int, partitions: int) -> Iterator[Prepared]:
    """Whatever an executor loses is made again from the same documents, bit for bit."""
    size = reader if isinstance(reader, int) else reader.word_count
    rows = documents.mapInArrow(partial(_as_rows, reader), "fingerprint long, entries binary")
    with ExitStack() as stack:
        with _kept(rows.repartition(partitions, "fingerprint")) as rows:
            sums = _added(rows.mapInArrow(partial(_census_sums, size), _SUMS))
            summary = _core.Preparation(_census_of(sums, size))
            distinct = rows.groupBy("fingerprint").agg(
                functions.first("entries").alias("entries"), functions.count("*").alias("alike")
            )
            made = distinct.mapInArrow(
                partial(_as_blocks, sums, size), f"fold int, block binary, {_SUMS}"
            )
            made = stack.enter_context(_kept(made))
            lengths = _added(made.where("fold is null"))
        summary.counted, summary.too_short = lengths.pop(_COUNTED), lengths.pop(_TOO_SHORT)
        summary.documents_of_length = lengths
        yield Prepared(made.where("fold is not null").select("fold", "block"), summary)
