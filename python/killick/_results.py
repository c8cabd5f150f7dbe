"""What a model answers with."""

from __future__ import annotations

import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from types import FrameType

    import numpy as np
    from numpy.typing import NDArray

    from killick import _core


class KillickWarning(UserWarning):
    """The work ended, but its result should not be taken at face value."""


def warn(message: str) -> None:
    """Points at the first caller outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and Path(frame.f_code.co_filename).is_relative_to(Path(__file__).parent):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, KillickWarning, stacklevel=level)


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    anchor: str | None
    share: float
    """Of the training tokens."""
    words: list[str]
    """Frequent in the topic and distinctive of it, best first."""


def topics_of(model: _core.Model, top: int = 10) -> list[Topic]:
    parts = model.ids, model.names, model.anchors, model.shares, model.top_words(top)
    return [
        Topic(
            id_,
            name,
            model.word(anchor) if anchor >= 0 else None,
            share,
            [*map(model.word, columns)],
        )
        for id_, name, anchor, share, columns in zip(*parts, strict=True)
    ]


class RemovedWord(NamedTuple):
    word: str
    reason: str
    """`stop word`, `rare`, `common`, `past max_words` or `stemmed`."""
    tokens: int
    counted_as: str
    """For a stemmed word."""


@dataclass(frozen=True, eq=False)
class Inference:
    """One entry for each document, in the order given."""

    proportions: NDArray[np.float64]
    tokens: NDArray[np.float64]
    """Of words that the model knows."""
    status: list[str]
    """`ok`, `empty` or `no_known_words`. The last two get the model's shares as proportions."""
    dropped: NDArray[np.float64]
    """The share that went to dropped topics. The proportions are of the rest."""
    converged: NDArray[np.bool_]
    """False where a likelihood method ran out of iterations."""
    low: NDArray[np.float64] | None = None
    """With `high`, the intervals, if a confidence was given. See `TopicModel.bounds`."""
    high: NDArray[np.float64] | None = None
    misfit: NDArray[np.bool_] | None = None
    """Where the words plainly are not independent draws, so that the theorem's bound fails."""
    standard_errors: NDArray[np.float64] | None = None
    """From the Fisher information at the proportions: approximate, and small for short texts."""

    @property
    def certain(self) -> NDArray[np.bool_] | None:
        """The topics that are present with that confidence: those whose `low` is above 0."""
        return None if self.low is None else self.low > 0


@dataclass(frozen=True, eq=False)
class Inverse:
    """A certificate, which holds whether or not the solver converged."""

    matrix: NDArray[np.float64]
    """B, k x V."""
    lower: NDArray[np.float64]
    """With `upper`, it brackets each row's optimum. The largest optimum is λ_δ."""
    upper: NDArray[np.float64]
    """Each row's largest entry in magnitude."""
    witnesses: NDArray[np.float64]
    """Row i is an x for which (x[i] - δ‖x‖₁) / ‖Ax‖₁ is at least lower[i]."""
    delta: float
    bias: float
    """The largest entry of |BA - I|, which exceeds delta by rounding at most."""
    converged: bool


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


@dataclass(frozen=True)
class TopicStability:
    id: int
    name: str
    returned: float
    """The share of the refits in which the topic came back."""
    similarity: float
    """The mean, to its nearest counterpart in each refit, from 0 to 1."""

    @property
    def verdict(self) -> str:
        return "stable" if self.returned >= 0.75 else "unsure" if self.returned > 0.4 else "fragile"


class Label(NamedTuple):
    theme: str
    """A topic's name, or `Unassigned`."""
    share: float | None
    theme_2: str | None
    evidence: list[str]
    status: str
    """`ok`, or why there is no theme: `empty`, `no_known_words`, `too_mixed`,
    `little_evidence` or `dropped_topic`."""
    theme_id: int | None


@dataclass(frozen=True)
class TopicChange:
    id: int
    name: str
    share_before: float
    share: float
    share_of_new: float
    moved: float
    """The share of its probability that went to other words."""
    gained: list[str]
    """Its top words that were not among them before."""


@dataclass(frozen=True)
class Update:
    documents: int
    topics: list[TopicChange]
    new_words: list[str]
    unexplained: float
    """The share of the new tokens that the topics, as they were, did not account for."""
    unexplained_words: list[str]


def update_of(old: _core.Model, new: _core.Model, found: _core.Update, documents: int) -> Update:
    parts = topics_of(old, 10), topics_of(new, 10), found.new_shares, found.moved
    return Update(
        documents,
        [
            TopicChange(
                after.id,
                after.name,
                before.share,
                after.share,
                share_of_new,
                moved,
                [word for word in after.words if word not in before.words],
            )
            for before, after, share_of_new, moved in zip(*parts, strict=True)
        ],
        new.vocabulary[old.word_count :],
        found.unexplained,
        [*map(new.word, found.unexplained_words)],
    )
