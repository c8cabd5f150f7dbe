"""Turns documents into counts: of a new vocabulary by the settings, or of a model's own."""

import functools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from killick import _core
from killick._base import checks
from killick._core import KillickError
from killick._data import corpus
from killick._data.stored import Corpus
from killick._results import warn
from killick._text import languages, themes
from killick._text.tokeniser import Tokeniser

LIMITS = ("min_documents", "max_document_share", "max_words")

HiddenWords = _core.HiddenWords
Normalise = Callable[[list[str]], list[str]]

_TELLING_WORDS = 1000
_DEFAULTS: dict[str, Any] = {
    "language": "auto",
    "stop_words": "auto",
    "extra_stop_words": None,
    "stem": False,
    "phrases": False,
    "min_documents": None,
    "max_document_share": None,
    "max_words": _core.DEFAULT_MAX_WORDS,
}


def _normalise(version: int, pieces: list[str]) -> list[str]:
    # ASCII text never needs the Unicode libraries, which are slow to import.
    from killick._text import unicode

    return unicode.normalise(pieces, version)


def normaliser_of(text: _core.TextSettings) -> Normalise:
    """The rules for Unicode that a model or corpus was made with."""
    return functools.partial(_normalise, text.unicode_version)


def stemmer_named(name: str) -> Callable[[list[str]], list[str]] | None:
    if not name:
        return None
    import Stemmer

    if name not in Stemmer.algorithms():
        raise KillickError(f"there is no stemmer for {name}; turn stemming off")
    stem: Callable[[list[str]], list[str]] = Stemmer.Stemmer(name, 0).stemWords
    return stem


def _word_list(name: str, words: Any) -> list[str]:
    if isinstance(words, str) or not isinstance(words, Iterable | None):
        raise KillickError(f"{name} must be a list of words, not {words!r}")
    return [] if words is None else [*map(str, words)]


def _is_list(stop_words: Any) -> bool:
    return stop_words is not None and not isinstance(stop_words, str)


def _hidden(name: str, words: Any, stemmer: str) -> HiddenWords:
    if isinstance(words, HiddenWords):
        return words
    return _core.hide_words(_word_list(name, words), corpus.normalise, stemmer_named(stemmer))


def with_words_hidden(settings: Mapping[str, Any], stemmer: str = "") -> dict[str, Any]:
    """TopicModel's settings with the user's stop words made unreadable, as for a pickle."""
    lists = [name for name in ("stop_words", "extra_stop_words") if _is_list(settings[name])]
    return {**settings} | {name: _hidden(name, settings[name], stemmer) for name in lists}


def _stop_lists(spoken: Sequence[str]) -> list[_core.StopList]:
    return [_core.StopList(name, languages.stop_words(name)) for name in spoken]


def set_limits(options: _core.VocabularyOptions, limits: tuple[int, float, int]) -> None:
    options.min_documents, options.max_document_share, options.max_words = limits


