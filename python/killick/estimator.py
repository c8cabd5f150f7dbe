"""The Python face of a topic model."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core, corpus
from killick._core import KillickError
from killick.results import Evaluation, Inference, KillickWarning, Topic

Progress = Callable[[str, float], None]
Vocabulary = Iterable[str] | Mapping[str, int] | None

METHODS = ("auto",)
_LARGEST_SETTING = 2**31 - 1


class NotFittedError(KillickError, AttributeError):
    pass


def _whole(name: str, value: Any, least: int, most: int = _LARGEST_SETTING) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        limits = f"of at least {least}" if most == _LARGEST_SETTING else f"from {least} to {most}"
        raise KillickError(f"{name} must be a whole number {limits}, not {value!r}")
    return int(value)


def _share(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise KillickError(f"{name} must be above 0 and at most 1, not {value!r}")
    return float(value)


def _one_of(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise KillickError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")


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
        # Weights of any size then fit in single precision.
        largest = np.abs(topics).max(axis=1, keepdims=True)
        topics = topics / np.where(np.isfinite(largest) & (largest > 0), largest, 1)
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
        return _core.infer(self._model, documents, self._workers()).proportions()

    def transform(self, data: Any, method: str = "auto") -> NDArray[np.float64]:
        """Documents x topics. Every document has a row, and every row sums to 1."""
        return self.infer(data, method).proportions

    def infer(self, data: Any, method: str = "auto") -> Inference:
        """The proportions, with each document's number of known tokens and its status."""
        _one_of("method", method, METHODS)
        workers = self._workers()
        result = _core.infer(self._model, self._known_words(data, workers), workers)
        return Inference(result.proportions(), result.tokens(), result.status())

    def evaluate(self, data: Any, top: int = 10) -> Evaluation:
        """Scores the model on documents, which should not be those it learned from."""
        workers = self._workers()
        documents = self._known_words(data, workers)
        result = _core.evaluate(self._model, documents, _whole("top", top, 2), workers)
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
        words = model.top_words(_whole("top", top, 1))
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
        self._cache: dict[str, Any] = {}

    @property
    def _model(self) -> _core.Model:
        if not hasattr(self, "_fitted"):
            raise NotFittedError("this model has no topics yet; call fit first")
        return self._fitted

    def _workers(self) -> _core.Workers:
        # As in joblib, -2 means all processors but one.
        jobs = _whole("n_jobs", 1 if self.n_jobs is None else self.n_jobs, -1024, 1024)
        if jobs == 0:
            raise KillickError("n_jobs must not be 0; use -1 for all processors")
        threads = jobs if jobs > 0 else max(1, _core.usable_processors() + 1 + jobs)
        return _core.Workers(threads, self.progress)

    def _fit(self, data: Any, vocabulary: Vocabulary) -> _core.Corpus:
        k = _whole("the number of topics", self.n_components, 1, _core.MAX_TOPICS)
        _one_of("recovery", self.recovery, ("simplex", "algebraic"))
        limits = _share("tolerance", self.tolerance), _whole("max_passes", self.max_passes, 1)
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
            warnings.warn(message, KillickWarning, stacklevel=3)
        return documents

    def _count_words(self, texts: Any, workers: _core.Workers) -> _core.Corpus:
        if isinstance(self.stop_words, str):
            _one_of("stop_words, if not a list of words,", self.stop_words, ("english",))
            stop_words = _core.english_stop_words()
        else:
            stop_words = [*map(str, [] if self.stop_words is None else self.stop_words)]
        least, share = self.min_documents, self.max_document_share
        limits = (
            0 if least is None else _whole("min_documents", least, 1),
            0 if share is None else _share("max_document_share", share),
            _whole("max_words", self.max_words, 1),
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
    import scipy.sparse as sp

    model = TopicModel(**settings)
    counted = model._count_words(texts, model._workers())
    vocabulary = counted.vocabulary
    return sp.csr_matrix(counted.to_csr(), (counted.documents, len(vocabulary))), vocabulary


def load(path: str | os.PathLike[str]) -> TopicModel:
    """Opens a model file. Nothing in the file is run."""
    return TopicModel._wrapping(_core.Model.load(path))
