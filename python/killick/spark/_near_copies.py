"""Finds the near copies among a cluster's documents, as `killick/near_copies.h` describes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Window, functions

from killick import _core

Batches = Iterator[pa.RecordBatch]


def _keys(size: int, batches: Batches) -> Batches:
    for batch in batches:
        rows, keys, ranks = _core.near_copy_keys(batch["document"].to_pylist(), size)
        fingerprints = batch["fingerprint"].take(rows)
        yield pa.RecordBatch.from_pydict({"fingerprint": fingerprints, "key": keys, "rank": ranks})


def _confirmed(size: int, batches: Batches) -> Batches:
    for batch in batches:
        documents, leaders = batch["document"].to_pylist(), batch["leading"].to_pylist()
        are_near = pa.array(_core.are_near_copies(documents, leaders, size), pa.bool_())
        yield batch.select(["fingerprint"]).filter(are_near)


def marked(groups: DataFrame, size: int, partitions: int) -> DataFrame:
    """The distinct documents, each with `is_near_copy` as 0 or 1. They have `size` columns.

    Only keys are shuffled for every document. Its words follow if it shares a key with another.
    """
    documents = groups.select("fingerprint", "document")
    # These joins are of two large tables, however small Spark estimates a function's result to be.
    leaders = documents.toDF("leader", "leading").hint("merge")
    leader = functions.min_by("fingerprint", "rank").over(Window.partitionBy("key"))
    pairs = (
        documents.mapInArrow(partial(_keys, size), "fingerprint long, key long, rank long")
        .repartition(partitions, "key")
        .select("fingerprint", leader.alias("leader"))
        .where("fingerprint != leader")
        .repartition(partitions, "fingerprint")
        .distinct()
        .join(documents.hint("merge"), "fingerprint")
        .repartition(partitions, "leader")
        .join(leaders, "leader")
    )
    found = (
        pairs.mapInArrow(partial(_confirmed, size), "fingerprint long")
        .repartition(partitions, "fingerprint")
        .distinct()
        .withColumn("is_near_copy", functions.lit(1))
    )
    return groups.join(found.hint("merge"), "fingerprint", "left").fillna({"is_near_copy": 0})
