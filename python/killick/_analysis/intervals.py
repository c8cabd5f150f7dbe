"""Weighted means with cluster-robust errors, as R's clubSandwich gives them for `lm` with weights.

Observations y with weights u that sum to 1 have the mean m = uᵀy and the residuals Ry, where
R = I − 1uᵀ. The variance of m is estimated by Σ ψ_c², over the clusters c, with

    ψ_c = a_cᵀ (y_c − m)   and   a_c = (RRᵀ)_cc^−½ u_c.

That is CR2 (Bell and McCaffrey, 2002; Pustejovsky and Tipton, 2018). The block (RRᵀ)_cc differs
from I only in the plane of 1 and u_c, so its root is that of a 2 × 2 matrix.

Satterthwaite's degrees of freedom are (tr P)² / ‖P‖², where P is the covariance of the ψ_c for
independent observations of variance 1. Its diagonal is P_cc = ‖u_c‖², and elsewhere

    P_cd = −(s_c r_d + r_c s_d),   with s_c = 1ᵀa_c and r_c = u_cᵀa_c − ‖u‖² s_c / 2,

so running sums give ‖P‖² in time linear in the clusters. A difference of two means has ψ − ψ' and
P + P' in their place, which lets a cluster have observations in both.

A text is mostly about a topic or not at all, so a small group often lacks a rare topic by chance,
and then shows almost no variance. Its intervals would cover as little as 75% of the time. So, as in
Wilson's interval, a share's variance is taken to grow as φ m (1 − m) Σ h_c², where h_c is a
cluster's part of the weight and the dispersion φ is that of all groups together. This only ever
widens an interval, on one side, and only while a share's error is over a tenth of the share.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

# With so many, a share's error is a tenth of it. Until then its skew costs skewed clusters about
# two points of coverage.
_ENOUGH_EVENTS = 100
# Single precision leaves about this much rounding in a share, which is no finding.
_LEAST_ERROR = 1e-6


@dataclass(frozen=True)
class Estimate:
    """Of every topic. The errors are NaN when one cluster is all there is."""

    value: Floats
    error: Floats
    freedom: float
    variance_slope: Floats | float = 0.0
    """κ: were the truth larger than the value by Δ, the variance would be larger by κΔ."""
    shift: Floats | float = 0.0
    """How far the value was moved from the mean. Intervals and tests hold for both of them."""

    def interval(self, confidence: float, least: float) -> tuple[Floats, Floats]:
        quantile = (1 + confidence) / 2
        margin = special.stdtrit(self.freedom, quantile) * self.error
        # The roots of Δ² = z² (variance + κΔ), which lean to the side where the variance grows.
        z = special.ndtri(quantile)
        lean = z**2 * self.variance_slope / 2
        reach = np.hypot(lean, z * self.error)
        low = self.value - np.maximum(self.shift, 0) - np.maximum(margin, reach - lean)
        high = self.value - np.minimum(self.shift, 0) + np.maximum(margin, reach + lean)
        return np.maximum(low, least), np.minimum(high, 1)

    def p_values(self) -> Floats:
        """Two-sided, against zero. Each is below 1 − confidence if the interval leaves zero out."""
        ends = self.value, self.value - self.shift
        nearest = np.clip(0, np.minimum(*ends), np.maximum(*ends))
        size, error = np.abs(nearest), np.maximum(self.error, _LEAST_ERROR)
        error_at_zero = np.sqrt(error**2 + np.maximum(-self.variance_slope * nearest, 0))
        tails = special.stdtr(self.freedom, -size / error), special.ndtr(-size / error_at_zero)
        return np.asarray(2 * np.maximum(*tails))


def _adjusted_weights(weights: Floats, member: Integers) -> Floats:
    """The a_c side by side, for two clusters or more."""
    sizes, totals = np.bincount(member), np.bincount(member, weights)
    deviations = weights - (totals / sizes)[member]
    spreads = np.bincount(member, deviations**2)
    squares = np.bincount(member, weights**2)
    corner = 1 - 2 * totals + sizes * squares.sum()
    root_determinant = np.sqrt((1 - totals) ** 2 + sizes * (squares.sum() - squares))
    divisors = root_determinant * np.sqrt(1 + corner + 2 * root_determinant)
    levels = ((1 + root_determinant) * totals / sizes + spreads) / divisors
    slopes = (totals + corner + root_determinant) / divisors
    return np.asarray(levels[member] + slopes[member] * deviations)


def _covariance_product(first: Floats, second: Floats) -> float:
    """Σ P_cd P'_cd, from the rows P_cc, s and r of each for the same clusters."""
    (diagonal, s, r), (other_diagonal, other_s, other_r) = first, second
    factors = np.array([s * other_s, s * other_r, r * other_s, r * other_r])
    below = np.sum(factors[:, 1:] * np.cumsum(factors[::-1, :-1], axis=1))
    return float(np.sum(diagonal * other_diagonal) + 2 * below)


