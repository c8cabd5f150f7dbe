"""What a model answers with."""

from __future__ import annotations

import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from killick._base.public import public
from killick._base.tabular import Tabular, columns_of_records

if TYPE_CHECKING:
    from types import FrameType

    import numpy as np
    from numpy.typing import NDArray

    from killick import _core

# Shares of the refits in which a topic returned.
_STABLE_FROM, _FRAGILE_UP_TO = 0.75, 0.4


@public
class KillickWarning(UserWarning):
    """The work ended, but its result should not be taken at face value."""


def warn(message: str) -> None:
    """Points at the first caller outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and Path(frame.f_code.co_filename).is_relative_to(Path(__file__).parent):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, KillickWarning, stacklevel=level)


Row = TypeVar("Row")


@public
class Rows(list[Row], Tabular):
    """A list of results, which also has `to_frame` and shows as a table in a notebook."""

    def __init__(self, kind: type[Row], rows: Iterable[Row]) -> None:
        super().__init__(rows)
        self._kind = kind

    def _columns(self) -> dict[str, Any]:
        return columns_of_records(self, self._kind)


@public
@dataclass(frozen=True)
class Topic:
    """One topic of a model, as `TopicModel.topics` lists it.

    Attributes
    ----------
    id : int
        The number by which the topic is known everywhere. Edits and updates do not change it.
    name : str
        The name that you gave it, or else phrases from its documents or its top words.
    anchor : str or None
        A word that belongs almost entirely to this topic. A topic from another tool has none.
    share : float
        Its share of the tokens that the model learned from.
    words : list of str
        Words that are frequent in the topic and distinctive of it, best first.
    parent : int or None
        The id of its parent, if the model has parents.
    """

    id: int
    name: str
    anchor: str | None
    share: float
    words: list[str]
    parent: int | None = None


def topics_of(model: _core.Model, top: int = 10) -> list[Topic]:
    parts = model.ids, model.names, model.anchors, model.shares, model.top_words(top)
    return [
        Topic(
            id_,
            name,
            model.word(anchor) if anchor >= 0 else None,
            share,
            [*map(model.word, columns)],
            parent if parent >= 0 else None,
        )
        for id_, name, anchor, share, columns, parent in zip(*parts, model.parent_ids, strict=True)
    ]


@public
class Boilerplate(NamedTuple):
    """A passage that many documents repeat, and that is not counted.

    Attributes
    ----------
    kind : str
        "header", "footer", "page header", "passage" (within documents), "form letter" or
        "placeholder".
    words : int
        How many fixed words it has.
    documents : int
        How many documents of the fit and its updates it was taken out of.
    quotation : str
        Its first words, without numbers, addresses or what varies between documents. A model does
        not save this, so it is empty in one that was loaded, or fitted on Spark.
    """

    kind: str
    words: int
    documents: int
    quotation: str


def boilerplate_of(analyzer: _core.Analyzer) -> list[Boilerplate]:
    return [
        Boilerplate(one.kind, one.words, one.documents, one.quotation)
        for one in analyzer.boilerplate
    ]


@public
class RemovedWord(NamedTuple):
    """A word of the fitted text that is not in the vocabulary.

    Attributes
    ----------
    word : str
        The word.
    reason : str
        "stop word", "rare", "common", "past max_words" or "stemmed".
    tokens : int
        How often it occurred.
    counted_as : str
        For a stemmed word, the word of the vocabulary that it counts as.
    """

    word: str
    reason: str
    tokens: int
    counted_as: str


@public
@dataclass(frozen=True, eq=False)
class Inference(Tabular):
    """What `TopicModel.infer` found, with an entry for each document in the order given.

    Attributes
    ----------
    proportions : ndarray of shape (documents, topics)
        How much of each topic is in each document.
    tokens : ndarray of shape (documents,)
        The number of tokens of words that the model knows.
    status : list of str
        "ok", "empty" or "no_known_words". The last two get the model's shares as proportions.
    dropped : ndarray of shape (documents,)
        The share that went to dropped topics. The proportions are shares of the rest.
    converged : ndarray of bool of shape (documents,)
        False where a likelihood method ran out of iterations.
    low : ndarray of shape (documents, topics) or None
        The lower ends of the intervals, if a confidence was given. See `TopicModel.bounds`.
    high : ndarray of shape (documents, topics) or None
        Their upper ends.
    misfit : ndarray of bool of shape (documents,) or None
        If a confidence was given, True where the words plainly are not independent draws from the
        topics, so that the bound "theorem" does not hold.
    standard_errors : ndarray of shape (documents, topics) or None
        The standard errors, if they were asked for. They come from the Fisher information, and are
        too small for short documents.
    """

    proportions: NDArray[np.float64]
    tokens: NDArray[np.float64]
    status: list[str]
    dropped: NDArray[np.float64]
    converged: NDArray[np.bool_]
    low: NDArray[np.float64] | None = None
    high: NDArray[np.float64] | None = None
    misfit: NDArray[np.bool_] | None = None
    standard_errors: NDArray[np.float64] | None = None
    _ids: Sequence[int] = field(default=(), repr=False)

    def _columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = {"tokens": self.tokens, "status": self.status}
        tables = {"topic": self.proportions, "low": self.low, "high": self.high}
        for name, table in (tables | {"error": self.standard_errors}).items():
            if table is not None:
                columns |= {f"{name}_{id_}": table[:, j] for j, id_ in enumerate(self._ids)}
        return columns

    @property
    def certain(self) -> NDArray[np.bool_] | None:
        """Which topics are certainly present in each document: those whose `low` is above 0.

        It is None unless a confidence was given.
        """
        return None if self.low is None else self.low > 0


@public
@dataclass(frozen=True, eq=False)
class Inverse:
    """What `TopicModel.inverse` found. It holds whether or not the solver converged.

    Here A is the words × topics matrix of the topics, and B is its approximate inverse.

    Attributes
    ----------
    matrix : ndarray of shape (topics, words)
        B.
    lower : ndarray of shape (topics,)
        For each row, a proven lower bound on the largest entry that it could have at best.
    upper : ndarray of shape (topics,)
        Each row's largest entry in magnitude.
    witnesses : ndarray of shape (topics, topics)
        The proofs. Row i is an x for which (x[i] − δ‖x‖₁) / ‖Ax‖₁ is at least `lower[i]`.
    delta : float
        The bias δ that was allowed.
    bias : float
        The largest entry of BA − I in magnitude, which exceeds δ by rounding at most.
    converged : bool
        Whether `upper` is within the tolerance of `lower` in every row.
    """

    matrix: NDArray[np.float64]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    witnesses: NDArray[np.float64]
    delta: float
    bias: float
    converged: bool


@public
@dataclass(frozen=True)
class Evaluation:
    """The scores that `TopicModel.evaluate` gives.

    Attributes
    ----------
    documents : int
        The number of documents.
    scored_tokens : float
        The number of tokens that were predicted.
    perplexity : float
        How surprising half of each document's tokens are, given the other half. Lower is better.
    unigram_perplexity : float
        The same for word frequencies alone, which a useful model beats.
    coherence : float
        The mean of `topic_coherence`.
    topic_coherence : list of float
        For each topic, how much its most probable words occur together in these documents. It is
        their mean normalised pointwise mutual information (NPMI), from -1 to 1.
    diversity : float
        The share of distinct words among the most probable words of all the topics.
    absent_words : list of str
        Those of the most probable words that none of these documents holds.
    """

    documents: int
    scored_tokens: float
    perplexity: float
    unigram_perplexity: float
    coherence: float
    topic_coherence: list[float]
    diversity: float
    absent_words: list[str]


@public
@dataclass(frozen=True)
class TopicStability:
    """How reliably one topic returned in the refits of `TopicModel.stability`.

    Attributes
    ----------
    id : int
        The topic's id.
    name : str
        The topic's name.
    returned : float
        The share of the refits that had a topic with a similarity of at least 0.75 to this one.
    similarity : float
        Its mean similarity to its counterpart in each refit, from 0 to 1.
    """

    id: int
    name: str
    returned: float
    similarity: float

    @property
    def verdict(self) -> str:
        """One of "stable", "unsure" and "fragile".

        A stable topic returned in at least three refits of four, and a fragile one in at most 40%.
        """
        if self.returned >= _STABLE_FROM:
            return "stable"
        return "unsure" if self.returned > _FRAGILE_UP_TO else "fragile"


@public
class Label(NamedTuple):
    """One document's theme, as `TopicModel.label` gives it.

    Attributes
    ----------
    theme : str
        The name of the topic that the document is mainly about, or "Unassigned".
    share : float or None
        That topic's proportion in the document.
    theme_2 : str or None
        The name of another topic, if it has a fifth of the evidence.
    evidence : list of str
        Up to five words that show the theme, the strongest first.
    status : str
        "ok", or why there is no theme:

        - "empty" and "no_known_words": the model has nothing to go by.
        - "off_topic": the document is unlike those that the model learned from.
        - "too_mixed": no topic has enough of the evidence.
        - "little_evidence": only everyday words lean to a seeded theme, and no other topic fits.
        - "dropped_topic": the document is mainly about a topic that was dropped.
    theme_id : int or None
        The id of the topic that `theme` names.
    parent : str or None
        The name of that topic's parent, if the model has parents.
    parent_id : int or None
        That parent's id.
    """

    theme: str
    share: float | None
    theme_2: str | None
    evidence: list[str]
    status: str
    theme_id: int | None
    parent: str | None = None
    parent_id: int | None = None


@public
class Example(NamedTuple):
    """A document that shows a topic, as `TopicModel.examples` gives it.

    Attributes
    ----------
    index : int
        Its position among the documents that were given, from 0.
    text : str
        Its text, or that of its part if the documents were split. For counts, it is the words from
        the most frequent down.
    share : float
        The topic's proportion in it.
    """

    index: int  # type: ignore[assignment]
    text: str
    share: float


# Of text like its training text, a model leaves up to about 4% unexplained, or more if small.
_UNUSUAL_SHARE = 0.2


@public
class LabelSummary(Counter[str]):
    """The number of rows with each status. Printed, it says how many the model does not explain."""

    @property
    def unexplained(self) -> float:
        """The share of the rows with any text that are "off_topic" or have "no_known_words"."""
        return self._unexplained_rows / max(1, self._rows_with_text)

    @property
    def _unexplained_rows(self) -> int:
        return self["off_topic"] + self["no_known_words"]

    @property
    def _rows_with_text(self) -> int:
        return self.total() - self["empty"]

    def __str__(self) -> str:
        if not self._unexplained_rows:
            return "No row is off-topic or without known words."
        text = (
            f"The model does not explain {self.unexplained:.1%} of the rows that have text "
            f"({self._unexplained_rows:,} of {self._rows_with_text:,})."
        )
        if self.unexplained > _UNUSUAL_SHARE:
            text += " If they matter, fit a model on text that includes them."
        return text


@public
class Labels(list[Label], Tabular):
    """The list that `TopicModel.label` returns, with a `Label` for each document."""

    _index: Any = None

    @property
    def summary(self) -> LabelSummary:
        """The number of documents with each status, and the share that is not explained."""
        return LabelSummary(label.status for label in self)

    def _columns(self) -> dict[str, Any]:
        return columns_of_records(self, Label)

    def to_frame(self) -> Any:
        """Give the labels as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each document. If they came from pandas, it has their index.
        """
        frame = super().to_frame().astype({"theme_id": "Int64", "parent_id": "Int64"})
        index = self._index
        return frame.set_axis(index) if index is not None and len(index) == len(self) else frame


@public
@dataclass(frozen=True)
class TopicChange:
    """How an update changed one topic.

    Attributes
    ----------
    id : int
        The topic's id.
    name : str
        The topic's name.
    share_before : float
        Its share of the tokens before the update.
    share : float
        Its share of all the tokens, old and new.
    share_of_new : float
        Its share of the new tokens.
    moved : float
        The share of its probability that went to other words.
    gained : list of str
        Its top words that were not among them before.
    """

    id: int
    name: str
    share_before: float
    share: float
    share_of_new: float
    moved: float
    gained: list[str]


@public
@dataclass(frozen=True)
class Update(Tabular):
    """What `TopicModel.update` changed.

    Attributes
    ----------
    documents : int
        The number of documents that were added.
    topics : list of TopicChange
        The change in each topic. A new one comes last, and had no share before.
    new_words : list of str
        The words that entered the vocabulary.
    unexplained : float
        The share of the new tokens that the topics, as they were, did not account for. More text of
        the same kind leaves a few percent, and a new subject leaves more.
    unexplained_words : list of str
        The words with the most of those tokens.
    new_topics : list of int
        The ids of the topics that were added for new subjects.
    """

    documents: int
    topics: list[TopicChange]
    new_words: list[str]
    unexplained: float
    unexplained_words: list[str]
    new_topics: list[int]

    def _columns(self) -> dict[str, Any]:
        return columns_of_records(self.topics, TopicChange)


def update_of(old: _core.Model, new: _core.Model, found: _core.Update, documents: int) -> Update:
    unborn = [Topic(id_, "", None, 0.0, []) for id_ in found.new_topics]
    parts = topics_of(old, 10) + unborn, topics_of(new, 10), found.new_shares, found.moved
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
        found.new_topics,
    )
