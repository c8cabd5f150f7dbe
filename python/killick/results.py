"""What a model answers with."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


class KillickWarning(UserWarning):
    """A fit ended, but its topics should not be taken at face value."""


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    anchor: str | None
    share: float
    """Of the training tokens."""
    words: list[str]
    """Frequent in the topic and distinctive of it, best first."""


@dataclass(frozen=True, eq=False)
class Inference:
    """One entry for each document, in the order given."""

    proportions: NDArray[np.float64]
    tokens: NDArray[np.float64]
    """Of words that the model knows."""
    status: list[str]
    """`ok`, `empty` or `no_known_words`. The last two get the model's shares as proportions."""


@dataclass(frozen=True)
class Evaluation:
    documents: int
    scored_tokens: float
    perplexity: float
    """Of half of each document's tokens, given the other half. Lower is better."""
    unigram_perplexity: float
    """The same for word frequencies alone."""
    coherence: float
    """The mean of `topic_coherence`."""
    topic_coherence: list[float]
    """The NPMI of each topic's most probable words in these documents, from -1 to 1."""
    diversity: float
    """The share of distinct words among all topics' most probable ones."""
    absent_words: list[str]
    """Top words that none of these documents holds."""
