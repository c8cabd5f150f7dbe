"""Turns a column of documents into blocks of one fold each, which stay on the executors.

These are steps 1 and 2 of the engine's `killick/remote.h`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core
from killick.spark import _near_copies as near_copies
from killick.spark import _session as session
from killick.spark import _sums as sums

Batches = Iterator[pa.RecordBatch]
Sample = dict[str, list[Any]]
"""The columns "document" and "unknown" of the rows that calibrate the model."""

SCHEMA = "fingerprint long, document binary, unknown long, sample_key long"


@dataclass(frozen=True)
class Prepared:
    """The blocks on the executors, and what the driver knows of them."""

    blocks: DataFrame
    corpus: _core.RemoteCorpus
    sample: Sample | None


def packed_columns(documents: _core.CountBatch) -> dict[str, Any]:
    """Those of SCHEMA."""
    fingerprints, rows, unknown, keys = _core.pack_documents(documents)
    return {
        "fingerprint": fingerprints,
        "document": pa.array(rows, pa.binary()),
        "unknown": unknown,
        "sample_key": keys,
    }


def _pack_documents(count: Callable[[pa.Array], _core.CountBatch], batches: Batches) -> Batches:
    for batch in batches:
        yield pa.RecordBatch.from_pydict(packed_columns(count(batch.column(0))))


def packed(documents: DataFrame, count: Callable[[pa.Array], _core.CountBatch]) -> DataFrame:
    return documents.mapInArrow(partial(_pack_documents, count), SCHEMA)


def sample_of(rows: DataFrame) -> Sample:
    """Naming the fingerprint, by which the rows are partitioned, spares a shuffle."""
    distinct = rows.dropDuplicates(["fingerprint", "sample_key"])
    lowest = distinct.orderBy("sample_key").limit(_core.SAMPLE_DOCUMENTS)
    return dict(session.to_arrow(lowest.select("document", "unknown")).to_pydict())


def _summarise(size: int, batches: Batches) -> Batches:
    task = _core.SummaryTask(columns=size)
    for batch in batches:
        task.add(batch["document"].to_pylist())
    yield from sums.as_rows(task.sums())


def _make_blocks(request: bytes, batches: Batches) -> Batches:
    """Rows of a fold and a block, and then rows of the task's sums, whose fold is null."""
    schema = pa.schema(
        [("fold", "int32"), ("block", "binary"), ("position", "int32"), ("slice", "binary")]
    )
    task = _core.PackingTask(request)
    for batch in batches:
        blocks = task.add(
            batch["document"].to_pylist(),
            batch["group_size"].to_numpy(),
            batch["is_near_copy"].to_pylist(),
        )
        rows = [{"fold": fold, "block": block} for fold, block in blocks]
        yield pa.RecordBatch.from_pylist(rows, schema)
    for row in sums.as_rows(task.sums()):
        yield pa.RecordBatch.from_pylist(row.to_pylist(), schema)


@contextmanager
def prepare(
    rows: DataFrame,
    size: int,
    partitions: int,
    keep: session.Keeper,
    with_sample: bool = False,
    merge_near_copies: bool = False,
) -> Iterator[Prepared]:
    """The rows have SCHEMA. Whatever an executor loses is made again from them, bit for bit."""
    with ExitStack() as stack:
        with keep(rows.repartition(partitions, "fingerprint")) as rows:
            summaries = rows.mapInArrow(partial(_summarise, size), sums.SCHEMA)
            request = _core.packing_request(columns=size, summary=sums.total(summaries, partitions))
            groups = rows.groupBy("fingerprint").agg(
                functions.first("document").alias("document"),
                functions.count("*").alias("group_size"),
            )
            if merge_near_copies:
                groups = near_copies.marked(groups, size, partitions)
            else:
                groups = groups.withColumn("is_near_copy", functions.lit(0))
            made = groups.mapInArrow(
                partial(_make_blocks, request), f"fold int, block binary, {sums.SCHEMA}"
            )
            made = stack.enter_context(keep(made))
            packing_sums = sums.total_on_driver(made.where("fold is null"))
            sample = sample_of(rows) if with_sample else None
        yield Prepared(
            blocks=made.where("fold is not null").select("fold", "block"),
            corpus=_core.RemoteCorpus(packing_request=request, packing_sums=packing_sums),
            sample=sample,
        )
