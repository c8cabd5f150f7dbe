"""Turns documents into counts: of a new vocabulary by the settings, or of a model's own."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

from killick import _core, checks, corpus, languages, themes
from killick._core import KillickError
from killick.peers.tokeniser import Tokeniser
from killick.results import warn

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


def count_new(
    texts: Any, settings: Mapping[str, Any], workers: _core.Workers
) -> tuple[_core.Corpus, list[str]]:
    """The counts and the languages. The settings are those of TopicModel."""
    least, share = settings["min_documents"], settings["max_document_share"]
    limits = (
        0 if least is None else checks.whole("min_documents", least, 1),
        0 if share is None else checks.share("max_document_share", share),
        checks.whole("max_words", settings["max_words"], 1),
    )
    chosen, named = settings["stop_words"], settings["language"]
    stopped = _word_list("extra_stop_words", settings["extra_stop_words"])
    if not isinstance(chosen, str):
        stopped += _word_list("stop_words", chosen)
    elif chosen != "auto":
        stopped += languages.stop_words(chosen)
    names = (
        []
        if named == "auto"
        else [named]
        if isinstance(named, str)
        else _word_list("language", named)
    )
    spoken = [*map(languages.language_named, names)]

    counter = corpus.split_texts(texts, workers)
    spoken = spoken or languages.detect(counter.frequent_words(_TELLING_WORDS, corpus.normalise))
    if isinstance(chosen, str) and chosen == "auto":
        stopped += [word for language in spoken for word in languages.stop_words(language)]
    stemmer = spoken[0] if settings["stem"] else ""
    phrases = bool(settings["phrases"])
    # The stop words within a seed such as "log in" stay stop words.
    seeds = [w for _, some in themes.checked(settings["themes"]) for w in some if " " not in w]
    return counter.count(
        stopped, *limits, phrases, stemmer, seeds, corpus.normalise, stemmer_named(stemmer)
    ), spoken


def count_known(data: Any, model: _core.Model, workers: _core.Workers) -> _core.Corpus:
    """Tokens are taken as they are by a model that was made from tokens, and otherwise as text."""
    tokenise = (
        Tokeniser.from_json(model.tokeniser).compile(model.stop_words) if model.tokeniser else None
    )

    def prepare(document: corpus.Document) -> corpus.Document:
        if isinstance(document, str):
            return tokenise(document) if tokenise else document
        return " ".join(document) if joins else document

    joins = model.language not in ("", "tokens")
    counter = corpus.split_texts(data, workers, prepare)
    return counter.count_known(model, corpus.normalise, stemmer_named(model.stemmer))


def as_counted(seed: str, documents: _core.Corpus, known: Set[str]) -> list[str]:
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
