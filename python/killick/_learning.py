"""Leads from the user's settings and data to the engine's fit, update and choice of k."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from killick import _core
from killick._analysis.choice import Choice, sweep
from killick._base.resources import PathName, Progress, Resources
from killick._data import intake
from killick._data.stored import Corpus
from killick._results import Update, update_of, warn
from killick._text import words
from killick._text.themes import Themes

Vocabulary = Iterable[str] | Mapping[str, int] | Mapping[int, str] | None


class Checkpoints(NamedTuple):
    """Where a fit saves its passes, so that it can be resumed."""

    folder: Path
    every_pass: bool = True
    """Or else only now and then."""
    kept: bool = False
    """Whether they outlast the fit, for a caller that has yet to save the model."""


@dataclass(frozen=True)
class Settings:
    """The parameters of `TopicModel`, as the user gave them. Each is checked when it is used."""

    n_components: int | Literal["auto"] = 20
    themes: Themes | None = None
    refine: bool = True
    recovery: Literal["simplex", "algebraic"] = "simplex"
    tolerance: float = _core.DEFAULT_OPTIONS["tolerance"]
    max_passes: int = _core.DEFAULT_OPTIONS["max_passes"]
    language: str | Sequence[str] = "auto"
    stop_words: str | Iterable[str] | words.HiddenWords | None = "auto"
    extra_stop_words: Iterable[str] | words.HiddenWords | None = None
    clean: bool = True
    stem: bool = False
    phrases: bool = False
    min_documents: int | None = None
    max_document_share: float | None = None
    max_words: int = _core.DEFAULT_MAX_WORDS
    memory: int | str | None = None
    work_dir: PathName | None = None
    checkpoints: PathName | Checkpoints | None = None
    folds_per_round: int = 1
    tuning: Mapping[str, float] | None = None
    n_jobs: int | None = -1
    progress: Progress | None = None

    @property
    def resources(self) -> Resources:
        return Resources(self.n_jobs, self.progress, self.memory, self.work_dir)

    def for_words(self) -> Mapping[str, Any]:
        """As the functions that choose words take them."""
        return vars(self)

    def fit_options(self) -> _core.FitOptions:
        """All but the number of topics and the themes."""
        options = _core.FitOptions({name: getattr(self, name) for name in _core.DEFAULT_OPTIONS})
        options.storage = self.resources.storage()
        checkpoints = self.checkpoints
        if checkpoints is not None:
            if not isinstance(checkpoints, Checkpoints):
                checkpoints = Checkpoints(Path(checkpoints))
            options.checkpoints = checkpoints.folder
            options.save_every_pass = checkpoints.every_pass
            options.keep_checkpoints = checkpoints.kept
        return options


def recorded_settings(core: _core.Model) -> dict[str, Any]:
    """The parameters of `TopicModel` with which a refit works as this model's fit did."""
    options = core.options()
    return {
        "n_components": options.topics,
        "themes": dict(options.themes) or None,
        **options.keywords(),
        **words.settings_of(core),
    }


def add_themes(
    options: _core.FitOptions, themes: Themes | None, documents: _core.StoredCorpus
) -> None:
    """Each seed becomes the words that it is counted as in these documents."""
    for name, seeds in intake.seed_words(themes, documents):
        options.add_theme(name, seeds)


def count(
    data: Any, vocabulary: Vocabulary, settings: Settings
) -> tuple[_core.StoredCorpus, dict[str, Any]]:
    """The counts, and the attributes of `TopicModel` that tell what the data were."""
    storage, workers = settings.resources.storage(), settings.resources.workers()
    return intake.for_fitting(data, vocabulary, settings.for_words(), storage, workers)


class Fit(NamedTuple):
    core: _core.Model
    documents: Corpus
    attributes: dict[str, Any]
    """Those of `TopicModel` that tell what the data were and how k was chosen."""
    removed_words: _core.RemovedWords | None
    """None unless the data were text."""


def fit(data: Any, vocabulary: Vocabulary, settings: Settings) -> Fit:
    """The caller gives the model's warnings, once it has kept the model."""
    options, workers = settings.fit_options(), settings.resources.workers()
    if settings.n_components != "auto":
        options.topics = settings.n_components
    documents, attributes = count(data, vocabulary, settings)
    add_themes(options, settings.themes, documents)
    if settings.n_components == "auto":
        choice = sweep(documents, None, options, workers)
        options.topics = choice.recommended
        attributes["choice_"] = choice
    core = _core.fit(documents, options, workers)
    if "choice_" in attributes:
        core.choice = attributes["choice_"].reason
    removed_words = documents.take_removed() if "languages_" in attributes else None
    return Fit(core, Corpus(documents), attributes, removed_words)


def give_warnings(core: _core.Model) -> None:
    for message in core.diagnostics()["warnings"]:
        warn(message)


def choose(
    data: Any, vocabulary: Vocabulary, values: Iterable[int] | None, settings: Settings
) -> Choice:
    options = settings.fit_options()
    documents, _ = count(data, vocabulary, settings)
    add_themes(options, settings.themes, documents)
    return sweep(documents, values, options, settings.resources.workers())


def update(
    old: _core.Model, data: Any, vocabulary: Vocabulary, settings: Settings
) -> tuple[_core.Model, Update]:
    """The updated model, and what changed."""
    options, workers = settings.fit_options(), settings.resources.workers()
    documents = intake.for_update(data, vocabulary, old, options.storage, workers)
    found = _core.update(old, documents, options, workers)
    new = found.take_model()
    if not new.diagnostics()["converged"]:
        warn("the topics were still changing at the last pass allowed")
    return new, update_of(old, new, found, documents.documents)
