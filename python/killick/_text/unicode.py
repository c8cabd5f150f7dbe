"""Brings text in any script to the form that the core's word rules expect.

The core calls `normalise` once with the distinct pieces of text that are not plain ASCII.
"""

import unicodedata

import regex
from icu4py.breakers import WordBreaker

# A model's vocabulary is spelt by the rules that it was made with, so each version is kept.
# Version 1 is plain NFKC. Version 2 also keeps whole the words that version 1 breaks.
FIRST_VERSION = 1
LATEST_VERSION = 2

_MARKS = str.maketrans({"’": "'", "ʼ": "'", "´": "'", "‐": "-", "‑": "-", "\u200b": " "})
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_NOT_IN_A_WORD = regex.compile(r"[^\p{L}\p{M}\p{Nd}\x00-\x7f]\p{M}*")
_WRITTEN_WITHOUT_SPACES = regex.compile(
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"
)
# One character can be a word only where it stands for a syllable or more.
_WORD = regex.compile(r"[\p{Han}\p{Hangul}]|\p{L}\S|\S\p{L}")

# Unicode classes these as symbols or punctuation, yet they stand inside words: the radicals that
# PDF files have for Chinese characters, Armenian's marks of intonation, and Hebrew's geresh.
_INSIDE_WORDS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
    | {"\u055b": "", "\u055c": "", "\u055e": "", "\u05f3": "'", "ŀ": "l·", "Ŀ": "L·"}
)
# The core parts words at a middle dot, so Catalan's l·l gets its typewriter spelling, l.l.
_CATALAN_DOT = regex.compile(r"(?<=[lL])·(?=[lL])")

# NFKC takes apart some letters of Thai and Lao, and so do some typists. Readers and ICU's
# dictionaries know only the whole letters. A tone mark may stand between the halves of AM.
_THAI_OR_LAO = regex.compile(r"[\p{Thai}\p{Lao}]")
_LETTERS_IN_HALVES = [
    (regex.compile("\u0e4d([\u0e48-\u0e4b]?)\u0e32"), "\\1\u0e33"),  # Thai AM
    (regex.compile("\u0ecd([\u0ec8-\u0ecb]?)\u0eb2"), "\\1\u0eb3"),  # Lao AM
    (regex.compile("\u0e40\u0e40"), "\u0e41"),  # Thai AE
    (regex.compile("\u0ec0\u0ec0"), "\u0ec1"),  # Lao EI
    (regex.compile("\u0eab\u0e99"), "\u0edc"),  # Lao HO NO
    (regex.compile("\u0eab\u0ea1"), "\u0edd"),  # Lao HO MO
]


def broken(run: str) -> list[str]:
    """The words that ICU finds in text that is written without spaces."""
    return [*WordBreaker(run, "und")]


def is_word(word: str) -> bool:
    return word.isascii() or bool(_WORD.search(word))


def _with_spaces(run: "regex.Match[str]") -> str:
    return f" {' '.join(broken(run[0]))} "


def _with_whole_letters(piece: str) -> str:
    if _THAI_OR_LAO.search(piece):
        for halves, letter in _LETTERS_IN_HALVES:
            piece = halves.sub(letter, piece)
    return piece


def normal_form(piece: str, version: int = LATEST_VERSION) -> str:
    """In lower case and form NFKC, with spaces for the symbols and punctuation beyond ASCII."""
    keeps_words_whole = version > FIRST_VERSION
    if keeps_words_whole:
        piece = _CATALAN_DOT.sub(".", piece.translate(_INSIDE_WORDS))
    # Symbols go before NFKC, which would turn ™ into letters.
    piece = _NOT_IN_A_WORD.sub(" ", _INVISIBLE.sub("", piece.translate(_MARKS)))
    piece = unicodedata.normalize("NFKC", piece).replace("İ", "i").lower()
    return _with_whole_letters(piece) if keeps_words_whole else piece


def _normalise(piece: str, version: int) -> str:
    words = _WRITTEN_WITHOUT_SPACES.sub(_with_spaces, normal_form(piece, version)).split()
    return " ".join(filter(is_word, words))


def normalise(pieces: list[str], version: int = LATEST_VERSION) -> list[str]:
    """Each piece in lower case and Unicode form NFKC, with spaces between its words.

    Thai and Lao keep their ordinary spelling. `version` is that of the rules to follow.
    """
    return [_normalise(piece, version) for piece in pieces]
