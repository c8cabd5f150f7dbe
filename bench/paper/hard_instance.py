"""Section 6: topics that are well conditioned, yet need about r² words."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import killick
import numpy as np

from paper.panels import Panel, show

WORDS = 20_000
TRIALS = 400


def words_needed(success: Callable[[int], float]) -> int:
    """The first length, in steps of a tenth, that succeeds three times in four."""
    length = 2
    while success(2 * length) < 0.7:
        length *= 2
    while success(length) < 0.75:
        length += 1 + length // 10
    return length


def finds_support(model: killick.TopicModel, method: str, r: int, length: int) -> float:
    drawn = killick.simulate(model, TRIALS, length, proportions="even", topics_per_document=r)
    found = model.transform(drawn.counts, method, top=r if method == "tli" else None)
    best = np.argsort(-found)[:, :r]
    return float(np.take_along_axis(drawn.proportions, best, axis=1).all(axis=1).mean())


def tells_apart(model: killick.TopicModel, r: int, length: int) -> float:
    """Lemma 6.3's r topics against r - 1 of them, by the likelihood ratio, which no test beats."""
    mixtures = np.array([np.arange(model.n_components) < size for size in (r, r - 1)], float)
    chances = mixtures / mixtures.sum(axis=1, keepdims=True) @ model.components_
    scores = np.log(chances[0] + 1e-300) - np.log(chances[1] + 1e-300)
    drawn = killick.simulate(model, None, length, proportions=np.tile(mixtures, (5 * TRIALS, 1)))
    return float(np.mean((drawn.counts @ scores > 0) == (drawn.proportions[:, r - 1] > 0)))


def condition_panel() -> Panel:
    ks = (8, 16, 32, 64, 128, 256)
    found = [
        killick.hard_model(k, WORDS).diagnose(delta=2 * np.sqrt(np.log(k) / WORDS)) for k in ks
    ]
    curves = {
        "κ at least": [one.kappa for one in found],
        "λ at most": [one.condition[1] for one in found],
        "λ_δ at most": [one.biased_condition[1] for one in found],
    }
    return Panel("Conditioning, with δ = 2√(ln k / V)", "k", ks, curves)


def run(output: Path) -> None:
    model, sizes = killick.hard_model(100, WORDS), (8, 12, 16, 24, 32)
    tests = {
        "TLI finds the support": partial(finds_support, model, "tli"),
        "auto finds it": partial(finds_support, model, "auto"),
        "the best test of r or r − 1": partial(tells_apart, model),
    }
    curves = {name: [words_needed(partial(test, r)) for r in sizes] for name, test in tests.items()}
    panel = Panel("Words to succeed 3 times in 4", "r", sizes, curves)
    show([condition_panel(), panel], 2, output / "hard-instance.png")
