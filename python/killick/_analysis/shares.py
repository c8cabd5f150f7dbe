"""Each document's unbiased estimate of its topic shares, for means and regressions to be taken of.

include/killick/unbiased.h states the estimator.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._analysis.collection import Collection, Column
from killick._analysis.fitted import FittedModel
from killick._core import KillickError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class DocumentShares:
    """An entry for each whole document, however it was split.

    Only parts that differ in some column stay apart, each with an entry.
    """

    core: _core.UnbiasedShares
    rows: Integers
    """Where in the collection each entry begins."""
    sources: Integers
    """Each entry's document."""

    @property
    def values(self) -> Floats:
        """Entries x topics. A row may leave [0, 1], and sums to 1 less its dropped topics."""
        return self.core.shares()

    @property
    def tokens(self) -> Floats:
        return self.core.tokens()

    def column(self, column: Column) -> Column:
        """A column of the collection, with a value for each entry."""
        return column if len(column.values) == len(self.rows) else column.at(self.rows.tolist())

    def overall(self, weight: str = "documents") -> Floats:
        """Each topic's share of all the documents, each of which is taken for a cluster."""
        return _core.overall_shares(self.core, sources=self.sources, weight=_core.Weight[weight])


def _entry_of_each_part(documents: Collection) -> list[int]:
    columns = filter(
        None, (documents.group, documents.date, documents.cluster, *documents.covariates)
    )
    keys = zip(documents.sources or (), *(map(str, c.values) for c in columns), strict=True)
    numbers: dict[tuple[object, ...], int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def estimate(
    model: FittedModel,
    documents: Collection,
    counted: _core.CountBatch | None = None,
    join_parts: bool = True,
) -> DocumentShares:
    """`counted` spares counting the documents' words again."""
    if not documents.ids:
        raise KillickError("there are no documents")
    if counted is None:
        counted = model.count(documents.embedded)
    rows = sources = np.arange(counted.documents)
    entries = None
    if documents.sources:
        if join_parts:
            entries = _entry_of_each_part(documents)
            rows = np.unique(entries, return_index=True)[1]
        sources = np.array(documents.sources)[rows]
    core = (model.children or model).core
    found = _core.unbiased_shares(core, counted, joined_rows=entries, workers=model.workers())
    if model.children:
        found = _core.sum_unbiased_by_parent(core, found)
    return DocumentShares(core=found, rows=rows, sources=sources)
