"""Topic shares by group and over time."""

from __future__ import annotations

import datetime
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from killick import checks, output
from killick._core import KillickError
from killick.answers import dates
from killick.answers.collection import Collection, Column
from killick.answers.intervals import ClusteredMean, dispersion_of
from killick.files.cells import sample_text
from killick.fitted import FittedModel
from killick.results import Inference, warn

WEIGHTS = {
    "documents": "Each document counts equally",
    "tokens": "Each document counts by its number of known words",
    "clusters": "Each cluster counts equally, and its documents by their numbers of known words",
}
SUFFIXES = (*output.TABLES, ".tex", *output.FIGURES)

_MISSING = ("n/a", "#n/a", "<na>", "nan", "null")
_FEW_CLUSTERS = 10
_MOST_GROUPS = 1000
_MOST_ROWS = 2_000_000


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


class Effect(NamedTuple):
    """One topic in one group and period. What cannot be estimated is NaN."""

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
    """From the reference group's share in the same period."""
    difference_low: float
    difference_high: float
    p: float
    q: float
    """The p-value adjusted for the table's many comparisons, by Benjamini and Hochberg."""


@dataclass
class Effects:
    rows: list[Effect] = field(default_factory=list, repr=False)
    by: str | None = None
    groups: list[str] = field(default_factory=list)
    """The largest first."""
    reference: str | None = None
    periods: dict[str, datetime.date] = field(default_factory=dict)
    """In order, each with its first day."""
    confidence: float = 0.95
    method: str = ""
    left_out: dict[str, int] = field(default_factory=dict)
    """The number of documents, for each reason."""
    warnings: list[str] = field(default_factory=list)

    def columns(self) -> dict[str, Any]:
        """The rows as a table, without the columns that do not apply."""
        unused = [] if self.periods else ["period"]
        unused += [] if self.by else ["group"]
        unused += [] if len(self.groups) > 1 else Effect._fields[-5:]
        table = output.columns_of(Effect._fields, self.rows)
        return {name: cells for name, cells in table.items() if name not in unused}

    def save(self, path: str | os.PathLike[str]) -> None:
        """A table (.csv, .tsv, .parquet or .tex) or a figure (.svg or .png), by the suffix."""
        path = Path(path)
        suffix = output.kind_of(path, SUFFIXES)
        if suffix in output.FIGURES:
            from killick.answers import figures

            figures.save(lambda: figures.of_effects(self), path)
        elif suffix == ".tex":
            from killick.answers import tables

            with output.replacing(path) as file:
                file.write(tables.as_latex(self))
        else:
            with output.table_writer(path) as write:
                write(self.columns())


def category(value: Any) -> str:
    """Empty for a missing value."""
    text = "" if type(value).__name__ == "NAType" else sample_text(value)
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return "" if text.lower() in _MISSING else text


