"""Predicted shares along a number or a date."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from killick import _core
from killick._analysis.least_squares import Problem
from killick._analysis.shares import Floats
from killick._base.public import public

_POINTS = 50
# The few documents at either end would set a chart's scale, and say little about its curve.
_LEFT_OFF_EACH_END = 0.005


@public
class CurvePoint(NamedTuple):
    """A topic's predicted share at one point of a curve. What cannot be estimated is NaN.

    Attributes
    ----------
    topic : int
        The topic's id.
    name : str
        The topic's name.
    at : float or datetime.date
        The number or the day.
    share : float
        The mean share that the documents would have there, with all else as it is.
    low : float
        The lower end of the interval for this one point.
    high : float
        Its upper end.
    """

    topic: int
    name: str
    at: float | datetime.date
    share: float
    low: float
    high: float


def grid_over(numbers: Floats) -> Floats:
    low, high = np.quantile(numbers, [_LEFT_OFF_EACH_END, 1 - _LEFT_OFF_EACH_END], method="nearest")
    if low == high:
        low, high = numbers.min(), numbers.max()
    return np.linspace(low, high, _POINTS)


def points_of(
    problem: Problem,
    grid: Sequence[float | datetime.date],
    found: Sequence[_core.ContrastEstimate],
) -> list[CurvePoint]:
    """Every point of the first topic, then of the second, and so on."""
    ids, names = problem.model.core.ids, problem.model.core.names
    figures = np.array([(one.value, one.low, one.high) for one in found])
    return [
        CurvePoint(ids[place], names[place], at, *figures[point, :, topic].tolist())
        for topic, place in enumerate(problem.places)
        for point, at in enumerate(grid)
    ]
