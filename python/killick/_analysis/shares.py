"""Each document's unbiased estimate of its topic shares, for means and regressions to be taken of.

include/killick/unbiased.h states the estimator.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from killick import _core
from killick._analysis.collection import Collection, Column
from killick._analysis.fitted import FittedModel
from killick._analysis.intervals import Floats, Integers, as_shares
from killick._data import matrices


@dataclass(frozen=True, eq=False)
class DocumentShares:
    """An entry for each whole document, however it was split.

    Only parts that differ in their group, date or cluster stay apart, each with an entry.
    """

    values: Floats
    """Entries x topics. A row may leave [0, 1], and sums to 1 less its share of dropped topics."""
    tokens: Floats
    rows: Integers
    """Where in the collection each entry begins."""
    sources: Integers
    """Each entry's document."""
    fingerprints: NDArray[np.uint64]
    distinct_words: NDArray[np.uint32]
    chances: Floats
    """That another document of the same length has the very same words."""
    resolution: Floats
    """For each topic: 1, or less as far as words cannot tell it from a mixture of others."""

    def column(self, column: Column | None) -> Column | None:
        """A column of the collection, with a value for each entry."""
        if column is None or len(column.values) == len(self.rows):
            return column
        return Column(column.name, [column.values[row] for row in self.rows.tolist()])

    def weights(self, entries: Integers, weight: str, clusters: Integers) -> Floats:
        """Of entries with known words, so that documents, tokens or clusters count equally."""
        tokens = self.tokens[entries]
        if weight == "tokens":
            return tokens
        owners = clusters if weight == "clusters" else self.sources
        _, owner = np.unique(owners[entries], return_inverse=True)
        return tokens / np.bincount(owner, tokens)[owner]

    def overall(self, weight: str = "documents") -> Floats:
        """Each topic's share of all the documents, each of which is taken for a cluster."""
        entries = np.flatnonzero(self.tokens)
        weights = np.zeros(len(self.tokens))
        weights[entries] = self.weights(entries, weight, self.sources)
        totals: Floats = np.einsum("d,dk->k", weights, self.values)
        if totals.sum() <= 0:
            return np.zeros_like(totals)
        return as_shares(totals)


def _entry_of_each_part(documents: Collection) -> Integers:
    columns = filter(None, (documents.group, documents.date, documents.cluster))
    keys = zip(documents.sources or (), *(map(str, c.values) for c in columns), strict=True)
    numbers: dict[tuple[object, ...], int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def estimate(
    model: FittedModel, documents: Collection, counted: _core.CountBatch | None = None
) -> DocumentShares:
    """`counted` spares counting the documents' words again."""
    core, workers = model.core, model.workers()
    if counted is None:
        counted = model.count(documents.data)
    rows = sources = np.arange(counted.documents)
    if documents.sources:
        entries = _entry_of_each_part(documents)
        joining = sp.csr_array((np.ones(len(rows), np.float32), (entries, rows)))
        counted = matrices.from_matrix(joining @ matrices.to_matrix(counted, core.word_count))
        rows = np.unique(entries, return_index=True)[1]
        sources = np.array(documents.sources)[rows]
    found = _core.unbiased_shares(core, counted, workers)
    return DocumentShares(
        values=found.shares(),
        tokens=found.tokens(),
        rows=rows,
        sources=sources,
        fingerprints=found.fingerprints(),
        distinct_words=found.distinct_words(),
        chances=found.chances(),
        resolution=found.resolution(),
    )
