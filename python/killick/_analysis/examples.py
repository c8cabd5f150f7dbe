"""The documents that show a topic best. include/killick/examples.h says how they are chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from killick import _core
from killick._analysis import labels
from killick._analysis.collection import Collection
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._data import containers
from killick._results import Example, Label


def text_reader(
    documents: Collection, counted: _core.CountBatch, words: Sequence[str]
) -> Callable[[int], str]:
    """A row of counts is shown as its words, the most frequent first."""
    data = documents.data
    if has_text(documents):
        return lambda row: next(containers.each_text([data[row]]))
    counts, columns, starts = counted.to_csr()

    def text_of(row: int) -> str:
        own = slice(starts[row], starts[row + 1])
        order = np.argsort(-counts[own], kind="stable")
        return " ".join(words[column] for column in columns[own][order].tolist())

    return text_of


def has_text(documents: Collection) -> bool:
    return isinstance(documents.data, list) and not containers.is_matrix(documents.data)


class Examples:
    """Finds them for any topic of one level. An off-topic document is no example of anything."""

    def __init__(
        self, model: FittedModel, counted: _core.CountBatch, labelled: Sequence[Label] | None = None
    ) -> None:
        self._model, self._counted = model, counted
        self.inference = model.infer(counted)
        if labelled is None:
            labelled = labels.label(model, counted, _core.DEFAULT_MIN_EVIDENCE)
        fits = np.array([label.status != "off_topic" for label in labelled], bool)
        self._weights = fits * (self.inference.tokens > 0) * (1 - self.inference.dropped)
        self._usual_shares = model.core.shares

    def rows(self, place: int, count: int) -> list[int]:
        shares = self.inference.proportions[:, place] * self._weights
        return _core.best_examples(self._counted, shares, self._usual_shares[place] / 2, count)


def of_topics(
    model: FittedModel, documents: Collection, ids: Sequence[int], count: int
) -> dict[int, list[Example]]:
    """The ids may be those of topics and of parents."""
    count = checks.whole("n", count, 1)
    counted = model.count(documents.embedded)
    text_of = text_reader(documents, counted, model.vocabulary)
    found = {}
    for level in [model, model.parent_level()] if model.core.parents else [model]:
        own = [id_ for id_ in level.core.ids if id_ in ids]
        if not own:
            continue
        examples = Examples(level, counted)
        for id_, place in zip(own, level.places_of(own), strict=True):
            shares = examples.inference.proportions[:, place]
            found[id_] = [
                Example(row, text_of(row), float(shares[row]))
                for row in examples.rows(place, count)
            ]
    return {id_: found[id_] for id_ in ids}
