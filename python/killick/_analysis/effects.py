"""Topic shares by group and over time. include/killick/effects.h states the statistics."""

from __future__ import annotations

import datetime
import itertools
import math
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from killick import _core
from killick._analysis import (
    covariates,
    dates,
    least_squares,
    refits,
    saving,
    shares,
    statements,
    tables,
)
from killick._analysis.collection import Collection, Column, categories, category, keep_groups
from killick._analysis.controls import Controls, is_collinear
from killick._analysis.fitted import FittedModel
from killick._analysis.least_squares import Problem
from killick._analysis.listing import first_few, largest_groups
from killick._analysis.refits import Claim
from killick._analysis.sample import Sample
from killick._analysis.shares import DocumentShares, Floats, Integers
from killick._base import checks
from killick._base.public import public
from killick._core import KillickError
from killick._io import output_kinds

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_GROUPS = 1000
_MOST_ROWS = 2_000_000
# The share in a period of fewer clusters is mostly chance, so a chart may cut it off.
CLUSTERS_TO_SET_A_SCALE = 5
_DIFFERENCES = ("difference", "difference_low", "difference_high", "p", "q")
_FIGURES = ("share", "low", "high", *_DIFFERENCES)

Cell = tuple[str, str]
"""A period and a group. Either is empty if the comparison has none."""


@dataclass(frozen=True)
class Settings:
    weight: str = "documents"
    per: str | int | None = None
    date_order: str | None = None
    only: Iterable[Any] | None = None
    reference: Any = None
    confidence: float = 0.95

    def __post_init__(self) -> None:
        checks.one_of("weight", self.weight, statements.WEIGHTS)
        checks.chance("confidence", self.confidence)
        if isinstance(self.per, str):
            checks.one_of("per, if not a number of years,", self.per, dates.UNITS)
        elif self.per is not None:
            checks.whole("per", self.per, 1, 1000)


@public
class Effect(NamedTuple):
    """One topic's share in one group and period. What cannot be estimated is NaN.

    Attributes
    ----------
    topic : int
        The topic's id.
    name : str
        The topic's name.
    period : str or None
        The period, if there are dates.
    group : str or None
        The group, if there are groups.
    documents : int
        The number of whole documents, however they were split.
    clusters : int
        The number of independent clusters that they form.
    share : float
        The topic's mean share of these documents. With controls, it is the mean that all the
        documents would have if they were in this group and period.
    low : float
        The lower end of the share's interval.
    high : float
        Its upper end.
    difference : float
        The share, less that of the reference group in the same period.
    difference_low : float
        The lower end of the difference's interval.
    difference_high : float
        Its upper end.
    p : float
        The two-sided p-value of the difference.
    q : float
        That p-value adjusted for all the table's comparisons, by Benjamini and Hochberg's method.
    same_sign : float
        With `refits`, the share of them in which the difference kept its sign.
    """

    topic: int
    name: str
    period: str | None
    group: str | None
    documents: int
    clusters: int
    share: float
    low: float
    high: float
    difference: float
    difference_low: float
    difference_high: float
    p: float
    q: float
    same_sign: float = math.nan


@public
@dataclass
class Effects(saving.Drawable):
    """Topic shares by group and period, as `TopicModel.effects` gives them.

    Attributes
    ----------
    rows : list of Effect
        One for each topic, period and group. `pandas.DataFrame` makes a table of them.
    by : str or None
        The name of the column of groups, if there are groups.
    groups : list of str
        The groups, the largest first.
    reference : str or None
        The group from which differences are measured.
    periods : dict of str to datetime.date
        The periods in order, each with its first day.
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

    _COMMAND: ClassVar[str] = "effects"
    _KIND: ClassVar[output_kinds.Kind] = output_kinds.EFFECTS

    rows: list[Effect] = field(default_factory=list, repr=False)
    by: str | None = None
    groups: list[str] = field(default_factory=list)
    reference: str | None = None
    periods: dict[str, datetime.date] = field(default_factory=dict)
    confidence: float = 0.95
    method: str = ""
    left_out: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    refits: int = 0

    def columns(self) -> dict[str, Any]:
        """Arrange the rows as columns, without those that do not apply.

        Returns
        -------
        dict
            The values of each field of `Effect`. There is no period without dates, no group without
            groups, and no difference unless there are two groups or more.
        """
        table = refits.columns_of(self, Effect._fields)
        if not self.periods:
            del table["period"]
        if not self.by:
            del table["group"]
        if len(self.groups) < 2:
            for name in _DIFFERENCES:
                del table[name]
        return table

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the comparison as a table or a figure.

        Parameters
        ----------
        path : str or path
            The suffix chooses a table (.csv, .tsv, .parquet or .tex) or a figure (.svg or .png). A
            figure shows the seven largest groups.
        """
        saving.save(self, path)

    def _claims(self) -> list[Claim]:
        return [
            Claim.if_tested(row.topic, (row.period, row.group), row.difference, row.p)
            for row in self.rows
        ]

    def _table(self) -> tables.Table:
        return tables.of_effects(self)

    def _figure(self) -> Figure:
        from killick._analysis import figures

        return figures.of_effects(self)


