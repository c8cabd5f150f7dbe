"""Which topics rise and fall: a slope and a smooth curve for each."""

from __future__ import annotations

import calendar
import datetime
import functools
import itertools
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from killick import _core
from killick._analysis import (
    covariates,
    curves,
    least_squares,
    refits,
    saving,
    shares,
    statements,
    tables,
)
from killick._analysis.collection import Collection, Column
from killick._analysis.controls import Controls, is_collinear
from killick._analysis.curves import CurvePoint
from killick._analysis.effects import Settings
from killick._analysis.fitted import FittedModel
from killick._analysis.least_squares import Problem
from killick._analysis.refits import Claim
from killick._analysis.sample import Sample, count_distinct
from killick._analysis.shares import DocumentShares, Floats, Integers
from killick._base.public import public
from killick._core import KillickError
from killick._io import output_kinds

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A curve's knots are at quantiles of the dates, so a thin period has none of its own.
# A cluster counts once for each of its dates.
_MOST_KNOTS, _CLUSTERS_FOR_A_KNOT = 10, 15


@public
class Trend(NamedTuple):
    """How one topic's share changes over time. What cannot be estimated is NaN.

    Attributes
    ----------
    topic : int
        The topic's id.
    name : str
        The topic's name.
    slope : float
        The change in its share in a year, by the straight line that fits best. A slope of 0.01 is
        one percentage point a year.
    low : float
        The lower end of the slope's interval.
    high : float
        Its upper end.
    p : float
        The two-sided p-value of the slope.
    q : float
        That p-value adjusted for the number of topics, by Benjamini and Hochberg's method.
    same_sign : float
        With `refits`, the share of them in which the slope kept its sign.
    """

    topic: int
    name: str
    slope: float
    low: float
    high: float
    p: float
    q: float
    same_sign: float = math.nan


@public
@dataclass
class Trends(saving.Drawable):
    """The topics' changes over time, as `TopicModel.trends` gives them.

    Attributes
    ----------
    rows : list of Trend
        One for each topic, from the steepest rise to the steepest fall.
    first : datetime.date
        The earliest date.
    last : datetime.date
        The latest date.
    confidence : float
        The confidence of the intervals.
    method : str
        A paragraph that states the estimator, the controls, the clusters and what was left out.
    left_out : dict of str to int
        The number of documents that were left out for each reason.
    warnings : list of str
        Reasons to read the figures with care.
    refits : int
        How many times the analysis was repeated with refitted topics.
    """

    _COMMAND: ClassVar[str] = "trends"
    _KIND: ClassVar[output_kinds.Kind] = output_kinds.TRENDS

    rows: list[Trend] = field(repr=False)
    first: datetime.date
    last: datetime.date
    confidence: float
    method: str
    left_out: dict[str, int]
    warnings: list[str]
    _curves: Callable[[], list[CurvePoint]] = field(repr=False, compare=False)
    refits: int = 0

    def curves(self) -> list[CurvePoint]:
        """Fit a smooth curve to each topic's share, with the same controls.

        A curve shows a rise and fall that a slope would hide. It is a natural cubic spline.

        Returns
        -------
        list of CurvePoint
            50 points for each topic.
        """
        return self._curves()

    def columns(self) -> dict[str, Any]:
        """Arrange the rows as columns.

        Returns
        -------
        dict
            The values of each field of `Trend`.
        """
        return refits.columns_of(self, Trend._fields)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the slopes as a table, or the curves as a figure.

        Parameters
        ----------
        path : str or path
            The suffix chooses a table (.csv, .tsv, .parquet or .tex) or a figure (.svg or .png).
        """
        saving.save(self, path)

    def _claims(self) -> list[Claim]:
        return [Claim.if_tested(row.topic, None, row.slope, row.p) for row in self.rows]

    def _table(self) -> tables.Table:
        return tables.of_trends(self)

    def _figure(self) -> Figure:
        from killick._analysis import figures

        rank = {row.topic: place for place, row in enumerate(self.rows)}
        points = sorted(self.curves(), key=lambda point: rank[point.topic])
        return figures.of_curves(points, "date", f"Smooth curves with bands. {self.method}")


def _days(column: Column, sample: Sample, date_order: str | None) -> Floats:
    """The ordinal of each usable entry's day."""
    dates = sample.dates(sample.estimates.column(column), date_order)
    usable = filter(None, itertools.compress(dates, sample.usable))
    return np.array([date.day.toordinal() for date in usable], float)


