"""A theme for each document, and for each row of a user's table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._data import embedded
from killick._data.splitting import Split
from killick._io import output, output_kinds
from killick._io.annotating import write_annotated
from killick._io.embeddings import can_read_again
from killick._io.metadata.describing import Describer, Metadata
from killick._io.options import ReadOptions
from killick._io.streams import ignore
from killick._io.table import Added, Annotator
from killick._results import Label, Labels, LabelSummary


def label(model: FittedModel, data: Any, min_evidence: float) -> Labels:
    workers, words, of_parents = model.workers(), model.vocabulary, model.children is not None
    core = (model.children or model).core
    least = checks.number("min_evidence", min_evidence)
    names, documents = model.names, model.count(data)
    return Labels(
        Label(
            names[found.theme],
            found.share,
            names.get(found.second),
            [words[column] for column in found.evidence],
            found.status,
            found.theme,
            names.get(found.parent),
            found.parent if found.parent >= 0 else None,
        )
        if found.status == "ok"
        else Label(
            _core.UNASSIGNED,
            share=None,
            theme_2=None,
            evidence=[],
            status=found.status,
            theme_id=None,
        )
        for found in _core.label(core, documents, least, of_parents, workers)
    )


def columns_of(model: FittedModel, found: Sequence[Label]) -> dict[str, tuple[type, Sequence[Any]]]:
    """The type and the cells of each column that a user's table gains."""
    theme, share, second, words, status, _, parent, _ = (
        zip(*found, strict=True) if found else [()] * len(Label._fields)
    )
    return {
        "theme": (str, theme),
        "share": (float, share),
        "theme_2": (str, second),
        "evidence": (str, [", ".join(own) or None for own in words]),
        "status": (str, status),
    } | ({"parent": (str, parent)} if model.core.parents else {})


def label_table(
    model: FittedModel,
    options: ReadOptions,
    path: Path,
    destination: Path,
    min_evidence: float,
    metadata: Metadata | None = None,
    split: Split | None = None,
    embeddings: Any = None,
) -> tuple[LabelSummary, Counter[str]]:
    """The number of rows with each status, and with each theme."""
    columns = columns_of(model, [])
    statuses = LabelSummary()
    themes: Counter[str] = Counter()
    metadata = metadata or Metadata()
    batches = embedded.Batches(embeddings)
    if embedded.is_array(embeddings) and not split and can_read_again(path):
        # A table that is written back keeps its blank rows, which are no documents to a fit.
        records = Describer(metadata, (), ignore).read([path], replace(options, note=ignore))
        has_text = np.array([bool(record.text.strip()) for record in records], bool)
        _core.Embeddings(embeddings).check_rows(len(has_text))
        batches = embedded.Batches(embeddings[has_text], for_text_alone=True)

    def cells_for(texts: Any) -> list[Added]:
        found = label(model, batches.attach(texts), min_evidence)
        statuses.update(one.status for one in found)
        themes.update(one.theme for one in found)
        added = {name: cells for name, (_, cells) in columns_of(model, found).items()}
        added["share"] = [share and round(share, 4) for share in added["share"]]
        return [*zip(*added.values(), strict=True)]

    annotator = Annotator([*columns], [kind for kind, _ in columns.values()], cells_for)
    if embedded.is_array(embeddings):
        # Only the table's end shows that its rows and the array's pair up.
        output.check_destination(destination, [path, metadata.metadata], output_kinds.LABELS)
        with output.folder_beside(destination) as folder:
            draft = folder / destination.name
            write_annotated(path, draft, options, metadata, split, annotator)
            batches.finish()
            output.put_in_place(draft, destination)
    else:
        write_annotated(path, destination, options, metadata, split, annotator)
    return statuses, themes
