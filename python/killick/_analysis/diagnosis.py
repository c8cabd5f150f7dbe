"""How well a model's topics can be told apart."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._base.public import public
from killick._base.tabular import Tabular, columns_of_records
from killick._core import KillickError


@public
@dataclass(frozen=True)
class TopicCondition:
    """How well one topic can be told from the others.

    Attributes
    ----------
    id : int
        The topic's id.
    name : str
        The topic's name.
    condition : tuple of float
        A lower and an upper bound on the topic's own condition number λ. The width of its intervals
        is in proportion to it.
    confused_with : list of (int, float)
        The ids and weights of the main topics in the combination that is nearest to this one.
    guaranteed_words : float
        The number of known words that guarantees the accuracy for this topic.
    """

    id: int
    name: str
    condition: tuple[float, float]
    confused_with: list[tuple[int, float]]
    guaranteed_words: float


@public
@dataclass(frozen=True)
class Diagnosis(Tabular):
    """How well a model's topics can be told apart, as `TopicModel.diagnose` finds it.

    Here A is the words × topics matrix of the topics. For every condition number, 1 is best.

    Attributes
    ----------
    condition : tuple of float
        A lower and an upper bound on λ = max ‖x‖∞ / ‖Ax‖₁. One of a document's n words can move a
        share by at most λ/n. If a topic is a combination of others, both are infinite, and the
        lengths are for shares that may be biased by `delta`.
    delta : float
        The bias that was allowed in `biased_condition`.
    biased_condition : tuple of float
        The same bounds for shares that may be biased by `delta`.
    kappa : float
        A proven lower bound on κ = max ‖x‖₁ / ‖Ax‖₁, which is large if two different mixtures of
        topics can give nearly the same words.
    topics_per_document : int
        The number of topics that `restricted_kappa` assumes.
    restricted_kappa : float
        The same bound for mixtures of that many topics.
    least_anchor_probability : float or None
        The probability of the weakest anchor in its topic. The lower it is, the more documents a
        fit needs. This and the next two are None unless killick learned the topics.
    cooccurrence_condition : float or None
        The condition number of `topic_cooccurrence_`. It is large when topics nearly always occur
        together.
    imbalance : float or None
        The largest topic's share over the smallest's.
    accuracy : float
        The error in a share that was asked for.
    confidence : float
        The confidence that was asked for.
    guaranteed_words : float
        With this many known words, all the intervals of the bound "theorem" are as narrow as ±
        `accuracy`. The default intervals need at least as many, and more if words repeat.
    typical_words : float
        The words that the worst topic usually needs for that accuracy, when its share is about a
        half. It is no guarantee.
    topics : list of TopicCondition
        Each topic's own figures, the worst first.
    """

    condition: tuple[float, float]
    delta: float
    biased_condition: tuple[float, float]
    kappa: float
    topics_per_document: int
    restricted_kappa: float
    least_anchor_probability: float | None
    cooccurrence_condition: float | None
    imbalance: float | None
    accuracy: float
    confidence: float
    guaranteed_words: float
    typical_words: float
    topics: list[TopicCondition]

    def _columns(self) -> dict[str, Any]:
        return columns_of_records(self.topics, TopicCondition)


def diagnose(
    model: FittedModel,
    accuracy: float,
    confidence: float,
    delta: float,
    topics_per_document: int,
    tolerance: float,
) -> Diagnosis:
    core, workers = model.core, model.workers()
    accuracy = checks.chance("accuracy", accuracy)
    confidence = checks.chance("confidence", confidence)
    topics_per_document = checks.whole("topics_per_document", topics_per_document, 1)
    biased = model.prepared.inverse(workers, delta, tolerance)
    try:
        exact = model.prepared.inverse(workers, 0, tolerance)
    except KillickError:  # The topics are dependent, but not too much so for this delta.
        exact = None
    used = exact or biased
    found = _core.diagnose(core, used, accuracy, confidence, topics_per_document, workers)
    ids = core.ids
    topics = [
        TopicCondition(id_, name, (low, high), [(ids[c.topic], c.weight) for c in others], words)
        for id_, name, low, high, others, words in zip(
            ids,
            core.names,
            used.lower,
            used.upper,
            found.confusions,
            found.guaranteed_words,
            strict=True,
        )
    ]
    fit = core.diagnostics()
    constants = "least_anchor_probability", "cooccurrence_condition", "imbalance"
    return Diagnosis(
        condition=(max(exact.lower), max(exact.upper)) if exact else (math.inf, math.inf),
        delta=biased.delta,
        biased_condition=(max(biased.lower), max(biased.upper)),
        kappa=found.kappa,
        topics_per_document=min(topics_per_document, len(ids)),
        restricted_kappa=found.restricted_kappa,
        **{name: fit[name] if fit["documents"] else None for name in constants},
        accuracy=accuracy,
        confidence=confidence,
        guaranteed_words=max(found.guaranteed_words),
        typical_words=found.typical_words,
        topics=sorted(topics, key=lambda topic: -topic.condition[0]),
    )
