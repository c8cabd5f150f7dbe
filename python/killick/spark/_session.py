"""What differs between releases of Spark, and between Spark Connect and a classic session."""

from __future__ import annotations

import pickle
import re
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame, SparkSession, functions
from pyspark.sql.pandas.types import to_arrow_schema, to_arrow_type

from killick._core import KillickError
from killick._results import warn

# Spark Connect refuses a message of over 128 MB.
MOST_BYTES_IN_PLAN = 1 << 26
# Spark parses a table's name as SQL, in which "--" would hide the rest of it.
_SCHEMA_NAME = re.compile(r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`))*", re.ASCII)


def context_of(session: SparkSession) -> Any:
    """None under Spark Connect."""
    return vars(session).get("_sc")


def for_storage(session: SparkSession) -> Any:
    """What Spark ML saves and loads its parameters with, which before Spark 4 is the context."""
    return context_of(session) if session.version.startswith("3.") else session


def to_arrow(frame: DataFrame) -> pa.Table:
    if hasattr(type(frame), "toArrow"):
        return frame.toArrow()
    rows = [row.asDict() for row in frame.collect()]
    return pa.Table.from_pylist(rows, to_arrow_schema(frame.schema))


def mapped(
    function: Callable[[Iterator[pa.Array]], Iterator[pa.Array]],
    frame: DataFrame,
    struct: Column,
    result: str,
) -> Column:
    """A function of Arrow arrays as a column. Before Spark 4.1, they pass through pandas."""
    if hasattr(functions, "arrow_udf"):
        return functions.arrow_udf(function, result)(struct)
    import pandas as pd

    fields = to_arrow_type(frame.select(struct).schema[0].dataType)

    def through_pandas(batches: Iterator[Any]) -> Iterator[Any]:
        def as_struct(batch: Any) -> pa.Array:
            arrays = [pa.array(batch[field.name], field.type) for field in fields]
            return pa.StructArray.from_arrays(arrays, [field.name for field in fields])

        return (array.to_pandas() for array in function(map(as_struct, batches)))

    # Spark tells the kind of function from these, and cannot resolve them as text.
    through_pandas.__annotations__ = {
        "batches": Iterator[pd.DataFrame],
        "return": Iterator[pd.Series],
    }
    return functions.pandas_udf(through_pandas, result)(struct)


def _from_artifact(name: str) -> Any:
    from pyspark import SparkFiles  # Executors have it, but a client of Spark Connect may not.

    return pickle.loads(Path(SparkFiles.get(name)).read_bytes())


def shipped(value: Any, session: SparkSession) -> Callable[[], Any]:
    """What gives the value back in a task. A large one goes as a file under Spark Connect."""
    packed = pickle.dumps(value)
    if context_of(session) or len(packed) <= MOST_BYTES_IN_PLAN:
        return partial(pickle.loads, packed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"killick-{uuid.uuid4().hex}.pickle")
        path.write_bytes(packed)
        session.addArtifact(str(path), file=True)
    return partial(_from_artifact, path.name)


class Keeper:
    """Keeps a DataFrame's rows for several jobs: in the cache, or else in a table of a schema."""

    def __init__(self, schema: str) -> None:
        if schema and not _SCHEMA_NAME.fullmatch(schema):
            raise KillickError(
                f"workSchema must name a schema, such as main.scratch, not {schema!r}; put a part "
                "that has other signs between backquotes"
            )
        self._schema = schema
        self._has_warned = False

    @contextmanager
    def __call__(self, frame: DataFrame) -> Iterator[DataFrame]:
        if self._schema:
            name = f"{self._schema}.killick_{uuid.uuid4().hex}"
            try:
                frame.write.saveAsTable(name)
                yield frame.sparkSession.table(name)
            finally:
                frame.sparkSession.sql("DROP TABLE IF EXISTS IDENTIFIER(:name)", {"name": name})
        elif self._is_cached(frame):
            try:
                yield frame
            finally:
                frame.unpersist()
        else:
            yield frame

    def _is_cached(self, frame: DataFrame) -> bool:
        try:
            frame.persist(StorageLevel.MEMORY_AND_DISK)
        except PySparkException:
            frame.schema  # noqa: B018 (a fault of the query itself is raised here)
            if not self._has_warned:
                warn(
                    "this Spark has no cache, so every round reads the documents again; for a "
                    "faster fit, set workSchema to a schema in which it may keep tables meanwhile"
                )
            self._has_warned = True
            return False
        return True
