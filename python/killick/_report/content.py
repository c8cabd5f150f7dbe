"""What a report shows, as plain data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from killick import _core
from killick._analysis import quality
from killick._analysis.fitted import FittedModel
from killick._analysis.structure import of_proportions
from killick._core import KillickError
from killick._report.disclosure import Disclosure
from killick._results import Inference, Label, TopicStability

_WORDS, _LEADING_WORDS = 12, 8
# Distinctive words are ranked by their probability over this power of their overall frequency.
_DISTINCTION = 0.75
_SAMPLED_CHARACTERS = 1500
_BARS = 500


def as_json(value: Any) -> str:
    """Safe inside a script element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="replace").decode()


def topics(
    model: FittedModel,
    shown: Disclosure,
    counted: _core.CountBatch,
    shares: Sequence[float],
    best: list[list[dict[str, Any]]],
    stability: bool,
) -> list[dict[str, Any]]:
    """`best` is from `excerpts.best_documents`."""
    core, components = model.core, model.components
    ids, k = core.ids, len(core.ids)
    topic_map = _core.map_topics(core.topic_cooccurrence(), model.workers())
    points, neighbours = np.array(topic_map.points), topic_map.neighbours

    def words(columns: Sequence[int]) -> list[str]:
        return [core.word(column) for column in columns if shown.shows(column)]

    frequent, distinctive = core.top_words(_WORDS, 0), core.top_words(_WORDS, _DISTINCTION)
    leading = [*map(words, core.top_words(_LEADING_WORDS))]
    names = shown.topic_names(core, leading)
    parents = [id_ if id_ >= 0 else None for id_ in core.parent_ids]
    coherence: Sequence[float | None] = [None] * k
    returns: list[TopicStability] = []
    try:
        coherence = [round(c, 2) for c in quality.evaluate(model, counted).topic_coherence]
        if stability:
            needs_text = core.diagnostics()["passages"]
            returns = quality.stability(model, shown.documents.data if needs_text else counted)
    except KillickError:  # There are too few words for either.
        pass
    return [
        {
            "id": id_,
            "name": names[j],
            "parent": parents[j],
            "anchor": core.word(anchor) if anchor >= 0 and shown.shows(anchor) else None,
            "words": leading[j],
            "share": round(shares[j], 5),
            "seeds": words(core.seeds.get(id_, [])),
            "frequent": [
                (core.word(w), round(components[j, w], 5)) for w in frequent[j] if shown.shows(w)
            ],
            "distinctive": words(distinctive[j]),
            "coherence": coherence[j],
            "returned": returns[j].returned if returns else None,
            "verdict": returns[j].verdict if returns else None,
            "point": (points[j].round(2) + 0).tolist(),  # Adding 0 turns -0.0 into 0.0.
            "neighbours": [ids[other] for other in neighbours[j]],
            "documents": [
                {"about": shown.about(one["row"]), "share": one["share"], "pieces": one["pieces"]}
                for one in best[j]
            ],
        }
        for j, (id_, anchor) in enumerate(zip(core.ids, core.anchors, strict=True))
    ]


def structure(
    shown: Disclosure, inference: Inference, topics: list[dict[str, Any]]
) -> dict[str, Any]:
    """The inference is at the level of the first topics."""
    titles = [f"{topic['id']} · {topic['name']}" for topic in topics]
    usable = np.array(inference.status) == "ok"
    found = of_proportions(shown.documents, inference.proportions, usable, titles, _BARS)
    return {
        "names": found.names,
        "colours": found.colours,
        "layers": found.bars.T.round(3).tolist(),
        "edges": found.edges.tolist(),
        "groups": [(shown.masked(name), start, end) for name, start, end in found.groups],
    }


def searchable(
    shown: Disclosure,
    labels: Sequence[Label],
    quoted: set[int],
    most: int | None,
    room: int,
) -> tuple[dict[int, list[Any]], str]:
    """An entry for each row that can be searched, and a notice if that is not all of the text.

    Every document is whole if they fit in so many bytes; otherwise a sample has its beginnings.
    The `quoted` rows come first, since the page holds them anyway.
    """
    size = len(shown.documents.ids)
    order = np.random.default_rng(0).permutation(size).tolist()
    order = sorted(order, key=lambda row: row not in quoted)[:most]

    def fill(limit: int | None) -> dict[int, list[Any]]:
        rows, left = {}, room
        for row in order:
            text = shown.text(row)
            cut = text[:limit] + " …" if limit and len(text) > limit else text
            entry = [shown.about(row), labels[row].theme_id, cut]
            left -= len(as_json(entry).encode()) + 1
            if left < 0:
                break
            rows[row] = entry
        return rows

    is_cut = False
    rows = fill(None)
    if len(rows) < len(order):
        rows = fill(_SAMPLED_CHARACTERS)
        is_cut = any(len(shown.text(row)) > _SAMPLED_CHARACTERS for row in rows)
    notices = []
    if 0 < len(rows) < size:
        others = ", and a random sample" if rows.keys() - quoted else ""
        notices.append(
            f"The search has {len(rows):,} of the {size:,} documents: the topics' best{others}."
        )
    if is_cut:
        notices.append(f"Only the first {_SAMPLED_CHARACTERS:,} characters of each are there.")
    if notices:
        notices.append("The report's figures use all of the text.")
    return rows, " ".join(notices)
