"""A theme for each document, and for each row of a user's table."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._io import output, output_kinds
from killick._io.annotating import writing
from killick._io.annotating.table import Added, Annotator, Listing
from killick._io.documents import Reader
from killick._results import Label

_COLUMNS = ("theme", "share", "theme_2", "evidence", "status")


def label(model: FittedModel, data: Any, min_evidence: float) -> list[Label]:
    core, workers, words = model.core, model.workers(), model.vocabulary
    least = checks.number("min_evidence", min_evidence)
    names = dict(zip(core.ids, core.names, strict=True))
    return [
        Label(
            names[found.theme],
            found.share,
            names.get(found.second),
            [words[column] for column in found.evidence],
            found.status,
            found.theme,
        )
        if found.status == "ok"
        else Label(_core.UNASSIGNED, None, None, [], found.status, None)
        for found in _core.label(core, model.count(data), least, workers)
    ]


def label_table(
    model: FittedModel, reader: Reader, path: Path, destination: Path, min_evidence: float
) -> tuple[Counter[str], Counter[str]]:
    """The number of rows with each status, and with each theme."""
    output.check_destination(destination, [path], output_kinds.LABELS)
    output.kind_of(destination, writing.SUFFIXES)
    statuses: Counter[str] = Counter()
    themes: Counter[str] = Counter()

    def cells_for(texts: Any) -> list[Added]:
        found = label(model, texts, min_evidence)
        statuses.update(one.status for one in found)
        themes.update(one.theme for one in found)
        return [
            (theme, share and round(share, 4), second, ", ".join(evidence) or None, status)
            for theme, share, second, evidence, status, _ in found
        ]

    with writing.open_table(reader, path) as table:
        names = writing.free_names(_COLUMNS, table.names)
        for usual, name in zip(_COLUMNS, names, strict=True):
            if name != usual:
                reader.on_note(f"{path} has a column {usual!r} already, so ours is {name!r}")
        if isinstance(table, Listing):
            reader.on_note(f"{path} has no columns, so id and text are written")
        writing.write(
            table, destination, Annotator(names, [n == "share" for n in _COLUMNS], cells_for)
        )
    return statuses, themes
