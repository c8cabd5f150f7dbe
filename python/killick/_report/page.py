"""Puts a report together."""

from __future__ import annotations

import base64
import hashlib
import html
import importlib.util
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from killick import _core
from killick._analysis import effects, labels, quality, shares
from killick._analysis.collection import Collection, keep_groups
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._core import KillickError
from killick._io import output
from killick._report import comparisons, content, excerpts, findings, methods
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


def _title(shown: Disclosure, given: str | None) -> str:
    if given:
        return shown.masked(given)
    files = ", ".join(map(shown.masked, shown.documents.hashes))
    return f"Topics in {files or 'these documents'}"[:_LONGEST_DEFAULT_TITLE]


def write(model: FittedModel, documents: Collection, settings: Settings, path: Path) -> list[str]:
    """Returns what the page says of its contents and limits. The caller has checked the path."""
    documents = keep_groups(documents, settings.comparison.only, model)
    comparison = replace(settings.comparison, only=None)
    counted = model.count(documents.data)
    inference = model.infer(counted)
    if not inference.tokens.any():
        raise KillickError("these documents have none of the model's words")
    shown = Disclosure(model, documents, counted, settings.mask)
    stability = settings.stability and quality.can_judge_stability(model.core, len(documents.ids))

    estimates = shares.estimate(model, shown.documents, counted)
    compared = comparisons.of_documents(model, shown, estimates, comparison)
    data: dict[str, Any] = {"groups": compared.groups, "trends": compared.trends}
    overall = estimates.overall(comparison.weight).tolist()
    labelled = labels.label(model, counted, _core.DEFAULT_MIN_EVIDENCE)
    off_topic = np.array([label.status == "off_topic" for label in labelled])
    # However large its share of a topic, an off-topic document is no example of it.
    quotable = replace(inference, tokens=np.where(off_topic, 0, inference.tokens))
    best = excerpts.best_documents(model, quotable, shown.text, overall, settings.documents)
    data["topics"] = topics = content.topics(model, shown, counted, overall, best, stability)
    largest = findings.largest(model, overall, labelled, bool(documents.sources), comparison.weight)
    data["findings"] = [largest, *compared.findings]
    data["documents"] = len(set(documents.sources)) if documents.sources else len(documents.ids)
    data["parts"] = len(documents.ids) if documents.sources else None
    data["words"] = round(inference.tokens.sum())
    data["methods"] = methods.paragraphs(
        model,
        shown,
        labelled.summary,
        comparison.weight,
        has_stability=topics[0]["verdict"] is not None,
    )
    if compared.findings:
        data["methods"].append(methods.of_findings(findings.level_of(comparison.confidence)))
    data["methods"] += compared.methods

    library, script = _plotly(), "\n".join(map(_own, _SCRIPTS))
    parts = {
        "title": html.escape(_title(shown, settings.title)),
        "style": _own("report.css"),
        "allowed": f"{_allowed(library)} {_allowed(script)}",
        "library": library,
        "script": script,
        "data": content.as_json(data),
    }
    room = _BYTES - sum(len(part.encode(errors="replace")) for part in parts.values())
    quoted = {one["row"] for some in best for one in some}
    rows, notice = content.searchable(shown, labelled, quoted, settings.documents, room)
    holdings = methods.holdings(shown, len(quoted | rows.keys()))
    parts["holdings"] = html.escape(f"{holdings} {shown.masked(settings.selection)}".strip())
    parts["search"] = content.as_json({"rows": [rows[r] for r in sorted(rows)], "notice": notice})
    with output.replacing(path) as file:
        file.write(Template(_own("page.html")).substitute(parts))

    lines = [f"Wrote {path}. {holdings} {notice}".strip()]
    if off_topic.any():
        lines.append(methods.off_topic(labelled.summary))
    if shown.has_foreign_model:
        lines.append(methods.FOREIGN_MODEL)
    if stability != settings.stability:
        lines.append(
            "The report leaves stability out: the topics were learned from more documents."
        )
    return lines + compared.methods + [f"warning: {warning}" for warning in compared.warnings]
