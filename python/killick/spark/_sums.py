"""Adds up the sums of the engine's tasks, one task for each partition.

A task gives its sums as slices of bytes. A shuffle brings together the slices that have the same
position, so the driver receives one set of sums however many partitions there are. The sums are of
integers, so neither their order nor a task that is run again can change them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame

from killick import _core
from killick.spark import _session as session

SCHEMA = "position int, slice binary"


def _row(position: int, slice_: bytes) -> pa.RecordBatch:
    return pa.RecordBatch.from_pydict(
        {"position": pa.array([position], pa.int32()), "slice": [slice_]}
    )


def as_rows(slices: list[bytes]) -> Iterator[pa.RecordBatch]:
    """One task's sums, as rows that have SCHEMA."""
    for position, slice_ in enumerate(slices):
        yield _row(position, slice_)


def _added(batches: Iterable[pa.RecordBatch]) -> dict[int, bytes]:
    totals: dict[int, bytes] = {}
    for batch in batches:
        for position, cell in zip(batch["position"].to_pylist(), batch["slice"], strict=True):
            if position in totals:
                totals[position] = _core.add_slices(totals[position], cell.as_py())
            else:
                totals[position] = cell.as_py()
    return totals


def _add_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for position, slice_ in _added(batches).items():
        yield _row(position, slice_)


def total_on_driver(rows: DataFrame) -> list[bytes]:
    """The total of rows that are too few to be worth a shuffle."""
    totals = _added(session.to_arrow(rows).to_batches())
    return [totals[position] for position in sorted(totals)]


def total(rows: DataFrame, partitions: int) -> list[bytes]:
    """Run the Spark job that makes the rows, and return their total."""
    by_position = rows.repartition(partitions, "position")
    return total_on_driver(by_position.mapInArrow(_add_partition, SCHEMA))
