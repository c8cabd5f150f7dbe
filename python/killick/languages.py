"""Tells a corpus's languages by their function words, and lists those words."""

import functools
import unicodedata
from collections.abc import Sequence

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

# Snowball lists these as forms of "estar", but they are also the state and the United States.
_SUBJECTS = {"estado", "estados"}
# Function words that Snowball's lists lack.
_MISSING = {
    "german": """dass muss müssen kann konnte konnten könnten sollen sollten wurde wurden worden sei
        seien wäre wären hätte hätten habe gibt gab ja nein immer schon mehr viele vielen bereits
        seit sowie beim dabei dafür daher darauf davon deshalb jedoch allerdings etwa wegen laut""",
    "french": """être avoir été fait faire plus très tout tous toute toutes comme aussi bien cette
        cet cela ceci ça dont où sans sous entre après avant alors donc car ni si peut leurs""",
    "spanish": """ser estar haber sido cada puede pueden así aunque además según tras toda todas
        sólo solo tan aquí ahora""",
}
_LEAST_SHARE = 0.05
_LEAST_WORDS = 10


def language_named(name: object) -> str:
    wanted = name.lower() if isinstance(name, str) else None
    for language, code in CODES.items():
        if wanted in (language, code):
            return language
    raise KillickError(f"{name!r} is not one of the languages {', '.join(sorted(CODES))}")


@functools.cache
def _listed(language: str) -> frozenset[str]:
    """Snowball's lists hold only function words, so they are used where they exist."""
    if language == "english":
        return frozenset(_core.english_stop_words())
    import stopwordsiso
    from whoosh.lang.stopwords import stoplists

    words = stoplists.get(CODES[language]) or stopwordsiso.stopwords(CODES[language])
    words = [*words, *_MISSING.get(language, "").split()]
    return frozenset(unicodedata.normalize("NFKC", word).lower() for word in words) - _SUBJECTS


def stop_words(language: str) -> list[str]:
    """The stop words of a language, given by its English name or its two-letter code."""
    from killick.corpus import normalise

    words = sorted(_listed(language_named(language)))
    if all(map(str.isascii, words)):
        return [word for word in words if " " not in word]
    # An entry that splits into several words would take each of them out on its own.
    return [
        word
        for word, normal in zip(words, normalise(words), strict=True)
        if len(normal.split()) == 1
    ]


def detect(frequent: Sequence[tuple[str, float]]) -> list[str]:
    """The languages whose stop words make up much of the text, the largest first.

    Each must explain words that the earlier ones do not. Text that shows none counts as English.
    """
    shares = dict(frequent)
    found: list[str] = []
    while True:
        met = {language: sorted(shares.keys() & _listed(language)) for language in CODES}
        explained = {
            language: sum(shares[word] for word in words)
            for language, words in met.items()
            if len(words) >= _LEAST_WORDS
        }
        best = max(explained, key=explained.__getitem__, default=None)
        if best is None or explained[best] < _LEAST_SHARE:
            return found or ["english"]
        found.append(best)
        for word in met[best]:
            del shares[word]
