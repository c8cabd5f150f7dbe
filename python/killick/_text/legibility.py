"""Whether an encoder can read a text's script at all.

One that cannot still gives an embedding, from the few characters that it knows. Topics from those
are far worse than from words alone.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

# Of a text's pieces. An encoder spells out some words even of a language that it knows.
_MOST_UNREAD = 0.5


def _is_lone_letter(piece: str) -> bool:
    """A wide character, as of Chinese, is a word or a syllable by itself."""
    letter = piece.removeprefix("##").removeprefix("▁")
    return len(letter) == 1 and letter.isalpha() and unicodedata.east_asian_width(letter) != "W"


class Legibility:
    """`unknown` is the piece that stands for whatever the encoder's vocabulary lacks."""

    def __init__(self, vocabulary: Mapping[str, int], unknown: str | int | None) -> None:
        self._is_unread = np.zeros(max(vocabulary.values()) + 1, bool)
        for piece, number in vocabulary.items():
            self._is_unread[number] = unknown in (piece, number) or _is_lone_letter(piece)

    def can_read(self, text: str, pieces: Sequence[int]) -> bool:
        """Emoji and initials are unread too, so text in plain Latin letters is always let pass."""
        if text.isascii() or not pieces or self._is_unread[pieces].mean() <= _MOST_UNREAD:
            return True
        letters = [*filter(str.isalpha, text)]
        return 2 * sum(map(str.isascii, letters)) > len(letters)
