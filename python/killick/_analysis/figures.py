"""Figures for papers. The same results give the same bytes."""

from __future__ import annotations

import datetime
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from matplotlib import dates, style, ticker
from matplotlib.figure import Figure as PlainFigure

from killick._analysis.effects import CLUSTERS_TO_SET_A_SCALE
from killick._analysis.listing import groups_not_drawn
from killick._core import KillickError
from killick._io import output
from killick._results import warn

if TYPE_CHECKING:
    from killick._analysis.choice import Choice
    from killick._analysis.curves import CurvePoint
    from killick._analysis.effects import Effect, Effects
    from killick._analysis.regression import Coefficient, Regression
    from killick._analysis.wording import Wording

Row = TypeVar("Row", bound="Effect | CurvePoint | Coefficient")

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MOST_TOPICS = 120
_MOST_TERMS = 12
_MOST_WORDS = 60
_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "killick",
    "text.parse_math": False,
}


class Figure(PlainFigure):
    """It keeps its style whenever it is drawn, and a notebook shows it without pyplot."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with style.context(_STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=100)
        return image.getvalue()


def drawn(draw: Callable[[], PlainFigure]) -> PlainFigure:
    with style.context(["default", _STYLE]):
        return draw()


def save(draw: Callable[[], PlainFigure], path: Path, command: str) -> None:
    """The file names the command that draws such figures, so that it may be replaced by another."""
    kind = output.kind_of(path, output.FIGURES)[1:]
    metadata: dict[str, str | None]
    metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    metadata["Source"] = f"killick {command}"
    with (
        style.context(["default", _STYLE]),
        warnings.catch_warnings(record=True, action="always") as caught,
        output.replacing(path) as file,
    ):
        draw().savefig(file.buffer, format=kind, dpi=160, metadata=metadata)
    if kind == "png" and any("missing from font" in str(one.message) for one in caught):
        warn(f"the font of {path} lacks some of its characters; an .svg file will show them")


def short(text: str, length: int = 36) -> str:
    text = "".join(mark if mark.isprintable() else " " for mark in text)
    return text if len(text) <= length else text[: length - 1] + "…"


def _title(row: Effect | CurvePoint | Coefficient) -> str:
    return short(f"{row.topic} · {row.name}")


def check_few_topics(count: int) -> None:
    if count > _MOST_TOPICS:
        raise KillickError(
            f"a figure holds at most {_MOST_TOPICS} topics; choose some with `topics`"
        )


def _by_topic(rows: list[Row]) -> list[list[Row]]:
    of_topic: dict[int, list[Row]] = {}
    for row in rows:
        of_topic.setdefault(row.topic, []).append(row)
    topics = [*of_topic.values()]
    check_few_topics(len(topics))
    return topics


def add_caption(figure: Figure, caption: str) -> None:
    width = round(16 * figure.get_figwidth())
    figure.supxlabel(textwrap.fill(short(caption, 900), width), fontsize=7.5, color="#555555")


def _panels(topics: list[list[Row]], figure: Figure, along: str) -> Iterator[tuple[Any, list[Row]]]:
    """A small chart of shares for each topic."""
    columns = min(len(topics), 3 if len(topics) < 10 else 4)
    lines = math.ceil(len(topics) / columns)
    figure.set_size_inches(max(7, 2.9 * columns), 1.3 + (1.9 if lines > 1 else 3) * lines)
    for place, rows in enumerate(topics):
        axes = figure.add_subplot(lines, columns, place + 1, title=short(_title(rows[0]), 30))
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        if place % columns == 0:
            axes.set_ylabel("mean share")
        if place + columns >= len(topics):
            axes.set_xlabel(short(along))
        yield axes, rows


def _mark_dates(axes: Any) -> None:
    locator = dates.AutoDateLocator(minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))


def _limit_height(axes: Any, shares: list[float]) -> None:
    """One very wide interval would flatten everything else."""
    largest = max((share for share in shares if share > 0), default=1)
    axes.set_ylim(0, min(axes.get_ylim()[1], 1.6 * largest))


def _trends(effects: Effects, topics: list[list[Effect]], groups: list[Any], figure: Figure) -> Any:
    handles = {}
    for axes, rows in _panels(topics, figure, "date"):
        for group, colour in zip(groups, COLOURS, strict=False):
            own = {row.period: row for row in rows if row.group == group}
            days = dates.date2num([*effects.periods.values()])
            # NaN breaks the line where the group has no documents.
            share, low, high = (
                [getattr(own.get(period), name, math.nan) for period in effects.periods]
                for name in ("share", "low", "high")
            )
            axes.fill_between(days, low, high, color=colour, alpha=0.16, linewidth=0)
            (handles[group],) = axes.plot(days, share, ".-", color=colour, linewidth=1.2, ms=3)
        _mark_dates(axes)
        enough = [row.share for row in rows if row.clusters >= CLUSTERS_TO_SET_A_SCALE]
        _limit_height(axes, enough if any(enough) else [row.share for row in rows])
    return handles


def _comparison(topics: list[list[Effect]], groups: list[Any], figure: Figure) -> Any:
    figure.set_size_inches(8, 1.8 + len(topics) * (0.16 + 0.09 * len(groups)))
    axes = figure.add_subplot(xlabel="mean share")
    handles = {}
    for number, (group, colour) in enumerate(zip(groups, COLOURS, strict=False)):
        rows = [row for rows in topics for row in rows if row.group == group]
        heights = [y + 0.6 * ((number + 0.5) / len(groups) - 0.5) for y in range(len(rows))]
        axes.hlines(heights, [r.low for r in rows], [r.high for r in rows], colour, linewidth=1.4)
        (handles[group],) = axes.plot([r.share for r in rows], heights, "o", color=colour, ms=4)
    axes.set_yticks(range(len(topics)), [_title(rows[0]) for rows in topics])
    axes.set(ylim=(len(topics) - 0.5, -0.5), xlim=(0, None))
    axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.grid(axis="x", color="#e6e6e6")
    return handles


def of_effects(effects: Effects) -> Figure:
    topics = _by_topic(effects.rows)
    groups: list[Any] = [*effects.groups[: len(COLOURS)]] or [None]
    figure = Figure(layout="constrained")
    handles = (
        _trends(effects, topics, groups, figure)
        if effects.periods
        else _comparison(topics, groups, figure)
    )
    if effects.by:
        names = [short(group, 24) for group in handles]
        figure.legend(handles.values(), names, loc="outside upper center", ncols=min(4, len(names)))
    # A figure draws no differences.
    caption = effects.method.replace(f" Differences are from {effects.reference}.", "")
    add_caption(figure, caption + groups_not_drawn(effects.groups, groups))
    return figure


def of_curves(points: list[CurvePoint], along: str, caption: str) -> Figure:
    figure = Figure(layout="constrained")
    are_dates = isinstance(points[0].at, datetime.date)
    for axes, rows in _panels(_by_topic(points), figure, along):
        at: Any = [row.at for row in rows]
        shares = [row.share for row in rows]
        low, high = [row.low for row in rows], [row.high for row in rows]
        axes.fill_between(at, low, high, color=COLOURS[0], alpha=0.16, linewidth=0)
        axes.plot(at, shares, color=COLOURS[0], linewidth=1.4)
        if are_dates:
            _mark_dates(axes)
        _limit_height(axes, shares)
    add_caption(figure, caption)
    return figure


def of_coefficients(regression: Regression) -> Figure:
    """A chart for each of the first terms, without the intercept."""
    topics = _by_topic(regression.rows)
    terms = [place for place, term in enumerate(regression.terms) if term != "Intercept"]
    drawn = terms[:_MOST_TERMS]
    columns = min(len(drawn), 4)
    lines = math.ceil(len(drawn) / columns)
    size = max(7, 2.6 + 2.4 * columns), 1.1 + lines * (0.9 + 0.2 * len(topics))
    figure = Figure(figsize=size, layout="constrained")
    heights = range(len(topics))
    for number, place in enumerate(drawn):
        rows = [own[place] for own in topics]
        axes = figure.add_subplot(lines, columns, number + 1, title=short(rows[0].term))
        axes.axvline(0, color="#999999", linewidth=0.8)
        low, high = [100 * row.low for row in rows], [100 * row.high for row in rows]
        axes.hlines(heights, low, high, COLOURS[0], linewidth=1.4)
        axes.plot([100 * row.estimate for row in rows], heights, "o", color=COLOURS[0], ms=4)
        axes.set_yticks(heights, [_title(row) if number % columns == 0 else "" for row in rows])
        axes.set(ylim=(len(topics) - 0.5, -0.5), xlabel="percentage points")
    rest = f" Of the {len(terms):,} terms, the first {len(drawn)} are drawn."
    add_caption(figure, regression.method + (rest if len(drawn) < len(terms) else ""))
    return figure


def of_wording(wording: Wording) -> Figure:
    """Each group's favoured words, as many as fit."""
    groups = len({row.group for row in wording.favoured()})
    rows = wording.favoured(min(10, max(1, _MOST_WORDS // max(groups, 1))))
    figure = Figure(figsize=(8, 2.2 + 0.2 * len(rows)), layout="constrained")
    axes = figure.add_subplot(title=short(f"{wording.topic} · {wording.name}"), xscale="log")
    axes.axvline(1, color="#999999", linewidth=0.8)
    places = {group: place for place, group in enumerate(dict.fromkeys(r.group for r in rows))}
    for height, row in enumerate(rows):
        colour = COLOURS[places[row.group] % len(COLOURS)]
        low, ratio, high = (math.exp(min(x, 50)) for x in (row.low, row.log_ratio, row.high))
        axes.hlines(height, low, high, colour, linewidth=1.4)
        axes.plot(ratio, height, "o", color=colour, ms=4)
    axes.set_yticks(range(len(rows)), [f"{short(r.group, 20)}: {short(r.word, 24)}" for r in rows])
    axes.set(ylim=(max(len(rows), 1) - 0.5, -0.5), xlabel="times as likely as in the other groups")
    largest = math.exp(max((row.log_ratio for row in rows), default=0))
    axes.set_xlim(0.8, min(max(axes.get_xlim()[1], 2), 4 * largest))
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter=ticker.NullFormatter())
    add_caption(figure, ("" if rows else "No group surely favours any word. ") + wording.method)
    return figure


def of_choice(choice: Choice) -> Figure:
    figure = Figure(figsize=(8, 5.8), layout="constrained")
    titles = {
        "log_likelihood": "Held-out log-likelihood of a word",
        "coherence": "Coherence (NPMI of the top ten words)",
        "distinctiveness": "Distinctiveness (distinct top words)",
        "stability": "Stability (likeness to a refit on half)",
    }
    values = [candidate.k for candidate in choice.candidates]
    for axes, (name, title) in zip(figure.subplots(2, 2).flat, titles.items(), strict=True):
        axes.axvline(choice.recommended, color=COLOURS[1], linewidth=1, linestyle="--")
        axes.plot(
            values, [getattr(c, name) for c in choice.candidates], "o-", color=COLOURS[0], ms=4
        )
        axes.set(title=title, xlabel="number of topics")
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    figure.suptitle(textwrap.fill(f"k = {choice.recommended}: {choice.reason}.", 110), fontsize=9)
    return figure
