"""A fitted model, as the layers below `TopicModel` see it."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._analysis.inference import Prepared, Request
from killick._base import checks
from killick._base.resources import Resources
from killick._core import KillickError
from killick._data import embedded, intake, single_cells
from killick._results import Inference, warn


class _ReadOnlyList(list[str]):
    """Every caller gets the same list, because a copy for each would be slow in a loop."""

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        raise TypeError("vocabulary_ cannot be changed; work on a copy, list(model.vocabulary_)")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, ([*self],)


@dataclass(eq=False)
class Cache:
    """What is worked out once for a model. It never changes an answer, and is not pickled."""

    components: NDArray[np.float64] | None = None
    vocabulary: list[str] | None = None
    names: dict[int, str] | None = None
    prepared: Prepared | None = None
    parent_level: FittedModel | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, ()


@dataclass(eq=False)  # Every call makes one, and a frozen one takes four times as long.
class FittedModel:
    """The engine's model, which is never changed, and what work on it may use."""

    core: _core.Model
    resources: Resources = field(default_factory=Resources)
    cache: Cache = field(default_factory=Cache)
    children: FittedModel | None = None
    """If the topics are another model's parents, that model, whose shares they add up."""

    def using(self, resources: Resources) -> FittedModel:
        children = self.children and self.children.using(resources)
        return FittedModel(self.core, resources, self.cache, children)

    def parent_level(self) -> FittedModel:
        if self.children:
            return self
        if self.cache.parent_level is None:
            self.cache.parent_level = FittedModel(_core.parent_model(self.core))
        kept = self.cache.parent_level
        return FittedModel(kept.core, self.resources, kept.cache, self)

    @property
    def components(self) -> NDArray[np.float64]:
        if self.cache.components is None:
            topics = self.core.components()
            topics /= topics.sum(axis=1, keepdims=True)
            topics.flags.writeable = False
            self.cache.components = topics
        return self.cache.components

    @property
    def vocabulary(self) -> list[str]:
        if self.cache.vocabulary is None:
            words = self.core.vocabulary or map(str, range(self.core.word_count))
            self.cache.vocabulary = _ReadOnlyList(words)
        return self.cache.vocabulary

    @property
    def names(self) -> dict[int, str]:
        """By the id of a topic or a parent."""
        if self.cache.names is None:
            self.cache.names = (
                dict(zip(self.core.ids, self.core.names, strict=True)) | self.core.parents
            )
        return self.cache.names

    @property
    def prepared(self) -> Prepared:
        if self.cache.prepared is None:
            self.cache.prepared = Prepared(self.core)
        return self.cache.prepared

    def workers(self) -> _core.Workers:
        return self.resources.workers()

    def count(self, data: Any) -> _core.CountBatch:
        """The data as counts of the model's words, in memory, placed by any embeddings."""
        data, source = self.with_source(data)
        workers = self.workers()
        counted = intake.for_model(data, self.core, workers)
        if source is not None and (counted.documents or embedded.is_array(source)):
            embeddings = embedded.embeddings_of(data, source, self.core.analyzer, self.resources)
            _core.place(self.core, embeddings, counted, workers)
        return counted

    def in_batches(self, data: Any) -> Iterator[_core.CountBatch]:
        """The same, but an AnnData, which may be far larger than memory, comes in parts."""
        plain, source = embedded.detach(data)
        if source is None and not self.core.has_landmarks and single_cells.cells_in(plain):
            return intake.batches_for_model(plain, self.core, self.workers())
        return iter([self.count(data)])

    def count_words(self, data: Any) -> _core.CountBatch:
        """The same for work that goes by words alone."""
        return intake.for_model(embedded.detach(data)[0], self.core, self.workers())

    def with_source(self, data: Any) -> tuple[Any, Any]:
        """The data, and where their embeddings come from, or None if there are none to use."""
        data, source = embedded.detach(data)
        if isinstance(data, _core.CountBatch) or not self.core.has_landmarks:
            if embedded.is_array(source) and not self.core.has_landmarks:
                warn("this model was learned from words alone, so it makes no use of embeddings")
            return data, None
        if source is None and self.core.encoder:
            from killick._text.encoder import RecordedEncoder

            source = RecordedEncoder(self.core.encoder)
        data, can_embed = embedded.to_read_twice(data, source)
        if not can_embed:
            warn(
                "this model was learned with embeddings, but these documents have none, so the "
                "answer is from their words alone; give `embeddings`, or text and an `encoder`"
            )
        return data, source if can_embed else None

    def store(self, data: Any) -> _core.StoredCorpus:
        """Counts of the model's words, within the memory budget."""
        data = embedded.detach(data)[0]
        return intake.stored_for_model(data, self.core, self.resources.storage(), self.workers())

    def infer(self, data: Any, request: Request | None = None) -> Inference:
        if self.children:
            return self._summed(self.children, data, request or Request())
        request = request or Request()
        count = self.count if request.options.takes_embeddings() else self.count_words
        return self.prepared.infer(request, count(data), self.workers())

    @staticmethod
    def _summed(children: FittedModel, data: Any, request: Request) -> Inference:
        """The intervals of a document all hold together, so their sums do."""
        if request.options.standard_errors:
            raise KillickError("standard errors do not add up, so parents have only intervals")
        found = children.infer(data, request)
        summed = functools.partial(_core.sum_by_parent, children.core)
        return replace(
            found,
            _ids=[*children.core.parents],
            proportions=summed(found.proportions),
            low=None if found.low is None else summed(found.low),
            high=None if found.high is None else np.minimum(summed(found.high), 1),
        )

    def proportions(self, data: Any) -> NDArray[np.float64]:
        """Those of `infer` with no request, for less overhead."""
        if single_cells.cells_in(data):
            return np.concatenate([*map(self.proportions, self.in_batches(data))])
        if self.children or self.core.has_landmarks or isinstance(data, embedded.Embedded):
            return self.infer(data).proportions
        workers = self.workers()
        return _core.proportions(self.core, intake.for_model(data, self.core, workers), workers)

    def ids_of(self, topics: Iterable[int | str] | int | str | None) -> list[int]:
        """Of topics that are given by their ids or names. None means all of them."""
        if topics is None:
            return self.core.ids
        given = [topics] if isinstance(topics, str) or not isinstance(topics, Iterable) else topics
        return [*dict.fromkeys(map(self.id_of, given))]

    def places_of(self, topics: Iterable[int | str] | int | str | None) -> list[int]:
        """The positions of such topics."""
        return [*map(self.core.position_of, self.ids_of(topics))]

    def id_of(self, topic: int | str) -> int:
        """Of a topic that is given by its id or its name."""
        id_ = self.id_at_either_level(topic)
        if id_ in self.core.parents:
            raise KillickError(f"{topic!r} is a parent; choose that level with `parent_level()`")
        return id_

    def id_of_parent(self, parent: int | str) -> int:
        """Here a name that a parent shares with its child means the parent."""
        named = (id_ for id_, name in self.core.parents.items() if name == parent)
        return next(named, None) or self.id_at_either_level(parent)

    def id_at_either_level(self, topic: int | str) -> int:
        """A name that a parent shares with its child means the child."""
        if isinstance(topic, str):
            found = [id_ for id_, name in self.names.items() if name == topic]
            if not found:
                raise KillickError(f"no topic is named {topic!r}; `topics()` lists them")
            return found[0]
        id_ = checks.whole("a topic's id", topic, 0)
        if self.children and id_ in self.children.core.ids:
            raise KillickError(f"topic {id_} is no parent; `topics()` lists them")
        return id_ if id_ in self.core.parents else self.core.ids[self.core.position_of(id_)]
