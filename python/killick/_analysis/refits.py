"""Whether a finding is in the documents, or in the luck of one fit's topics.

The topics are fitted again to halves of the documents and paired with the model's, as
include/killick/stability.h states. The analysis is then repeated on all the documents.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeVar

from killick import _core
from killick._analysis import quality
from killick._analysis.collection import Collection
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._core import KillickError
from killick._io import output


class Claim(NamedTuple):
    """What one row of a result says. It is NaN if the row compares nothing."""

    topic: int
    about: Hashable
    estimate: float

    @classmethod
    def if_tested(cls, topic: int, about: Hashable, estimate: float, p: float) -> Claim:
        return cls(topic, about, math.nan if math.isnan(p) else estimate)


class Repeatable(Protocol):
    rows: list[Any]
    method: str
    refits: int

    def _claims(self) -> Iterable[Claim]: ...


Result = TypeVar("Result", bound=Repeatable)


def _refitted(model: FittedModel, data: Any, count: int) -> Iterator[tuple[FittedModel, set[int]]]:
    """Each model, and the ids of the topics that it has a counterpart of."""
    core, documents = quality.to_refit(model, data)
    refits = _core.Refits(core, documents, model.resources.storage(), model.workers())
    for number in range(count):
        refit = refits.of_half(number)
        similarities = zip(model.core.ids, refit.similarity, strict=False)
        found = {id_ for id_, alike in similarities if alike >= _core.LEAST_PARTNER_SIMILARITY}
        refitted = refit.take_model()
        if core is not model.core:
            refitted = _core.with_joint_topics(model.core, refitted)
        yield FittedModel(refitted, model.resources), found


def with_refits(
    analyse: Callable[[FittedModel, Collection], Result],
    model: FittedModel,
    documents: Collection,
    count: int,
    learned_from: Any,
) -> Result:
    """The analysis, with each row's `same_sign`. The refits are made from the last argument."""
    if checks.whole("refits", count, 0, _core.MAX_RESAMPLES) == 0:
        return analyse(model, documents)
    documents = replace(documents, data=model.count(documents.embedded))
    result = analyse(model, documents)
    claims = [*result._claims()]
    if all(math.isnan(claim.estimate) for claim in claims):
        raise KillickError("`refits` checks differences and slopes, but this result tests none")

    seen: Counter[tuple[int, Hashable, bool]] = Counter()
    for refitted, topics in _refitted(model, learned_from, count):
        try:
            again = analyse(refitted, documents)
        except KillickError:  # These topics leave too little to compare, so nothing keeps its sign.
            continue
        seen.update(
            (topic, about, estimate > 0)
            for topic, about, estimate in again._claims()
            if topic in topics and abs(estimate) > 0
        )
    result.rows = [
        row
        if math.isnan(estimate)
        else row._replace(same_sign=seen[topic, about, estimate > 0] / count)
        for row, (topic, about, estimate) in zip(result.rows, claims, strict=True)
    ]
    result.refits = count
    result.method += (
        f" The analysis was repeated with the topics of {count} refits to halves of the documents, "
        "and a refit has the same sign if it has the topic and agrees in direction."
    )
    return result


def columns_of(result: Repeatable, fields: Iterable[str]) -> dict[str, Any]:
    """The rows as columns, with `same_sign` only if it was measured."""
    table = output.columns_of([*fields], result.rows)
    if not result.refits:
        del table["same_sign"]
    return table
