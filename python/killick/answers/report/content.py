"""What a report shows, as plain data."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from killick import _core, corpus
from killick._core import KillickError
from killick.answers import effects
from killick.answers.collection import Collection
from killick.answers.labels import label
from killick.answers.report import excerpts, topic_map
from killick.fitted import FittedModel
from killick.results import Inference

_WORDS = 12
_MOST_GROUPS = 7
_SAMPLED_CHARACTERS = 1500


def as_json(value: Any) -> str:
    """Safe inside a script element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="replace").decode()


def text_reader(data: Any, counted: _core.Corpus, words: Sequence[str]) -> Callable[[int], str]:
    """A row of counts is shown as its words, the most frequent first."""
    if isinstance(data, list) and not corpus.is_matrix(data):
        return lambda row: next(corpus.each_text([data[row]]))
    counts, columns, starts = counted.to_csr()

    def text_of(row: int) -> str:
        own = slice(starts[row], starts[row + 1])
        order = np.argsort(-counts[own], kind="stable")
        return " ".join(words[column] for column in columns[own][order].tolist())

    return text_of


def _about(documents: Collection, row: int) -> str:
    columns = filter(None, (documents.group, documents.date))
    values = [documents.ids[row], *(effects.category(column.values[row]) for column in columns)]
    return " · ".join(value[:100] for value in values if value)


def topics(
    model: FittedModel,
    documents: Collection,
    counted: _core.Corpus,
    inference: Inference,
    text_of: Callable[[int], str],
    quote: bool,
    stability: bool,
) -> list[dict[str, Any]]:
    core, components = model._model, model.components_
    k = len(core.ids)
    weights = inference.tokens * (1 - inference.dropped)
    shares = np.einsum("d,dk->k", weights, inference.proportions) / weights.sum()
    lift = topic_map.lifts(model.topic_cooccurrence_)
    points, neighbours = topic_map.positions(lift), topic_map.neighbours(lift)
    count = 0 if not quote else 5 if k <= 300 else 2
    best = excerpts.best_documents(model, inference, text_of, count)
    frequent, distinctive = core.top_words(_WORDS, 0), core.top_words(_WORDS, 0.75)
    coherence: Sequence[float | None] = [None] * k
    returns: Sequence[Any] = [None] * k
    try:
        coherence = [round(c, 2) for c in model.evaluate(counted).topic_coherence]
        returns = model.stability(counted) if stability else returns
    except KillickError:  # There are too few words for either.
        pass
    return [
        {
            "id": topic.id,
            "name": topic.name,
            "anchor": topic.anchor,
            "words": topic.words,
            "share": round(shares[j], 5),
            "seeds": [*map(core.word, core.seeds.get(topic.id, []))],
            "frequent": [(core.word(w), round(components[j, w], 5)) for w in frequent[j]],
            "distinctive": [*map(core.word, distinctive[j])],
            "coherence": coherence[j],
            "returned": returns[j] and returns[j].returned,
            "verdict": returns[j] and returns[j].verdict,
            "point": (points[j].round(2) + 0).tolist(),
            "neighbours": neighbours[j],
            "documents": [{"about": _about(documents, one.pop("row")), **one} for one in best[j]],
        }
        for j, topic in enumerate(model.topics(8))
    ]


def comparison(
    model: FittedModel, documents: Collection, inference: Inference, settings: effects.Settings
) -> dict[str, Any]:
    """By the date if the documents have one, and otherwise by the group."""
    result = effects.compare(model, documents, inference, settings, pooled=bool(documents.date))
    labels = [*result.periods] or result.groups[:_MOST_GROUPS]
    if result.reference and result.reference not in labels:
        labels[-1] = result.reference
    figures: dict[int, dict[str | None, Any]] = {id_: {} for id_ in model.topic_ids_}
    for row in result.rows:
        numbers = row.share, row.low, row.high, row.q
        figures[row.topic][row.period or row.group] = [
            None if math.isnan(number) else round(number, 5) for number in numbers
        ]
    shown = f" The {len(labels)} largest of {len(result.groups):,} groups are shown."
    return {
        "by": result.by,
        "labels": labels,
        "starts": [day.isoformat() for day in result.periods.values()],
        "reference": result.reference,
        "figures": [[cells[label] for label in labels] for cells in figures.values()],
        "method": result.method + (shown if len(result.groups) > len(labels) else ""),
        "warnings": result.warnings,
    }


def comparisons(
    model: FittedModel, documents: Collection, inference: Inference, settings: effects.Settings
) -> dict[str, Any]:
    found: dict[str, Any] = {"groups": None, "trends": None}
    if documents.group:
        found["groups"] = comparison(model, replace(documents, date=None), inference, settings)
    if documents.date:
        chosen = replace(documents, group=None) if settings.only is None else documents
        found["trends"] = comparison(model, chosen, inference, replace(settings, reference=None))
    return found


def searchable(
    model: FittedModel,
    documents: Collection,
    counted: _core.Corpus,
    text_of: Callable[[int], str],
    most: int | None,
    room: int,
) -> dict[str, Any]:
    """Every document whole if they fit in so many bytes, and otherwise the starts of a sample."""
    labels, size = label(model, counted, _core.DEFAULT_MIN_EVIDENCE), len(documents.ids)
    order = np.random.default_rng(0).permutation(size)[:most].tolist()

    def fill(limit: int | None) -> dict[int, list[Any]]:
        rows, left = {}, room
        for row in order:
            text = text_of(row)
            cut = text[:limit] + " …" if limit and len(text) > limit else text
            entry = [_about(documents, row), labels[row].theme_id, cut]
            if (left := left - len(as_json(entry).encode()) - 1) < 0:
                break
            rows[row] = entry
        return rows

    limit = None
    if len(rows := fill(None)) < len(order):
        rows = fill(_SAMPLED_CHARACTERS)
        if any(len(text_of(row)) > _SAMPLED_CHARACTERS for row in rows):
            limit = _SAMPLED_CHARACTERS
    notice = f"This is a random sample of {len(rows):,} of the {size:,} documents. " * (
        len(rows) < size
    )
    notice += f"Only the first {limit:,} characters of each are here. " if limit else ""
    return {
        "rows": [rows[row] for row in sorted(rows)],
        "notice": notice and notice + "The report's figures use all of the text.",
    }
