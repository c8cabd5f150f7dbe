"""Documents' proportions as stacked bars, in groups and in an order that shows their kinds."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from killick._analysis.collection import Collection, categories
from killick._analysis.fitted import FittedModel
from killick._core import KillickError

# Those of Okabe and Ito come first, since people with any common colour blindness tell them apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#332288"),
    *("#882255", "#117733", "#ddaa99", "#44ddcc", "#999933", "#aa44dd", "#663300", "#bbddff"),
    *("#ff5577", "#aadd77", "#223344", "#8877aa"),
)
COLOUR_OF_REST = "#cccccc"
_MOST_GROUPS = 24


class Structure(NamedTuple):
    """A bar is one document, or the mean of a few neighbours if there are too many to draw."""

    names: list[str]
    colours: list[str]
    bars: NDArray[np.float64]
    """Bars x names."""
    edges: NDArray[np.int64]
    """The number of documents before each bar, and after the last."""
    groups: list[tuple[str, int, int]]
    """Each one's name, and the documents at which it starts and ends."""


def _named_groups(documents: Collection, usable: NDArray[np.bool_]) -> tuple[Any, list[str]]:
    if documents.group is None:
        return np.full(len(usable), "")[usable], [""]
    groups = np.array(categories(documents.group.values), object)[usable]
    largest = [name for name, _ in Counter(filter(None, sorted(groups))).most_common(_MOST_GROUPS)]
    if all(name.isdecimal() for name in largest):
        names = sorted(largest, key=lambda name: (len(name), name))
    else:
        names = sorted(largest)
    rest = "(others)" if len({*groups} - {"", *names}) else "(none)"
    groups[~np.isin(groups, np.array(names, object))] = rest
    return groups, [*names, rest]


def of_proportions(
    documents: Collection, shares: Any, usable: Any, titles: list[str], most_bars: int
) -> Structure:
    if not usable.any():
        raise KillickError("these documents have none of the model's words")
    shares = shares[usable]
    groups, names = _named_groups(documents, usable)
    drawn = np.argsort(-shares.sum(0), kind="stable")[: len(COLOURS)]
    titles, colours = [titles[j] for j in drawn], [*COLOURS[: len(drawn)]]
    parts = shares[:, drawn]
    if len(drawn) < shares.shape[1]:
        parts = np.column_stack([parts, np.maximum(1 - parts.sum(1), 0)])
        titles, colours = [*titles, "other topics"], [*colours, COLOUR_OF_REST]

    bars, edges, spans = [], [0], []
    for name in names:
        own = parts[groups == name]
        if not len(own):
            continue
        largest = own.argmax(1)
        own = own[np.lexsort((-own.max(1), largest, -np.bincount(largest)[largest]))]
        count = min(len(own), max(1, most_bars * len(own) // len(parts)))
        cuts = np.arange(count + 1) * len(own) // count
        bars.append(np.add.reduceat(own, cuts[:-1]) / np.diff(cuts)[:, None])
        spans.append((name, edges[-1], edges[-1] + len(own)))
        edges += (edges[-1] + cuts[1:]).tolist()
    return Structure(titles, colours, np.concatenate(bars), np.array(edges), spans)


def of_model(model: FittedModel, documents: Collection, most_bars: int = 1500) -> Structure:
    found = [*map(model.infer, model.in_batches(documents.embedded))]
    shares = np.concatenate([some.proportions for some in found])
    usable = np.array([status == "ok" for some in found for status in some.status], bool)
    titles = [f"{id_} · {model.names[id_]}" for id_ in model.core.ids]
    return of_proportions(documents, shares, usable, titles, most_bars)
