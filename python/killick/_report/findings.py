"""What a report opens with: plain sentences, each of which the page's own figures bear out.

A change or a difference is stated only if it passes the test that is adjusted for the number of
comparisons. With both dates and groups, it must pass again with the other of the two held fixed,
since a change in who writes would otherwise look like a change in what they write about.
"""

from __future__ import annotations

import bisect
import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from killick._analysis import effects, trends
from killick._analysis.collection import Collection, Column
from killick._analysis.date_reading import read_dates
from killick._analysis.effects import Effect, Effects
from killick._analysis.fitted import FittedModel
from killick._analysis.shares import DocumentShares
from killick._analysis.trends import Trend, Trends
from killick._core import KillickError
from killick._results import Label

_MOST_OF_A_KIND = 5
_HIGHEST_LEVEL = 0.05
# Long documents seldom have one theme, and a count of those that do would mislead.
_MOSTLY_MIXED = 1 / 3
_LEAST_PART_OF_LARGEST = 0.05
# The first and last periods are quoted only if they show this much of the line's change.
_LEAST_PART_OF_CHANGE = 0.25
_DAYS_IN_A_YEAR = 365.25

Section = dict[str, Any]
"""A heading, its findings and a note. A finding's sentence begins with its topic's name."""
Row = TypeVar("Row", Effect, Trend)


def _finding(topic: int, says: str, evidence: str) -> dict[str, Any]:
    return {"topic": topic, "says": says, "evidence": evidence}


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def level_of(confidence: float) -> float:
    """What a q-value must be under. Narrow intervals do not lower the bar."""
    return min(1 - confidence, _HIGHEST_LEVEL)


def largest(
    model: FittedModel,
    shares: Sequence[float],
    labels: Sequence[Label],
    estimates: DocumentShares,
    are_parts: bool,
    weight: str,
) -> Section:
    unit = "part" if are_parts else "document"
    whole = "the words" if weight == "tokens" else "the average document"
    counts = Counter(label.theme_id for label in labels)
    without = f", and {counts[None]:,} are unassigned" if counts[None] > 1 else ""
    role = "the main theme of"
    counting = f"each of the {len(labels):,} {unit}s to its one main theme{without}"
    if sum(label.status == "too_mixed" for label in labels) > _MOSTLY_MIXED * len(labels):
        places = estimates.values[estimates.tokens > 0].argmax(axis=1)
        counts = Counter(np.array(model.core.ids)[places].tolist())
        unit, role, counting = "document", "the largest topic in", "each document to one topic"
    pairs = sorted(zip(shares, model.core.ids, strict=True), key=lambda pair: -pair[0])
    findings = [
        _finding(
            id_,
            f"makes up {_percent(share)} of {whole}, and is {role} {_count(counts[id_], unit)}.",
            "topic",
        )
        for share, id_ in pairs[:_MOST_OF_A_KIND]
        if share >= pairs[0][0] * _LEAST_PART_OF_LARGEST
    ]
    note = (
        f"A share includes every passage on a topic. A count gives {counting}. So the two are not "
        "in proportion."
    )
    if model.core.dropped_ids:
        note += " Some topics were dropped, and every share on this page is one of what remains."
    return {"heading": "The largest themes", "findings": findings, "note": note}


def _confirmed(
    rows: Sequence[Row],
    again: Callable[[], Iterable[Row]],
    claim: Callable[[Row], tuple[Any, ...]],
    level: float,
) -> list[Row] | None:
    """The rows whose claim a second analysis makes too, or None if there can be none."""
    try:
        made = {claim(row) for row in again() if row.q < level} if rows else set()
    except KillickError:  # The two columns determine each other.
        return None
    return [row for row in rows if claim(row) in made]


def _note(passed: int, sure: int, kind: str, held: Sequence[str], other: str | None) -> list[str]:
    sentences = []
    if passed == 0:
        sentences.append(f"No topic shows a {kind} that is too clear to be chance.")
    elif sure > _MOST_OF_A_KIND:
        sentences.append(f"These are the largest of {sure:,} topics with a clear {kind}.")
    if passed > sure:
        sentences.append(
            f"For {_count(passed - sure, 'topic')}, an apparent {kind} is left out, because it "
            f"fades or reverses among documents of the same {other}."
        )
    if held:
        sentences.append(
            f"These compare documents that are alike in {' and '.join(held)}, so any figures are "
            "adjusted, and are not the shares that were observed."
        )
    return sentences


def _span(first: datetime.date, last: datetime.date) -> str:
    if last.year - first.year > 2 or (first.month, first.day) == (last.month, last.day) == (1, 1):
        return f"{first.year} and {last.year}"
    if (last - first).days > 90:
        return f"{first:%B %Y} and {last:%B %Y}"
    return f"{first.day} {first:%B %Y} and {last.day} {last:%B %Y}"


def _percent(share: float) -> str:
    """Rounded as the page's tables are."""
    return f"{round(share, 5):.1%}"


