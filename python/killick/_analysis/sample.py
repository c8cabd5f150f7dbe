"""The documents that an analysis uses, their clusters, and the count of those left out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._analysis import dates
from killick._analysis.collection import Collection, Column, categories
from killick._analysis.date_reading import Date, read_dates
from killick._analysis.shares import DocumentShares, Integers
from killick._core import KillickError


def count_distinct(numbers: NDArray[Any]) -> int:
    """By sorting, since the hashing of `np.unique` is far slower on a million numbers."""
    return int(np.count_nonzero(np.diff(np.sort(numbers)))) + min(len(numbers), 1)


class Sample:
    """The entries of the estimates that are still to be compared, with their clusters."""

    def __init__(self, estimates: DocumentShares, cluster: Column | None) -> None:
        self.estimates = estimates
        self.left_out: dict[str, int] = {}
        self.warnings: list[str] = []
        self.usable = np.ones(len(estimates.rows), bool)
        self.keep(estimates.tokens > 0, "with no known words")
        self._named = cluster is not None
        self.clusters = estimates.sources if cluster is None else self._numbered(cluster)

    @classmethod
    def of(cls, estimates: DocumentShares, documents: Collection) -> Sample:
        return cls(estimates, documents.cluster and estimates.column(documents.cluster))

    def _numbered(self, column: Column) -> Integers:
        names = ["" if name == "NA" else name for name in categories(column.values)]
        if lacking := self.documents([not name for name in names]):
            self.warnings.append(
                f"{lacking:,} documents have no {column.name}, and are clustered by source"
            )
        # In the order of the names, so that the order of the rows decides nothing.
        numbers = {name: number for number, name in enumerate(sorted({*names} - {""}))}
        return _core.join_clusters(
            sources=self.estimates.sources, names=[numbers.get(name, -1) for name in names]
        )

    def documents(self, entries: Any) -> int:
        """How many whole documents those entries come from."""
        return count_distinct(self.estimates.sources[entries])

    def keep(self, kept: Any, reason: str) -> None:
        """Leaves the other entries out, and counts them under that reason."""
        if lost := self.documents(self.usable & ~np.array(kept, bool)):
            self.left_out[reason] = lost
        self.usable &= np.array(kept, bool)
        if not self.usable.any():
            why = ", ".join(f"{count:,} {cause}" for cause, count in self.left_out.items())
            raise KillickError(f"no documents are left to compare: {why}")

    def dates(self, column: Column, order: str | None) -> Sequence[Date | None]:
        """Each entry's date. Those that have none, or a stray one, are left out."""
        days = read_dates(column.values, column.name, order)
        self.keep([day is not None for day in days], f"with no {column.name}")
        in_use = [day if usable else None for day, usable in zip(days, self.usable, strict=True)]
        if stray := dates.strays(in_use, self.estimates.sources.tolist()):
            self.keep([day not in stray for day in days], f"with a stray {column.name}")
            self.warnings.append(dates.stray_warning(stray, column.name))
        return days

    def observations(self, cells: Integers | None, weight: str = "tokens") -> _core.Observations:
        """Given the number of each usable entry's cell, if any. Duplicates become one."""
        entries = np.flatnonzero(self.usable)
        return _core.observe(
            self.estimates.core,
            rows=entries,
            cells=np.zeros_like(entries) if cells is None else cells,
            sources=self.estimates.sources[entries],
            clusters=self.clusters[entries],
            weight=_core.Weight[weight],
            named=self._named,
        )
