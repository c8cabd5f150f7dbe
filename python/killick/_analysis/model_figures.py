"""Figures of a model itself: its topics, their map and levels, their markers and documents."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import ticker

from killick import _core
from killick._analysis.figures import COLOURS, Figure, add_caption, check_few_topics, short

if TYPE_CHECKING:
    from killick._analysis.fitted import FittedModel
    from killick._analysis.markers import Markers
    from killick._analysis.structure import Structure

_NAMED_MARKERS = 5
_MOST_POINTS = 3000
_MOST_NAMED_ON_MAP = 40
_GREY = "#b8c2cc"


def _grid(titles: Sequence[str], height: float, figure: Figure) -> Iterator[Any]:
    check_few_topics(len(titles))
    columns = min(len(titles), 4)
    lines = math.ceil(len(titles) / columns)
    figure.set_size_inches(max(6, 3 * columns), 0.6 + height * lines)
    for place, title in enumerate(titles, 1):
        yield figure.add_subplot(lines, columns, place, title=short(title, 25))


def of_topics(model: FittedModel, places: Sequence[int], top: int) -> Figure:
    core, figure = model.core, Figure(layout="constrained")
    ids, leading = core.ids, core.top_words(top)
    titles = [f"{ids[j]} · {model.names[ids[j]]}" for j in places]
    for axes, j in zip(_grid(titles, 0.7 + 0.17 * top, figure), places, strict=True):
        columns = sorted(leading[j], key=lambda column: -model.components[j, column])
        axes.barh(range(len(columns)), model.components[j, columns], color=COLOURS[0])
        axes.set_yticks(range(len(columns)), [short(core.word(w), 18) for w in columns])
        axes.set(ylim=(top - 0.4, -0.6), xlabel="share of the topic")
        axes.xaxis.set_major_locator(ticker.MaxNLocator(3))
        axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    return figure


def of_map(model: FittedModel) -> Figure:
    core = model.core
    found = _core.map_topics(core.topic_cooccurrence(), model.workers())
    points, shares = np.array(found.points), np.array(core.shares)
    figure = Figure(figsize=(9, 7), layout="constrained")
    axes = figure.add_subplot(title="Topics that occur together")
    for j, others in enumerate(found.neighbours):
        for other in others:
            axes.plot(*points[[j, other]].T, color=_GREY, linewidth=1, zorder=1)
    areas = np.maximum(200, 1100 * shares / shares.max())
    axes.scatter(points[:, 0], points[:, 1], s=areas, c=COLOURS[0], edgecolors="white", zorder=2)
    for id_, point, area in zip(core.ids, points, areas, strict=True):
        axes.annotate(str(id_), point, color="white", ha="center", va="center", fontsize=8)
        if len(points) <= _MOST_NAMED_ON_MAP:
            below = {"xytext": (0, -2 - math.sqrt(area) / 2), "textcoords": "offset points"}
            axes.annotate(short(model.names[id_], 26), point, ha="center", va="top", **below)  # type: ignore[arg-type]
    axes.margins(0.1)
    axes.set_axis_off()
    add_caption(figure, "A line joins two topics that occur together more than is usual for them.")
    return figure


def of_levels(model: FittedModel) -> Figure:
    """A bar for each parent, and under it one for each of its topics."""
    core, parents = model.core, model.parent_level().core
    check_few_topics(len(core.ids) // 2)
    children = sorted(zip(core.shares, core.ids, core.parent_ids, strict=True), reverse=True)
    rows = []
    for share, parent in sorted(zip(parents.shares, parents.ids, strict=True), reverse=True):
        own = [(part, id_, False) for part, id_, above in children if above == parent]
        rows += [(share, parent, True), *(own if len(own) > 1 else [])]
    figure = Figure(figsize=(8, 0.8 + 0.19 * len(rows)), layout="constrained")
    axes = figure.add_subplot(xlabel="share")
    colours = [COLOURS[0] if is_parent else _GREY for *_, is_parent in rows]
    axes.barh(range(len(rows)), [share for share, *_ in rows], color=colours)
    titles = [short(f"{id_} · {model.names[id_]}", 48) for _, id_, _ in rows]
    ticks = axes.set_yticks(range(len(rows)), titles)
    for tick, (*_, is_parent) in zip(ticks, rows, strict=True):
        tick.label1.set_fontweight("bold" if is_parent else "normal")
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    return figure


def of_markers(markers: Markers) -> Figure:
    """A volcano plot for each topic, with its clearest markers named at the side."""
    figure, named = Figure(layout="constrained"), markers.top(_NAMED_MARKERS)
    titles = [f"{id_} · {name}" for id_, name in markers._topics]

    def height_of(q: Any) -> Any:
        return -np.log10(np.maximum(q, 1e-300))

    for place, axes in enumerate(_grid(titles, 2.3, figure)):
        ratios, q = (markers._figures[name][:, place] for name in ("log_ratio", "q"))
        ratios = np.maximum(ratios, -max(ratios.max(), 2))  # An absent column has no finite one.
        order = np.argsort(q, kind="stable")
        order = np.r_[order[:_MOST_POINTS], order[_MOST_POINTS :: 1 + len(q) // _MOST_POINTS]]
        is_marker = (q[order] < 1 - markers.confidence) & (ratios[order] > 0)
        for own, colour in (order[~is_marker], _GREY), (order[is_marker], COLOURS[0]):
            axes.plot(ratios[own], height_of(q[own]), ".", color=colour, ms=3, rasterized=True)
        own_rows = [row for row in named if row.topic == markers._topics[place][0]]
        for rank, row in enumerate(sorted(own_rows, key=lambda row: row.q)):
            axes.annotate(
                short(row.word, 14),
                (row.log_ratio, height_of(row.q)),
                (1.02, 0.95 - 0.11 * rank),
                textcoords="axes fraction",
                fontsize=8,
                va="center",
                arrowprops={"arrowstyle": "-", "color": "#777777", "lw": 0.5, "relpos": (0, 0.5)},
            )
        axes.set(xlabel="log ratio to other topics", ylabel="−log₁₀ q")
        axes.set_ylim(0, max(2, axes.get_ylim()[1]))
    add_caption(figure, f"{markers.method} The lowest ratios are drawn at the left edge.")
    return figure


def of_structure(structure: Structure) -> Figure:
    figure = Figure(figsize=(11, 4.2 + 0.06 * len(structure.names)), layout="constrained")
    axes = figure.add_subplot(ylabel="proportion", xlim=(0, structure.edges[-1]), ylim=(0, 1))
    bars = np.vstack([structure.bars, structure.bars[-1]])
    layers = axes.stackplot(structure.edges, bars.T, colors=structure.colours, step="post", lw=0)
    for _, start, _ in structure.groups[1:]:
        axes.axvline(start, color="white", linewidth=1.5)
    middles = [(start + end) / 2 for _, start, end in structure.groups]
    labels = [short(name, 24) for name, *_ in structure.groups]
    axes.set_xticks(middles, labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    names = [short(name, 32) for name in structure.names]
    figure.legend(layers, names, loc="outside lower center", ncols=min(4, len(names)))
    return figure