def points_over_span(slopes: Trends, slope: float) -> float:
    """A slope, as percentage points from the first date to the last."""
    return 100 * slope * (slopes.last - slopes.first).days / _DAYS_IN_A_YEAR


def _change(row: Trend, slopes: Trends, over_time: Effects, is_adjusted: bool) -> str:
    """A line's ends may be no shares at all, so those of the chart's periods are quoted."""
    verb = "rose" if row.slope > 0 else "fell"
    periods = [one for one in over_time.rows if one.topic == row.topic and one.share >= 0]
    sound = [one for one in periods if one.clusters >= effects.CLUSTERS_TO_SET_A_SCALE]
    ends = sound if len(sound) > 1 else periods
    seen = 100 * (ends[-1].share - ends[0].share) if ends else 0
    if is_adjusted or seen / points_over_span(slopes, row.slope) < _LEAST_PART_OF_CHANGE:
        return f"{verb} on the whole between {_span(slopes.first, slopes.last)}."
    first, last = (
        f"{_percent(one.share)} in {'the ' if str(one.period).endswith('s') else ''}{one.period}"
        for one in (ends[0], ends[-1])
    )
    return f"{verb} on the whole, from {first} to {last}."


def changes(
    model: FittedModel,
    documents: Collection,
    estimates: DocumentShares,
    settings: effects.Settings,
    result: Trends,
    over_time: Effects,
) -> Section:
    level, group = level_of(settings.confidence), documents.group
    sure = passed = [row for row in result.rows if row.q < level]
    caution = []
    if group:
        # Codes for groups are no quantity.
        fixed = [*documents.covariates, replace(group, is_categorical=True)]
        held = replace(documents, group=None, covariates=fixed)
        confirmed = _confirmed(
            passed,
            lambda: trends.measure(model, held, estimates, settings).rows,
            lambda row: (row.topic, row.slope > 0),
            level,
        )
        if confirmed is None:
            caution = [f"A change over time cannot be told from a change of {group.name} here."]
        else:
            sure = confirmed
    findings = [
        _finding(row.topic, _change(row, result, over_time, bool(documents.covariates)), "trend")
        for row in sorted(sure, key=lambda row: -abs(row.slope))[:_MOST_OF_A_KIND]
    ]
    controls = [column.name for column in documents.covariates]
    notes = _note(len(passed), len(sure), "rise or fall", controls, group.name if group else None)
    return {
        "heading": "What rose and fell",
        "findings": findings,
        "note": " ".join(notes + caution),
    }


def _periods(date: Column, over_time: Effects, date_order: str | None) -> Column:
    names, starts = [*over_time.periods], [*over_time.periods.values()]
    days = read_dates(date.values, date.name, date_order)
    periods = [day and names[max(bisect.bisect(starts, day.day) - 1, 0)] for day in days]
    return Column("period", periods, is_categorical=True)


def differences(
    model: FittedModel,
    documents: Collection,
    estimates: DocumentShares,
    settings: effects.Settings,
    result: Effects,
    over_time: Effects | None,
    drawn: Sequence[str] | None,
) -> tuple[Section, list[str]]:
    """Each topic's largest difference from the reference, and the groups that are named.

    If the charts' groups are settled, no other is named.
    """
    level = level_of(settings.confidence)
    sure = passed = [
        row for row in result.rows if row.q < level and (not drawn or row.group in drawn)
    ]
    caution = []
    if documents.date and over_time and len(over_time.periods) > 1:
        fixed = [*documents.covariates, _periods(documents.date, over_time, settings.date_order)]
        held = replace(documents, date=None, covariates=fixed)
        same = replace(settings, reference=result.reference)
        confirmed = _confirmed(
            passed,
            lambda: effects.compare(model, held, estimates, same).rows,
            lambda row: (row.topic, row.group, row.difference > 0),
            level,
        )
        if confirmed is None:
            caution = ["The groups are from different periods, which may be why they differ."]
        else:
            sure = confirmed
    by_topic: dict[int, Effect] = {}
    for row in sorted(sure, key=lambda row: -abs(row.difference)):
        by_topic.setdefault(row.topic, row)
    stated = [*by_topic.values()][:_MOST_OF_A_KIND]
    references = {row.topic: row.share for row in result.rows if row.group == result.reference}
    findings = [
        _finding(
            row.topic,
            f"is {'more' if row.difference > 0 else 'less'} common where the {result.by} is "
            f"{row.group} ({_percent(row.share)}) than where it is "
            f"{result.reference} ({_percent(references[row.topic])}).",
            "groups",
        )
        for row in stated
    ]
    controls = [column.name for column in documents.covariates]
    topics_passed = len({row.topic for row in passed})
    notes = _note(
        topics_passed, len(by_topic), f"difference from {result.reference}", controls, "period"
    )
    note = " ".join(notes + caution)
    section = {"heading": "Where groups differ", "findings": findings, "note": note}
    return section, [str(row.group) for row in stated]
