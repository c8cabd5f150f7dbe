"""Weighted means with cluster-robust errors.

Cluster c holds the share h_c of a group's weight and has the mean m_c, so the group's mean is
m = Σ h_c m_c. Its variance is estimated by Σ ψ_c², with ψ_c = h_c (m_c − m) / √(1 − h_c). That is
the bias-reduced estimator CR2 of Bell and McCaffrey. Its degrees of freedom are one less than the
effective number of clusters, (Σ h²)² / Σ h⁴, which assumes that a large cluster's mean varies as
much as a small one's. statsmodels has neither, and finds too much when clusters differ in size.

A difference uses Σ (ψ_c − ψ'_c)², so a cluster may have documents in both groups.

A short text is about a topic or it is not, so a small group often has no document of some topic and
no variance to speak of. Two floors allow for that. In a difference, the smaller group's variance is
raised toward what the larger group's clusters show. And a share's interval reaches at least as high
as Wilson's, with the dispersion φ = Var(m_c) / (m (1 − m)) of all groups together.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """Of every topic. The errors are NaN when one cluster is all there is."""

    value: Floats
    error: Floats
    freedom: Floats

    def interval(self, confidence: float, least: float) -> tuple[Floats, Floats]:
        margin = special.stdtrit(self.freedom, (1 + confidence) / 2) * self.error
        return np.maximum(self.value - margin, least), np.minimum(self.value + margin, 1)

    def p_values(self) -> Floats:
        """Two-sided, against zero."""
        t = np.abs(self.value) / np.maximum(self.error, 1e-12)
        return np.asarray(2 * special.stdtr(self.freedom, -t))


class ClusteredMean:
    def __init__(self, values: Floats, weights: Floats, clusters: NDArray[np.intp]) -> None:
        """A row of values for each document. The weights are above zero."""
        self.clusters, member = np.unique(clusters, return_inverse=True)
        totals = np.bincount(member, weights)
        averaging = sp.csr_array((weights / totals[member], (member, np.arange(len(member)))))
        means, h = averaging @ values, totals / totals.sum()
        mean = np.einsum("c,ck->k", h, means)
        self._weight, self._concentration = totals.sum(), np.sum(h**2)
        if h.max() > 1 - 1e-9:
            self._influence, self.freedom = np.full_like(means, np.nan), np.nan
        else:
            self._influence = (h / np.sqrt(1 - h))[:, None] * (means - mean)
            self.freedom = max(1, np.sum(h**2) ** 2 / np.sum(h**4) - 1)
        error = np.sqrt(np.sum(self._influence**2, axis=0))
        self.estimate = Estimate(mean, error, np.full_like(mean, self.freedom))

    def interval(self, confidence: float, dispersion: Floats) -> tuple[Floats, Floats]:
        low, high = self.estimate.interval(confidence, 0)
        mean = np.clip(self.estimate.value, 0, 1)
        reach = special.ndtri((1 + confidence) / 2) ** 2 * dispersion * self._concentration
        wilson = (mean + reach / 2 + np.sqrt(reach * mean * (1 - mean) + reach**2 / 4)) / (
            1 + reach
        )
        return low, np.maximum(high, wilson)

    def _variance_beside(self, other: ClusteredMean) -> Floats:
        own = self.estimate.error**2
        expected = other.estimate.error**2 * self._concentration / other._concentration
        smaller = max(0, 1 - len(self.clusters) / len(other.clusters))
        return np.asarray(own + smaller * np.maximum(expected - own, 0) + 1e-60)

    def minus(self, other: ClusteredMean) -> Estimate:
        shared, mine, theirs = np.intersect1d(
            self.clusters, other.clusters, assume_unique=True, return_indices=True
        )
        own, others = self._variance_beside(other), other._variance_beside(self)
        together = np.sum(self._influence[mine] * other._influence[theirs], axis=0)
        welch = (own + others) ** 2 / (own**2 / self.freedom + others**2 / other.freedom)
        # A cluster in both groups adds to the freedom once.
        both = len(self.clusters) + len(other.clusters)
        return Estimate(
            self.estimate.value - other.estimate.value,
            np.sqrt(np.maximum(own + others - 2 * together, 0)),
            np.maximum(welch * (both - len(shared)) / both, 1),
        )


def dispersion_of(means: Collection[ClusteredMean]) -> Floats:
    observed = possible = np.zeros_like(next(iter(means)).estimate.value)
    for mean in means:
        if not np.isnan(mean.freedom):
            share = mean.estimate.value
            observed = observed + (mean._weight * mean.estimate.error) ** 2
            possible = possible + mean._weight**2 * mean._concentration * share * (1 - share)
    return np.clip(observed / np.maximum(possible, 1e-60), 0, 1)
