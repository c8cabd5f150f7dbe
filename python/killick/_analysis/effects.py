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
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from killick import _core
from killick._analysis import dates, shares
from killick._analysis.collection import Collection, Column, category, keep_groups, several
from killick._analysis.date_reading import read_dates
from killick._analysis.fitted import FittedModel
from killick._analysis.listing import first_few, largest_groups
from killick._analysis.sample import Sample
from killick._analysis.shares import DocumentShares, Integers
from killick._base import checks
from killick._base.public import public
from killick._core import KillickError
from killick._io import output, output_kinds
from killick._results import warn

WEIGHTS = {
    "documents": "Each document counts equally",
    "tokens": "Each document counts by its number of known words",
    "clusters": "Each cluster counts equally, and its documents by their numbers of known words",
}
ESTIMATOR = (
    "Shares are means of a linear estimate that is unbiased at any document length (Arora et al., "
    "2016)"
)
SUFFIXES = (*output.TABLES, ".tex", *output.FIGURES)

_FEW_CLUSTERS = 10
_MOST_GROUPS = 1000
_MOST_ROWS = 2_000_000
# Below this, a tenth of a change in a topic would be put down to others.
_LEAST_RESOLUTION = 0.9
# Duplicates of one text that make up this part of the documents are most of their uncertainty.
_MOST_DUPLICATED = 0.05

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
        checks.one_of("weight", self.weight, WEIGHTS)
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
        The topic's mean share of these documents.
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


@public
@dataclass
class Effects:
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
        A paragraph that states the estimator, the weights, the clusters and what was left out.
    left_out : dict of str to int
        The number of documents that were left out for each reason.
    warnings : list of str
        Reasons to read the figures with care.
    """

    rows: list[Effect] = field(default_factory=list, repr=False)
    by: str | None = None
    groups: list[str] = field(default_factory=list)
    reference: str | None = None
    periods: dict[str, datetime.date] = field(default_factory=dict)
    confidence: float = 0.95
    method: str = ""
    left_out: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def columns(self) -> dict[str, Any]:
        """Arrange the rows as columns, without those that do not apply.

        Returns
        -------
        dict
            The values of each field of `Effect`. There is no period without dates, no group without
            groups, and no difference unless there are two groups or more.
        """
        table = output.columns_of(Effect._fields, self.rows)
        if not self.periods:
            del table["period"]
        if not self.by:
            del table["group"]
        if len(self.groups) < 2:
            for name in ("difference", "difference_low", "difference_high", "p", "q"):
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
        output.kind_of(Path(path), SUFFIXES)
        output.check_destination(Path(path), [], output_kinds.EFFECTS)
        write(self, Path(path))


def write(effects: Effects, path: Path) -> None:
    """The caller has checked the destination."""
    suffix = output.kind_of(path, SUFFIXES)
    if suffix in output.FIGURES:
        from killick._analysis import figures

        figures.save(lambda: figures.of_effects(effects), path, "effects")
    elif suffix == ".tex":
        from killick._analysis import tables

        with output.replacing(path) as file:
            file.write(tables.as_latex(effects))
    else:
        with output.table_writer(path) as write_rows:
            write_rows(effects.columns())


def _plain(group: str) -> str:
    """Without what a slip in typing changes. Signs stay, as in the grades A+ and A-."""
    return unicodedata.normalize("NFKC", group).casefold().strip(" .,;:!?'\"。")


def _groups(column: Column, settings: Settings, sample: Sample, result: Effects) -> list[str]:
    groups = [*map(category, column.values)]
    sample.keep([*map(bool, groups)], f"with no {column.name}")
    present = Counter(itertools.compress(groups, sample.usable))
    if "NA" in present and settings.only is None:
        result.warnings.append("NA is taken for a group; if it means missing, see `only`")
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
    days = read_dates(column.values, column.name, settings.date_order)
    sample.keep([day is not None for day in days], f"with no {column.name}")
    in_use = [day if usable else None for day, usable in zip(days, sample.usable, strict=True)]
    if stray := dates.strays(in_use, sample.estimates.sources.tolist()):
        sample.keep([day not in stray for day in days], f"with a stray {column.name}")
        result.warnings.append(dates.stray_warning(stray, column.name))
    used = set(filter(None, itertools.compress(days, sample.usable)))
    one_cell = np.zeros(np.count_nonzero(sample.usable), np.intp)
    clusters = sample.observations(one_cell).clusters
    unit = dates.choose_unit(used, clusters, settings.per)
    periods = {day: dates.period_of(day.day, unit) for day in used}
    result.periods = {name: start for start, name in sorted(set(periods.values()))}
    return [periods[day][1] if day in periods else "" for day in days]


def _cells(
    documents: Collection, sample: Sample, settings: Settings, result: Effects
) -> tuple[list[Cell], Integers]:
    """The cells in the table's order, and the number of each usable entry's."""
    groups = periods = [""] * len(sample.usable)
    if group := sample.estimates.column(documents.group):
        groups = _groups(group, settings, sample, result)
    if date := sample.estimates.column(documents.date):
        periods = _periods(date, settings, sample, result)
    own = [*itertools.compress(zip(periods, groups, strict=True), sample.usable)]
    rank = {group: place for place, group in enumerate(result.groups)}
    cells = sorted({*own}, key=lambda cell: (result.periods.get(cell[0], 0), rank.get(cell[1], 0)))
    numbers = {cell: number for number, cell in enumerate(cells)}
    return cells, np.array([numbers[cell] for cell in own])


def _references(cells: list[Cell], reference: str | None) -> list[int | None]:
    """For each cell of another group, the number of the reference group's in the same period."""
    numbers = {period: number for number, (period, group) in enumerate(cells) if group == reference}
    return [None if group == reference else numbers.get(period) for period, group in cells]


