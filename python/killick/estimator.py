"""The Python face of a topic model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core, checks, corpus, diagnosis, intake, words
from killick._core import KillickError
from killick.inference import INVERSE_DEFAULTS, Options, Prepared, Request
from killick.peers import exports, imported, live
from killick.results import Evaluation, Inference, Inverse, RemovedWord, Topic, topics_of, warn
from killick.sklearn_protocol import Transformer, not_fitted

Progress = Callable[[str, float], None]
Vocabulary = Iterable[str] | Mapping[str, int] | Mapping[int, str] | None
PathName = str | os.PathLike[str]


class TopicModel(Transformer):
    """Learns topics by anchor words and refines them. The same data always give the same model.

    `data` is an iterable of strings or of lists of tokens, or a documents x words matrix of counts
    whose columns are kept as given. docs/python.md describes each setting.
    """

    languages_: list[str]
    feature_names_in_: NDArray[np.object_]
    n_features_in_: int
    _prepared: Prepared

    def __init__(
        self,
        n_components: int = 20,
        *,
        refine: bool = True,
        recovery: Literal["simplex", "algebraic"] = "simplex",
        tolerance: float = _core.DEFAULT_TOLERANCE,
        max_passes: int = _core.DEFAULT_MAX_PASSES,
        language: str | Sequence[str] = "auto",
        stop_words: str | Iterable[str] | None = "auto",
        extra_stop_words: Iterable[str] | None = None,
        stem: bool = False,
        phrases: bool = False,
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
        self.language = language
        self.stop_words = stop_words
        self.extra_stop_words = extra_stop_words
        self.stem = stem
        self.phrases = phrases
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
        return cls._wrapping(
            imported.wrap_topics(components, corpus.words_by_column(vocabulary), alpha)
        )

    @classmethod
    def from_gensim(cls, model: Any, dictionary: Any = None) -> Self:
        """Takes an LdaModel or LdaMulticore, with its own id2word unless given another."""
        return cls._wrapping(live.from_gensim(model, dictionary))

    @classmethod
    def from_sklearn(cls, model: Any, vectorizer: Any = None) -> Self:
        """Takes a LatentDirichletAllocation with its CountVectorizer, or a Pipeline of the two."""
        return cls._wrapping(live.from_sklearn(model, vectorizer))

    @classmethod
    def from_tomotopy(cls, model: Any) -> Self:
        return cls._wrapping(live.from_tomotopy(model))

    def fit(self, data: Any, y: object = None, *, vocabulary: Vocabulary = None) -> Self:
        """`vocabulary` names the columns of a matrix. `y` is ignored."""
        self._fit(data, vocabulary)
        return self

    def fit_transform(
        self, data: Any, y: object = None, *, vocabulary: Vocabulary = None
    ) -> NDArray[np.float64]:
        documents = self._fit(data, vocabulary)
        request = Request("auto", None, False, {})
        found = self._prepared.infer(request, documents, self._workers())
        return self._with_topic_names(found.proportions, data)

    def transform(
        self, data: Any, method: str = "auto", **options: Unpack[Options]
    ) -> NDArray[np.float64]:
        """Documents x topics. Every document has a row, and every row sums to 1.

        `method` is auto, tli, linear, pseudoinverse, tli-mle, mle, map, variational or gibbs.
        """
        return self._with_topic_names(self.infer(data, method, **options).proportions, data)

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
        documents = intake.for_model(data, self._model, workers)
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
        documents = intake.for_model(data, self._model, workers)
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

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        names = [f"topic_{id_}" for id_ in self._model.ids]
        if input_features is not None and hasattr(self, "n_features_in_"):
            if [*input_features] != [*getattr(self, "feature_names_in_", input_features)]:
                raise KillickError("input_features is not equal to feature_names_in_")
            if len(input_features) != self.n_features_in_:
                raise KillickError(
                    f"input_features should have length equal to {self.n_features_in_}"
                )
        return np.array(names, dtype=object)

    def save(self, path: PathName) -> None:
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

    @property
    def removed_words_(self) -> list[RemovedWord]:
        """The words of the fitted text that are not columns, most frequent first.

        Rare words can be private, so these are neither saved nor pickled.
        """
        if "removed" not in getattr(self, "_cache", {}):
            raise AttributeError(
                "only a model that was just fitted to text knows its removed words"
            )
        return [RemovedWord(*row) for row in self._cache["removed"].rows()]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_cache": {}} if hasattr(self, "_cache") else {})

    def _with_topic_names(self, proportions: NDArray[np.float64], data: Any) -> NDArray[np.float64]:
        names = [*self.get_feature_names_out()]
        return self._as_output(proportions, names, data)  # type: ignore[no-any-return]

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
            raise not_fitted()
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
        documents, learned = intake.for_fitting(data, vocabulary, vars(self), workers)
        algebraic = self.recovery == "algebraic"
        self._adopt(_core.fit(documents, k, bool(self.refine), algebraic, *limits, workers))
        for name in ("n_features_in_", "feature_names_in_", "languages_"):
            vars(self).pop(name, None)
        vars(self).update(learned)
        if "languages_" in learned:
            self._cache["removed"] = documents.take_removed()
        for message in self.diagnostics_["warnings"]:
            warn(message)
        return documents


def count_words(texts: Any, **settings: Any) -> tuple[Any, list[str]]:
    """The sparse counts and the vocabulary that `TopicModel(**settings)` makes of the texts."""
    model = TopicModel(**settings)
    counted, _ = words.count_new(corpus.as_columns(texts), vars(model), model._workers())
    return corpus.to_matrix(counted, counted.columns), counted.vocabulary


def load(path: PathName) -> TopicModel:
    """Opens a model file. Nothing in the file is run."""
    return TopicModel._wrapping(_core.Model.load(path))


def import_model(
    path: PathName,
    vocabulary: PathName | None = None,
    *,
    alpha: ArrayLike | PathName | None = None,
    beta: float | None = None,
    token_pattern: str | None = None,
) -> TopicModel:
    """Reads what `killick import` reads. What it assumes is logged to `killick` at level INFO."""
    import logging

    from killick.peers import model_files

    if isinstance(alpha, str | os.PathLike):
        alpha = model_files.read_alpha(os.fspath(alpha))
    return TopicModel._wrapping(
        model_files.read_model(
            Path(path),
            None if vocabulary is None else Path(vocabulary),
            None if alpha is None else np.asarray(alpha, float),
            beta,
            token_pattern,
            logging.getLogger("killick").info,
        )
    )
