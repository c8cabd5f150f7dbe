"""Runs one pass on the cluster: step 3 of the engine's `killick/remote.h`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core
from killick.spark import _session as session
from killick.spark import _sums as sums


def _run_task(
    request: Callable[[], bytes], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    task = _core.PassTask(request())
    for batch in batches:
        for fold, block in zip(batch["fold"].to_pylist(), batch["block"], strict=True):
            task.add(fold, block.as_py())
    yield from sums.as_rows(task.sums())


class Exchange:
    """Answers each of the engine's requests with one Spark job, and counts those in `rounds`."""

    def __init__(self, blocks: DataFrame, partitions: int) -> None:
        self._blocks = blocks
        self._partitions = partitions
        self.rounds = 0

    def __call__(self, request: bytes, folds: list[int]) -> list[bytes]:
        self.rounds += 1
        blocks = self._blocks.where(functions.col("fold").isin(folds))
        rows = blocks.mapInArrow(
            partial(_run_task, session.shipped(request, blocks.sparkSession)), sums.SCHEMA
        )
        return sums.total(rows, self._partitions)
