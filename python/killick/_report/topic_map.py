"""Places topics on a plane, near those that they share documents with."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph

_NEIGHBOURS = 3
# Of the meetings that chance would give. It keeps topics that meet hardly anything from looking
# close by accident.
_SHRINKAGE = 0.05
# Two topics are _NEAREST + 1 / (_LEAST_LIFT + lift) apart, so that none overlap and none fly off.
_NEAREST, _LEAST_LIFT = 0.15, 0.6
# A step costs k², so a large model gets fewer.
_FEWEST_STEPS, _MOST_STEPS, _MOST_WORK = 10, 300, 30_000_000


def lifts(joint: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much more often two different topics meet than their other meetings would suggest."""
    between = joint - np.diag(np.diag(joint))
    totals = between.sum(axis=1)
    shrinkage = _SHRINKAGE * np.outer(joint.sum(axis=1), joint.sum(axis=1)) + 1e-12
    expected = np.outer(totals, totals) / max(totals.sum(), 1e-12)
    return np.asarray(between / (expected + shrinkage))


def neighbours(lift: NDArray[np.float64]) -> list[list[int]]:
    nearest = np.argsort(-lift, axis=1, kind="stable")[:, :_NEIGHBOURS]
    return [[j for j in row.tolist() if lift[i, j] > 1] for i, row in enumerate(nearest)]


def positions(lift: NDArray[np.float64]) -> NDArray[np.float64]:
    """Stress majorisation of the path lengths between topics, from classical scaling."""
    k = len(lift)
    if k < 3:
        return np.column_stack([np.arange(k), np.zeros(k)])
    wanted = csgraph.shortest_path(_NEAREST + 1 / (_LEAST_LIFT + lift), directed=False)
    centring = np.eye(k) - 1 / k
    values, vectors = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    points += np.random.default_rng(0).normal(0, 0.01, points.shape)
    weights = (1 - np.eye(k)) / np.maximum(wanted, 0.1) ** 3
    for _ in range(max(_FEWEST_STEPS, min(_MOST_STEPS, _MOST_WORK // k**2))):
        offsets = points[:, None] - points
        stretch = wanted / np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        targets = points + stretch[..., None] * offsets
        pulled = np.einsum("ij,ijd->id", weights, targets) / weights.sum(axis=1)[:, None]
        points = (points + pulled) / 2
    return np.asarray(points)