def _several(given: Any) -> list[Any]:
    return [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _clusters(documents: Collection, result: Effects) -> tuple[NDArray[np.intp], str]:
    sources = range(len(documents.ids)) if documents.sources is None else documents.sources
    if documents.cluster is None:
        split = documents.sources is not None
        how = "The parts of a document are one cluster" if split else "Documents are independent"
        return np.array(sources), how
    names = ["" if name == "NA" else name for name in map(category, documents.cluster.values)]
    if lacking := names.count(""):
        result.warnings.append(
            f"{lacking:,} documents have no {documents.cluster.name}, and are clustered by source"
        )
    numbers: dict[str | int, int] = {}
    keys = (name or source for name, source in zip(names, sources, strict=True))
    clusters = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    if documents.sources is not None:
        # Parts of one document stay together even if their clusters are named differently.
        from scipy.sparse import coo_array, csgraph

        size = len(numbers) + max(sources) + 1
        links = coo_array(
            (np.ones(len(clusters)), (clusters, len(numbers) + np.array(sources))), (size, size)
        )
        clusters = csgraph.connected_components(links, directed=False)[1][clusters]
    return clusters, f"Documents with the same {documents.cluster.name} are one cluster"


def _leave_out(usable: NDArray[np.bool_], kept: Any, reason: str, result: Effects) -> None:
    if lost := np.count_nonzero(usable & ~np.array(kept, bool)):
        result.left_out[reason] = int(lost)
    usable &= np.array(kept, bool)
    if not usable.any():
        why = ", ".join(f"{count:,} {cause}" for cause, count in result.left_out.items())
        raise KillickError(f"no documents are left to compare: {why}")


def _groups(
    column: Column, settings: Settings, usable: NDArray[np.bool_], result: Effects
) -> list[str]:
    groups = [*map(category, column.values)]
    _leave_out(usable, [*map(bool, groups)], f"with no {column.name}", result)
    present = Counter(group for group, used in zip(groups, usable, strict=True) if used)
    chosen = set(present if settings.only is None else map(category, _several(settings.only)))
    if "NA" in chosen and settings.only is None:
        result.warnings.append("NA is taken for a group; if it means missing, see --only")
    reference = None if settings.reference is None else category(settings.reference)
    if unknown := sorted((chosen - set(present)) | ({reference} - chosen if reference else set())):
        listed = ", ".join(repr(group) for group, _ in present.most_common(20))
        raise KillickError(f"{unknown[0]!r} is not among the groups compared; there are {listed}")
    if len(chosen) > _MOST_GROUPS:
        raise KillickError(
            f"the column {column.name!r} has {len(chosen):,} values, over the limit of "
            f"{_MOST_GROUPS:,} groups; is it an id?"
        )
    _leave_out(usable, [group in chosen for group in groups], "in other groups", result)
    result.by = column.name
    result.groups = sorted(chosen, key=lambda group: (-present[group], group))
    result.reference = reference or result.groups[0]
    spellings = Counter(group.casefold() for group in chosen)
    if alike := [group for group in result.groups if spellings[group.casefold()] > 1]:
        result.warnings.append(f"the groups {', '.join(map(repr, alike))} differ only in case")
    return groups


def _periods(
    column: Column, settings: Settings, usable: NDArray[np.bool_], clusters: Any, result: Effects
) -> list[str]:
    days = dates.read_dates(column.values, column.name, settings.date_order)
    _leave_out(usable, [day is not None for day in days], f"with no {column.name}", result)
    used = {day for day, kept in zip(days, usable, strict=True) if kept and day}
    unit = dates.choose_unit(used, len(np.unique(clusters[usable])), settings.per)
    periods = {day: dates.period_of(day.day, unit) for day in used}
    result.periods = {name: start for start, name in sorted(set(periods.values()))}
    return [periods[day][1] if day in periods else "" for day in days]


def _mean(
    inference: Inference, rows: Sequence[int], topics: Sequence[int], clusters: Any, weight: str
) -> ClusteredMean:
    weights = np.maximum(1 - inference.dropped[rows], 1e-12)
    if weight != "documents":
        weights *= inference.tokens[rows]
    if weight == "clusters":
        _, member = np.unique(clusters[rows], return_inverse=True)
        weights /= np.bincount(member, weights)[member]
    return ClusteredMean(inference.proportions[np.ix_(rows, topics)], weights, clusters[rows])


def _warn_of_few(means: dict[tuple[str, str], ClusteredMean], result: Effects) -> None:
    def some(cells: list[tuple[str, str]]) -> str:
        names = [" ".join(filter(None, cell)) for cell in cells]
        more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
        return ", ".join(names[:3]) + more

    if alone := [cell for cell, mean in means.items() if np.isnan(mean.freedom)]:
        longer = "; longer periods would help" if result.periods else ""
        result.warnings.append(f"one cluster gives no interval, as in {some(alone)}{longer}")
    if few := [cell for cell, mean in means.items() if mean.freedom + 1.001 < _FEW_CLUSTERS]:
        result.warnings.append(
            f"there are few clusters in {some(few)} (as good as under {_FEW_CLUSTERS} of equal "
            "size), so those intervals are rough"
        )


def compare(
    model: FittedModel,
    documents: Collection,
    inference: Inference,
    settings: Settings,
    topics: Iterable[int | str] | None = None,
    pooled: bool = False,
) -> Effects:
    """The warnings are left in the result. If `pooled`, the groups that are kept count as one."""
    from scipy.stats import false_discovery_control

    if documents.group is None and documents.date is None:
        raise KillickError("there is nothing to compare by; give a group (--by) or a date (--date)")
    if documents.group is None and (settings.only is not None or settings.reference is not None):
        raise KillickError("--only and --reference name groups, so they need --by")
    ids, names = model.topic_ids_, model.topic_names_
    wanted = ids if topics is None else [*dict.fromkeys(map(model._id_of, _several(topics)))]
    places = [*map(ids.index, wanted)]
    if not documents.ids:
        raise KillickError("there are no documents")
    result = Effects(confidence=settings.confidence)
    usable = np.ones(len(documents.ids), bool)
    _leave_out(usable, inference.tokens > 0, "with no known words", result)
    clusters, clustering = _clusters(documents, result)
    groups = periods = [""] * len(usable)
    if documents.group:
        groups = _groups(documents.group, settings, usable, result)
    if pooled:
        groups, result.by, result.groups, result.reference = periods, None, [], None
    if documents.date:
        periods = _periods(documents.date, settings, usable, clusters, result)
    members = defaultdict(list)
    for row in np.flatnonzero(usable).tolist():
        members[periods[row], groups[row]].append(row)
    if len(members) * len(places) > _MOST_ROWS:
        raise KillickError(f"the table would have over {_MOST_ROWS:,} rows; use longer periods")
    rank = {group: place for place, group in enumerate(result.groups)}
    order = sorted(members, key=lambda cell: (result.periods.get(cell[0], 0), rank.get(cell[1], 0)))
    means = {c: _mean(inference, members[c], places, clusters, settings.weight) for c in order}

    dispersion = dispersion_of(means.values())
    figures = np.full((len(order), 8, len(places)), np.nan)
    for block, ((period, group), mean) in zip(figures, means.items(), strict=True):
        block[:3] = mean.estimate.value, *mean.interval(settings.confidence, dispersion)
        if group != result.reference and (base := means.get((period, result.reference or "?"))):
            change = mean.minus(base)
            block[3:7] = change.value, *change.interval(settings.confidence, -1), change.p_values()
    if (tested := ~np.isnan(figures[:, 6])).any():
        figures[:, 7][tested] = false_discovery_control(figures[:, 6][tested])
    result.rows = [
        Effect(
            ids[place],
            names[place],
            cell[0] or None,
            cell[1] or None,
            len(members[cell]),
            len(means[cell].clusters),
            *block[:, column].tolist(),
        )
        for column, place in enumerate(places)
        for cell, block in zip(order, figures, strict=True)
    ]
    _warn_of_few(means, result)
    less = ", less its share of dropped topics" if model._model.dropped_ids else ""
    result.method = (
        f"{WEIGHTS[settings.weight]}{less}. {clustering}: {np.count_nonzero(usable):,} documents "
        f"in {len(np.unique(clusters[usable])):,} clusters. The {100 * settings.confidence:g}% "
        "intervals use CR2 errors and the effective number of clusters, and take the topics as "
        "given."
    )
    if len(result.groups) > 1:
        result.method += f" Differences are from {result.reference}."
    if result.left_out:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in result.left_out.items())
        result.method += f" Documents left out: {counts}."
    return result


def of_model(
    model: FittedModel,
    documents: Collection,
    inference: Inference,
    settings: Settings,
    topics: Iterable[int | str] | None,
) -> Effects:
    result = compare(model, documents, inference, settings, topics)
    for column in filter(None, (documents.group, documents.date)):
        if count := result.left_out.get(f"with no {column.name}"):
            warn(f"{count:,} documents have no {column.name}, and were left out")
    for message in result.warnings:
        warn(message)
    return result
