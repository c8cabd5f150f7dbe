"""TopicModel's settings for words, as the core's Analyzer takes them and gives them back."""

from collections.abc import Iterable, Mapping
from typing import Any

from killick import _core
from killick._base import checks
from killick._core import KillickError, StopListChoice
from killick._results import warn
from killick._text import themes

HiddenWords = _core.HiddenWords

LIMITS = ("min_documents", "max_document_share", "max_words")


def _word_list(name: str, words: Any) -> list[str]:
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise KillickError(f"{name} must be a list of words, not {words!r}")
    return [*map(str, words)]


def _own_stop_words(settings: Mapping[str, Any]) -> dict[str, list[str] | HiddenWords]:
    """The settings that hold words of the user's own. `stop_words` may name a list instead."""
    own = {}
    for name in ("stop_words", "extra_stop_words"):
        words = settings[name]
        if words is None or (name == "stop_words" and isinstance(words, str)):
            continue
        own[name] = words if isinstance(words, HiddenWords) else _word_list(name, words)
    return own


def analyzer_options(settings: Mapping[str, Any]) -> _core.AnalyzerOptions:
    options = _core.AnalyzerOptions()
    if settings["min_documents"] is not None:
        options.min_documents = checks.whole("min_documents", settings["min_documents"], 1)
    if (share := settings["max_document_share"]) is not None:
        options.max_document_share = checks.share("max_document_share", share)
    options.max_words = checks.whole("max_words", settings["max_words"], 1)
    options.clean = bool(settings["clean"])
    options.stem = bool(settings["stem"])
    options.phrases = bool(settings["phrases"])

    names = settings["language"]
    if isinstance(names, str):
        names = [] if names == "auto" else [names]
    if names is not None:
        languages = map(_core.language_named, _word_list("language", names))
        options.languages = [*dict.fromkeys(languages)]

    stop_words = settings["stop_words"]
    if stop_words is None:
        options.stop_lists = StopListChoice.none
    elif not isinstance(stop_words, str):
        options.stop_lists = StopListChoice.own_words_only
    elif stop_words != "auto":
        options.stop_lists = StopListChoice.named
        options.named_stop_list = _core.language_named(stop_words)
    return options


def user_words(settings: Mapping[str, Any]) -> _core.UserWords:
    readable: list[str] = []
    hidden = HiddenWords()
    for words in _own_stop_words(settings).values():
        if isinstance(words, HiddenWords):
            hidden |= words
        else:
            readable += words
    seeds = [seed for _, some in themes.checked(settings["themes"]) for seed in some]
    return _core.UserWords(stop_words=readable, hidden_words=hidden, seeds=seeds)


def with_words_hidden(
    settings: Mapping[str, Any], analyzer: _core.Analyzer | None = None
) -> dict[str, Any]:
    """TopicModel's settings with the user's stop words made unreadable, as for a pickle."""
    hidden = {**settings}
    for name, words in _own_stop_words(settings).items():
        if not isinstance(words, HiddenWords):
            hidden[name] = _core.hide_words(words, analyzer)
    return hidden


def note_missing_extras(analyzer: _core.Analyzer) -> None:
    """Warns if a new vocabulary has Japanese or Korean that no morphological library split."""
    if not (analyzer.from_text and analyzer.options.clean):
        return
    for language in sorted({"japanese", "korean"}.intersection(analyzer.languages)):
        from killick._text import splitters

        if not splitters.uses_extra(dict(analyzer.splitters).get(language, "")):
            warn(
                f"{language.title()} was split without a morphological library, so the forms of a "
                f"word count apart; for better topics, run: pip install 'killick[{language}]'"
            )


def _as_settings(options: _core.AnalyzerOptions, own: HiddenWords | None) -> dict[str, Any]:
    stop_words = {
        StopListChoice.of_languages: "auto",
        StopListChoice.named: options.named_stop_list,
        StopListChoice.own_words_only: own,
        StopListChoice.none: None,
    }[options.stop_lists]
    return {
        "language": options.languages or "auto",
        "stop_words": stop_words,
        "extra_stop_words": None if options.stop_lists == StopListChoice.own_words_only else own,
        "clean": options.clean,
        "stem": options.stem,
        "phrases": options.phrases,
        "min_documents": options.min_documents or None,
        "max_document_share": options.max_document_share or None,
        "max_words": options.max_words,
    }


def settings_of(source: _core.Model | _core.StoredCorpus) -> dict[str, Any]:
    """The settings of TopicModel that choose words as these were chosen, if we chose them."""
    analyzer = source.analyzer
    if analyzer.from_counts or analyzer.tokeniser:
        return {}
    return _as_settings(analyzer.options, analyzer.hidden_words or None)


def check_nothing_ignored(settings: Mapping[str, Any], counts: _core.StoredCorpus) -> None:
    """Counts have their words already, so a setting that would choose other words is an error."""
    hidden = with_words_hidden(settings, counts.analyzer)
    # In this form a setting is the same however the user wrote it.
    given = _as_settings(analyzer_options(settings), own=None)
    given |= {name: hidden[name] or None for name in _own_stop_words(settings)}
    default = _as_settings(_core.AnalyzerOptions(), own=None)
    counted = default | settings_of(counts)
    for name, value in given.items():
        # Counts lose no stop words, which is what None asks for.
        if value not in (None, default[name], counted[name]):
            raise KillickError(f"{name} is for text; the columns of counts are kept as they are")