def _warn_of_cells(summaries: dict[Cell, _core.CellSummary], result: Effects) -> None:
    found = {" ".join(filter(None, cell)): summary for cell, summary in summaries.items()}
    if empty := [name for name, cell in found.items() if cell.only_dropped]:
        result.warnings.append(f"dropped topics leave no text to share out in {first_few(empty)}")
    if alone := [name for name, cell in found.items() if math.isnan(cell.freedom)]:
        longer = "; longer periods would help" if result.periods else ""
        result.warnings.append(f"one cluster gives no interval, as in {first_few(alone)}{longer}")
    if few := [name for name, cell in found.items() if cell.freedom + 1.001 < _FEW_CLUSTERS]:
        result.warnings.append(
            f"there are few clusters in {first_few(few)}, so those intervals are rough; a sound "
            f"interval needs about {_FEW_CLUSTERS} independent clusters of similar size"
        )


def _method(
    model: FittedModel,
    documents: Collection,
    sample: Sample,
    observed: _core.Observations,
    weight: str,
    result: Effects,
) -> str:
    less = ", less its share of dropped topics" if model.core.dropped_ids else ""
    if documents.cluster:
        clustering = f"Documents with the same {documents.cluster.name} are one cluster"
    elif documents.sources:
        clustering = "The parts of a document are one cluster"
    else:
        clustering = "Documents are independent"
    if observed.has_duplicates:
        clustering += ", but the duplicates of a text are one piece of evidence"
    sentences = [
        ESTIMATOR,
        WEIGHTS[weight] + less,
        f"{clustering}: {sample.documents(sample.usable):,} documents in "
        f"{observed.clusters:,} clusters",
        f"The {100 * result.confidence:g}% intervals use CR2 errors and Satterthwaite's degrees "
        "of freedom, and take the topics as given",
    ]
    if len(result.groups) > 1:
        sentences.append(f"Differences are from {result.reference}")
    if result.left_out:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in result.left_out.items())
        sentences.append(f"Documents left out: {counts}")
    return ". ".join(sentences) + "."


def compare(
    model: FittedModel,
    documents: Collection,
    estimates: DocumentShares,
    settings: Settings,
    topics: Iterable[int | str] | None = None,
) -> Effects:
    """Of documents that `keep_groups` has filtered. The warnings are left in the result."""
    if documents.group is None and documents.date is None:
        raise KillickError("there is nothing to compare by; give a group (`by`) or a date (`date`)")
    if documents.group is None and (settings.only is not None or settings.reference is not None):
        raise KillickError("`only` and `reference` name groups, so they need `by`")
    ids, names = model.core.ids, model.core.names
    wanted = ids if topics is None else [*dict.fromkeys(map(model.id_of, several(topics)))]
    places = [*map(ids.index, wanted)]
    if not documents.ids:
        raise KillickError("there are no documents")
    sample = Sample(estimates, estimates.column(documents.cluster))
    result = Effects(
        confidence=settings.confidence, left_out=sample.left_out, warnings=sample.warnings
    )
    cells, cell_numbers = _cells(documents, sample, settings, result)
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
    headings = [
        (period or None, group or None, summary.documents, summary.clusters)
        for (period, group), summary in summaries.items()
    ]
    keys = itertools.product(places, headings)
    result.rows = [
        Effect(ids[place], names[place], *heading, *figures.tolist())
        for (place, heading), figures in zip(keys, compared.figures(), strict=True)
    ]

    _warn_of_cells(summaries, result)
    repeats = observed.most_repeats
    if repeats > max(_FEW_CLUSTERS, _MOST_DUPLICATED * len(cell_numbers)):
        result.warnings.append(
            f"one text comes {repeats:,} times, which makes the intervals wide; if it is a form "
            "letter or spam, remove it"
        )
    resolution = estimates.core.resolution()
    if alike := [str(ids[j]) for j in places if resolution[j] < _LEAST_RESOLUTION]:
        result.warnings.append(
            f"words can hardly tell topics {first_few(alike)} from others, so what they share is "
            "divided in the same ratio in every group; merging topics that are alike would help"
        )
    result.method = _method(model, documents, sample, observed, settings.weight, result)
    return result


def of_model(
    model: FittedModel,
    documents: Collection,
    settings: Settings,
    topics: Iterable[int | str] | None,
) -> Effects:
    documents = keep_groups(documents, settings.only, model)
    return compare(model, documents, shares.estimate(model, documents), settings, topics)


def give_warnings(result: Effects, documents: Collection) -> None:
    """As Python's warnings."""
    for column in filter(None, (documents.group, documents.date)):
        if count := result.left_out.get(f"with no {column.name}"):
            warn(f"{count:,} documents have no {column.name}, and were left out")
    for message in result.warnings:
        warn(message)
