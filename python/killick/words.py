"""Turns documents into counts: of a new vocabulary by the settings, or of a model's own."""

import json
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

import numpy as np

from killick import _core, checks, corpus, languages, themes
from killick._core import KillickError
from killick.peers.tokeniser import Tokeniser
from killick.results import warn
from killick.stored import Corpus

LIMITS = ("min_documents", "max_document_share", "max_words")

_TELLING_WORDS = 1000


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


class Rules:
    """The checked settings of TopicModel that choose a vocabulary."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        least, share = settings["min_documents"], settings["max_document_share"]
        self.limits = (
            0 if least is None else checks.whole("min_documents", least, 1),
            0 if share is None else checks.share("max_document_share", share),
            checks.whole("max_words", settings["max_words"], 1),
        )
        chosen, named = settings["stop_words"], settings["language"]
        self._stopped = _word_list("extra_stop_words", settings["extra_stop_words"])
        self._by_language = isinstance(chosen, str) and chosen == "auto"
        if not isinstance(chosen, str):
            self._stopped += _word_list("stop_words", chosen)
        elif not self._by_language:
            self._stopped += languages.stop_words(chosen)
        names = [named] if isinstance(named, str) else _word_list("language", named)
        self._spoken = [*map(languages.language_named, [] if named == "auto" else names)]
        # The stop words within a seed such as "log in" stay stop words.
        seeded = themes.checked(settings["themes"])
        self.seeds = [word for _, some in seeded for word in some if " " not in word]

    def as_notes(self, spoken: list[str]) -> str:
        """For a corpus, from which a model records them."""
        recorded = {
            name: str(limit or "auto") for name, limit in zip(LIMITS, self.limits, strict=True)
        }
        return json.dumps({"settings": recorded | {"languages": ", ".join(spoken)}})

    def languages_and_stop_words(
        self, frequent_words: Callable[[int], list[tuple[str, float]]]
    ) -> tuple[list[str], list[str]]:
        spoken = self._spoken or languages.detect(frequent_words(_TELLING_WORDS))
        own = map(languages.stop_words, spoken if self._by_language else ())
        return spoken, self._stopped + [word for some in own for word in some]


def count_new(
    texts: Any, settings: Mapping[str, Any], storage: _core.Storage, workers: _core.Workers
) -> tuple[_core.StoredCorpus, list[str]]:
    """The counts and the languages. The settings are those of TopicModel."""
    rules = Rules(settings)
    counter = corpus.split_texts(texts, workers, storage=storage)
    spoken, stopped = rules.languages_and_stop_words(
        lambda count: counter.frequent_words(count, corpus.normalise)
    )
    stemmer = spoken[0] if settings["stem"] else ""
    phrases, stem = bool(settings["phrases"]), stemmer_named(stemmer)
    stored = counter.store(
        stopped, *rules.limits, phrases, stemmer, rules.seeds, None, corpus.normalise, stem
    )
    stored.notes = rules.as_notes(spoken)
    return stored, spoken


def _as_the_model_reads(model: _core.Model) -> Callable[[corpus.Document], corpus.Document]:
    """Tokens are taken as they are by a model that was made from tokens, and otherwise as text."""
    tokenise = (
        Tokeniser.from_json(model.tokeniser).compile(model.stop_words) if model.tokeniser else None
    )

    def prepare(document: corpus.Document) -> corpus.Document:
        if isinstance(document, str):
            return tokenise(document) if tokenise else document
        return " ".join(document) if joins else document

    joins = model.language not in ("", "tokens")
    return prepare


def _limits_of(model: _core.Model) -> tuple[int, float, int]:
    least, share, most = (model.settings.get(name, "auto") for name in LIMITS)
    return (
        0 if least == "auto" else int(least),
        0 if share == "auto" else float(share),
        _core.DEFAULT_MAX_WORDS if most == "auto" else int(most),
    )


def admitted(documents: _core.StoredCorpus, model: _core.Model) -> list[str]:
    """The words of the counts that the model's stop words and limits let in."""
    tokens, holders = np.zeros(documents.columns), np.zeros(documents.columns, np.int64)
    for part in Corpus(documents)._parts():
        counts, columns, _ = part._read().to_csr()
        tokens += np.bincount(columns, counts, documents.columns)
        holders += np.bincount(columns, minlength=documents.columns)
    firsts = {word: column for column, word in reversed([*enumerate(documents.vocabulary)])}
    own, earlier = [*firsts.values()], model.diagnostics()["documents"]
    usage = [*firsts], tokens[own], holders[own], documents.documents
    rules = model.stop_words, *_limits_of(model)
    return _core.vocabulary_of(*usage, *rules, [], earlier, True, corpus.normalise).vocabulary


def count_more(
    data: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus:
    """The model's words, and after them the new ones that its own limits let in."""
    counter = corpus.split_texts(data, workers, _as_the_model_reads(model), storage)
    stopped = model.stop_words
    if not model.language:  # It came from counts, which leave no list.
        spoken = languages.detect(counter.frequent_words(_TELLING_WORDS, corpus.normalise))
        listed = {word for language in spoken for word in languages.stop_words(language)}
        stopped = sorted(listed - set(model.vocabulary))
    stem = stemmer_named(model.stemmer)
    return counter.store(
        stopped, *_limits_of(model), model.phrases, model.stemmer, [], model, corpus.normalise, stem
    )


def count_known(data: Any, model: _core.Model, workers: _core.Workers) -> _core.Corpus:
    counter = corpus.split_texts(data, workers, _as_the_model_reads(model))
    return counter.count_known(model, corpus.normalise, stemmer_named(model.stemmer))


def as_counted(seed: str, documents: _core.StoredCorpus, known: Set[str]) -> list[str]:
    """The words of the documents' vocabulary that a seed comes to, or else the seed itself."""
    if seed in known or not known:
        return [seed]
    counted = corpus.split_texts([seed], _core.Workers(1, None)).count_known(
        documents, corpus.normalise, stemmer_named(documents.stemmer)
    )
    vocabulary = counted.vocabulary
    found = [vocabulary[column] for column in counted.to_csr()[1]]
    if found and " " in seed and " " not in found[0]:
        warn(f"the seed {seed!r} is not one phrase, and counts as {' and '.join(map(repr, found))}")
    return found or [seed]
