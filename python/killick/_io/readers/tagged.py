"""References with a tag before each field: RIS, PubMed's MEDLINE, Web of Science and EndNote."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from killick._core import KillickError
from killick._io.options import ReadOptions
from killick._io.readers import csv_parsing, records
from killick._io.streams import Source
from killick._io.table import Table

# A paper with thousands of authors and their addresses takes about a million.
MOST_CHARACTERS_IN_A_RECORD = 10_000_000
MOST_TAGS = 1000  # Each is a column, and no style defines more than about a hundred.
_MOST_LINES_OF_PREAMBLE = 10
_YEAR = re.compile(r"\d{4}")
_DOI = re.compile(r"(10\.\S+)(?: \[doi\])?(?:;|$)")


class Style(NamedTuple):
    name: str
    opening: re.Pattern[str]
    """The first line of a record."""
    tag: re.Pattern[str]
    columns: dict[str, str]
    """The tags that each named column may come from, the best first."""
    listed: frozenset[str] = frozenset()
    """The tags whose further lines are each an item, and not the rest of a sentence."""


_STYLES = (
    Style(
        "RIS",
        re.compile(r"TY {1,2}- +[A-Za-z]"),
        re.compile(r"([A-Z][A-Z\d]) {1,2}-(?: |$)"),
        {"title": "TI T1", "abstract": "AB N2", "year": "PY Y1 DA", "journal": "JF T2 JO JA"}
        | {"authors": "AU A1", "keywords": "KW", "type": "TY", "language": "LA", "doi": "DO"},
        frozenset({"KW"}),
    ),
    Style(
        "MEDLINE",
        re.compile(r"PMID- *\d+\s*$"),
        re.compile(r"(?=.{4}-)([A-Z][A-Z\d]{1,3}) *-(?: |$)"),
        {"id": "PMID", "title": "TI BTI", "abstract": "AB OAB", "year": "DP", "journal": "JT TA"}
        | {"authors": "FAU AU", "keywords": "OT", "type": "PT", "language": "LA", "doi": "AID LID"},
    ),
    Style(
        "Web of Science",
        re.compile(r"PT [A-Z]\s*$"),
        re.compile(r"([A-Z][A-Z\d])(?: |$)"),
        {"id": "UT", "title": "TI", "abstract": "AB", "year": "PY EA", "journal": "SO"}
        | {"authors": "AU", "keywords": "DE", "type": "DT", "language": "LA", "doi": "DI"},
        frozenset({"AU", "AF", "BA", "BE", "BF", "C1", "CR"}),
    ),
    Style(
        "EndNote",
        re.compile(r"%0 [A-Z]"),
        re.compile(r"(%\S)(?: |$)"),
        {"title": "%T", "abstract": "%X", "year": "%D", "journal": "%J %B", "authors": "%A"}
        | {"keywords": "%K", "type": "%0", "language": "%G", "doi": "%R"},
        frozenset({"%K"}),
    ),
)
_END_OF_RECORD = "ER"
_ABOUT_THE_FILE = {"FN", "VR", "EF", _END_OF_RECORD}


def style_of(head: Sequence[str]) -> Style | None:
    """The style whose first line is near the top, with a tag on the line after it."""
    lines = [line.rstrip() for line in head if line.strip()][: _MOST_LINES_OF_PREAMBLE + 2]
    for line, following in itertools.pairwise(lines):
        for style in _STYLES:
            if style.opening.match(line) and style.tag.match(following):
                return style
    return None


def _fields(
    lines: Iterator[str], style: Style, name: str
) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each record after its first line's number. A tag has the pieces of its text."""
    fields: dict[str, list[str]] = {}
    tags: set[str] = set()
    tag, first, size = "", 0, 0
    for number, ended in enumerate(lines, 1):
        line = ended.rstrip().lstrip("\ufeff")  # Files that were joined keep their marks.
        if match := style.tag.match(line):
            tag = match[1]
            if fields and (tag == _END_OF_RECORD or style.opening.match(line)):
                yield first, fields
                fields = {}
            if not fields:
                if tag in _ABOUT_THE_FILE:
                    continue
                first, size = number, 0
            fields.setdefault(tag, []).extend(("; ", line[match.end() :].lstrip()))
            tags.add(tag)
        elif fields and line:
            fields[tag].extend(("; " if tag in style.listed else " ", line.lstrip()))
        size += len(ended) if fields else 0
        if size > MOST_CHARACTERS_IN_A_RECORD or len(tags) > MOST_TAGS:
            raise KillickError(
                f"{name}, line {first}: the record passes the limit of "
                f"{MOST_CHARACTERS_IN_A_RECORD:,} characters, or the file that of "
                f"{MOST_TAGS:,} different tags; export the references again"
            )
    if fields:
        yield first, fields


def _row(fields: dict[str, list[str]], style: Style) -> dict[str, str]:
    """The named columns, and then every tag that they do not hold whole."""
    cells = {tag: "".join(pieces[1:]) for tag, pieces in fields.items()}
    row = {}
    for column, tags in style.columns.items():
        tag = next(filter(cells.get, tags.split()), "")
        row[column] = cell = cells.get(tag, "")
        if column == "year":
            row[column] = year[0] if (year := _YEAR.search(cell)) else ""
        elif column == "doi" and (doi := _DOI.search(cell, 0, 1000)):
            row[column] = doi[1].removesuffix(";")
        if row[column] == cell:
            cells.pop(tag, None)
    return row | cells


def _with_column_names(options: ReadOptions, style: Style) -> ReadOptions:
    """An option may name a column by its usual tag, such as AB."""
    columns = {tags.split()[0]: column for column, tags in style.columns.items()}

    def named(wanted: str) -> str:
        return columns.get(wanted.upper(), wanted)

    return replace(
        options,
        text=options.text and named(options.text),
        id=options.id and named(options.id),
        further=tuple((option, named(wanted)) for option, wanted in options.further),
    )


def table_of(lines: Iterator[str], style: Style, name: str, options: ReadOptions) -> Table:
    options.note(f"{name}: reading it as records of {style.name}")
    rows = ((number, _row(fields, style)) for number, fields in _fields(lines, style, name))
    return records.table_of(rows, name, _with_column_names(options, style))


def open_tagged(source: Source, options: ReadOptions) -> Table:
    lines = source.ended_lines(options.encoding, options.note)
    head = csv_parsing.take_head(lines)
    if (style := style_of(head)) is None:
        raise KillickError(
            f"{source.name} does not start as RIS, MEDLINE, Web of Science or EndNote records do; "
            "export the references as RIS or CSV, or see `format`"
        )
    return table_of(itertools.chain(head, lines), style, source.name, options)
