"""Brings the sample of documents from which topics are named to the driver."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from killick import _core
from killick._data import containers, texts
from killick.spark import _session as session


def _counter(cells: list[Any], vectorizer: _core.Vectorizer) -> _core.TextCounter:
    documents = containers.each_document(cells)
    return texts.counter_of(documents, vectorizer.analyzer.cleaning, _core.Workers(1, None))


def _within_sample(rows: pa.Table) -> pa.Table:
    """Those of the distinct rows that a sample has room for."""
    rows = rows.sort_by("key")
    kept, pieces, last_key = [], 0, None
    sizes = zip(rows["key"].to_pylist(), rows["pieces"].to_pylist(), strict=True)
    for row, (key, size) in enumerate(sizes):
        if not _core.PhraseSample.has_room(key, pieces):
            break
        if key != last_key:
            kept.append(row)
            pieces, last_key = pieces + size, key
    return rows.take(pa.array(kept, pa.int64()))


def _offered(vectorizer: _core.Vectorizer, batches: Iterator[Any]) -> Iterator[Any]:
    kept: list[pa.Table] = []
    for batch in batches:
        found = _counter(batch.column(0).to_pylist(), vectorizer).rows_for_phrases(vectorizer)
        columns = {
            "document": batch.column(0).take(pa.array([one.row for one in found], pa.int64())),
            "key": pa.array([one.key for one in found], pa.int64()),
            "pieces": pa.array([one.pieces for one in found], pa.int64()),
        }
        kept = [_within_sample(pa.concat_tables([*kept, pa.table(columns)]))]
    return (batch for table in kept for batch in table.to_batches())


def _merged(batches: Iterator[Any]) -> Iterator[Any]:
    kept: list[pa.Table] = []
    for batch in batches:
        kept = [_within_sample(pa.concat_tables([*kept, pa.Table.from_batches([batch])]))]
    return (batch for table in kept for batch in table.to_batches())


def sample(documents: DataFrame, vectorizer: _core.Vectorizer) -> _core.PhraseSample:
    """The one that a local fit takes. At most a few thousand long documents reach the driver."""
    schema = (
        f"document {documents.schema['document'].dataType.simpleString()}, key long, pieces long"
    )
    offered = documents.mapInArrow(partial(_offered, vectorizer), schema)
    chosen = session.to_arrow(offered.repartition(1).mapInArrow(_merged, schema))
    return _counter(chosen["document"].to_pylist(), vectorizer).phrases(vectorizer)
