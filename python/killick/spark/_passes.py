"""Runs one pass on the cluster.

Each partition adds up its own blocks. Its table is then cut into slices, and a shuffle brings the
copies of each slice together, so the driver receives one table however many partitions there are.
The sums are of integers, so neither their order nor a task that is run again can change them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import functions

from killick import _core
from killick._core import KillickError
from killick.spark._preparation import Prepared

_SLICE_BYTES = 1 << 20
_SLICES = "slice int, numbers binary"
# Beside the table's slices, which count from 0.
_SUMS, _IDENTITY = -1, -2


def _slice(number: int, numbers: Any) -> Any:
    return pa.record_batch({"slice": pa.array([number], pa.int32()), "numbers": [bytes(numbers)]})


def _run(request: bytes, words: int, giant_length: float, batches: Iterator[Any]) -> Iterator[Any]:
    task = None
    for batch in batches:
        for fold, block in zip(*batch.to_pydict().values(), strict=True):
            task = task or _core.PassTask(request, words, giant_length)
            task.add(fold, block)
    if task is None:
        return
    table, sums, identities = task.result()
    yield _slice(_SUMS, sums.tobytes())
    yield _slice(_IDENTITY, identities.tobytes())
    for number, start in enumerate(range(0, len(table), _SLICE_BYTES)):
        yield _slice(number, memoryview(table)[start : start + _SLICE_BYTES])


def _add(batches: Iterator[Any]) -> Iterator[Any]:
    totals: dict[int, Any] = {}
    for batch in batches:
        for number, numbers in zip(batch["slice"].to_pylist(), batch["numbers"], strict=True):
            part = np.frombuffer(numbers.as_buffer(), np.uint32 if number >= 0 else np.int64)
            totals[number] = totals.get(number, 0) + part
    for number, total in totals.items():
        yield _slice(number, total.tobytes())


class Runner:
    def __init__(self, prepared: Prepared, partitions: int) -> None:
        self._blocks, self._partitions = prepared.blocks, partitions
        self._words, self._giant_length = prepared.summary.words, prepared.summary.giant_length()
        self._identities: NDArray[np.int64] | None = None
        self.rounds = 0

    def __call__(self, request: bytes, folds: int) -> tuple[bytes, NDArray[np.int64]] | None:
        chosen = [fold for fold in range(_core.FOLDS) if folds >> fold & 1]
        added = (
            self._blocks.where(functions.col("fold").isin(chosen))
            .mapInArrow(partial(_run, request, self._words, self._giant_length), _SLICES)
            .repartition(self._partitions, "slice")
            .mapInArrow(_add, _SLICES)
            .toArrow()
        )
        self.rounds += 1
        slices = dict(zip(*added.to_pydict().values(), strict=True))
        seen = np.frombuffer(slices.pop(_IDENTITY, bytes(8 * _core.FOLDS)), np.int64)
        if self._identities is None:  # The first pass is over every fold.
            self._identities = seen
        if (seen != self._identities)[chosen].any():
            raise KillickError(
                "the documents changed when Spark computed them again; write the DataFrame to a "
                "table, or checkpoint it, and fit that"
            )
        if not slices:
            return None
        sums = np.frombuffer(slices.pop(_SUMS), np.int64)
        return b"".join(slices[number] for number in sorted(slices)), sums