def _years(days: Floats) -> Floats:
    """With the fraction that has passed, so that each first of January is a whole number."""
    distinct, places = np.unique(days, return_inverse=True)
    years = []
    for day in map(datetime.date.fromordinal, distinct.astype(int)):
        passed = day.timetuple().tm_yday - 1
        years.append(day.year + passed / (365 + calendar.isleap(day.year)))
    return np.array(years)[places]


def _curves(
    problem: Problem, controls: Controls, days: Floats, clusters: Integers
) -> list[CurvePoint]:
    from scipy.interpolate import CubicSpline

    grid = np.round(curves.grid_over(days))
    dated_clusters = count_distinct(clusters * datetime.date.max.toordinal() + days)
    count = np.clip(dated_clusters // _CLUSTERS_FOR_A_KNOT, 2, _MOST_KNOTS)
    inner = np.quantile(days, np.linspace(0, 1, count)[1:-1], method="nearest")
    knots = np.unique([grid[0], *inner.clip(grid[0], grid[-1]), grid[-1]])
    # Each column is the spline that is 1 at one knot and 0 at the others, and flat outside.
    basis = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    design = least_squares.side_by_side(
        [least_squares.dense(basis(days.clip(knots[0], knots[-1])))], controls.blocks
    )
    found = problem.solve(design, [(weights, _core.Purpose.share) for weights in basis(grid)])
    return curves.points_of(problem, [datetime.date.fromordinal(int(day)) for day in grid], found)


def measure(
    model: FittedModel,
    documents: Collection,
    estimates: DocumentShares,
    settings: Settings,
    topics: Iterable[int | str] | None = None,
) -> Trends:
    if documents.date is None:
        raise KillickError("a trend needs each document's date; give it with `date`")
    places = model.places_of(topics)
    sample = Sample.of(estimates, documents)
    given = covariates.of_sample(documents.covariates, sample)
    days = _days(documents.date, sample, settings.date_order)
    first, last = (datetime.date.fromordinal(int(day)) for day in (days.min(), days.max()))
    if first == last:
        raise KillickError(f"every document has the same {documents.date.name}, so none can change")

    observed = sample.observations(None, settings.weight)
    problem = Problem(model, sample.estimates, observed, places, settings.confidence)
    controls = Controls(given, sample)
    years = _years(days)
    line = least_squares.dense(np.column_stack([np.ones(len(years)), years - np.median(years)]))
    [slopes] = controls.solve(problem, [line], [(np.array([0.0, 1.0]), _core.Purpose.test)])
    if is_collinear(slopes):
        raise KillickError(
            f"the controls ({controls.names}) determine the {documents.date.name}, so no change "
            "over time is left to measure; leave one of them out"
        )

    warnings = [*sample.warnings, *statements.warnings_about(problem, sample)]
    if slopes.support == _core.Support.one_cluster:
        warnings.append("the slopes rest on a single cluster, which gives no interval")
    elif statements.has_few_clusters(slopes.freedom):
        warnings.append(statements.of_few_clusters("behind the slopes"))
    ids, names = model.core.ids, model.core.names
    figures = zip(places, slopes.value, slopes.low, slopes.high, slopes.p, slopes.q, strict=True)
    rows = [Trend(ids[place], names[place], *rest) for place, *rest in figures]
    sentences = [
        f"{statements.REGRESSION}, for dates from {first} to {last}",
        controls.sentence,
        *statements.of_method(problem, documents, sample, settings.weight),
    ]
    return Trends(
        rows=sorted(rows, key=lambda row: -row.slope),
        first=first,
        last=last,
        confidence=settings.confidence,
        method=statements.paragraph(sentences, sample.left_out),
        left_out=sample.left_out,
        warnings=warnings,
        _curves=functools.partial(_curves, problem, controls, days, sample.clusters[sample.usable]),
    )


def of_model(
    model: FittedModel,
    documents: Collection,
    settings: Settings,
    topics: Iterable[int | str] | None,
    refit_count: int = 0,
) -> Trends:
    ids = model.ids_of(topics)

    def analyse(own: FittedModel, counted: Collection) -> Trends:
        return measure(own, counted, shares.estimate(own, counted), settings, ids)

    return refits.with_refits(analyse, model, documents, refit_count, documents.embedded)
