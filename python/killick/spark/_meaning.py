"""A fit to words and embeddings, as the engine's `killick/joint_fit.h` lays it out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core
from killick._core import KillickError
from killick.spark import _columns as columns
from killick.spark import _fitting as fitting
from killick.spark import _near_copies as near_copies
from killick.spark import _preparation as preparation
from killick.spark import _session as session
from killick.spark._preparation import Batches

_KEYED = (
    f"{preparation.SCHEMA}, identity long, preference long, embedding binary, is_blank boolean, "
    "entries long"
)


def _dimensions_of(embedded: DataFrame) -> int:
    size = functions.array_size("embedding")
    least, most = embedded.where(size > 0).select(functions.min(size), functions.max(size)).first()
    if most is None:
        raise KillickError("no document has an embedding; fill the column, or unset embeddingsCol")
    if least != most:
        raise KillickError("the embeddings differ in length; use one encoder for all")
    return int(most)


def _keyed_rows(reader: _core.Vectorizer | int, dimensions: int, batches: Batches) -> Batches:
    for batch in batches:
        counted = columns.counts_of(batch["document"], reader)
        array = columns.embeddings_of(batch["embedding"], dimensions)
        identities, preferences = _core.embedded_keys(counted, _core.Embeddings(array))
        yield pa.RecordBatch.from_pydict(
            preparation.packed_columns(counted)
            | {
                "identity": identities,
                "preference": preferences,
                "embedding": pa.array([row.tobytes() for row in array], pa.binary()),
                "is_blank": np.array(counted.blank, bool) & (not isinstance(reader, int)),
                "entries": np.diff(counted.to_csr()[2]).astype(np.int64),
            }
        )


def _distinct(rows: DataFrame, job: fitting.Job) -> DataFrame:
    content = functions.struct("fingerprint", "document", "embedding", "preference")
    groups = (
        rows.where("not is_blank")
        .groupBy("identity")
        .agg(
            functions.min_by(content, "preference").alias("kept"),
            functions.count("*").alias("group_size"),
        )
        .select("identity", "group_size", "kept.*")
    )
    if _core.merges_near_copies(job.words.analyzer):
        return near_copies.marked(groups, job.words.columns, job.partitions)
    return groups.withColumn("is_near_copy", functions.lit(0))


def _unpacked(rows: Any, size: int, dimensions: int) -> tuple[_core.CountBatch, _core.Embeddings]:
    array = np.frombuffer(b"".join(rows["embedding"].to_pylist()), np.float32)
    counts = _core.unpack_documents(rows["document"].to_pylist(), size)
    return counts, _core.Embeddings(array.reshape(-1, dimensions))


def _joint_rows(
    shipped: Callable[[], _core.Landmarks], size: int, dimensions: int, batches: Batches
) -> Batches:
    landmarks = shipped()
    for batch in batches:
        both = landmarks.joint_counts(*_unpacked(batch, size, dimensions))
        yield pa.RecordBatch.from_pydict(preparation.packed_columns(both))


def _totals(frame: DataFrame, *sums: str) -> list[int]:
    return [total or 0 for total in frame.selectExpr(*(f"sum({one})" for one in sums)).first()]


def by_meaning(job: fitting.Job, embedded: DataFrame) -> _core.Model:
    """`embedded` has the columns "document" and "embedding"."""
    size, dimensions = job.words.columns, _dimensions_of(embedded)
    rows = embedded.mapInArrow(partial(_keyed_rows, job.reader, dimensions), _KEYED)
    with (
        job.keep(rows.repartition(job.partitions, "identity")) as rows,
        job.keep(_distinct(rows, job)) as groups,
    ):
        documents, entries, blank = _totals(rows, "1", "entries", "int(is_blank)")
        counted = groups.where("is_near_copy = 0")
        kept, with_embedding, with_copies = _totals(
            counted, "1", "int(preference < 0)", "group_size"
        )
        sample = session.to_arrow(
            counted.where("preference < 0")
            .orderBy("identity")
            .limit(_core.landmark_sample_size(dimensions, documents, entries))
            .select("document", "embedding")
        )
        steps = _core.JointFit(
            job.words,
            *_unpacked(sample, size, dimensions),
            with_embedding / max(kept, 1),
            job.options,
            job.workers,
        )
        if landmarks := steps.landmarks():
            joint_rows = counted.select("document", "embedding").mapInArrow(
                partial(
                    _joint_rows, session.shipped(landmarks, rows.sparkSession), size, dimensions
                ),
                preparation.SCHEMA,
            )
            with preparation.prepare(
                joint_rows, size + landmarks.size, job.partitions, job.keep
            ) as both:
                joint = job.fit(both, steps.words(), steps.options())
            copies, near = with_copies - kept, documents - blank - with_copies
            model = steps.separate(joint, blank, copies, near, job.phrases(), job.workers)
            job.calibrate(model, preparation.sample_of(rows) if job.is_calibrated else None)
            return model
    model = fitting.by_words(job)
    model.add_warning(steps.warning())
    return model
