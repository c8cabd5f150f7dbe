"""A model's results in the forms that other tools read."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from killick._base import checks
from killick._core import KillickError
from killick._io import output, output_kinds

if TYPE_CHECKING:
    from killick._analysis.fitted import FittedModel
    from killick._results import Inference

FORMATS = ("csv", "parquet", "mallet-keys", "mallet-doc-topics", "pyldavis")
NEED_DOCUMENTS = ("mallet-doc-topics", "pyldavis")

_REMOVED_TERM = "(removed topic)"
# pyLDAvis takes logarithms of weights and probabilities, so these two stand for zero. The second is
# far smaller, so that the stand-in term has no lift in a real topic.
_NO_WEIGHT = 1e-12
_NO_PROBABILITY = 1e-30


def format_for(path: Path | None, format: str | None) -> str:
    by_suffix = {".parquet": "parquet", ".json": "pyldavis"}
    kind = format or by_suffix.get(path.suffix.lower() if path else "", "csv")
    return checks.one_of("the format", kind, FORMATS)


def kind_of(format: str, of_documents: bool) -> output_kinds.Kind:
    """What an earlier export in that format looks like."""
    if format == "mallet-keys":
        return output_kinds.MALLET_KEYS
    if format == "mallet-doc-topics":
        return output_kinds.MALLET_PROPORTIONS
    if format == "pyldavis":
        return output_kinds.PYLDAVIS
    return output_kinds.PROPORTIONS if of_documents else output_kinds.TOPICS


def _field(text: str) -> str:
    """MALLET's files have no quoting, and are opened in spreadsheets."""
    return output.as_spreadsheet_text(re.sub(r"\s", "_", text))


def write_keys(model: FittedModel, path: Path | None, top: int = 20) -> None:
    core = model.core
    with output.replacing(path) as file:
        for id_, alpha, columns in zip(core.ids, core.prior, core.top_words(top, 0), strict=True):
            words = "".join(_field(core.word(column)) + " " for column in columns)
            file.write(f"{id_}\t{alpha:.5f}\t{words}\n")


def _by_id(model: FittedModel, rows: Any) -> Any:
    """MALLET numbers topics by position, so an id that an edit took away keeps its place."""
    ids = model.core.ids
    if ids == [*range(len(ids))]:
        return rows
    placed = np.zeros((max(ids) + 1, rows.shape[1]))
    placed[ids] = rows
    return placed


def write_doc_topics(proportions: Any, ids: Sequence[str], path: Path | None) -> None:
    with output.replacing(path) as file:
        for index, (id_, row) in enumerate(zip(ids, proportions, strict=True)):
            print(index, _field(id_), *row.tolist(), sep="\t", file=file)


def write_topic_table(model: FittedModel, path: Path | None, parquet: bool) -> None:
    topics = zip(model.core.ids, model.components, strict=True)
    with output.table_writer(path, parquet) as write:
        write({"word": model.vocabulary} | {f"topic_{id_}": row for id_, row in topics})


def _map_without_removed(ids: list[int], topics: Any) -> Any:
    """pyLDAvis's own map of the real topics, with the removed ones at the origin."""
    from pyLDAvis import js_PCoA

    places = np.zeros((len(topics), 2))
    places[ids] = js_PCoA(np.asarray(topics)[ids])
    return places


def _with_removed_topics(inputs: dict[str, Any], ids: list[int]) -> dict[str, Any]:
    """Fills the places of ids that an edit took away, since pyLDAvis numbers topics by position.

    It ranks salient terms as if all topics were equally large, so even a tiny topic that held real
    words would change them. A removed topic therefore holds only a term of its own.
    """
    topics = np.full((max(ids) + 1, len(inputs["vocab"]) + 1), _NO_PROBABILITY)
    topics[:, -1] = 1
    topics[ids, -1] = _NO_PROBABILITY
    topics[ids, :-1] = inputs["topic_term_dists"]
    proportions = np.full((len(inputs["doc_lengths"]), len(topics)), _NO_WEIGHT)
    proportions[:, ids] = inputs["doc_topic_dists"]
    return inputs | {
        "topic_term_dists": topics,
        "doc_topic_dists": proportions,
        "vocab": [*inputs["vocab"], _REMOVED_TERM],
        "term_frequency": inputs["doc_lengths"] @ proportions @ topics,
        "mds": functools.partial(_map_without_removed, ids),
    }


def pyldavis_inputs(model: FittedModel, inference: Inference) -> dict[str, Any]:
    if not inference.tokens.any():
        raise KillickError("these documents have none of the model's words")
    inputs = {
        "topic_term_dists": model.components,
        "doc_topic_dists": inference.proportions,
        "doc_lengths": inference.tokens,
        "vocab": model.vocabulary,
        "term_frequency": inference.tokens @ inference.proportions @ model.components,
        # Otherwise it would number the topics by size, from 1.
        "sort_topics": False,
        "start_index": 0,
    }
    ids = model.core.ids
    if ids == [*range(len(ids))]:
        return inputs
    return _with_removed_topics(inputs, ids)


def write(
    model: FittedModel,
    path: Path | None,
    format: str,
    data: Any = None,
    ids: Sequence[str] | None = None,
) -> None:
    """Writes the topics or, given `data`, its proportions. The caller has checked the path."""
    if data is None:
        if format in NEED_DOCUMENTS:
            raise KillickError(f"{format} needs documents")
        if format == "mallet-keys":
            write_keys(model, path)
        else:
            write_topic_table(model, path, format == "parquet")
        return
    inference = model.infer(data)
    names = [*map(str, range(1, len(inference.status) + 1) if ids is None else ids)]
    if len(names) != len(inference.status):
        raise KillickError(f"there are {len(names)} ids for {len(inference.status)} documents")
    if format == "mallet-keys":
        raise KillickError("mallet-keys takes no documents")
    if format == "mallet-doc-topics":
        write_doc_topics(_by_id(model, inference.proportions.T).T, names, path)
    elif format == "pyldavis":
        inputs = pyldavis_inputs(model, inference)
        with output.replacing(path) as file:
            inputs.pop("mds", None)  # JSON cannot hold a function.
            json.dump(inputs, file, default=np.ndarray.tolist)
    else:
        with output.table_writer(path, format == "parquet") as write_rows:
            write_rows({"id": names} | output.proportion_columns(inference, model.core.ids))