def _plain(group: str) -> str:
    """Without what a slip in typing changes. Signs stay, as in the grades A+ and A-."""
    return unicodedata.normalize("NFKC", group).casefold().strip(" .,;:!?'\"。")


def _groups(column: Column, settings: Settings, sample: Sample, result: Effects) -> list[str]:
    groups = categories(column.values)
    sample.keep([*map(bool, groups)], f"with no {column.name}")
    present = Counter(itertools.compress(groups, sample.usable))
    if "NA" in present and settings.only is None:
        result.warnings.append("NA is taken for a group; if it means missing, leave it empty")
    reference = None if settings.reference is None else category(settings.reference)
    if reference and reference not in present:
        listed = largest_groups(present)
        raise KillickError(f"{reference!r} is not among the groups compared; there are {listed}")
    if len(present) > _MOST_GROUPS:
        raise KillickError(
            f"the column {column.name!r} has {len(present):,} values, over the limit of "
            f"{_MOST_GROUPS:,} groups; is it an id?"
        )
    result.by = column.name
    result.groups = sorted(present, key=lambda group: (-present[group], group))
    result.reference = reference or result.groups[0]
    spellings = Counter(map(_plain, present))
    if alike := [repr(group) for group in result.groups if spellings[_plain(group)] > 1]:
        result.warnings.append(
            f"the groups {first_few(alike)} differ only in case, width or punctuation"
        )
    return groups


def _periods(column: Column, settings: Settings, sample: Sample, result: Effects) -> list[str]:
    days = sample.dates(column, settings.date_order)
    used = set(filter(None, itertools.compress(days, sample.usable)))
    clusters = sample.observations(None).clusters
    unit = dates.choose_unit(used, clusters, settings.per)
    periods = {day: dates.period_of(day.day, unit) for day in used}
    result.periods = {name: start for start, name in sorted(set(periods.values()))}
    return [periods[day][1] if day in periods else "" for day in days]


def cells_of(
    documents: Collection, sample: Sample, settings: Settings, result: Effects
) -> tuple[list[Cell], Integers]:
    """The cells in the table's order, and the number of each usable entry's."""
    groups = periods = [""] * len(sample.usable)
    if documents.group:
        groups = _groups(sample.estimates.column(documents.group), settings, sample, result)
    if documents.date:
        periods = _periods(sample.estimates.column(documents.date), settings, sample, result)
    own = [*itertools.compress(zip(periods, groups, strict=True), sample.usable)]
    rank = {group: place for place, group in enumerate(result.groups)}
    cells = sorted({*own}, key=lambda cell: (result.periods.get(cell[0], 0), rank.get(cell[1], 0)))
    numbers = {cell: number for number, cell in enumerate(cells)}
    return cells, np.array([numbers[cell] for cell in own])


def _references(cells: list[Cell], reference: str | None) -> list[int | None]:
    """For each cell of another group, the number of the reference group's in the same period."""
    numbers = {period: number for number, (period, group) in enumerate(cells) if group == reference}
    return [None if group == reference else numbers.get(period) for period, group in cells]


def name_of(cell: Cell) -> str:
    return " ".join(filter(None, cell))


def _warn_of_cells(summaries: dict[Cell, _core.CellSummary], result: Effects) -> None:
    found = {name_of(cell): summary for cell, summary in summaries.items()}
    if empty := [name for name, cell in found.items() if cell.only_dropped]:
        result.warnings.append(f"dropped topics leave no text to share out in {first_few(empty)}")
    if alone := [name for name, cell in found.items() if math.isnan(cell.freedom)]:
        longer = "; longer periods would help" if result.periods else ""
        result.warnings.append(f"one cluster gives no interval, as in {first_few(alone)}{longer}")
    if few := [name for name, cell in found.items() if statements.has_few_clusters(cell.freedom)]:
        result.warnings.append(statements.of_few_clusters(f"in {first_few(few)}"))


