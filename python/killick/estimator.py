"""The Python face of a topic model."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core, checks, corpus, diagnosis
from killick._core import KillickError
from killick.inference import INVERSE_DEFAULTS, Options, Prepared, Request
from killick.results import Evaluation, Inference, Inverse, Topic, warn

Progress = Callable[[str, float], None]
Vocabulary = Iterable[str] | Mapping[str, int] | None


class NotFittedError(KillickError, AttributeError):
    pass


class TopicModel:
    """Learns topics by anchor words and refines them. The same data always give the same model.

    `data` is an iterable of strings, or a documents x words matrix of counts whose columns are kept
    as given. docs/python.md describes each setting.
    """

    def __init__(
        self,
        n_components: int = 20,
        *,
        refine: bool = True,
        recovery: Literal["simplex", "algebraic"] = "simplex",
        tolerance: float = _core.DEFAULT_TOLERANCE,
        max_passes: int = _core.DEFAULT_MAX_PASSES,
        stop_words: Literal["english"] | Iterable[str] | None = "english",
        min_documents: int | None = None,
        max_document_share: float | None = None,
        max_words: int = _core.DEFAULT_MAX_WORDS,
        n_jobs: int | None = -1,
        progress: Progress | None = None,
    ) -> None:
        self.n_components = n_components
        self.refine = refine
        self.recovery = recovery
        self.tolerance = tolerance
        self.max_passes = max_passes
        self.stop_words = stop_words
        self.min_documents = min_documents
        self.max_document_share = max_document_share
        self.max_words = max_words
        self.n_jobs = n_jobs
        self.progress = progress

    @classmethod
    def from_topics(
        cls, components: ArrayLike, vocabulary: Vocabulary = None, alpha: ArrayLike | None = None
    ) -> Self:
        """Wraps a k x V matrix of topics. `alpha` is one number or one a topic; 1/k by default."""
        topics = np.asarray(components, dtype=float)
        if topics.ndim != 2 or topics.size == 0:
            raise KillickError(f"the topics must be a k x V matrix, not of shape {topics.shape}")
        # Weights of any size then fit in single precision, and a power of 2 rounds nothing.
        exponents = np.frexp(np.abs(topics).max(axis=1, keepdims=True))[1]
        topics = np.ldexp(topics, np.where(np.abs(exponents) > 40, -exponents, 0))
        prior = np.asarray([] if alpha is None else alpha, dtype=float)
        if prior.ndim == 0:
            prior = np.full(len(topics), prior)
        return cls._wrapping(
            _core.Model.from_topics(
                np.ascontiguousarray(topics, dtype=np.float32),
                corpus.words_by_column(vocabulary),
                prior.ravel().tolist(),
            )
        )

    def fit(self, data: Any, y: object = None, *, vocabulary: Vocabulary = None) -> Self:
        """`vocabulary` names the columns of a matrix. `y` is ignored."""
        self._fit(data, vocabulary)
        return self

    def fit_transform(
        self, data: Any, y: object = None, *, vocabulary: Vocabulary = None
    ) -> NDArray[np.float64]:
        documents = self._fit(data, vocabulary)
        request = Request("auto", None, False, {})
        return self._prepared.infer(request, documents, self._workers()).proportions

    def transform(
        self, data: Any, method: str = "auto", **options: Unpack[Options]
    ) -> NDArray[np.float64]:
        """Documents x topics. Every document has a row, and every row sums to 1.

        `method` is auto, tli, linear, pseudoinverse, tli-mle, mle, map or gibbs.
        """
        return self.infer(data, method, **options).proportions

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

        A `confidence` adds the guaranteed intervals and the certain topics. They and the standard
        errors rest on the assumptions that `bounds` states.
        """
        request = Request(method, confidence, standard_errors, options)
        workers = self._workers()
        documents = self._known_words(data, workers)
        return self._prepared.infer(request, documents, workers)

    def bounds(
        self, data: Any, confidence: float = 0.95, *, delta: float = 0.0
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Low and high, documents x topics. A topic whose low is above 0 is certainly present.

        With that confidence, all of one document's true shares lie within their intervals. This
        assumes that its words are independent draws from a mixture of exactly these topics. Real
        text is burstier and learned topics have errors, which the guarantee does not cover. Where
        a document shows that plainly, its intervals are widened, and `infer` marks it a misfit.
        """
        confidence = checks.chance("confidence", confidence)
        result = self.infer(data, "tli", confidence=confidence, delta=delta)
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
            self._adopt(model.with_inverse(found))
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
        documents = self._known_words(data, workers)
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

    def topics(self, top: int = 10) -> list[Topic]:
        model = self._model
        words = model.top_words(checks.whole("top", top, 1))
        return [
            Topic(
                id_,
                name,
                model.word(anchor) if anchor >= 0 else None,
                share,
                [*map(model.word, columns)],
            )
            for id_, name, anchor, share, columns in zip(
                model.ids, model.names, model.anchors, model.shares, words, strict=True
            )
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file whole, or leaves it untouched."""
        self._model.save(path)

    @property
    def components_(self) -> NDArray[np.float64]:
        """k x V word probabilities; rows sum to 1."""
        model = self._model
        if "components" not in self._cache:
            topics = model.components()
            topics /= topics.sum(axis=1, keepdims=True)
            self._cache["components"] = topics
        components: NDArray[np.float64] = self._cache["components"]
        return components

    @property
    def vocabulary_(self) -> list[str]:
        """The word of each column, or its number when a matrix came without words."""
        model = self._model
        if "vocabulary" not in self._cache:
            self._cache["vocabulary"] = model.vocabulary or [*map(str, range(model.word_count))]
        vocabulary: list[str] = self._cache["vocabulary"]
        return vocabulary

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

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise KillickError(f"TopicModel has no setting named {min(unknown)!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if name == "n_components" or repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    @classmethod
    def _wrapping(cls, model: _core.Model) -> Self:
        wrapper = cls(n_components=len(model.ids))
        wrapper._adopt(model)
        return wrapper

    def _adopt(self, model: _core.Model) -> None:
        self._fitted = model
        self._prepared = Prepared(model)
        self._cache: dict[str, Any] = {}

    @property
    def _model(self) -> _core.Model:
        if not hasattr(self, "_fitted"):
            raise NotFittedError("this model has no topics yet; call fit first")
        return self._fitted

    def _workers(self) -> _core.Workers:
        return _core.Workers(checks.threads(self.n_jobs), self.progress)

    def _fit(self, data: Any, vocabulary: Vocabulary) -> _core.Corpus:
        k = checks.whole("the number of topics", self.n_components, 1, _core.MAX_TOPICS)
        checks.one_of("recovery", self.recovery, ("simplex", "algebraic"))
        limits = (
            checks.share("tolerance", self.tolerance),
            checks.whole("max_passes", self.max_passes, 1),
        )
        workers = self._workers()
        if corpus.is_matrix(data):
            words = corpus.words_by_column(vocabulary) or corpus.column_names(data)
            documents = corpus.from_matrix(data, words)
        elif vocabulary is None:
            documents = self._count_words(data, workers)
        else:
            raise KillickError("a vocabulary names the columns of a matrix; text makes its own")
        algebraic = self.recovery == "algebraic"
        self._adopt(_core.fit(documents, k, bool(self.refine), algebraic, *limits, workers))
        for message in self.diagnostics_["warnings"]:
            warn(message)
        return documents

    def _count_words(self, texts: Any, workers: _core.Workers) -> _core.Corpus:
        if isinstance(self.stop_words, str):
            checks.one_of("stop_words, if not a list of words,", self.stop_words, ("english",))
            stop_words = _core.english_stop_words()
        else:
            stop_words = [*map(str, [] if self.stop_words is None else self.stop_words)]
        least, share = self.min_documents, self.max_document_share
        limits = (
            0 if least is None else checks.whole("min_documents", least, 1),
            0 if share is None else checks.share("max_document_share", share),
            checks.whole("max_words", self.max_words, 1),
        )
        return corpus.split_texts(texts, workers).count(stop_words, *limits, corpus.normalise)

    def _known_words(self, data: Any, workers: _core.Workers) -> _core.Corpus:
        if corpus.is_matrix(data):
            documents = corpus.from_matrix(data)
            if self._model.has_words and corpus.column_names(data) not in ([], self.vocabulary_):
                raise KillickError("the columns must be those of vocabulary_, in that order")
            return documents
        if not self._model.has_words:
            raise KillickError(
                "this model's columns have no words, so it cannot read text; give it counts, "
                "or fit it again with a vocabulary"
            )
        return corpus.split_texts(data, workers).count_known(self._model, corpus.normalise)


def count_words(texts: Iterable[str], **settings: Any) -> tuple[Any, list[str]]:
    """The sparse counts and the vocabulary that `TopicModel(**settings)` makes of the texts."""
    model = TopicModel(**settings)
    counted = model._count_words(texts, model._workers())
    vocabulary = counted.vocabulary
    return corpus.to_matrix(counted, len(vocabulary)), vocabulary


def load(path: str | os.PathLike[str]) -> TopicModel:
    """Opens a model file. Nothing in the file is run."""
    return TopicModel._wrapping(_core.Model.load(path))