class ClusteredMean:
    def __init__(self, values: Floats, weights: Floats, clusters: Integers) -> None:
        """A row of values for each observation. The weights are above zero."""
        self.clusters, member = np.unique(clusters, return_inverse=True)
        self.weight = weights.sum()
        weights = weights / self.weight
        mean = np.einsum("d,dk->k", weights, values)
        if len(self.clusters) > 1:
            adjusted = _adjusted_weights(weights, member)
        else:
            adjusted = np.full_like(weights, np.nan)
        summing = sp.csr_array((adjusted, (member, np.arange(len(member)))))
        s = np.bincount(member, adjusted)
        self._influence = summing @ values - np.outer(s, mean)
        diagonal = np.bincount(member, weights**2)
        self._trace = diagonal.sum()
        self._covariance = np.array([diagonal, s, summing @ weights - self._trace * s / 2])
        self._square_norm = _covariance_product(self._covariance, self._covariance)
        self.concentration = np.sum(np.bincount(member, weights) ** 2)
        error = np.sqrt(np.sum(self._influence**2, axis=0))
        freedom = self._trace**2 / self._square_norm if len(self.clusters) > 1 else np.nan
        self.estimate = Estimate(mean, error, freedom)

    def minus(self, other: ClusteredMean) -> Estimate:
        places = np.searchsorted(other.clusters, self.clusters).clip(max=len(other.clusters) - 1)
        mine = np.flatnonzero(other.clusters[places] == self.clusters)
        theirs = places[mine]
        together = np.sum(self._influence[mine] * other._influence[theirs], axis=0)
        variance = self.estimate.error**2 + other.estimate.error**2 - 2 * together
        overlap = _covariance_product(self._covariance[:, mine], other._covariance[:, theirs])
        square_norm = self._square_norm + other._square_norm + 2 * overlap
        return Estimate(
            self.estimate.value - other.estimate.value,
            np.sqrt(np.maximum(variance, 0)),
            (self._trace + other._trace) ** 2 / square_norm,
        )


def dispersion_of(means: Collection[ClusteredMean]) -> Floats:
    """φ, for each topic."""
    observed = possible = np.zeros_like(next(iter(means)).estimate.value)
    for mean in means:
        if not np.isnan(mean.estimate.error).any():
            share = np.clip(mean.estimate.value, 0, 1)
            observed = observed + (mean.weight * mean.estimate.error) ** 2
            possible = possible + mean.weight**2 * mean.concentration * share * (1 - share)
    return np.divide(observed, possible, out=np.ones_like(observed), where=possible > observed)


def as_shares(means: Floats) -> Floats:
    """Of all the topics. Negative means become zero, and the rest are scaled to sum to 1."""
    positive = np.maximum(means, 0)
    return np.asarray(positive / positive.sum())


def share_of(mean: ClusteredMean, dispersion: Floats) -> Estimate:
    """Scaling takes more from a noisy group, so the interval allows for the unscaled mean too."""
    share, unscaled = as_shares(mean.estimate.value), np.clip(mean.estimate.value, 0, 1)
    one_event = dispersion * mean.concentration
    rare = np.minimum(unscaled, 1 - unscaled) < _ENOUGH_EVENTS * one_event
    slope = rare * one_event * (1 - 2 * unscaled)
    return replace(mean.estimate, value=share, variance_slope=slope, shift=share - unscaled)


def difference_of(mean: ClusteredMean, base: ClusteredMean, dispersion: Floats) -> Estimate:
    """Between the two shares."""
    share, base_share = share_of(mean, dispersion), share_of(base, dispersion)
    # A change in the difference falls mostly on the less certain share.
    part = mean.concentration / (mean.concentration + base.concentration)
    return replace(
        mean.minus(base),
        value=share.value - base_share.value,
        variance_slope=part * share.variance_slope - (1 - part) * base_share.variance_slope,
        shift=share.shift - base_share.shift,
    )
