"""Theorems 4.1 and 5.3, on documents of r equal topics."""

from collections.abc import Sequence
from pathlib import Path

import killick
import numpy as np
from measures import l1_error, largest_error

from paper.panels import Panel, show

Cases = Sequence[tuple[int, int]]  # Of r and n.


def tli_curves(model: killick.TopicModel, cases: Cases) -> dict[str, list[float]]:
    """Algorithm 1 as stated. Each of the r shares is off by at most twice the threshold."""
    scale = 2 * model.inverse().upper.max() * np.sqrt(np.log(model.n_components))
    rows = []
    for r, n in cases:
        drawn = killick.simulate(model, 100, n, proportions="even", topics_per_document=r)
        found = model.transform(drawn.counts, "tli", threshold="theorem", normalise=False)
        truth = drawn.proportions
        rows.append(
            (2 * r * scale / np.sqrt(n), l1_error(found, truth), largest_error(found, truth))
        )
    return dict(zip(("2rτ", "ℓ1 error", "ℓ∞ error"), np.transpose(rows).tolist(), strict=True))


def mle_curves(model: killick.TopicModel, cases: Cases) -> dict[str, list[float]]:
    """Maximum likelihood on the true support."""
    random = np.random.default_rng(0)
    kappas = {r: model.diagnose(topics_per_document=r).restricted_kappa for r in dict(cases)}
    rows = []
    for r, n in cases:
        errors = []
        for seed in range(20):
            topics = model.components_[random.choice(model.n_components, r, replace=False)]
            few = killick.TopicModel.from_topics(topics)
            drawn = killick.simulate(few, None, n, proportions=np.ones((10, r)), seed=seed)
            found, truth = few.transform(drawn.counts, "mle"), drawn.proportions
            errors.append((l1_error(found, truth), l1_error(found @ topics, truth @ topics)))
        rows.append((kappas[r] * np.sqrt(r / n), *np.mean(errors, axis=0)))
    names = "κ̄ √(r/n)", "ℓ1 error", "ℓ1 error of Ax"
    return dict(zip(names, np.transpose(rows).tolist(), strict=True))


def run(model: killick.TopicModel, output: Path) -> None:
    lengths, sizes = (6400, 25_600, 102_400, 409_600), (2, 4, 8, 16)
    by_length, by_size = [(5, n) for n in lengths], [(r, 102_400) for r in sizes]
    panels = []
    for theorem, curves in ("Theorem 4.1", tli_curves), ("Theorem 5.3", mle_curves):
        panels.append(Panel(f"{theorem}, r = 5", "words", lengths, curves(model, by_length)))
        panels.append(Panel(f"{theorem}, 102,400 words", "r", sizes, curves(model, by_size)))
    show(panels, 4, output / "rates.png")
