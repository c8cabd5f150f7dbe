"""A report's comparisons between groups and over time, as plain data."""

from __future__ import annotations

import math
from collections.abc import Iterable, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from killick._analysis import effects, statements, trends
from killick._analysis.effects import Effects
from killick._analysis.fitted import FittedModel
from killick._analysis.listing import groups_not_drawn
from killick._analysis.shares import DocumentShares
from killick._core import KillickError
from killick._report import findings
from killick._report.disclosure import Disclosure

_MOST_GROUPS = 7


@dataclass
class Comparisons:
    """Every text in it is masked."""

    groups: dict[str, Any] | None = None
    trends: dict[str, Any] | None = None
    findings: list[findings.Section] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_subtopics(self, others: Comparisons, only_children: Set[int]) -> None:
        """Their figures follow the parents', and their findings have headings of their own."""
        for ours, theirs in ((self.groups, others.groups), (self.trends, others.trends)):
            for key in ("figures", "changes"):
                if ours and theirs and ours.get(key):
                    ours[key] += theirs[key]
        for section in others.findings:
            if own := [one for one in section["findings"] if one["topic"] not in only_children]:
                heading = f"{section['heading']}, in more detail"
                self.findings.append({"heading": heading, "findings": own, "note": ""})


def _rounded(numbers: Iterable[float]) -> list[float | None]:
    return [None if math.isnan(number) else round(number, 5) for number in numbers]


def _footnote(result: Effects, shown: Disclosure) -> str:
    """What a reader needs to understand the warnings, and who is missing from the chart."""
    cluster, sentences = shown.documents.cluster, []
    if any("cluster" in warning for warning in result.warnings):
        meaning = f"all the documents of one {cluster.name}" if cluster else "a whole document"
        sentences.append(f"A cluster is {meaning}, and counts as one piece of evidence")
    return statements.paragraph(sentences, result.left_out).lstrip(".")


def _chart(result: Effects, labels: list[str], shown: Disclosure) -> dict[str, Any]:
    """For each topic and label, the share, its interval and whether it surely differs."""
    level = findings.level_of(result.confidence)
    figures: dict[int, dict[str | None, Any]] = {}
    for row in result.rows:
        cell = [*_rounded([row.share, row.low, row.high]), row.q < level]
        figures.setdefault(row.topic, {})[row.period or row.group] = cell
    return {
        "labels": labels,
        "figures": [[cells[label] for label in labels] for cells in figures.values()],
        "confidence": f"{100 * result.confidence:g}%",
        "controls": [column.name for column in shown.documents.covariates],
        "footnote": shown.masked(_footnote(result, shown)),
        "warnings": [*map(shown.masked, result.warnings)],
    }


def _drawn_groups(result: Effects, named: list[str]) -> list[str]:
    """The reference, those that the findings name, and then the largest."""
    wanted = [*dict.fromkeys([result.reference, *named, *result.groups])][:_MOST_GROUPS]
    return [group for group in result.groups if group in wanted]


def _add_trends(
    found: Comparisons,
    model: FittedModel,
    shown: Disclosure,
    estimates: DocumentShares,
    settings: effects.Settings,
) -> Effects:
    pooled, settings = replace(shown.documents, group=None), replace(settings, reference=None)
    result = effects.compare(model, pooled, estimates, settings)
    clusters = {row.period: row.clusters for row in result.rows}
    found.trends = _chart(result, [*result.periods], shown) | {
        "starts": [day.isoformat() for day in result.periods.values()],
        "setsScale": [clusters[name] >= effects.CLUSTERS_TO_SET_A_SCALE for name in result.periods],
        "changes": None,
    }
    found.methods.append(f"Over time: {result.method}")
    with suppress(KillickError):  # One date gives no slope.
        slopes = trends.measure(model, pooled, estimates, settings)
        changes = {
            row.topic: _rounded(
                findings.points_over_span(slopes, slope) for slope in (row.slope, row.low, row.high)
            )
            for row in slopes.rows
        }
        found.trends["changes"] = [changes[id_] for id_ in model.core.ids]
        found.findings.append(
            findings.changes(model, shown.documents, estimates, settings, slopes, result)
        )
    return result


def of_documents(
    model: FittedModel,
    shown: Disclosure,
    estimates: DocumentShares,
    settings: effects.Settings,
    drawn: list[str] | None = None,
) -> Comparisons:
    """Between the groups and over time, as far as the documents have them.

    `drawn` are the groups that the page's charts have, if those are settled already.
    """
    documents, found = shown.documents, Comparisons()
    if settings.reference is not None:
        if documents.group is None:
            raise KillickError("`reference` names a group, so it needs `by`")
        settings = replace(settings, reference=shown.group_name(settings.reference))
    if documents.covariates:
        effects.check_something_to_compare(documents, settings)
    over_time = _add_trends(found, model, shown, estimates, settings) if documents.date else None
    if documents.group:
        result = effects.compare(model, replace(documents, date=None), estimates, settings)
        section, named = findings.differences(
            model, documents, estimates, settings, result, over_time, drawn
        )
        if len(result.groups) > 1:
            found.findings.append(section)
        drawn = drawn or _drawn_groups(result, named)
        found.groups = _chart(result, drawn, shown) | {
            "by": result.by,
            "reference": result.reference,
            "notDrawn": groups_not_drawn(result.groups, drawn),
        }
        found.methods.append(f"Between groups: {result.method}")
    found.methods = [*map(shown.masked, found.methods)]
    charts = filter(None, (found.groups, found.trends))
    found.warnings = [*dict.fromkeys(text for chart in charts for text in chart["warnings"])]
    return found
