"""Brings text in any script to the form that the core's word rules expect.

The core calls `normalise` once with the distinct pieces of text that are not plain ASCII.
"""

import functools
import re
import unicodedata

import regex
from icu4py.breakers import WordBreaker

# A model's vocabulary is spelt by the rules that it was made with, so each version is kept.
# Version 1 is plain NFKC. Version 2 also keeps whole the words that version 1 breaks.
FIRST_VERSION = 1
LATEST_VERSION = 2

# Pieces are worked on as the lines of one text, since most are too short to be worth a call.
_PIECES_AT_ONCE = 1000

_MARKS = {"’": "'", "ʼ": "'", "´": "'", "‐": "-", "‑": "-", "\u200b": " "}
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_NOT_IN_A_WORD = regex.compile(r"[^\p{L}\p{M}\p{Nd}\x00-\x7f]\p{M}*")
_WRITTEN_WITHOUT_SPACES = regex.compile(
    r"([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+)"
)
# One character can be a word only where it stands for a syllable or more.
_WORD = regex.compile(r"[\p{Han}\p{Hangul}]|\p{L}\S|\S\p{L}")
# Whatever has only ASCII and the usual Chinese characters is a word.
_MAYBE_NO_WORD = re.compile(r"[^\x00-\x7f\u4e00-\u9fff]")

# Unicode classes these as symbols or punctuation, yet they stand inside words: the radicals that
# PDF files have for Chinese characters, Armenian's marks of intonation, and Hebrew's geresh.
_RADICAL = re.compile("[\u2f00-\u2fd5]")
_INSIDE_WORDS = {"\u055b": "", "\u055c": "", "\u055e": "", "\u05f3": "'", "ŀ": "l·", "Ŀ": "L·"}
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


def _translated(text: str, table: dict[str, str]) -> str:
    """As `str.translate`, which is slow for each character that it leaves alone."""
    for old, new in table.items():
        text = text.replace(old, new)
    return text


def _with_whole_letters(piece: str) -> str:
    if _THAI_OR_LAO.search(piece):
        for halves, letter in _LETTERS_IN_HALVES:
            piece = halves.sub(letter, piece)
    return piece


def normal_form(text: str, version: int = LATEST_VERSION) -> str:
    """In lower case and form NFKC, with spaces for the symbols and punctuation beyond ASCII."""
    keeps_words_whole = version > FIRST_VERSION
    if keeps_words_whole:
        text = _RADICAL.sub(lambda radical: unicodedata.normalize("NFKC", radical[0]), text)
        text = _CATALAN_DOT.sub(".", _translated(text, _INSIDE_WORDS))
    # Symbols go before NFKC, which would turn ™ into letters.
    text = _NOT_IN_A_WORD.sub(" ", _INVISIBLE.sub("", _translated(text, _MARKS)))
    # A line that is in this form already is passed over quickly.
    text = "\n".join([unicodedata.normalize("NFKC", line) for line in text.split("\n")])
    text = text.replace("İ", "i").lower()
    return _with_whole_letters(text) if keeps_words_whole else text


def _with_spaces(text: str) -> str:
    """ICU is slow to start, so it gets all the runs at once. No word of its crosses a line."""
    parts = _WRITTEN_WITHOUT_SPACES.split(text)
    if runs := parts[1::2]:
        parts[1::2] = " ".join(broken("\n".join(runs))).split("\n")
    return " ".join(parts)


def normalise(pieces: list[str], version: int = LATEST_VERSION) -> list[str]:
    """Each piece in lower case and Unicode form NFKC, with spaces between its words.

    Thai and Lao keep their ordinary spelling. `version` is that of the rules to follow.
    """
    is_known_word = functools.cache(is_word)
    normal: list[str] = []
    for start in range(0, len(pieces), _PIECES_AT_ONCE):
        some = pieces[start : start + _PIECES_AT_ONCE]
        text = normal_form("\n".join([piece.replace("\n", " ") for piece in some]), version)
        for line in _with_spaces(text).split("\n"):
            needs_look = _MAYBE_NO_WORD.search(line)
            normal.append(
                " ".join(filter(is_known_word, line.split()) if needs_look else line.split())
            )
    return normal
