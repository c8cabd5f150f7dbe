"""The 2012 theorem: learning error against each quantity that its sample size depends on."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import killick
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from paper.panels import Panel, show

K = 10
SEEDS = 5


def topic_errors(
    seed: int, documents: int = 16_000, p: float = 0.04, condition: float = 1, imbalance: float = 1
) -> list[float]:
    """Mean ℓ1 error without and with refinement.

    A document is one topic, blended with the even mix until R has that condition number. The
    topics' chances fall evenly on a logarithmic scale, by the imbalance in all.
    """
    truth = killick.planted_model(K, 1000, anchor_probability=p, concentration=2, seed=seed)
    chances = np.geomspace(1, imbalance, K)
    main = np.random.default_rng(seed).choice(K, documents, p=chances / chances.sum())
    purity = 1 / np.sqrt(condition)
    mixtures = purity * np.eye(K)[main] + (1 - purity) / K
    counts = killick.simulate(truth, None, 50, proportions=mixtures, seed=seed).counts
    errors = []
    for refine in (False, True):
        # The hardest cases are meant to fail.
        with warnings.catch_warnings(action="ignore", category=killick.KillickWarning):
            learned = killick.TopicModel(K, refine=refine).fit(counts)
        distances = cdist(truth.components_, learned.components_, "cityblock")
        errors.append(distances[linear_sum_assignment(distances)].mean())
    return errors


def panel(name: str, label: str, values: Sequence[float]) -> Panel:
    means = [
        np.mean([topic_errors(seed, **{name: value}) for seed in range(SEEDS)], axis=0)  # type: ignore[arg-type]
        for value in values
    ]
    curves = dict(zip(("anchors", "default"), np.transpose(means).tolist(), strict=True))
    return Panel(f"ℓ1 error of a topic, by {label}", label, values, curves)


def run(output: Path) -> None:
    panels = [
        panel("documents", "documents", (1000, 4000, 16_000, 64_000, 256_000)),
        panel("p", "p", (0.0025, 0.005, 0.01, 0.04, 0.16)),
        panel("condition", "cond(R)", (1, 2, 4, 8, 16)),
        panel("imbalance", "imbalance", (1, 4, 16, 64, 256)),
    ]
    show(panels, 4, output / "learning.png", one_scale=True)
