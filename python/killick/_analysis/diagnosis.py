"""How well a model's topics can be told apart."""

from __future__ import annotations

import math
from dataclasses import dataclass

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._core import KillickError


@dataclass(frozen=True)
class TopicCondition:
    id: int
    name: str
    condition: tuple[float, float]
    """These bracket the topic's own λ. The width of its interval is in proportion."""
    confused_with: list[tuple[int, float]]
    """Topic ids, and their weights in the combination of other topics that is nearest to it."""
    guaranteed_words: float


@dataclass(frozen=True)
class Diagnosis:
    """docs/inference.md explains each figure."""

    condition: tuple[float, float]
    """These bracket λ. For dependent topics it is infinite, and the rest is for λ_δ."""
    delta: float
    biased_condition: tuple[float, float]
    """These bracket λ_δ."""
    kappa: float
    """A proven lower bound on κ."""
    topics_per_document: int
    restricted_kappa: float
    """The same for documents with that many topics."""
    least_anchor_probability: float | None
    """This and the next two are the 2012 theorem's, and None unless killick learned the topics."""
    cooccurrence_condition: float | None
    imbalance: float | None
    accuracy: float
    confidence: float
    guaranteed_words: float
    """With this many known words, the theorem's intervals are as narrow as ± `accuracy`.

    The default intervals need at least as many, and more if words repeat.
    """
    typical_words: float
    """What the worst topic's share needs when it is about a half. It is no guarantee."""
    topics: list[TopicCondition]
    """The worst conditioned first."""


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
