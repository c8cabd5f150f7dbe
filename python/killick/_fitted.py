"""What a model can tell, however it came by its topics."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._analysis import diagnosis
from killick._analysis.inference import INVERSE_DEFAULTS, Bound, Options, Prepared, Request
from killick._base import budget, checks
from killick._core import KillickError
from killick._data import intake
from killick._interop import exports
from killick._interop.sklearn_protocol import not_fitted
from killick._io import output, output_kinds
from killick._results import Evaluation, Inference, Inverse, Topic, TopicStability, topics_of, warn

Progress = Callable[[str, float], None]
PathName = str | os.PathLike[str]


class _ReadOnlyList(list[str]):
    """Every caller gets the same list, because a copy for each would be slow in a loop."""

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        raise TypeError("vocabulary_ cannot be changed; work on a copy, list(model.vocabulary_)")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, ([*self],)


class FittedModel:
    n_jobs: int | None
    progress: Progress | None
    memory: int | str | None
    work_dir: PathName | None
    _prepared: Prepared

    def infer(
        self,
        data: Any,
        method: str = "auto",
        *,
        confidence: float | None = None,
        standard_errors: bool = False,
        **options: Unpack[Options],
    ) -> Inference:
        """The proportions, with each document's number of known tokens and its status.

        A `confidence` adds the intervals and the certain topics, which `bounds` describes. The
        standard errors assume that a document's words are independent draws from these topics.
        """
        request = Request(method, confidence, standard_errors, options)
        workers = self._workers()
        documents = intake.for_model(data, self._model, workers)
        return self._prepared.infer(request, documents, workers)

    def bounds(
        self, data: Any, confidence: float = 0.95, *, delta: float = 0.0, bound: Bound = "repeats"
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Intervals for each document's shares. A topic whose low is above 0 is certainly present.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents.
        confidence : float
            The chance that all of one document's true shares lie within their intervals. The
            error of the topics themselves is not counted.
        delta : float
            The bias allowed to the inverse. Nearly dependent topics need it above 0.
        bound : {"repeats", "theorem"}
            "repeats" allows for words that come in bursts, as they do in real text. "theorem" is
            the 2016 paper's narrower bound, which holds only if every token is an independent draw.

        Returns
        -------
        low, high : arrays of shape (documents, topics)
        """
        confidence = checks.chance("confidence", confidence)
        result = self.infer(data, "tli", confidence=confidence, delta=delta, bound=bound)
        assert result.low is not None
        assert result.high is not None
        return result.low, result.high

    def inverse(
        self,
        delta: float = 0.0,
        *,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
        max_iterations: int = INVERSE_DEFAULTS.max_iterations,
        store: bool = False,
    ) -> Inverse:
        """The B with the smallest entries such that |BA - I| <= delta, where A is components_.T.

        Each row is within `tolerance` of its optimum. With `store` the model keeps it, in place of
        any other, and `save` writes it.
        """
        model = self._model
        found = self._prepared.inverse(self._workers(), delta, tolerance, max_iterations)
        if store:
            self._fitted = model.with_inverse(found)
            self._prepared = Prepared(self._fitted)
        return Inverse(
            matrix=found.matrix(),
            lower=np.array(found.lower),
            upper=np.array(found.upper),
            witnesses=found.witnesses(),
            delta=found.delta,
            bias=found.bias,
            converged=found.converged,
        )

    def diagnose(
        self,
        *,
        accuracy: float = 0.1,
        confidence: float = 0.95,
        delta: float = 0.1,
        topics_per_document: int = 5,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
    ) -> diagnosis.Diagnosis:
        """How well the topics can be told apart, and the words a document needs for an accuracy."""
        model, workers = self._model, self._workers()
        settings = (
            checks.chance("accuracy", accuracy),
            checks.chance("confidence", confidence),
            checks.whole("topics_per_document", topics_per_document, 1),
        )
        biased = self._prepared.inverse(workers, delta, tolerance)
        try:
            exact = self._prepared.inverse(workers, 0, tolerance)
        except KillickError:  # The topics are dependent, but not too much so for this delta.
            exact = None
        return diagnosis.diagnose(model, exact, biased, *settings, workers)

    def evaluate(self, data: Any, top: int = 10) -> Evaluation:
        """Scores the model on documents, which should not be those it learned from."""
        workers = self._workers()
        documents = intake.stored_for_model(data, self._model, self._storage(), workers)
        result = _core.evaluate(self._model, documents, checks.whole("top", top, 2), workers)
        return Evaluation(
            documents=documents.documents,
            scored_tokens=result.scored_tokens,
            perplexity=result.perplexity,
            unigram_perplexity=result.unigram_perplexity,
            coherence=float(np.mean(result.coherence)),
            topic_coherence=result.coherence,
            diversity=result.diversity,
            absent_words=[self._model.word(column) for column in result.absent_words],
        )

    def score(self, data: Any, y: object = None) -> float:
        """The mean log-likelihood of half of each document's tokens, given the other half."""
        return -float(np.log(self.evaluate(data, top=2).perplexity))

    def stability(
        self, data: Any, resamples: int = _core.DEFAULT_RESAMPLES
    ) -> list[TopicStability]:
        """How reliably each topic returns when halves of these documents are fitted afresh."""
        resamples = checks.whole("resamples", resamples, 2, _core.MAX_RESAMPLES)
        model, workers = self._model, self._workers()
        storage = self._storage()
        documents = intake.stored_for_model(data, model, storage, workers)
        if not self._can_judge_stability(documents.documents):
            warn("the fit had more documents than these, so sound topics may look fragile")
        found = _core.stability(model, documents, resamples, storage, workers)
        return [*map(TopicStability, model.ids, model.names, found.returned, found.similarity)]

    def rename(self, topic: int | str, name: str) -> Self:
        """Here and in the other edits a topic is its id or its name, and the others keep both."""
        if not isinstance(name, str):
            raise KillickError(f"a topic's name must be text, not {name!r}")
        return self._edit(lambda model: model.rename(self._id_of(topic), name.strip()))

    def merge(self, *topics: int | str) -> Self:
        """The first topic takes in the others."""
        return self._edit(lambda model: model.merge([*map(self._id_of, topics)]))

    def drop(self, *topics: int | str) -> Self:
        """Their words count for no other topic, and their documents are labelled Unassigned."""
        return self._edit(lambda model: model.drop([*map(self._id_of, topics)]))

    def inherit(self, earlier: FittedModel) -> list[Topic]:
        """Takes the ids and names of an earlier model's topics, and returns those that are gone."""
        lost: list[int] = []
        self._edit(lambda model: lost.extend(_core.inherit(model, earlier._model, self._workers())))
        return [topic for topic in earlier.topics() if topic.id in lost]

    def topics(self, top: int = 10) -> list[Topic]:
        return topics_of(self._model, checks.whole("top", top, 1))

    def export(
        self,
        path: PathName | None,
        format: str | None = None,
        data: Any = None,
        ids: Sequence[str] | None = None,
    ) -> None:
        """Writes the topics or, given `data`, its proportions, for another tool.

        `format` is csv, parquet, mallet-keys, mallet-doc-topics or pyldavis.
        """
        target = None if path is None else Path(path)
        kind = exports.format_for(target, format)
        exports.write(self, target, kind, None if data is None else self.infer(data), ids)

    def to_pyldavis(self, data: Any) -> dict[str, Any]:
        """The arguments of pyLDAvis.prepare, which then shows the topics under their own ids."""
        return exports.pyldavis_inputs(self, self.infer(data))

    def save(self, path: PathName) -> None:
        """Writes the model file. An earlier model is replaced whole, and any other file is kept."""
        output.check_destination(Path(path), [], output_kinds.MODEL)
        self._model.save(path)

    @property
    def components_(self) -> NDArray[np.float64]:
        """k x V word probabilities; rows sum to 1."""
        model = self._model
        if "components" not in self._cache:
            topics = model.components()
            topics /= topics.sum(axis=1, keepdims=True)
            topics.flags.writeable = False
            self._cache["components"] = topics
        components: NDArray[np.float64] = self._cache["components"]
        return components

    @property
    def vocabulary_(self) -> list[str]:
        """The word of each column, or its number when a matrix came without words."""
        model = self._model
        if "vocabulary" not in self._cache:
            self._cache["vocabulary"] = _ReadOnlyList(
                model.vocabulary or map(str, range(model.word_count))
            )
        vocabulary: list[str] = self._cache["vocabulary"]
        return vocabulary

    @property
    def topic_ids_(self) -> list[int]:
        """The id of each row of `components_`. Edits leave gaps."""
        return self._model.ids

    @property
    def topic_names_(self) -> list[str]:
        return self._model.names

    @property
    def anchors_(self) -> NDArray[np.int64]:
        """The column of each topic's anchor; -1 for topics from elsewhere."""
        return np.array(self._model.anchors, dtype=np.int64)

    @property
    def topic_cooccurrence_(self) -> NDArray[np.float64]:
        """R: the chance that two tokens of one document come from topics i and j."""
        return self._model.topic_cooccurrence()

    @property
    def alpha_(self) -> NDArray[np.float64]:
        """The Dirichlet prior on proportions."""
        return np.array(self._model.prior)

    @property
    def shares_(self) -> NDArray[np.float64]:
        """Each topic's share of the training tokens."""
        return np.array(self._model.shares)

    @property
    def diagnostics_(self) -> dict[str, Any]:
        return self._model.diagnostics()

    def _can_judge_stability(self, documents: int) -> bool:
        return bool(documents >= 0.8 * self.diagnostics_["documents"])

    def _storage(self) -> _core.Storage:
        return budget.storage(self.memory, self.work_dir)

    def _id_of(self, topic: int | str) -> int:
        model = self._model
        if not isinstance(topic, str):
            return model.ids[model.position_of(checks.whole("a topic's id", topic, 0))]
        if topic not in model.names:
            raise KillickError(f"no topic is named {topic!r}; `killick topics` lists them")
        return model.ids[model.names.index(topic)]

    def _edit(self, change: Callable[[_core.Model], None]) -> Self:
        edited = self._model.copy()  # Another thread may be inferring with the old one.
        change(edited)
        self._adopt(edited)
        return self

    def _adopt(self, model: _core.Model) -> None:
        self._fitted = model
        self._prepared = Prepared(model)
        self._cache: dict[str, Any] = {}

    @property
    def _model(self) -> _core.Model:
        if not hasattr(self, "_fitted"):
            raise not_fitted()
        return self._fitted

    def _workers(self) -> _core.Workers:
        return _core.Workers(checks.threads(self.n_jobs), self.progress)
