"""Names from a function of the user's, which may well send what it gets to a service."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from killick import _core
from killick._analysis import examples, wording
from killick._analysis.collection import Collection
from killick._analysis.fitted import FittedModel
from killick._core import KillickError
from killick._report import masking
from killick._results import topics_of

Namer = Callable[[list[str], list[str]], str | None]

_WORDS = 15
_LONGEST_EXAMPLE = 1000


def named_with(
    model: FittedModel, function: Namer, documents: Collection | None, count: int
) -> _core.Model:
    """A copy with the new names. A name that another topic has gets a number after it."""
    if not callable(function):
        raise KillickError("name_with needs a function of a topic's words and its examples")
    levels = [model, model.parent_level()] if model.core.parents else [model]
    topics = [topic for level in levels for topic in topics_of(level.core, _WORDS)]
    topics = [topic for topic in topics if topic.id not in model.core.seeds]
    ids = [topic.id for topic in topics]
    found = (
        examples.of_topics(model, wording.in_windows(documents), ids, count) if documents else {}
    )
    edited, names = model.core.copy(), dict(model.names)
    for topic in topics:
        texts = [masking.mask(one.text)[:_LONGEST_EXAMPLE] for one in found.get(topic.id, [])]
        answer = function([*map(masking.mask, topic.words)], texts)
        if not isinstance(answer, str | None):
            raise KillickError(f"the function must return a name or None, but returned {answer!r}")
        if not (name := " ".join((answer or "").split())):
            continue
        del names[topic.id]
        choices = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        names[topic.id] = next(choice for choice in choices if choice not in names.values())
        edited.rename(topic.id, names[topic.id])
    return edited
