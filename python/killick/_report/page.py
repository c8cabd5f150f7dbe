"""Puts a report together."""

from __future__ import annotations

import base64
import hashlib
import html
import importlib.util
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template
from typing import Any

from killick import _core
from killick._analysis import effects, labels, quality, shares
from killick._analysis.collection import Collection, categories, keep_groups
from killick._analysis.examples import Examples, has_text
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._core import KillickError
from killick._io import output
from killick._report import comparisons, content, excerpts, findings, methods, terms
from killick._report.disclosure import Disclosure

_BYTES = 14_000_000
_LONGEST_DEFAULT_TITLE = 200
_SCRIPTS = ("elements.js", "charts.js", "search.js", "findings.js", "report.js")


@dataclass(frozen=True)
class Settings:
    title: str | None = None
    documents: int | None = None
    stability: bool = True
    comparison: effects.Settings = field(default_factory=effects.Settings)
    mask: bool = True
    unfolds: bool = True
    """Whether a model with parents shows both of its levels."""
    selection: str = ""
    """A sentence on which documents were used, if not all."""

    def __post_init__(self) -> None:
        if self.documents is not None:
            checks.whole("documents", self.documents, 0)


def _own(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _plotly() -> str:
    """Plotly's Python package ships the library; importing it would only cost time."""
    package = importlib.util.find_spec("plotly")
    if package is None or package.origin is None:
        raise KillickError("a report needs plotly; run `pip install plotly`")
    return (Path(package.origin).parent / "package_data/plotly.min.js").read_text(encoding="utf-8")


def _allowed(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _title(shown: Disclosure, given: str | None, wording: terms.Terms) -> str:
    if given:
        return shown.masked(given)
    files = ", ".join(map(shown.masked, shown.documents.hashes))
    return f"Topics in {files or wording.applied('these documents')}"[:_LONGEST_DEFAULT_TITLE]


def _terms_for(model: FittedModel, shown: Disclosure, topics: list[dict[str, Any]]) -> terms.Terms:
    documents = shown.documents
    if has_text(documents) or not model.core.analyzer.from_counts:
        return terms.Terms(False, ())
    columns = filter(
        None, (documents.group, documents.date, documents.cluster, *documents.covariates)
    )
    names = [*(topic["name"] for topic in topics), *(column.name for column in columns)]
    groups = {*categories(documents.group.values)} if documents.group else ()
    return terms.Terms(True, [*names, *groups, *documents.hashes, *model.core.edits])


def _only_children(core: _core.Model) -> set[int]:
    sizes = Counter(core.parent_ids)
    return {id_ for id_, own in zip(core.ids, core.parent_ids, strict=True) if sizes[own] == 1}


class _Level:
    """What the page says of a model's topics, or of its parents."""

    def __init__(
        self,
        model: FittedModel,
        shown: Disclosure,
        counted: _core.CountBatch,
        comparison: effects.Settings,
    ) -> None:
        self._model, self._shown, self._counted = model, shown, counted
        self._comparison = comparison
        self.estimates = shares.estimate(model, shown.documents, counted)
        if not self.estimates.tokens.any():
            raise KillickError("these documents have none of the model's words")
        self._shares = self.estimates.overall(comparison.weight).tolist()
        self.labels = labels.label(model, counted, _core.DEFAULT_MIN_EVIDENCE)
        self.quoted: set[int] = set()

    def compare(self, drawn: list[str] | None = None) -> comparisons.Comparisons:
        model, shown = self._model, self._shown
        return comparisons.of_documents(model, shown, self.estimates, self._comparison, drawn)

    def largest(self) -> findings.Section:
        are_parts, weight = bool(self._shown.documents.sources), self._comparison.weight
        return findings.largest(
            self._model, self._shares, self.labels, self.estimates, are_parts, weight
        )

    def topics(self, most_quoted: int | None, stability: bool) -> list[dict[str, Any]]:
        model, shown, counted = self._model, self._shown, self._counted
        examples = Examples(model, counted, self.labels)
        self.inference = examples.inference
        best = excerpts.best_documents(model, examples, shown.text, self._shares, most_quoted)
        self.quoted = {one["row"] for some in best for one in some}
        return content.topics(model, shown, counted, self._shares, best, stability)


def write(model: FittedModel, documents: Collection, settings: Settings, path: Path) -> list[str]:
    """Returns what the page says of its contents and limits. The caller has checked the path."""
    documents = keep_groups(documents, settings.comparison.only, model)
    comparison = replace(settings.comparison, only=None)
    counted = model.count(documents.embedded)
    shown = Disclosure(model, documents, counted, settings.mask)
    stability = settings.stability and quality.can_judge_stability(model.core, len(documents.ids))
    unfolds = settings.unfolds and bool(model.core.parents)
    top = _Level(model.parent_level() if unfolds else model, shown, counted, comparison)
    compared = top.compare()
    topics = top.topics(settings.documents, stability and not unfolds)
    finest = _Level(model, shown, counted, comparison) if unfolds else top
    if unfolds:
        drawn = compared.groups["labels"] if compared.groups else None
        compared.add_subtopics(finest.compare(drawn), _only_children(model.core))
        topics += finest.topics(
            settings.documents and settings.documents - len(top.quoted), stability
        )
    else:
        topics = [topic | {"parent": None} for topic in topics]
    labelled = finest.labels
    data: dict[str, Any] = {
        "groups": compared.groups,
        "trends": compared.trends,
        "topics": topics,
        "findings": [top.largest(), *compared.findings],
        "documents": len(set(documents.sources)) if documents.sources else len(documents.ids),
        "parts": len(documents.ids) if documents.sources else None,
        "words": round(top.estimates.tokens.sum()),
    }
    data["methods"] = methods.paragraphs(
        model,
        shown,
        labelled.summary,
        comparison.weight,
        has_stability=topics[-1]["verdict"] is not None,
    )
    if compared.findings:
        data["methods"].append(methods.of_findings(findings.level_of(comparison.confidence)))
    data["methods"] += compared.methods

    data["structure"] = content.structure(shown, top.inference, topics)
    wording = _terms_for(model, shown, topics)
    for key in ("groups", "trends", "findings", "methods"):
        data[key] = wording.applied(data[key])
    data["terms"] = wording.changes

    library, script = _plotly(), "\n".join(map(_own, _SCRIPTS))
    parts = {
        "title": html.escape(_title(shown, settings.title, wording)),
        "style": _own("report.css"),
        "allowed": f"{_allowed(library)} {_allowed(script)}",
        "library": library,
        "script": script,
        "data": content.as_json(data),
    }
    room = _BYTES - sum(len(part.encode(errors="replace")) for part in parts.values())
    quoted = top.quoted | finest.quoted
    rows, notice = content.searchable(shown, labelled, quoted, settings.documents, room)
    holdings, notice = wording.applied([methods.holdings(shown, len(quoted | rows.keys())), notice])
    parts["holdings"] = html.escape(f"{holdings} {shown.masked(settings.selection)}".strip())
    parts["search"] = content.as_json({"rows": [rows[r] for r in sorted(rows)], "notice": notice})
    with output.replacing(path) as file:
        file.write(
            Template(
                re.sub(r">[^<>$]+<", lambda text: wording.applied(text[0]), _own("page.html"))
            ).substitute(parts)
        )

    lines = [f"Wrote {path}. {holdings} {notice}".strip()]
    if labelled.summary["off_topic"]:
        lines.append(methods.off_topic(labelled.summary))
    if shown.has_foreign_model:
        lines.append(methods.FOREIGN_MODEL)
    if stability != settings.stability:
        lines.append(
            "The report leaves stability out: the topics were learned from more documents."
        )
    return lines + compared.methods + [f"warning: {warning}" for warning in compared.warnings]