def _adjusted_figures(
    problem: Problem,
    controls: Controls,
    summaries: dict[Cell, _core.CellSummary],
    cell_numbers: Integers,
    result: Effects,
) -> Floats:
    """The figures of every `Effect`, from a regression on the cells and the controls."""
    cells = [*summaries]
    if len(cells) > _core.MAX_DESIGN_COLUMNS:
        raise KillickError(
            f"with controls there may be at most {_core.MAX_DESIGN_COLUMNS:,} pairs of a group and "
            "a period; use longer periods"
        )
    pairs = [
        (cell, reference)
        for cell, reference in enumerate(_references(cells, result.reference))
        if reference is not None
    ]
    unit = np.eye(len(cells))
    contrasts = [(row, _core.Purpose.share) for row in unit]
    contrasts += [(unit[cell] - unit[reference], _core.Purpose.test) for cell, reference in pairs]
    found = controls.solve(problem, [least_squares.indicators(cell_numbers, len(cells))], contrasts)
    adjusted, differences = found[: len(cells)], found[len(cells) :]
    if all(map(is_collinear, found)):
        raise KillickError(
            f"the controls ({controls.names}) determine what is compared, so no difference is left "
            "to measure; leave one of them out"
        )

    figures = np.full((len(problem.places), len(cells), len(_FIGURES)), np.nan)
    for cell, (share, summary) in enumerate(zip(adjusted, summaries.values(), strict=True)):
        figures[:, cell, 0] = share.value
        if summary.clusters > 1:
            figures[:, cell, 1:3] = np.transpose([share.low, share.high])
    unsound = set()
    for (cell, _), one in zip(pairs, differences, strict=True):
        figures[:, cell, 3:] = np.transpose([one.value, one.low, one.high, one.p, one.q])
        if one.support != _core.Support.sound or statements.has_few_clusters(one.freedom):
            unsound.add(cell)
    if any(map(is_collinear, found)):
        result.warnings.append(
            f"some figures are missing, because the controls ({controls.names}) determine part of "
            "what is compared"
        )
    elif thin := [name_of(cells[cell]) for cell in sorted(unsound)]:
        result.warnings.append(
            f"with the controls held fixed, few clusters are left to compare for {first_few(thin)}"
        )
    return figures.reshape(-1, figures.shape[2])


def check_something_to_compare(documents: Collection, settings: Settings) -> None:
    if documents.group is None and documents.date is None:
        raise KillickError("there is nothing to compare by; give a group (`by`) or a date (`date`)")
    if documents.group is None and (settings.only is not None or settings.reference is not None):
        raise KillickError("`only` and `reference` name groups, so they need `by`")


def compare(
    model: FittedModel,
    documents: Collection,
    estimates: DocumentShares,
    settings: Settings,
    topics: Iterable[int | str] | None = None,
) -> Effects:
    """Of documents that `keep_groups` has filtered. The warnings are left in the result."""
    check_something_to_compare(documents, settings)
    places = model.places_of(topics)
    sample = Sample.of(estimates, documents)
    given = covariates.of_sample(documents.covariates, sample)
    result = Effects(
        confidence=settings.confidence, left_out=sample.left_out, warnings=sample.warnings
    )
    cells, cell_numbers = cells_of(documents, sample, settings, result)
    if len(cells) * len(places) > _MOST_ROWS:
        raise KillickError(f"the table would have over {_MOST_ROWS:,} rows; use longer periods")

    observed = sample.observations(cell_numbers, settings.weight)
    compared = _core.compare_cells(
        estimates.core,
        observed,
        references=_references(cells, result.reference),
        topics=places,
        confidence=settings.confidence,
    )
    summaries = dict(zip(cells, compared.cells, strict=True))
    _warn_of_cells(summaries, result)
    problem = Problem(model, estimates, observed, places, settings.confidence)
    controls = Controls(given, sample)
    figures = compared.figures()
    if given:
        figures = _adjusted_figures(problem, controls, summaries, cell_numbers, result)

    headings = [
        (period or None, group or None, summary.documents, summary.clusters)
        for (period, group), summary in summaries.items()
    ]
    ids, names = model.core.ids, model.core.names
    keys = itertools.product(places, headings)
    result.rows = [
        Effect(ids[place], names[place], *heading, *own.tolist())
        for (place, heading), own in zip(keys, figures, strict=True)
    ]
    result.warnings += statements.warnings_about(problem, sample)
    sentences = [
        statements.REGRESSION if given else statements.ESTIMATOR,
        controls.sentence,
        *statements.of_method(problem, documents, sample, settings.weight),
    ]
    if len(result.groups) > 1:
        sentences.append(f"Differences are from {result.reference}")
    result.method = statements.paragraph(sentences, result.left_out)
    return result


def of_model(
    model: FittedModel,
    documents: Collection,
    settings: Settings,
    topics: Iterable[int | str] | None,
    refit_count: int = 0,
) -> Effects:
    ids = model.ids_of(topics)

    def analyse(own: FittedModel, kept: Collection) -> Effects:
        return compare(own, kept, shares.estimate(own, kept), settings, ids)

    chosen = keep_groups(documents, settings.only, model)
    return refits.with_refits(analyse, model, chosen, refit_count, documents.embedded)
