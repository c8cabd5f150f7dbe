"""Documents together with what is known about each: its group, date and cluster."""

from __future__ import annotations

import functools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._analysis.listing import largest_groups
from killick._core import KillickError
from killick._data import containers, embedded, matrices, single_cells, splitting
from killick._data.containers import CountFile
from killick._data.stored import Corpus
from killick._io.cells import sample_text

_MISSING = ("n/a", "#n/a", "<na>", "nan", "null")


@dataclass
class Column:
    name: str
    values: Sequence[Any]
    is_from_file: bool = False
    """If so, its numbers are text too."""
    is_categorical: bool = False
    """Whether its frame says that it is, even if it holds numbers."""

    def at(self, rows: Iterable[int]) -> Column:
        return replace(self, values=[self.values[row] for row in rows])


@dataclass
class Collection:
    data: Any
    """Texts or tokens in a list, or counts."""
    ids: Sequence[str]
    sources: Sequence[int] | None = None
    """For parts, the position of each one's document."""
    group: Column | None = None
    date: Column | None = None
    cluster: Column | None = None
    covariates: Sequence[Column] = ()
    """The controls, or the columns of a formula."""
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that it was read from."""
    has_own_ids: bool = False
    """Whether the user named the ids. If not, they may be the numbers of rows."""
    embeddings: Any = None
    """An array with a row for each document or part, or an encoder."""

    @property
    def embedded(self) -> Any:
        """The data, as a model is to read them."""
        return embedded.attach(self.data, self.embeddings)


def category(value: Any) -> str:
    """The name of a value's group; empty for a missing value."""
    text = "" if type(value).__name__ == "NAType" else sample_text(value)
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return "" if text.lower() in _MISSING else text


def categories(values: Sequence[Any]) -> list[str]:
    """The same for many values, of which few may differ."""
    try:
        return [*map(functools.lru_cache(None, typed=True)(category), values)]
    except TypeError:  # Some cannot be hashed.
        return [*map(category, values)]


