"""`TopicModel`, whose methods hand their work to the layers below, and the ways to load one.

Methods that need SciPy, pyarrow or other slow imports load them when they are called.
"""

from __future__ import annotations

import inspect
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core, _learning
from killick._analysis import diagnosis, quality
from killick._analysis.choice import Choice
from killick._analysis.diagnosis import Diagnosis
from killick._analysis.fitted import FittedModel
from killick._analysis.inference import INVERSE_DEFAULTS, Bound, Options, Request, certificate_of
from killick._base import checks
from killick._base.resources import PathName, Progress, Resources
from killick._core import KillickError
from killick._data import corpus
from killick._data.stored import Corpus
from killick._interop import exports, imported, live, sklearn_protocol
from killick._learning import Settings, Vocabulary
from killick._results import (
    Evaluation,
    Inference,
    Inverse,
    Label,
    RemovedWord,
    Topic,
    TopicStability,
    Update,
    topics_of,
)
from killick._text import words
from killick._text.themes import Themes

if TYPE_CHECKING:
    from killick._analysis.effects import Effects
    from killick._text.splitting import Split


class TopicModel:
    """Learns topics by anchor words and refines them. The same data always give the same model."""

    languages_: list[str]
    feature_names_in_: NDArray[np.object_]
    n_features_in_: int
    choice_: Choice
    _state: FittedModel
    _removed_words: _core.RemovedWords | None = None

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

    # Learning

    def fit(self, data: Any, y: object = None, *, vocabulary: Vocabulary = None) -> Self:
        self._fit(data, vocabulary)
        return self

    def fit_transform(
        self, data: Any, y: object = None, *, vocabulary: Vocabulary = None
    ) -> NDArray[np.float64]:
        documents = self._fit(data, vocabulary)
        return self._as_output(self.infer(documents).proportions, data)

    def update(self, data: Any, *, vocabulary: Vocabulary = None) -> Update:
        core, changes = _learning.update(self._model, data, vocabulary, self._settings())
        self._adopt(core)
        if hasattr(self, "n_features_in_") and self.n_features_in_ != core.word_count:
            self.n_features_in_ = core.word_count
            self._forget("feature_names_in_")
        return changes

    def partial_fit(self, data: Any, y: object = None, *, vocabulary: Vocabulary = None) -> Self:
        if not self.__sklearn_is_fitted__():
            return self.fit(data, vocabulary=vocabulary)
        self.update(data, vocabulary=vocabulary)
        return self

    # The topics

    def topics(self, top: int = 10) -> list[Topic]:
        return topics_of(self._model, checks.whole("top", top, 1))

    def rename(self, topic: int | str, name: str) -> Self:
        if not isinstance(name, str):
            raise KillickError(f"a topic's name must be text, not {name!r}")
        edited = self._model.copy()
        edited.rename(self._fitted.id_of(topic), name.strip())
        return self._adopt(edited)

    def merge(self, *topics: int | str) -> Self:
        edited = self._model.copy()
        edited.merge([self._fitted.id_of(topic) for topic in topics])
        return self._adopt(edited)

    def drop(self, *topics: int | str) -> Self:
        edited = self._model.copy()
        edited.drop([self._fitted.id_of(topic) for topic in topics])
        return self._adopt(edited)

    def inherit(self, earlier: TopicModel) -> list[Topic]:
        edited = self._model.copy()
        lost = _core.inherit(edited, earlier._model, self._fitted.workers())
        self._adopt(edited)
        return [topic for topic in earlier.topics() if topic.id in lost]

    # The topics of documents

    def transform(
        self, data: Any, method: str = "auto", **options: Unpack[Options]
    ) -> NDArray[np.float64]:
        return self._as_output(self.infer(data, method, **options).proportions, data)

    def infer(
        self,
        data: Any,
        method: str = "auto",
        *,
        confidence: float | None = None,
        standard_errors: bool = False,
        **options: Unpack[Options],
    ) -> Inference:
        request = Request(method, confidence, standard_errors, **options)
        return self._fitted.infer(data, request)

    def bounds(
        self, data: Any, confidence: float = 0.95, *, delta: float = 0.0, bound: Bound = "repeats"
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        confidence = checks.chance("confidence", confidence)
        result = self.infer(data, "tli", confidence=confidence, delta=delta, bound=bound)
        assert result.low is not None
        assert result.high is not None
        return result.low, result.high

    def label(self, data: Any, *, min_evidence: float = _core.DEFAULT_MIN_EVIDENCE) -> list[Label]:
        from killick._analysis import labels

        return labels.label(self._fitted, data, min_evidence)

    def label_table(
        self,
        path: PathName,
        destination: PathName,
        text: str | int | None = None,
        *,
        min_evidence: float = _core.DEFAULT_MIN_EVIDENCE,
        encoding: str | None = None,
        format: str | None = None,
        **layout: Any,
    ) -> Counter[str]:
        import logging

        from killick._analysis import labels
        from killick._io.documents import Reader
        from killick._io.layout import TableOptions

        table = TableOptions(None if text is None else str(text), **layout)
        reader = Reader(table, format, encoding, on_note=logging.getLogger("killick").info)
        statuses, _ = labels.label_table(
            self._fitted, reader, Path(path), Path(destination), min_evidence
        )
        return statuses

    def effects(
        self,
        data: Any,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        split: Split | None = None,
        topics: Iterable[int | str] | None = None,
        **options: Any,
    ) -> Effects:
        from killick._analysis import collection, effects

        if options.get("only") is not None:
            options["only"] = collection.several(options["only"])
        settings = effects.Settings(**options)
        documents = collection.gather(
            data, text=text, split=split, by=by, date=date, cluster=cluster
        )
        result = effects.of_model(self._fitted, documents, settings, topics)
        effects.give_warnings(result, documents)
        return result

    def report(
        self,
        data: Any,
        path: PathName,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        split: Split | None = None,
        ids: Any = None,
        title: str | None = None,
        documents: int | None = None,
        stability: bool = True,
        mask: bool = True,
        **options: Any,
    ) -> None:
        from killick._analysis import collection, effects
        from killick._report import page

        settings = page.Settings(title, documents, stability, effects.Settings(**options), mask)
        gathered = collection.gather(
            data, text=text, split=split, by=by, date=date, cluster=cluster, ids=ids
        )
        page.write(self._fitted, gathered, settings, Path(path))

    # How good the model is

    def evaluate(self, data: Any, top: int = 10) -> Evaluation:
        return quality.evaluate(self._fitted, data, top)

    def score(self, data: Any, y: object = None) -> float:
        return -float(np.log(self.evaluate(data, top=2).perplexity))

    def stability(
        self, data: Any, resamples: int = _core.DEFAULT_RESAMPLES
    ) -> list[TopicStability]:
        return quality.stability(self._fitted, data, resamples)

    def diagnose(
        self,
        *,
        accuracy: float = 0.1,
        confidence: float = 0.95,
        delta: float = 0.1,
        topics_per_document: int = 5,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
    ) -> Diagnosis:
        return diagnosis.diagnose(
            self._fitted, accuracy, confidence, delta, topics_per_document, tolerance
        )

    def inverse(
        self,
        delta: float = 0.0,
        *,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
        max_iterations: int = INVERSE_DEFAULTS.max_iterations,
        store: bool = False,
    ) -> Inverse:
        model = self._fitted
        found = model.prepared.inverse(model.workers(), delta, tolerance, max_iterations)
        if store:
            self._state = FittedModel(model.core.with_inverse(found))
        return certificate_of(found)

    # Files and other tools

    def save(self, path: PathName) -> None:
        self._fitted.save(path)

    def export(
        self,
        path: PathName | None,
        format: str | None = None,
        data: Any = None,
        ids: Sequence[str] | None = None,
    ) -> None:
        exports.write(self._fitted, None if path is None else Path(path), format, data, ids)

    def to_pyldavis(self, data: Any) -> dict[str, Any]:
        return exports.pyldavis_inputs(self._fitted, self.infer(data))

    @classmethod
    def from_topics(
        cls, components: ArrayLike, vocabulary: Vocabulary = None, alpha: ArrayLike | None = None
    ) -> Self:
        return cls._wrapping(
            imported.wrap_topics(components, corpus.words_by_column(vocabulary), alpha)
        )

    @classmethod
    def from_gensim(cls, model: Any, dictionary: Any = None) -> Self:
        return cls._wrapping(live.from_gensim(model, dictionary))

    @classmethod
    def from_sklearn(cls, model: Any, vectorizer: Any = None) -> Self:
        return cls._wrapping(live.from_sklearn(model, vectorizer))

    @classmethod
    def from_tomotopy(cls, model: Any) -> Self:
        return cls._wrapping(live.from_tomotopy(model))

    # What was learned

    @property
    def components_(self) -> NDArray[np.float64]:
        return self._fitted.components

    @property
    def vocabulary_(self) -> list[str]:
        return self._fitted.vocabulary

    @property
    def topic_ids_(self) -> list[int]:
        return self._model.ids

    @property
    def topic_names_(self) -> list[str]:
        return self._model.names

    @property
    def anchors_(self) -> NDArray[np.int64]:
        return np.array(self._model.anchors, dtype=np.int64)

    @property
    def topic_cooccurrence_(self) -> NDArray[np.float64]:
        return self._model.topic_cooccurrence()

    @property
    def alpha_(self) -> NDArray[np.float64]:
        return np.array(self._model.prior)

    @property
    def shares_(self) -> NDArray[np.float64]:
        return np.array(self._model.shares)

    @property
    def diagnostics_(self) -> dict[str, Any]:
        return self._model.diagnostics()

    @property
    def removed_words_(self) -> list[RemovedWord]:
        if self._removed_words is None:
            raise AttributeError(
                "only a model that was just fitted to text knows its removed words"
            )
        return [RemovedWord(*row) for row in self._removed_words.rows()]

    # What scikit-learn, pickle and notebooks ask for

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise KillickError(f"{type(self).__name__} has no setting named {min(unknown)!r}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def set_output(
        self, *, transform: Literal["default", "pandas", "polars"] | None = None
    ) -> Self:
        if transform is not None:
            kind = checks.one_of("transform", transform, ("default", "pandas", "polars"))
            # The name that sklearn.clone copies.
            self._sklearn_output_config = {"transform": kind}
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        names = [f"topic_{id_}" for id_ in self.topic_ids_]
        if input_features is not None and hasattr(self, "n_features_in_"):
            sklearn_protocol.check_input_features(
                input_features, getattr(self, "feature_names_in_", None), self.n_features_in_
            )
        return np.array(names, dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Any:
        return sklearn_protocol.tags()

    def __getstate__(self) -> dict[str, Any]:
        """The user's stop words and the removed words may be private, so neither can be read."""
        stemmer = self._model.stemmer if self.__sklearn_is_fitted__() else ""
        state = words.with_words_hidden(self.__dict__, stemmer)
        state.pop("_removed_words", None)
        return state

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if name == "n_components" or repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def _repr_html_(self) -> str | None:
        from killick._report import notebook

        return notebook.table_of(self.topics()) if self.__sklearn_is_fitted__() else None

    # The values that the layers below take

    def _settings(self) -> Settings:
        # By these names and not by get_params, to which a subclass may add.
        return Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})

    @property
    def _fitted(self) -> FittedModel:
        if not self.__sklearn_is_fitted__():
            raise sklearn_protocol.not_fitted()
        resources = Resources(self.n_jobs, self.progress, self.memory, self.work_dir)
        state = self._state
        return FittedModel(state.core, resources, state.cache)

    @property
    def _model(self) -> _core.Model:
        return self._fitted.core

    @classmethod
    def _wrapping(cls, core: _core.Model) -> Self:
        """With the settings that the model was fitted with, so that a refit works the same way."""
        return cls(**_learning.recorded_settings(core))._adopt(core)

    def _adopt(self, core: _core.Model) -> Self:
        """The old model is replaced and never changed, since another thread may be using it."""
        self._state = FittedModel(core)
        self._removed_words = None
        return self

    def _forget(self, *attributes: str) -> None:
        for name in attributes:
            with suppress(AttributeError):
                delattr(self, name)

    def _fit(self, data: Any, vocabulary: Vocabulary) -> Corpus:
        """Returns the counts, since the data may be readable only once."""
        fit = _learning.fit(data, vocabulary, self._settings())
        self._adopt(fit.core)
        self._removed_words = fit.removed_words
        self._forget("n_features_in_", "feature_names_in_", "languages_", "choice_")
        for name, value in fit.attributes.items():
            setattr(self, name, value)
        _learning.give_warnings(fit.core)
        return fit.documents

    def _as_output(self, proportions: NDArray[np.float64], data: Any) -> NDArray[np.float64]:
        kind = getattr(self, "_sklearn_output_config", {}).get("transform")
        names = list(self.get_feature_names_out())
        return sklearn_protocol.as_output(proportions, names, data, kind)  # type: ignore[no-any-return]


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
