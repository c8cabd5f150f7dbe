"""Puts a report together."""

from __future__ import annotations

import base64
import hashlib
import html
import importlib.util
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

import numpy as np

from killick import checks, intake, output
from killick._core import KillickError
from killick.answers import effects
from killick.answers.collection import Collection
from killick.answers.report import content, methods
from killick.fitted import FittedModel

_BYTES = 14_000_000
_SCRIPTS = ("elements.js", "charts.js", "search.js", "report.js")


@dataclass(frozen=True)
class Settings:
    title: str | None = None
    documents: int | None = None
    stability: bool = True
    comparison: effects.Settings = field(default_factory=effects.Settings)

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


def write(model: FittedModel, documents: Collection, settings: Settings, path: Path) -> list[str]:
    """Returns what the page says of its own limits."""
    output.check_destination(path, [])
    counted = intake.for_model(documents.data, model._model, model._workers())
    inference = model.infer(counted)
    if not inference.tokens.any():
        raise KillickError("these documents have none of the model's words")
    text_of = content.text_reader(documents.data, counted, model.vocabulary_)
    title = settings.title or f"Topics in {', '.join(documents.hashes) or 'these documents'}"[:200]
    quote = settings.documents != 0
    stability = settings.stability and model._can_judge_stability(len(documents.ids))
    data = content.comparisons(model, documents, inference, settings.comparison)
    compared = [*filter(None, data.values())]
    data["topics"] = topics = content.topics(
        model, documents, counted, inference, text_of, quote, stability
    )
    data["documents"], data["words"] = len(documents.ids), round(inference.tokens.sum())
    unread = int(np.count_nonzero(inference.tokens == 0))
    data["methods"] = methods.paragraphs(
        model, documents, text_of, unread, topics[0]["verdict"] is not None
    )
    library, script = _plotly(), "\n".join(map(_own, _SCRIPTS))
    parts = {
        "title": html.escape(title),
        "style": _own("report.css"),
        "allowed": f"{_allowed(library)} {_allowed(script)}",
        "library": library,
        "script": script,
        "data": content.as_json(data),
    }
    room = _BYTES - sum(len(part.encode(errors="replace")) for part in parts.values())
    search = content.searchable(model, documents, counted, text_of, settings.documents, room)
    with output.replacing(path) as file:
        file.write(Template(_own("page.html")).substitute(parts, search=content.as_json(search)))
    held = f"the text of {len(search['rows']):,} documents" if quote else "no document's text"
    return [
        f"Wrote {path}. It holds {held}. {search['notice'] if quote else ''}".strip(),
        *["It leaves stability out: the topics were learned from more documents."]
        * (stability != settings.stability),
        *(part["method"] for part in compared),
        *(f"warning: {warning}" for part in compared for warning in part["warnings"]),
    ]
