"""The language libraries that Python lends to the core, which calls them by name."""

import functools
from importlib import resources
from typing import Any

from killick import _core
from killick._core import KillickError


def normalise(pieces: list[str], version: int = _core.UNICODE_VERSION) -> list[str]:
    # ASCII text never needs the Unicode libraries, which are slow to import.
    from killick._text import unicode

    return unicode.normalise(pieces, version)


def splitter_name(language: str) -> str:
    from killick._text import splitters

    return splitters.name_for(language)


def split(pieces: list[str], name: str) -> list[str]:
    from killick._text import splitters

    return splitters.split(pieces, name)


def stem(words: list[str], language: str) -> list[str]:
    stems: list[str] = _stemmer(language).stemWords(words)
    return stems


@functools.cache
def stop_list(language: str) -> tuple[str, ...]:
    path = resources.files("killick._text") / "stop_lists" / f"{language}.txt"
    lines = path.read_text(encoding="utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


@functools.cache
def _stemmer(language: str) -> Any:
    import Stemmer

    if language not in Stemmer.algorithms():
        raise KillickError(f"there is no stemmer for {language}; turn stemming off")
    # The core asks about each distinct word once, so a cache would only take memory.
    return Stemmer.Stemmer(language, maxCacheSize=0)


def stop_words(language: str) -> list[str]:
    """The function words of a language, which a fit leaves out by default.

    Parameters
    ----------
    language : str
        The language's English name, such as ``"german"``, or its two-letter code.

    Returns
    -------
    list of str
        The words in sorted order, in lower case and in each of their common spellings.
    """
    return sorted(set(_core.stop_list_of(_core.language_named(str(language))).words))
