"""Brings text in any script to the form that the core's word rules expect.

The core calls `normalise` once with the distinct pieces of text that are not plain ASCII.
"""

import unicodedata

import regex
from icu4py.breakers import WordBreaker

_MARKS = str.maketrans({"’": "'", "ʼ": "'", "´": "'", "‐": "-", "‑": "-", "\u200b": " "})
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_NOT_IN_A_WORD = regex.compile(r"[^\p{L}\p{M}\p{Nd}\x00-\x7f]\p{M}*")
_WRITTEN_WITHOUT_SPACES = regex.compile(
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"
)
# One character can be a word only where it stands for a syllable or more.
_WORD = regex.compile(r"[\p{Han}\p{Hangul}]|\p{L}\S|\S\p{L}")


def _with_spaces(run: "regex.Match[str]") -> str:
    return f" {' '.join(WordBreaker(run[0], 'und'))} "


def _normalise(piece: str) -> str:
    # Symbols go before NFKC, which would turn ™ into letters.
    piece = _NOT_IN_A_WORD.sub(" ", _INVISIBLE.sub("", piece.translate(_MARKS)))
    piece = unicodedata.normalize("NFKC", piece).replace("İ", "i").lower()
    words = _WRITTEN_WITHOUT_SPACES.sub(_with_spaces, piece).split()
    return " ".join(word for word in words if word.isascii() or _WORD.search(word))


def normalise(pieces: list[str]) -> list[str]:
    """Each piece in lower case and Unicode form NFKC, with spaces between its words."""
    return [_normalise(piece) for piece in pieces]
