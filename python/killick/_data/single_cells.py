"""The counts of an AnnData, in memory or backed, a few cells at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from killick._core import KillickError

_ENTRIES_AT_ONCE = 1 << 22
_FIRST_CELLS = 256


def is_anndata(data: Any) -> bool:
    return hasattr(data, "var_names") and hasattr(data, "obsm")


def where_counts_may_be(layers: Iterable[Any], has_raw: bool) -> str:
    """The end of a message about a matrix that holds no counts."""
    names = [*(name for name in layers if name), *["raw"] * has_raw]
    if not names:
        return "topics need the raw counts, as they were before normalize_total, log1p or scale"
    return f"choose the raw counts with `layer`, which may be {' or '.join(map(repr, names))}"


def in_parts(matrix: Any, name: str, remedy: str) -> Iterator[Any]:
    """Runs of a matrix's rows, each of which is checked to hold counts."""
    import scipy.sparse as sp

    if getattr(matrix, "format", None) == "csc":  # Each run of rows would read all the columns.
        matrix = sp.csr_array(matrix.to_memory() if hasattr(matrix, "to_memory") else matrix)
    first, size = 0, _FIRST_CELLS
    while first == 0 or first < matrix.shape[0]:
        part = matrix[first : first + size]
        values = part.data if sp.issparse(part) else np.asarray(part)
        if values.size and (values.min() < 0 or not np.array_equal(values, np.rint(values))):
            raise KillickError(
                f"{name} holds values that are not counts, so it seems to be normalised, logged "
                f"or scaled; {remedy}"
            )
        yield part
        first += size
        size = max(1, min(4 * size, _ENTRIES_AT_ONCE * size // max(values.size, 1)))


@dataclass(frozen=True, eq=False)
class Cells:
    """An AnnData and the layer that has its counts. None is X, and "raw" is raw.X."""

    adata: Any
    layer: str | None = None

    @property
    def _is_raw(self) -> bool:
        return self.layer == "raw" and "raw" not in self.adata.layers and self.adata.raw is not None

    @property
    def vocabulary(self) -> list[str]:
        return [*map(str, (self.adata.raw if self._is_raw else self.adata).var_names)]

    @property
    def ids(self) -> list[str]:
        return [*map(str, self.adata.obs_names)]

    def parts(self) -> Iterator[Any]:
        adata, layer = self.adata, self.layer
        others = (name for name in adata.layers if name != layer)
        remedy = where_counts_may_be(others, adata.raw is not None and not self._is_raw)
        if layer is None or self._is_raw:
            matrix = adata.raw.X if self._is_raw else adata.X
        else:
            matrix = adata.layers.get(layer)
        name = "X" if layer is None else f"the layer {layer!r}"
        if matrix is None:
            raise KillickError(f"this AnnData lacks {name}; {remedy}")
        return in_parts(matrix, name, remedy)


def cells_in(data: Any) -> Cells | None:
    return Cells(data) if is_anndata(data) else data if isinstance(data, Cells) else None


def in_layer(data: Any, layer: str | None) -> Any:
    if layer is not None and not is_anndata(data):
        raise KillickError("`layer` chooses among the matrices of an AnnData, and this is none")
    return data if layer is None else Cells(data, layer)
