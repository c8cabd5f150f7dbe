"""Gives a user's data frame or AnnData its labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from killick import _core
from killick._analysis import labels
from killick._analysis.collection import named_column
from killick._analysis.fitted import FittedModel
from killick._core import KillickError
from killick._data import embedded, single_cells
from killick._io.annotating import free_name

PROPORTIONS = "X_killick"
TOPICS = "killick_topics"
# What killick wrote into an AnnData, which it may therefore replace.
_NOTES = "killick"


def _names_in(frame: Any) -> list[str]:
    return [*map(str, getattr(frame, "column_names", None) or frame.columns)]


def _with_columns(frame: Any, library: str, added: dict[str, tuple[type, Sequence[Any]]]) -> Any:
    import pyarrow as pa

    types = {str: pa.string(), float: pa.float64()}
    table = pa.table({name: pa.array(cells, types[kind]) for name, (kind, cells) in added.items()})
    if library == "polars":
        import polars

        return frame.hstack(polars.DataFrame(table))
    if library == "pandas":
        # An array has no index to be aligned by.
        return frame.assign(**{name: column.array for name, column in table.to_pandas().items()})
    for name in added:
        frame = frame.append_column(name, table[name].combine_chunks())
    return frame


def of_frame(model: FittedModel, frame: Any, text: Any, source: Any, min_evidence: float) -> Any:
    """`source` is that of the embeddings."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(frame).__mro__}
    library = next((name for name in ("pandas", "polars", "pyarrow") if name in libraries), None)
    if library is None or len(getattr(frame, "shape", ())) != 2:
        raise KillickError(
            "annotate takes a data frame of pandas or Polars, an Arrow table or an AnnData, not a "
            f"{type(frame).__name__}; `label` takes the texts alone"
        )
    names = _names_in(frame)
    if text is None and "text" not in names:
        raise KillickError(f"name the column of text with text=; there are {', '.join(names)}")
    text = "text" if text is None else text
    if names.count(str(text)) > 1:
        raise KillickError(f"several columns are named {text!r}; rename all but one")
    found = labels.label(model, embedded.attach(named_column(frame, text), source), min_evidence)
    columns = labels.columns_of(model, found)
    return _with_columns(
        frame, library, {free_name(name, names): columns[name] for name in columns}
    )


def _numbered(words: Sequence[str]) -> Iterator[tuple[str, int]]:
    """A gene's symbol may come more than once."""
    seen: Counter[str] = Counter()
    for word in words:
        yield word, seen[word]
        seen[word] += 1


def _topics_by_feature(model: FittedModel, features: Sequence[str]) -> Any:
    if not model.core.has_words and len(features) == model.core.word_count:
        return model.components.T.copy()
    column_of = {key: column for column, key in enumerate(_numbered(model.vocabulary))}
    columns = np.array([column_of.get(key, -1) for key in _numbered(features)], int)
    weights = model.components.T[columns]
    weights[columns < 0] = 0
    return weights


def of_cells(
    model: FittedModel, cells: single_cells.Cells, source: Any, min_evidence: float
) -> Any:
    """The AnnData changes only once everything has been worked out."""
    import pandas

    adata = cells.adata
    if adata.isbacked and adata.is_view:
        raise KillickError(
            "part of a backed AnnData cannot be changed; use to_memory() on it first"
        )
    shares, themes, parents = [], [], []
    for counted in model.in_batches(embedded.attach(cells, source)):
        shares.append(model.proportions(counted))
        found = labels.label(model, counted, min_evidence)
        themes += [label.theme for label in found]
        parents += [label.parent or _core.UNASSIGNED for label in found]
    added = {"theme": themes} | ({"parent": parents} if model.core.parents else {})
    topics = _topics_by_feature(model, [*map(str, adata.var_names)])

    notes = adata.uns.get(_NOTES, {})
    written = [*notes.get("names", ()), *notes.get("parents", ()), _core.UNASSIGNED]
    # A column that holds other names has been edited, and is the user's now.
    columns = (name for name in notes.get("columns", ()) if name in adata.obs)
    ours = [name for name in columns if adata.obs[name].isin(written).all()]
    theirs = [name for name in _names_in(adata.obs) if name not in ours]
    names = [free_name(name, theirs) for name in added]
    adata.obsm[PROPORTIONS] = np.concatenate(shares)
    adata.varm[TOPICS] = topics
    for stale in {*ours} - {*names}:
        del adata.obs[stale]
    for name, values in zip(names, added.values(), strict=True):
        adata.obs[name] = pandas.Categorical(values)
    adata.uns[_NOTES] = {"columns": names, "ids": model.core.ids, "names": model.core.names}
    if model.core.parents:
        adata.uns[_NOTES]["parents"] = [*model.core.parents.values()]
    return adata