class Rules:
    """The checked settings of TopicModel that choose a vocabulary."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        least, share = settings["min_documents"], settings["max_document_share"]
        self.limits = (
            0 if least is None else checks.whole("min_documents", least, 1),
            0 if share is None else checks.share("max_document_share", share),
            checks.whole("max_words", settings["max_words"], 1),
        )
        self._stem, self._phrases = bool(settings["stem"]), bool(settings["phrases"])
        chosen, named = settings["stop_words"], settings["language"]
        own = {"extra_stop_words": settings["extra_stop_words"]}
        if chosen is None:
            self._lists = "none"
        elif _is_list(chosen):
            self._lists = "list"
            own["stop_words"] = chosen
        elif chosen == "auto":
            self._lists = "auto"
        else:
            self._lists = languages.language_named(chosen)
        self._own = {
            name: words if isinstance(words, HiddenWords) else _word_list(name, words)
            for name, words in own.items()
        }
        names = [named] if isinstance(named, str) else _word_list("language", named)
        given = map(languages.language_named, [] if named == "auto" else names)
        self._spoken = [*dict.fromkeys(given)]
        # The stop words within a seed such as "log in" stay stop words.
        seeded = themes.checked(settings["themes"])
        self._seeds = [word for _, some in seeded for word in some if " " not in word]

    def as_notes(self, spoken: list[str]) -> str:
        """For a corpus, from which a model records them. `settings_of` reads them back."""
        recorded = {
            name: str(limit or "auto") for name, limit in zip(LIMITS, self.limits, strict=True)
        }
        recorded["languages"] = ", ".join(spoken)
        recorded["language"] = "given" if self._spoken else "auto"
        recorded["stop_words"] = self._lists
        return json.dumps({"settings": recorded})

    def languages(self, frequent_words: Callable[[int], list[tuple[str, float]]]) -> list[str]:
        return self._spoken or languages.detect(frequent_words(_TELLING_WORDS))

    def in_effect(self, stemmer: str) -> dict[str, Any]:
        """Each setting in a form that is the same however the user wrote it."""
        own = {name: _hidden(name, words, stemmer) for name, words in self._own.items()}
        return dict(zip(LIMITS, self.limits, strict=True)) | {
            "language": self._spoken,
            "stop_words": (self._lists, own.get("stop_words")),
            "extra_stop_words": own["extra_stop_words"],
            "stem": self._stem,
            "phrases": self._phrases,
        }

    def options(self, spoken: list[str]) -> _core.VocabularyOptions:
        """For text in those languages."""
        options = _core.VocabularyOptions()
        set_limits(options, self.limits)
        if self._stem and not spoken:
            raise KillickError("the text's language is not known; name it, or turn stemming off")
        options.stemmer_name = spoken[0] if self._stem else ""
        options.phrases = self._phrases
        options.kept_words = self._seeds
        options.stop_words = []
        if self._lists == "auto":
            options.stop_lists = _stop_lists(spoken)
        elif self._lists not in ("none", "list"):
            options.stop_lists = _stop_lists([self._lists])
        for name, words in self._own.items():
            options.hidden_words |= _hidden(name, words, options.stemmer_name)
        return options


def count_new(
    texts: Any, settings: Mapping[str, Any], storage: _core.Storage, workers: _core.Workers
) -> tuple[_core.StoredCorpus, list[str]]:
    """The counts and the languages. The settings are those of TopicModel."""
    rules = Rules(settings)
    counter = corpus.split_texts(texts, workers, storage=storage)
    spoken = rules.languages(lambda count: counter.frequent_words(count, corpus.normalise))
    options = rules.options(spoken)
    stored = counter.store(options, corpus.normalise, stemmer_named(options.stemmer_name))
    stored.notes = rules.as_notes(spoken)
    return stored, spoken


def _all_stop_words(model: _core.Model) -> HiddenWords:
    """Those that every document loses."""
    return model.text.hidden_words | HiddenWords.of(model.text.stop_words)


def settings_of(model: _core.Model) -> dict[str, Any]:
    """The settings of TopicModel that choose words as this model's were chosen.

    A model that did not choose its words from text has none.
    """
    return {} if model.tokeniser else _settings_recorded(model, model.settings)


def check_nothing_ignored(settings: Mapping[str, Any], documents: _core.StoredCorpus) -> None:
    """Counts have their words already, so a setting that would choose other words is an error."""
    counted_with = _settings_recorded(documents, Corpus(documents)._notes.get("settings", {}))
    given, default, counted = (
        Rules({**settings, **changes}).in_effect(documents.stemmer)
        for changes in ({}, _DEFAULTS, _DEFAULTS | counted_with)
    )
    for name, value in given.items():
        # Counts lose no stop words, which is what None asks for.
        if settings[name] is not None and value not in (default[name], counted[name]):
            raise KillickError(f"{name} is for text; the columns of counts are kept as they are")


def _settings_recorded(
    source: _core.Model | _core.StoredCorpus, recorded: Mapping[str, str]
) -> dict[str, Any]:
    if not source.language:
        return {}
    text = source.text
    least, share, most = _limits_of(recorded)
    spoken = [name for name in recorded.get("languages", "").split(", ") if name]
    settings: dict[str, Any] = {
        "language": spoken if recorded.get("language") == "given" else "auto",
        "extra_stop_words": text.hidden_words or None,
        "stem": bool(text.stemmer),
        "phrases": source.phrases,
        "min_documents": least or None,
        "max_document_share": share or None,
        "max_words": most,
    }
    # Format 3 and fits from C++ do not say. Only the English list can be read in them.
    lists = recorded.get("stop_words", "auto" if text.stop_words or text.stop_lists else "list")
    if lists == "list":
        return settings | {"stop_words": text.hidden_words or None, "extra_stop_words": None}
    return settings | {"stop_words": None if lists == "none" else lists}


def _as_the_model_reads(model: _core.Model) -> Callable[[corpus.Document], corpus.Document]:
    """Tokens are taken as they are by a model that was made from tokens, and otherwise as text."""
    tokenise = None
    if model.tokeniser:
        tokenise = Tokeniser.from_json(model.tokeniser).compile(_all_stop_words(model))

    def prepare(document: corpus.Document) -> corpus.Document:
        if isinstance(document, str):
            return tokenise(document) if tokenise else document
        return " ".join(document) if joins else document

    joins = model.language not in ("", "tokens")
    return prepare


def _limits_of(recorded: Mapping[str, str]) -> tuple[int, float, int]:
    least, share, most = (recorded.get(name, "auto") for name in LIMITS)
    return (
        0 if least == "auto" else int(least),
        0 if share == "auto" else float(share),
        _core.DEFAULT_MAX_WORDS if most == "auto" else int(most),
    )


def _update_options(model: _core.Model) -> _core.VocabularyOptions:
    options = model.update_options()
    set_limits(options, _limits_of(model.settings))
    return options


def admit(documents: _core.StoredCorpus, model: _core.Model) -> _core.StoredCorpus:
    """No documents, but the counts' words that the model's rules let in, and the rare ones."""
    tokens, holders = np.zeros(documents.columns), np.zeros(documents.columns, np.int64)
    for part in Corpus(documents)._parts():
        counts, columns, _ = part._read().to_csr()
        tokens += np.bincount(columns, counts, documents.columns)
        holders += np.bincount(columns, minlength=documents.columns)
    firsts = {word: column for column, word in reversed([*enumerate(documents.vocabulary)])}
    own = [*firsts.values()]
    return _core.vocabulary_of(
        words=[*firsts],
        tokens=tokens[own],
        holders=holders[own],
        documents=documents.documents,
        options=_update_options(model),
        of_tokens=True,
        normalise=normaliser_of(model.text),
        stem=stemmer_named(model.stemmer),
    )


def count_more(
    data: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus:
    """The model's words, and after them the new ones that its own limits let in."""
    counter = corpus.split_texts(data, workers, _as_the_model_reads(model), storage)
    options, normalise = _update_options(model), normaliser_of(model.text)
    if not model.language:  # It came from counts, which leave no list.
        options.stop_words = []
        known = set(model.vocabulary)
        options.stop_lists = [
            _core.StopList(name, [word for word in languages.stop_words(name) if word not in known])
            for name in languages.detect(counter.frequent_words(_TELLING_WORDS, normalise))
        ]
    return counter.store(options, normalise, stemmer_named(model.stemmer))


def count_known(data: Any, model: _core.Model, workers: _core.Workers) -> _core.Corpus:
    counter = corpus.split_texts(data, workers, _as_the_model_reads(model))
    return counter.count_known(model, normaliser_of(model.text), stemmer_named(model.stemmer))


def as_counted(seed: str, documents: _core.StoredCorpus, known: Set[str]) -> list[str]:
    """The words of the documents' vocabulary that a seed comes to, or else the seed itself."""
    if seed in known or not known:
        return [seed]
    counted = corpus.split_texts([seed], _core.Workers(1, None)).count_known(
        documents, normaliser_of(documents.text), stemmer_named(documents.stemmer)
    )
    vocabulary = counted.vocabulary
    found = [vocabulary[column] for column in counted.to_csr()[1]]
    if found and " " in seed and " " not in found[0]:
        warn(f"the seed {seed!r} is not one phrase, and counts as {' and '.join(map(repr, found))}")
    return found or [seed]
