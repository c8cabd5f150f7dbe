"""Makes tokens as another tool did, so that its topics meet the same words in new text."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable, Container, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from killick._core import KillickError

MALLET_PATTERN = r"\p{L}[\p{L}\p{P}]+\p{L}"
# That of gensim's simple_preprocess, then the plainest one.
USUAL_PATTERNS = (r"[^\W\d]+", r"\w+")


@dataclass(frozen=True)
class Tokeniser:
    pattern: str | None
    """None if the source's tokens cannot be made here, so that only tokens will do."""
    lowercase: bool = True
    strip_accents: str | None = None
    ngrams: tuple[int, int] = (1, 1)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> str:
        self.compile([])
        return json.dumps(asdict(self))

    @classmethod
    def fitting(cls, words: Sequence[str], patterns: Sequence[str]) -> Self | None:
        """The first pattern that could have made the vocabulary, with its case."""
        lowercase = all(word == word.lower() for word in words)
        for pattern in patterns:
            candidate = cls(pattern, lowercase)
            if all(map(candidate._compiled().fullmatch, set(words) - {"---"})):
                return candidate
        return None

    def _compiled(self) -> Any:
        import regex

        pattern = self.pattern or ""
        try:
            # The two disagree on what \w is, and the tools in Python use `re`.
            return regex.compile(pattern) if "\\p{" in pattern else re.compile(pattern)
        except (re.error, regex.error) as error:
            raise KillickError(f"the token pattern {pattern!r} is not valid: {error}") from None

    def compile(self, stop_words: Container[str]) -> Callable[[str], list[str]]:
        pattern = self._compiled()
        if pattern.groups > 1:
            raise KillickError("a token pattern may have one capturing group at most")
        least, most = self.ngrams

        def tokenise(text: str) -> list[str]:
            if self.pattern is None and text:
                raise KillickError(
                    "this model's source had a tokeniser of its own, or weighted its words as "
                    "TF-IDF does; give it tokens or counts, such as the source's own matrix"
                )
            text = text.lower() if self.lowercase else text
            if self.strip_accents and not text.isascii():
                kept = (
                    str.isascii
                    if self.strip_accents == "ascii"
                    else lambda c: not unicodedata.combining(c)
                )
                text = "".join(filter(kept, unicodedata.normalize("NFKD", text)))
            tokens: list[str] = pattern.findall(text)
            if most > 1:
                words = [token for token in tokens if token not in stop_words]
                sizes = range(least, min(most, len(words)) + 1)
                tokens = [
                    " ".join(words[i : i + n]) for n in sizes for i in range(len(words) - n + 1)
                ]
            # Text with no tokens is not an empty document.
            return tokens or ([""] if text.strip() else [])

        return tokenise
