"""The Python face of a topic model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core
from killick._analysis.choice import Choice, sweep
from killick._analysis.inference import Options
from killick._answering import AnsweringModel
from killick._base import checks
from killick._core import KillickError
from killick._data import corpus, intake
from killick._data.stored import Corpus
from killick._fitted import PathName, Progress
from killick._interop import imported, live
from killick._interop.sklearn_protocol import Transformer
from killick._results import RemovedWord, Update, update_of, warn
from killick._text import themes, words
from killick._text.themes import Themes

Vocabulary = Iterable[str] | Mapping[str, int] | Mapping[int, str] | None


class TopicModel(AnsweringModel, Transformer):
    """Learns topics by anchor words and refines them. The same data always give the same model.

    `data` is an iterable of strings or of lists of tokens, or a documents x words matrix of counts
    whose columns are kept as given. docs/python.md describes each setting.
    """

    languages_: list[str]
    feature_names_in_: NDArray[np.object_]
    n_features_in_: int
    choice_: Choice
    _saves_every_pass = True
    _keeps_checkpoints = False

    def __init__(
        self,
        n_components: int | Literal["auto"] = 20,
        *,
        themes: Themes | None = None,
        refine: bool = True,
        recovery: Literal["simplex", "algebraic"] = "simplex",
        tolerance: float = _core.DEFAULT_TOLERANCE,
        max_passes: int = _core.DEFAULT_MAX_PASSES,
        language: str | Sequence[str] = "auto",
        stop_words: str | Iterable[str] | words.HiddenWords | None = "auto",
        extra_stop_words: Iterable[str] | words.HiddenWords | None = None,
        stem: bool = False,
        phrases: bool = False,
        min_documents: int | None = None,
        max_document_share: float | None = None,
        max_words: int = _core.DEFAULT_MAX_WORDS,
        memory: int | str | None = None,
        work_dir: PathName | None = None,
        checkpoints: PathName | None = None,
        folds_per_round: int = 1,
        n_jobs: int | None = -1,
        progress: Progress | None = None,
    ) -> None:
        self.n_components = n_components
        self.themes = themes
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
        self.memory = memory
        self.work_dir = work_dir
        self.checkpoints = checkpoints
        self.folds_per_round = folds_per_round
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
        return self._with_topic_names(self.infer(documents).proportions, data)

    def update(self, data: Any, *, vocabulary: Vocabulary = None) -> Update:
        """Adds documents without the old ones. Ids and names stay, and new words enter."""
        old, workers, options = self._model, self._workers(), self._options()
        documents = intake.for_update(data, vocabulary, old, options.storage, workers)
        found = _core.update(old, documents, options, workers)
        self._adopt(found.take_model())
        if hasattr(self, "n_features_in_") and self.n_features_in_ != self._model.word_count:
            self.n_features_in_ = self._model.word_count
            vars(self).pop("feature_names_in_", None)
        if not self.diagnostics_["converged"]:
            warn("the topics were still changing at the last pass allowed")
        return update_of(old, self._model, found, documents.documents)

    def partial_fit(self, data: Any, y: object = None, *, vocabulary: Vocabulary = None) -> Self:
        """`fit` the first time, and `update` after that."""
        if not hasattr(self, "_fitted"):
            return self.fit(data, vocabulary=vocabulary)
        self.update(data, vocabulary=vocabulary)
        return self

    def transform(
        self, data: Any, method: str = "auto", **options: Unpack[Options]
    ) -> NDArray[np.float64]:
        """Documents x topics. Every document has a row, and every row sums to 1.

        `method` is auto, tli, linear, pseudoinverse, tli-mle, mle, map, variational or gibbs.
        """
        return self._with_topic_names(self.infer(data, method, **options).proportions, data)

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
        if not hasattr(self, "_fitted"):
            return words.with_words_hidden(vars(self))
        return words.with_words_hidden(vars(self), self._fitted.stemmer) | {"_cache": {}}

    def _with_topic_names(self, proportions: NDArray[np.float64], data: Any) -> NDArray[np.float64]:
        names = [*self.get_feature_names_out()]
        return self._as_output(proportions, names, data)  # type: ignore[no-any-return]

    @classmethod
    def _wrapping(cls, model: _core.Model) -> Self:
        """With the settings that the model was fitted with, so that a refit works the same way."""
        options = _core.recorded_options(model)
        wrapper = cls(
            n_components=options.topics,
            themes=dict(options.themes) or None,
            refine=options.refine,
            recovery="simplex" if options.recovery == _core.Recovery.simplex else "algebraic",
            tolerance=options.tolerance,
            max_passes=options.max_passes,
            folds_per_round=options.folds_per_round,
            **words.settings_of(model),
        )
        wrapper._adopt(model)
        return wrapper

    def _options(self) -> _core.FitOptions:
        """All but the number of topics and the themes."""
        options = _core.FitOptions()
        options.refine = bool(self.refine)
        recovery = checks.one_of("recovery", self.recovery, _core.Recovery.__members__)
        options.recovery = _core.Recovery[recovery]
        options.tolerance = checks.share("tolerance", self.tolerance)
        options.max_passes = checks.whole("max_passes", self.max_passes, 1)
        options.folds_per_round = checks.whole("folds_per_round", self.folds_per_round, 1, 4)
        options.storage = self._storage()
        if self.checkpoints is not None:
            options.checkpoints = Path(self.checkpoints)
            options.save_every_pass = self._saves_every_pass
            options.keep_checkpoints = self._keeps_checkpoints
        return options

    def _prepare(
        self, data: Any, vocabulary: Vocabulary, workers: _core.Workers
    ) -> tuple[_core.StoredCorpus, _core.FitOptions, dict[str, Any]]:
        """The counts, the options but for k, and the attributes that tell what the data were."""
        options = self._options()
        documents, learned = intake.for_fitting(
            data, vocabulary, vars(self), options.storage, workers
        )
        self._add_themes(documents, options)
        return documents, options, learned

    def _add_themes(self, documents: _core.StoredCorpus, options: _core.FitOptions) -> None:
        seeded = themes.checked(self.themes)
        known = set(documents.vocabulary if seeded else ())
        for name, seeds in seeded:
            options.add_theme(
                name, [w for s in seeds for w in words.as_counted(s, documents, known)]
            )

    def _fit(self, data: Any, vocabulary: Vocabulary) -> Corpus:
        k, workers = self.n_components, self._workers()
        if k != "auto":
            k = checks.whole("the number of topics", k, 1, _core.MAX_TOPICS)
        documents, options, learned = self._prepare(data, vocabulary, workers)
        recorded = Corpus(documents)._notes.get("settings", {})
        if k == "auto":
            learned["choice_"] = choice = sweep(documents, None, options, workers)
            k, recorded["choice"] = choice.recommended, choice.reason
        options.topics = k
        model = _core.fit(documents, options, workers)
        model.settings |= recorded
        self._adopt(model)
        for name in ("n_features_in_", "feature_names_in_", "languages_", "choice_"):
            vars(self).pop(name, None)
        vars(self).update(learned)
        if "languages_" in learned:
            self._cache["removed"] = documents.take_removed()
        for message in self.diagnostics_["warnings"]:
            warn(message)
        return Corpus(documents)


def load(path: PathName) -> TopicModel:
    """Opens a model file, with the settings that it was fitted with. Nothing in the file is run."""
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

    from killick._interop import model_files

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