def several(given: Any) -> list[Any]:
    """One value or many, as a list."""
    return [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _kept_ids(documents: Collection, rows: list[int]) -> list[str]:
    """Ids that only number the rows are numbered afresh, lest their gaps count the other rows."""
    pairs = [id_.partition("#") for id_ in documents.ids]
    places = documents.sources or range(len(pairs))
    numbered = (pair[0] == str(place + 1) for pair, place in zip(pairs, places, strict=True))
    if documents.has_own_ids or not all(numbered):
        return [documents.ids[row] for row in rows]
    fresh: dict[str, int] = {}
    return [
        f"{fresh.setdefault(number, len(fresh) + 1)}{mark}{part}"
        for number, mark, part in (pairs[row] for row in rows)
    ]


def keep_groups(documents: Collection, only: Any, model: FittedModel) -> Collection:
    """The documents of these groups, as if there had been no others. None keeps them all."""
    if only is None:
        return documents
    if documents.group is None:
        raise KillickError("`only` and `reference` name groups, so they need `by`")
    groups = categories(documents.group.values)
    present, chosen = Counter(filter(None, groups)), set(map(category, several(only)))
    if not chosen:
        raise KillickError("`only` must name at least one group")
    if unknown := sorted(chosen - set(present)):
        listed = largest_groups(present)
        raise KillickError(f"{unknown[0]!r} is not among the groups; there are {listed}")
    rows = [row for row, group in enumerate(groups) if group in chosen]
    return replace(keep_rows(documents, rows, model), hashes={})


def keep_rows(documents: Collection, rows: list[int], model: FittedModel) -> Collection:
    """The rows are in order."""
    if len(rows) == len(documents.ids):
        return documents

    def kept(column: Column | None) -> Column | None:
        return column and column.at(rows)

    if isinstance(documents.data, list):
        data = [documents.data[row] for row in rows]
    else:
        counted = model.count_words(documents.data)
        data = matrices.to_matrix(counted, counted.columns)[rows]
    embeddings = documents.embeddings
    if embedded.is_array(embeddings):
        _core.Embeddings(embeddings).check_rows(len(documents.ids))
        embeddings = embeddings[rows]
    sources = None
    if documents.sources is not None:
        places: dict[int, int] = {}
        sources = [places.setdefault(documents.sources[row], len(places)) for row in rows]
    return replace(
        documents,
        data=data,
        embeddings=embeddings,
        ids=_kept_ids(documents, rows),
        sources=sources,
        group=kept(documents.group),
        date=kept(documents.date),
        cluster=kept(documents.cluster),
        covariates=[column.at(rows) for column in documents.covariates],
    )


def _description_of(data: Any) -> Any:
    """The frame that describes single cells, or None."""
    cells = single_cells.cells_in(data)
    return cells.adata.obs if cells else data.obs if isinstance(data, CountFile) else None


def named_column(frame: Any, name: str) -> Any:
    if (described := _description_of(frame)) is not None:
        frame = described
    if isinstance(frame, Corpus):
        return frame.cells(name)
    if isinstance(frame, Mapping):
        names = list(frame)
    else:
        names = list(getattr(frame, "column_names", None) or getattr(frame, "columns", ()))
    if name not in names:
        have = f"the columns are {', '.join(map(repr, names))}" if names else "the data has none"
        raise KillickError(f"there is no column {name!r}; {have}")
    return frame[name]


def _check_same_order(argument: str, column: Any, data: Any) -> None:
    """Values go by position, where pandas would pair them by their labels."""
    ours: Any = getattr(column, "index", None)
    theirs: Any = getattr(data, "index", None)
    if not hasattr(ours, "equals") or not hasattr(theirs, "equals"):
        return
    if not ours.equals(theirs) and set(ours) == set(theirs):
        raise KillickError(f"{argument} has the documents' index in another order; reindex it")


def _as_list(column: Any) -> list[Any]:
    if hasattr(column, "to_pylist"):
        return [*column.to_pylist()]
    dtype = getattr(column, "dtype", None)
    # NumPy's own numbers are far slower to work with, one at a time.
    are_numbers = isinstance(dtype, np.dtype) and (dtype.kind in "iu" or dtype == np.float64)
    return [*column.tolist()] if are_numbers else [*column]


def as_covariates(controls: Any) -> dict[str, Any]:
    """From names of columns, sequences of values, or a table of those."""
    if controls is None:
        return {}
    if isinstance(controls, Mapping) or hasattr(controls, "columns"):
        names = getattr(controls, "column_names", None) or getattr(controls, "columns", controls)
        return {str(name): controls[name] for name in names}
    given = [controls] if hasattr(controls, "dtype") else several(controls)
    named = {}
    for number, one in enumerate(given, 1):
        name = one if isinstance(one, str) else getattr(one, "name", None)
        is_new = isinstance(name, str) and name and (name is one or name not in named)
        named[str(name) if is_new else f"control {number}"] = one
    return named


def gather(
    data: Any,
    *,
    text: str | None = None,
    split: splitting.Split | None = None,
    by: Any = None,
    date: Any = None,
    cluster: Any = None,
    ids: Any = None,
    covariates: Mapping[str, Any] | None = None,
) -> Collection:
    data, embeddings = embedded.detach(data)
    frame, sources, numbers = data, None, None
    covariates = covariates or {}
    has_own_ids = ids is not None
    names_columns = any(
        isinstance(column, str) for column in (by, date, cluster, ids, *covariates.values())
    )
    has_columns = isinstance(data, Corpus) or _description_of(data) is not None
    if names_columns and text is None and not has_columns:
        raise KillickError("to name the columns of a table, name its text too, with text=")
    data = containers.as_columns(data if text is None else named_column(frame, text))
    cells = single_cells.cells_in(data)
    is_counts = cells or isinstance(data, Corpus | CountFile) or containers.is_matrix(data)
    if is_counts and split is not None:
        raise KillickError("counts cannot be split")
    if isinstance(data, Corpus):
        size, sources = len(data), data.sources()
        if ids is None:
            ids = [id_ for some, _ in data.batches() for id_ in some]
    elif cells:
        size, ids = len(cells.ids), cells.ids if ids is None else ids
    elif isinstance(data, CountFile):
        size = data.counts.shape[0]
        if ids is None:
            ids = data.ids or None
    elif is_counts:
        size = data.shape[0] if hasattr(data, "shape") else len(data)
    else:
        if isinstance(data, str | Mapping) or not isinstance(data, Iterable):
            raise KillickError("expected texts or counts; for a table, name its column with text=")
        given = [*data]
        if split is not None:
            if given and isinstance(given[0], splitting.Part):
                raise KillickError("these documents are split already")
            given = [*splitting.split_documents(given, split)]
        if given and all(isinstance(document, splitting.Part) for document in given):
            sources, numbers = [part.source for part in given], [part.number for part in given]
            if len({*zip(sources, numbers, strict=True)}) < len(given):
                raise KillickError(
                    "these parts come from several splits; split all documents at once"
                )
        elif ids is None and given and all(hasattr(document, "id") for document in given):
            ids = [document.id for document in given]
        data, size = [*containers.each_document(given)], len(given)

    def column_of(argument: str, given: Any) -> Column:
        name = given if isinstance(given, str) else getattr(given, "name", None)
        source = named_column(frame, given) if isinstance(given, str) else given
        if isinstance(source, Mapping | Set) or not isinstance(source, Iterable):
            raise KillickError(f"{argument} must be a column's name, or a value for each document")
        _check_same_order(argument, source, cells.adata.obs if cells else frame)
        values = _as_list(source)
        if sources and len(values) > max(sources) and (split is not None or len(values) != size):
            values = [values[place] for place in sources]
        if len(values) != size:
            raise KillickError(f"{argument} has {len(values):,} values for {size:,} documents")
        return Column(
            name if name and isinstance(name, str) else argument,
            values,
            is_from_file=isinstance(given, str) and isinstance(frame, Corpus),
            is_categorical=str(getattr(source, "dtype", "")) == "category",
        )

    def column(argument: str, given: Any) -> Column | None:
        return None if given is None else column_of(argument, given)

    named = column("ids", ids)
    own = [*map(str, named.values)] if named else [str(n + 1) for n in sources or range(size)]
    if numbers:
        own = [f"{id_}#{number}" for id_, number in zip(own, numbers, strict=True)]
    return Collection(
        data=data,
        ids=own,
        sources=sources,
        group=column("group", by),
        date=column("date", date),
        cluster=column("cluster", cluster),
        covariates=[replace(column_of(name, one), name=name) for name, one in covariates.items()],
        has_own_ids=has_own_ids,
        embeddings=embeddings,
    )
