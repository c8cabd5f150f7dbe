"""Effects as tables for people to read."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from killick._analysis.effects import Effects

_LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def _percent(value: float, sign: str = "") -> str:
    return "" if math.isnan(value) else f"{100 * value:{sign}z.1f}"


def _range(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"[{_percent(low)}, {_percent(high)}]"


def _chance(value: float) -> str:
    if math.isnan(value):
        return ""
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def text_columns(effects: Effects) -> int:
    """How many of the first columns are not figures."""
    return 2 + bool(effects.periods) + bool(effects.by)


def cells(effects: Effects) -> Iterator[list[str]]:
    """The header, and then the rows. A topic is named in its first row alone."""
    compared = len(effects.groups) > 1
    interval = f"{100 * effects.confidence:g}% interval"
    labels = ["period"] if effects.periods else []
    if effects.by:
        labels.append(effects.by)
    differences = ["difference", interval, "p", "q"] if compared else []
    yield ["id", "topic", *labels, "share %", interval, *differences]
    last = None
    for row in effects.rows:
        topic = ["", ""] if row.topic == last else [str(row.topic), row.name]
        share = [_percent(row.share), _range(row.low, row.high)]
        change = [_percent(row.difference, "+"), _range(row.difference_low, row.difference_high)]
        differences = [*change, _chance(row.p), _chance(row.q)] if compared else []
        yield [*topic, *filter(None, (row.period, row.group)), *share, *differences]
        last = row.topic


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(mark, mark if mark.isprintable() else " ") for mark in text)


def as_latex(effects: Effects) -> str:
    """It needs the packages booktabs and longtable."""
    header, *rows = cells(effects)
    texts = text_columns(effects)

    def line(row: list[str]) -> str:
        marked = [*map(_escaped, row)]
        marked[texts:] = (re.sub(r"-(?=\d)", "$-$", cell) for cell in marked[texts:])
        return " & ".join(marked) + r" \\"

    caption = " ".join(
        [f"Topic shares. {effects.method}", *map("Note: {}.".format, effects.warnings)]
    )
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        r"{\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\begin{{longtable}}{{r{'l' * (texts - 1)}{'r' * (len(header) - texts)}}}",
        rf"\caption{{{_escaped(caption)}}} \\",
        *(r"\toprule", line(header), r"\midrule", r"\endfirsthead"),
        *(r"\toprule", line(header), r"\midrule", r"\endhead"),
        *map(line, rows),
        *(r"\bottomrule", r"\end{longtable}}"),
    ]
    return "\n".join(lines) + "\n"
