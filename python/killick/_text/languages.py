"""Tells a corpus's languages by their function words, and lists those words."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources

from killick import _core
from killick._core import KillickError

# Each language's code, and its name for Snowball's stemmers and for people.
_CODES_AND_NAMES = """
af afrikaans ar arabic bg bulgarian bn bengali br breton ca catalan cs czech da danish de german
el greek en english eo esperanto es spanish et estonian eu basque fa persian fi finnish fr french
ga irish gl galician gu gujarati ha hausa he hebrew hi hindi hr croatian hu hungarian hy armenian
id indonesian it italian ja japanese ko korean ku kurdish la latin lt lithuanian lv latvian
mr marathi ms malay nl dutch no norwegian pl polish pt portuguese ro romanian ru russian sk slovak
sl slovenian so somali st sesotho sv swedish sw swahili th thai tl tagalog tr turkish uk ukrainian
ur urdu vi vietnamese yo yoruba zh chinese zu zulu
"""
_PAIRS = _CODES_AND_NAMES.split()
CODES = dict(zip(_PAIRS[1::2], _PAIRS[::2], strict=True))

# Function words are a third or more of most prose, so a language that is a sixth of a corpus
# reaches this share. Words that only look like another language's stay well below it.
_LEAST_SHARE = 0.05
# A few common words, such as "die", "war" and "man", can be on a list by chance. Ten are not.
_LEAST_WORDS = 10
# Words that are on another language's list or not ASCII were 1% to 5% of English corpora with
# their stop words taken out, and over 8% of text in languages that have no list.
_MOST_FOREIGN_SHARE = 0.07


def language_named(name: object) -> str:
    """The English name of a language that is given by that name or by its two-letter code."""
    wanted = name.lower() if isinstance(name, str) else None
    for language, code in CODES.items():
        if wanted in (language, code):
            return language
    raise KillickError(f"{name!r} is not one of the languages {', '.join(sorted(CODES))}")


@functools.cache
def _listed(language: str) -> frozenset[str]:
    if language == "english":  # The C++ library needs this list without Python.
        return frozenset(_core.english_stop_words())
    path = resources.files("killick._text") / "stop_lists" / f"{language}.txt"
    lines = path.read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def stop_words(language: str) -> list[str]:
    """The function words of a language, which a fit leaves out by default.

    Parameters
    ----------
    language : str
        The language's English name, such as ``"german"``, or its two-letter code.

    Returns
    -------
    list of str
        The words in sorted order, spelt as they are counted: in lower case and normalised.
    """
    return sorted(_listed(language_named(language)))


def _share_of(words: Iterable[str], shares: Mapping[str, float]) -> float:
    # Sorted, because the order of a set would change the rounding from run to run.
    return sum(shares[word] for word in sorted(shares.keys() & words))


def _could_be_english(shares: Mapping[str, float]) -> bool:
    """For text that has too few function words of any language, such as titles or keywords.

    The English list would take content words from other languages: "by" is a town in Danish.
    """
    english = _listed("english")
    foreign = [
        word
        for word in shares.keys() - english
        if not word.isascii() or any(word in _listed(language) for language in CODES)
    ]
    return _share_of(foreign, shares) <= max(_MOST_FOREIGN_SHARE, _share_of(english, shares))


def detect(frequent: Sequence[tuple[str, float]]) -> list[str]:
    """The languages whose stop words make up much of the text, the largest first.

    `frequent` has the commonest words, each with its share of the tokens. Each language must
    explain words that the earlier ones do not. Text that shows no language counts as English,
    unless it looks foreign: then the result is empty.
    """
    shares = dict(frequent)
    found: list[str] = []
    while True:
        met = {language: shares.keys() & _listed(language) for language in CODES}
        explained = {
            language: _share_of(words, shares)
            for language, words in met.items()
            if len(words) >= _LEAST_WORDS
        }
        best = max(explained, key=explained.__getitem__, default=None)
        if best is None or explained[best] < _LEAST_SHARE:
            break
        found.append(best)
        for word in met[best]:
            del shares[word]
    if not found and _could_be_english(shares):
        return ["english"]
    return found
