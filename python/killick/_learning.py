"""Leads from the user's settings and data to the engine's fit, update and choice of k."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from killick import _core
from killick._analysis.choice import Choice, sweep
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._base.resources import PathName, Progress, Resources
from killick._core import KillickError
from killick._data import embedded, intake
from killick._data.stored import Corpus
from killick._results import Update, update_of, warn
from killick._text import themes, words
from killick._text.themes import Themes

Vocabulary = Iterable[str] | Mapping[str, int] | Mapping[int, str] | None
Parents = int | Literal["auto", "default"] | None

# More topics than this are no longer a list that a person reads through.
_READABLE_TOPICS = 20
# More text of the same kind leaves a few percent.
_MUCH_UNEXPLAINED = 0.25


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
    n_parents: Parents = "default"
    themes: Themes | None = None
    encoder: Any = None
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


def _recorded_encoder(core: _core.Model) -> str | None:
    if not core.encoder:
        return None
    from killick._text.encoder import RecordedEncoder

    return RecordedEncoder(core.encoder)


def recorded_settings(core: _core.Model) -> dict[str, Any]:
    """The parameters of `TopicModel` with which a refit works as this model's fit did."""
    options = core.options()
    return {
        "n_components": options.topics,
        "n_parents": {0: "default", _core.CHOOSE_PARENTS: "auto"}.get(
            options.parents, options.parents
        ),
        "themes": dict(options.themes) or None,
        "encoder": _recorded_encoder(core),
        **options.keywords(),
        **words.settings_of(core),
    }


def add_themes(
    options: _core.FitOptions,
    given: Themes | None,
    documents: _core.StoredCorpus,
    encoder: Any = None,
) -> None:
    """Each seed becomes the words that it is counted as in these documents."""
    if encoder is None and (names := themes.described(given)):
        raise KillickError(
            f'the theme {names[0]!r} has no seed words; a theme is written "Login=login,password" '
            'or {"Login": ["login", "password"]}, unless an `encoder` is to find it by its meaning'
        )
    for name, seeds in intake.seed_words(given, documents):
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
    embeddings: embedded.Array | None = None

    @property
    def embedded_documents(self) -> Any:
        return embedded.attach(self.documents, self.embeddings)


def parents_asked_for(n_parents: Parents) -> int:
    if isinstance(n_parents, str):
        is_auto = (
            checks.one_of("n_parents, if no number,", n_parents, ("auto", "default")) == "auto"
        )
        return _core.CHOOSE_PARENTS if is_auto else 0
    return 0 if n_parents is None else checks.whole("n_parents", n_parents, 1, _core.MAX_TOPICS)


def _fit_embedded(
    documents: _core.StoredCorpus,
    array: embedded.Array,
    options: _core.FitOptions,
    settings: Settings,
) -> _core.Model:
    from killick._text.encoder import encode, name_of

    encoder, resources = settings.encoder, settings.resources
    names = themes.described(settings.themes)
    vectors = embedded.as_array(encode(encoder, names, resources)).tolist() if names else []
    descriptions = [*zip(names, vectors, strict=True)]
    embeddings = _core.Embeddings(array)
    return _core.fit_embedded(
        documents, embeddings, name_of(encoder), descriptions, options, resources.workers()
    )


def fit(data: Any, vocabulary: Vocabulary, settings: Settings) -> Fit:
    """The caller gives the model's warnings, once it has kept the model."""
    options, workers = settings.fit_options(), settings.resources.workers()
    if settings.n_components != "auto":
        options.topics = settings.n_components
    options.parents = parents_asked_for(settings.n_parents)
    data, source = embedded.detach(data)
    source = settings.encoder if source is None else source
    data, can_embed = embedded.to_read_twice(data, source)
    if source is not None and not can_embed:
        raise KillickError("an `encoder` reads text, and these are counts; give them `embeddings`")
    documents, attributes = count(data, vocabulary, settings)
    add_themes(options, settings.themes, documents, settings.encoder)
    if can_embed and not embedded.is_array(source):
        source = embedded.encoded(data, source, documents.analyzer, settings.resources)
    if settings.n_components == "auto":
        choice = sweep(documents, None, options, workers)
        options.topics = max(choice.recommended, options.parents, len(settings.themes or ()))
        if settings.n_parents == "default" and options.topics > _READABLE_TOPICS:
            options.parents = _core.CHOOSE_PARENTS
        attributes["choice_"] = choice
    if can_embed:
        core = _fit_embedded(documents, source, options, settings)
    else:
        core = _core.fit(documents, options, workers)
    if "choice_" in attributes:
        core.choice = attributes["choice_"].reason
    removed_words = documents.take_removed() if "languages_" in attributes else None
    return Fit(
        core, Corpus(documents), attributes, removed_words, source if core.has_landmarks else None
    )


def give_warnings(core: _core.Model) -> None:
    for message in core.diagnostics()["warnings"]:
        warn(message)


def choose(
    data: Any, vocabulary: Vocabulary, values: Iterable[int] | None, settings: Settings
) -> Choice:
    options = settings.fit_options()
    documents, _ = count(data, vocabulary, settings)
    add_themes(options, settings.themes, documents, settings.encoder)
    return sweep(documents, values, options, settings.resources.workers())


def update(
    old: _core.Model,
    data: Any,
    vocabulary: Vocabulary,
    settings: Settings,
    new_topics: int | Literal["auto"],
    half_life: float | None,
) -> tuple[_core.Model, Update]:
    """The updated model, and what changed."""
    growth = _core.UpdateOptions()
    if new_topics != "auto":
        growth.most_new_topics = checks.whole("new_topics", new_topics, 0)
    if half_life is not None:
        growth.half_life = checks.positive("half_life", half_life)
    options, workers = settings.fit_options(), settings.resources.workers()
    data, source = FittedModel(old).with_source(data)
    documents = intake.for_update(data, vocabulary, old, options.storage, workers)
    if source is not None and documents.documents:
        embeddings = embedded.embeddings_of(data, source, old.analyzer, settings.resources)
        found = _core.update_embedded(old, documents, embeddings, options, workers, growth)
    else:
        if old.has_landmarks:  # With no landmarks of its own, a new topic would get no documents.
            growth.most_new_topics = 0
        found = _core.update(old, documents, options, workers, growth)
    new = found.take_model()
    if not new.diagnostics()["converged"]:
        warn("the topics were still changing at the last pass allowed")
    changes = update_of(old, new, found, documents.documents)
    if found.subjects_left_out or (new_topics == 0 and found.unexplained > _MUCH_UNEXPLAINED):
        warn(
            f"no topic explains {found.unexplained:.0%} of the new text, which seems to have a new "
            f"subject ({', '.join(changes.unexplained_words[:5])}); `update()` can add a topic"
        )
    return new, changes


def split(
    model: FittedModel, topic: int | str, data: Any, parts: int | Literal["auto"]
) -> tuple[_core.Model, list[int]]:
    """A copy in which the topic is divided, and the ids of its parts."""
    id_ = model.id_at_either_level(topic)
    count = 0 if parts == "auto" else checks.whole("n_components", parts, 2, _core.MAX_TOPICS)
    storage, workers, edited = model.resources.storage(), model.workers(), model.core.copy()
    edited.position_of(id_)
    documents = intake.for_update(data, None, model.core, storage, workers)
    return edited, _core.split(edited, id_, documents, count, workers, storage)
