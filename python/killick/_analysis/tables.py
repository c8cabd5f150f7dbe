"""Comparisons as tables for people to read."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from killick._analysis.effects import Effects
    from killick._analysis.markers import Markers
    from killick._analysis.regression import Regression
    from killick._analysis.trends import Trends
    from killick._analysis.wording import Wording

_WIDEST_UNWRAPPED = 30
_LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


class Table(NamedTuple):
    title: str
    rows: list[list[str]]
    """The first is the header."""
    text_columns: int
    """How many of the first columns are not figures."""

    @property
    def has_sections(self) -> bool:
        """Whether a topic's id and name head several rows."""
        return any(not row[0] for row in self.rows)


def _percent(value: float, sign: str = "", decimals: int = 1) -> str:
    return "" if math.isnan(value) else f"{100 * value:{sign}z.{decimals}f}"


def _range(low: float, high: float, decimals: int = 1) -> str:
    if math.isnan(low):
        return ""
    return f"[{_percent(low, '', decimals)}, {_percent(high, '', decimals)}]"


def _decimals_for(sizes: Sequence[float]) -> int:
    """Enough to show two digits of a middling one, as a percentage."""
    known = sorted(size for size in sizes if size > 0)
    if not known:
        return 1
    return min(max(1, -1 - math.floor(math.log10(known[len(known) // 2]))), 12)


def _interval(confidence: float) -> str:
    return f"{100 * confidence:g}% interval"


def _chance(value: float) -> str:
    if math.isnan(value):
        return ""
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _with_refits(table: Table, rows: Sequence[Any], refits: int) -> Table:
    """With a last column for each row's `same_sign`, if there were refits."""
    if not refits:
        return table
    shares = (row.same_sign for row in rows)
    cells = ["" if math.isnan(share) else f"{share * refits:.0f} of {refits}" for share in shares]
    lines = zip(table.rows, ["same sign", *cells], strict=True)
    return table._replace(rows=[[*line, cell] for line, cell in lines])


def of_effects(effects: Effects) -> Table:
    """A topic is named in its first row alone."""
    compared = len(effects.groups) > 1
    interval = _interval(effects.confidence)
    labels = ["period"] if effects.periods else []
    if effects.by:
        labels.append(effects.by)
    differences = ["difference", interval, "p", "q"] if compared else []
    rows = [["id", "topic", *labels, "share %", interval, *differences]]
    last = None
    for row in effects.rows:
        topic = ["", ""] if row.topic == last else [str(row.topic), row.name]
        share = [_percent(row.share), _range(row.low, row.high)]
        change = [_percent(row.difference, "+"), _range(row.difference_low, row.difference_high)]
        differences = [*change, _chance(row.p), _chance(row.q)] if compared else []
        rows.append([*topic, *filter(None, (row.period, row.group)), *share, *differences])
        last = row.topic
    return _with_refits(Table("Topic shares", rows, 2 + len(labels)), effects.rows, effects.refits)


def of_trends(trends: Trends) -> Table:
    decimals = _decimals_for([(row.high - row.low) / 2 for row in trends.rows])
    rows = [["id", "topic", "points a year", _interval(trends.confidence), "p", "q"]]
    for row in trends.rows:
        change = [_percent(row.slope, "+", decimals), _range(row.low, row.high, decimals)]
        rows.append([str(row.topic), row.name, *change, _chance(row.p), _chance(row.q)])
    table = Table("Changes in topic shares, in percentage points a year", rows, 2)
    return _with_refits(table, trends.rows, trends.refits)


def of_regression(regression: Regression) -> Table:
    """Each term has its own unit, and so its own number of decimals."""
    count = len(regression.terms)
    decimals = [
        _decimals_for([2 * row.error for row in regression.rows[term::count]])
        for term in range(count)
    ]
    rows = [["id", "topic", "term", "points", _interval(regression.confidence), "p", "q"]]
    for number, row in enumerate(regression.rows):
        topic = ["", ""] if number % count else [str(row.topic), row.name]
        own = decimals[number % count]
        change = [_percent(row.estimate, "+", own), _range(row.low, row.high, own)]
        rows.append([*topic, row.term, *change, _chance(row.p), _chance(row.q)])
    table = Table("Regressions of topic shares, in percentage points", rows, 3)
    return _with_refits(table, regression.rows, regression.refits)


def _ratio(logarithm: float) -> str:
    return ">1000" if logarithm > math.log(1000) else f"{math.exp(logarithm):.2f}"


def of_wording(wording: Wording) -> Table:
    """The favoured words alone, with ratios in place of their logarithms."""
    rows = [["topic", "group", "word", "times as likely", _interval(wording.confidence), "p", "q"]]
    for row in wording.favoured():
        ratio, low, high = map(_ratio, (row.log_ratio, row.low, row.high))
        figures = [ratio, f"[{low}, {high}]", _chance(row.p), _chance(row.q)]
        rows.append([str(wording.topic), row.group, row.word, *figures])
    table = Table(f"Wording of the topic {wording.name}", rows, 3)
    return _with_refits(table, wording.favoured(), wording.refits)


def of_markers(markers: Markers) -> Table:
    """The clearest alone, with ratios in place of their logarithms."""
    rows = [["id", "topic", "marker", "times as likely", _interval(markers.confidence), "q"]]
    last = None
    for row in markers.top():
        ratio, low, high = map(_ratio, (row.log_ratio, row.low, row.high))
        topic = ["", ""] if row.topic == last else [str(row.topic), row.name]
        rows.append([*topic, row.word, ratio, f"[{low}, {high}]", _chance(row.q)])
        last = row.topic
    return Table("Markers of each topic", rows, 3)


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(mark, mark if mark.isprintable() else " ") for mark in text)


def as_latex(table: Table, method: str, warnings: Sequence[str]) -> str:
    """It needs the packages booktabs and longtable.

    To fit a page, a topic that heads several rows gets a line of its own, and long cells wrap.
    """
    skipped = 2 if table.has_sections else 0
    header, *rows = (row[skipped:] for row in table.rows)
    texts = table.text_columns - skipped

    def line(row: list[str]) -> str:
        marked = [*map(_escaped, row)]
        marked[texts:] = (re.sub(r"-(?=\d)", "$-$", cell) for cell in marked[texts:])
        # After a line break, a bracket or a star would be taken for an option.
        return re.sub(r"^(?=[\[*])", "{}", " & ".join(marked)) + r" \\"

    body = []
    for whole, row in zip(table.rows[1:], rows, strict=True):
        if skipped and whole[0]:
            heading = _escaped(" ".join(whole[:skipped]))
            body.append(rf"\multicolumn{{{len(header)}}}{{p{{12cm}}}}{{\textbf{{{heading}}}}} \\*")
        body.append(line(row))
    widths = [max((len(row[place]) for row in rows), default=0) for place in range(texts)]
    columns = "".join("l" if width <= _WIDEST_UNWRAPPED else "p{4.5cm}" for width in widths)
    caption = " ".join([f"{table.title}. {method}", *map("Note: {}.".format, warnings)])
    lines = [
        r"% Needs \usepackage{booktabs,longtable}, and for scripts other than Latin, XeLaTeX.",
        r"{\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\textwidth}"
        r"\setlength{\LTleft}{-3cm plus 1fill}\setlength{\LTright}{\LTleft}",
        rf"\begin{{longtable}}{{{columns}{'r' * (len(header) - texts)}}}",
        rf"\caption{{{_escaped(caption)}}} \\",
        *(r"\toprule", line(header), r"\midrule", r"\endfirsthead"),
        *(r"\toprule", line(header), r"\midrule", r"\endhead"),
        *(body or [rf"\multicolumn{{{len(header)}}}{{l}}{{Nothing was found.}} \\"]),
        *(r"\bottomrule", r"\end{longtable}}"),
    ]
    return "\n".join(lines) + "\n"
