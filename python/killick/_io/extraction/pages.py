"""Finds paragraphs and running heads from where lines stand on their pages."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

# The space between paragraphs, and around a running head, as multiples of that between lines.
_PARAGRAPH_GAP, _MARGIN_GAP = 1.15, 1.4
# In font sizes: the least indent of a first line, and the most room that a full line leaves.
_LEAST_INDENT, _MOST_ROOM = 0.8, 3
# Lines are between single and double spaced, in font sizes.
_SINGLE_SPACING, _WIDEST_SPACING = 1.2, 2.6
_HEADING_SIZE = 1.15
_NEARBY_LINES = 3
_ROWS_IN_A_MARGIN = 3
_PAGES_WITH_A_RUNNING_HEAD = 3

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(page )?(\d{1,4}|[ivx]{1,6})( ?(/|of) ?\d{1,4})?[-–— ]*")
_SENTENCE_END = re.compile(r"""[.!?:。！？؟।]["'”’)\]]?\d{0,3}$""")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]")


class Line(NamedTuple):
    """Lengths are in points."""

    text: str
    left: float
    right: float
    depth: float
    """Of its baseline. It grows down the page."""
    size: float


Page = Sequence[Line]


def _usual_spacing(pages: Sequence[Page]) -> float:
    """From one line of a paragraph to the next, in font sizes."""
    steps = sorted(
        step
        for page in pages
        for above, below in itertools.pairwise(page)
        if 0.8 < (step := (below.depth - above.depth) / above.size) < _WIDEST_SPACING
    )
    # The lower quartile, since short paragraphs make the wider steps common.
    return steps[len(steps) // 4] if steps else _SINGLE_SPACING


def _margins_of(page: Page, spacing: float) -> Iterator[Line]:
    """The few rows at the top and at the bottom that stand apart from the rest."""
    depths = sorted({round(line.depth) for line in page})
    gap = _MARGIN_GAP * spacing * median(line.size for line in page)
    for rows in (depths, depths[::-1]):
        steps = itertools.pairwise(rows[: _ROWS_IN_A_MARGIN + 1])
        ends = [end for end, (outer, inner) in enumerate(steps, 1) if abs(outer - inner) > gap]
        margin = rows[: max(ends, default=0)]
        yield from (line for line in page if round(line.depth) in margin)


def _without_running_heads(pages: Sequence[Page], spacing: float) -> list[Page]:
    """A running head stands in a margin, and comes again at that height with another number."""

    def pattern(line: Line) -> tuple[int, str]:
        return round(line.depth), re.sub(r"[\d\s]+", "", line.text)

    margins = [{*_margins_of(page, spacing)} for page in pages]
    times = Counter(one for margin in margins for one in {*map(pattern, margin)})
    enough = max(2, min(_PAGES_WITH_A_RUNNING_HEAD, len(pages)))
    repeated = Counter[int]()
    for (depth, _), count in times.items():
        repeated[depth] += count if count >= enough else 0
    body_size = median(line.size for page in pages for line in page)

    def is_running(line: Line) -> bool:
        depth, _ = key = pattern(line)
        if times[key] >= enough and (2 * times[key] >= len(pages) or line.size <= body_size):
            return True
        # A short chapter's head does not come again, but stands where the others do.
        return 2 * repeated[depth] > len(pages) and line.size < _HEADING_SIZE * body_size

    kept: list[Page] = []
    for page, margin in zip(pages, margins, strict=True):
        depths = [line.depth for line in page]
        edges = min(depths), max(depths)
        numbers = {one for one in page if one.depth in edges and _PAGE_NUMBER.fullmatch(one.text)}
        left_out = numbers | {*filter(is_running, margin)}
        kept.append([line for line in page if line not in left_out])
    return kept


def _starts_paragraph(lines: Sequence[Line], place: int, spacing: float) -> bool:
    above, line = lines[place - 1], lines[place]
    size = min(above.size, line.size)
    step = (line.depth - above.depth) / size
    if abs(step) < 0.6:  # The rest of one line, after a raised mark or a formula.
        return False
    if line.text[0].islower() and not _SENTENCE_END.search(above.text[-8:]):
        return step > 2 * spacing and not above.text.endswith("-")
    if step > _PARAGRAPH_GAP * spacing or max(above.size, line.size) > _HEADING_SIZE * size:
        return True
    nearby = lines[max(0, place - 1 - _NEARBY_LINES) : place + _NEARBY_LINES]
    room = max(one.right - one.left for one in nearby) - (above.right - above.left)
    first_word = 1 if _UNSPACED.match(line.text) else len(line.text.split(maxsplit=1)[0])
    if room > (line.right - line.left) * first_word / len(line.text) + _MOST_ROOM * size:
        return True
    # A step up is to a new column or page, where only the next line shows the left edge.
    edges = [one.left for one in lines[place + 1 : place + 2]] + ([above.left] if step > 0 else [])
    is_indented = line.left - max(edges, default=line.left) > _LEAST_INDENT * size
    return is_indented and bool(_SENTENCE_END.search(above.text[-8:]))


def _separator(above: str, below: str) -> str:
    if above.endswith("-") and above[-2:-1].isalpha():
        return "\n"  # The analyzer decides whether the hyphen belongs to the word.
    return "" if _UNSPACED.match(above[-1]) and _UNSPACED.match(below) else " "


def paragraphs_of(pages: Sequence[Page]) -> Iterator[str]:
    """A paragraph may run on into the next column or page."""
    if not (pages := [page for page in pages if page]):
        return
    spacing = _usual_spacing(pages)
    lines = [line for page in _without_running_heads(pages, spacing) for line in page]
    parts: list[str] = []
    for place, line in enumerate(lines):
        if place and _starts_paragraph(lines, place, spacing):
            yield "".join(parts)
            parts = []
        elif place:
            parts.append(_separator(parts[-1], line.text))
        parts.append(line.text)
    yield "".join(parts)
