"""Embeddings from a .npy file or a list column of Parquet."""

from pathlib import Path
from typing import Any

import numpy as np

from killick._core import KillickError
from killick._data.embedded import Array, as_array
from killick._io import formats
from killick._io.streams import open_source


def from_lists(column: Any) -> Array:
    """From an Arrow column, in which a null is a document with no embedding."""
    import pyarrow.compute as pc

    lengths = pc.list_value_length(column).fill_null(0).to_numpy(zero_copy_only=False)
    dimensions = lengths.max(initial=0)
    if not np.isin(lengths, [0, dimensions]).all():
        raise KillickError("the embeddings differ in length; use one encoder for all")
    array = np.zeros((len(column), dimensions), np.float32)
    values = pc.list_flatten(column).to_numpy(zero_copy_only=False)
    array[lengths > 0] = values.reshape(np.count_nonzero(lengths), dimensions)
    return array


def _from_parquet(path: Path, name: str | None) -> Array:
    import pyarrow as pa
    import pyarrow.dataset as ds

    try:
        table = ds.dataset(path, format="parquet")
    except pa.ArrowException:
        raise KillickError(
            f"{path} is not a Parquet file, so it has no column of embeddings"
        ) from None
    kinds = {field.name: getattr(field.type, "value_type", pa.null()) for field in table.schema}
    lists = [
        n for n, kind in kinds.items() if pa.types.is_floating(kind) or pa.types.is_integer(kind)
    ]
    chosen = [one for one in lists if name in (None, one)]
    if len(chosen) != 1:
        raise KillickError(
            f"`embeddings` needs one column with a list of numbers in each row, and {path} has "
            f"{', '.join(map(repr, lists)) or 'none'}"
        )
    return from_lists(table.to_table(columns=chosen).column(0))


def can_read_again(path: Path) -> bool:
    """Whether it is a file of text, which can be read once more to pair its rows with others."""
    if not path.is_file():
        return False
    with open_source(path) as source:
        return formats.format_of(source) not in formats.COUNT_FORMATS


def read_embeddings(where: str, table: Path | None) -> Array:
    """`where` is a file, or a column of the table."""
    path = Path(where)
    if path.suffix.lower() == ".npy":
        try:
            stored = np.load(path, mmap_mode="r")
        except (ValueError, EOFError):
            raise KillickError(
                f"{path} is no whole array of numbers; write it with numpy.save"
            ) from None
        return as_array(stored)
    if path.suffix.lower() == ".parquet":
        return _from_parquet(path, None)
    if table is None or path.is_file():
        raise KillickError(
            "`embeddings` takes a .npy file, a .parquet file, or a column of the input"
        )
    return _from_parquet(table, where)
