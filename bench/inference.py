"""Measures the inverse against HiGHS, and the estimators against Gibbs sampling and tomotopy.

FOLDER holds anchor-topics.npz (k x V, as `components`), and train.npz and test.npz with the same
columns. The part `certain` fits its own topics, and needs only the last two.
"""

import argparse
import itertools
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import killick
import numpy as np
import scipy.sparse as sp
from killick._analysis.inference import Bound
from measures import Floats, l1_error, least_seconds, print_table, top_recall
from scipy.optimize import linprog
from tools import token_lists

METHODS = ("auto", "tli", "linear", "pseudoinverse", "tli-mle", "mle", "map", "gibbs")
LENGTHS = (50, 200, 1600)
KINDS = ("sparse", "dirichlet")
BOUNDS: tuple[Bound, ...] = ("repeats", "theorem")
# Two kinds of burst: each drawn word is written a geometric number of times, or words come from a
# Pólya urn, in which the topics weigh as much as this many tokens already drawn.
MEAN_RUN = 4
URN_WEIGHT = 300
Rows = Iterator[list[object]]


@dataclass
class Setting:
    folder: Path
    threads: int

    def model(self) -> killick.TopicModel:
        """A new one each time, so that nothing is timed with an inverse at hand."""
        topics = np.load(self.folder / "anchor-topics.npz")["components"]
        model = killick.TopicModel.from_topics(topics, alpha=5 / len(topics))
        return model.set_params(n_jobs=self.threads)

    def real(self, name: str) -> Any:
        return sp.load_npz(self.folder / f"{name}.npz").tocsr()


def highs_optimum(topics: Any, delta: float, method: str, row: int) -> float:
    """max s subject to |b| <= 1 and |Ab - s e| <= s delta: k rows, and bounds for all else."""
    k, words = topics.shape
    unit = np.eye(k, 1, -row)
    # Scaled, since HiGHS drops entries below 1e-9.
    above, below = (words * sp.hstack([sign * topics, -sign * unit - delta]) for sign in (1, -1))
    if delta == 0:
        constraints = {"A_eq": above, "b_eq": np.zeros(k)}
    else:
        constraints = {"A_ub": sp.vstack([above, below]), "b_ub": np.zeros(2 * k)}
    limits = [(-1, 1)] * words + [(0, None)]
    cost = -np.eye(1, words + 1, words)[0]
    return float(-1 / linprog(cost, bounds=limits, method=method, **constraints).fun)


def run_highs(topics: Any, delta: float, threads: int) -> tuple[Floats, float, str]:
    """Every row's optimum and the seconds taken, by the method that is faster on the first two."""
    optima: list[float] = []
    with ProcessPoolExecutor(threads) as pool:

        def solve(method: str, rows: int) -> None:
            optima[:] = pool.map(partial(highs_optimum, topics, delta, method), range(rows))

        best = min(("highs-ds", "highs-ipm"), key=lambda m: least_seconds(partial(solve, m, 2)))
        seconds = least_seconds(partial(solve, best, topics.shape[0]))
    return np.array(optima), seconds, best


def timed_inverse(model: killick.TopicModel, delta: float, **settings: Any) -> tuple[Any, float]:
    seconds = least_seconds(lambda: model.inverse(delta, **settings))
    return model.inverse(delta, **settings), seconds


def against_highs(setting: Setting) -> Rows:
    for delta in (0, 0.01, 0.1):
        topics = sp.csr_array(setting.model().components_)
        optima, theirs, method = run_highs(topics, delta, setting.threads)
        for tolerance in (1e-2, 1e-4):
            found, ours = timed_inverse(setting.model(), delta, tolerance=tolerance)
            # HiGHS's own tolerances are 1e-7 for each of thousands of entries.
            inside = (found.lower <= optima * (1 + 1e-6)) & (optima <= found.upper * (1 + 1e-6))
            yield [
                f"{delta:g}",
                f"{(found.upper / found.lower - 1).max():.4%}",
                f"{inside.sum()} of {len(inside)}",
                f"{optima.max():.6f}",
                f"{ours:.2f}",
                f"{theirs:.1f} ({method})",
                f"1/{theirs / ours:.0f}",
            ]


def large_inverse(setting: Setting) -> Rows:
    # Word frequencies fall as in text, and every topic shares a third of its weight with the rest.
    frequencies = 1 / np.arange(10, 30_010)
    own = killick.planted_model(400, 30_000, anchor_probability=0).components_ * frequencies
    topics = 2 * own / own.sum(axis=1, keepdims=True) + frequencies / frequencies.sum()
    for delta in (0, 0.1):
        model = killick.TopicModel.from_topics(topics).set_params(n_jobs=setting.threads)
        found, seconds = timed_inverse(model, delta)
        gap = (found.upper / found.lower - 1).max()
        yield [f"{delta:g}", float(found.lower.max()), f"{gap:.2%}", f"{seconds:.1f}"]


def accuracy(setting: Setting) -> Rows:
    model = setting.model()
    for kind, length in itertools.product(KINDS, LENGTHS):
        drawn = killick.simulate(model, 400, length, proportions=kind, seed=length + 1)
        errors = {m: l1_error(model.transform(drawn.counts, m), drawn.proportions) for m in METHODS}
        yield [kind, length, *errors.values(), f"{errors['auto'] / errors['gibbs']:.2f}"]


def speed(setting: Setting) -> Rows:
    import tomotopy

    model, real = setting.model(), setting.real("train")
    peer = tomotopy.LDAModel(k=model.n_components, seed=1)
    for tokens in filter(None, token_lists(real)):
        peer.add_doc(tokens)
    peer.train(100, workers=setting.threads)
    cases = {
        f"{kind}, {length}": killick.simulate(model, 1000, length, proportions=kind).counts
        for kind, length in itertools.product(KINDS, LENGTHS)
    }
    for name, counts in (cases | {"real": real[real.getnnz(axis=1) > 0]}).items():
        theirs = []
        for sweeps in ({}, {"iterations": 1}):
            documents = [peer.make_doc(tokens) for tokens in token_lists(counts)]
            theirs.append(
                least_seconds(partial(peer.infer, documents, workers=setting.threads, **sweeps))
            )
        # Its cost for each document, which is large, is no part of a sweep.
        sweep = (theirs[0] - theirs[1]) / 99
        auto, linear, tli = (
            least_seconds(partial(model.transform, counts, method), repeats=5)
            for method in ("auto", "linear", "tli")
        )
        yield [
            name,
            *(f"{counts.shape[0] / seconds:,.0f}" for seconds in (theirs[0], auto)),
            *(f"{ratio:.1f}×" for ratio in (theirs[0] / auto, sweep / linear, sweep / tli)),
        ]


def coverage(setting: Setting) -> Rows:
    model = setting.model()
    for kind, length in itertools.product(KINDS, (*LENGTHS, 25_600)):
        drawn = killick.simulate(model, 1000, length, proportions=kind, seed=length + 2)
        truth = drawn.proportions
        low, high = model.bounds(drawn.counts)
        main, covered = truth >= 0.05, []
        for method in ("mle", "auto"):
            found = model.infer(drawn.counts, method, standard_errors=True)
            assert found.standard_errors is not None
            near = np.abs(found.proportions - truth) <= 1.96 * found.standard_errors
            covered += [f"{near.mean():.1%}", f"{near[main].mean():.1%}"]
        yield [
            kind,
            length,
            f"{((low <= truth) & (truth <= high)).all(axis=1).mean():.1%}",
            float((high - low)[main].mean()),
            f"{(low > 0)[main].mean():.0%}",
            *covered,
        ]


def with_bursts(chances: Floats, length: int, kind: str) -> Any:
    """Documents whose expected word frequencies are the rows of `chances`."""
    random = np.random.default_rng(length)
    rows = []
    for row in chances / chances.sum(axis=1, keepdims=True):
        if kind == "independent":
            counts = random.multinomial(length, row)
        elif kind == "runs":
            words = random.choice(len(row), length // MEAN_RUN, p=row)
            counts = np.bincount(words, random.geometric(1 / MEAN_RUN, len(words)), len(row))
        else:
            counts = random.multinomial(length, random.dirichlet(URN_WEIGHT * row))
        rows.append(sp.csr_array([counts], dtype=float))
    return sp.vstack(rows)


def bursty_coverage(setting: Setting) -> Rows:
    model = setting.model()
    truth = killick.simulate(model, 500, 1).proportions
    for kind, length in itertools.product(("independent", "runs", "urn"), (200, 1600, 25_600)):
        counts = with_bursts(truth @ model.components_, length, kind)
        row: list[object] = [kind, length]
        for bound in BOUNDS:
            found = model.infer(counts, confidence=0.95, bound=bound)
            assert found.low is not None
            assert found.high is not None
            covered = (found.low <= truth) & (truth <= found.high)
            width = (found.high - found.low)[truth >= 0.05].mean()
            row += [f"{covered.all(axis=1).mean():.1%}", float(width)]
        yield row


def certain_topics(setting: Setting) -> Rows:
    counts = setting.real("test")
    for k in (20, 50, 100):
        model = killick.TopicModel(k, n_jobs=setting.threads).fit(setting.real("train"))
        shares = model.transform(counts, "mle")
        row: list[object] = [k]
        widths = []
        for bound in BOUNDS:
            found = model.infer(counts, confidence=0.95, bound=bound)
            assert found.low is not None
            assert found.high is not None
            certain = found.low > 0
            absent = shares[certain] < 0.01
            row += [len(absent), f"{absent.sum()} ({absent.mean():.2%})"]
            row.append(f"{certain.any(axis=1).mean():.0%}")
            widths.append((found.high - found.low).sum(axis=1))
        yield [*row, f"{np.median(widths[0] / widths[1]):.2f}×"]


def overlap(setting: Setting) -> Rows:
    model, counts = setting.model(), setting.real("test")
    sampled = model.transform(counts, "gibbs", seed=1)
    yield [f"{top_recall(model.transform(counts, method), sampled):.1%}" for method in METHODS]


PARTS = {
    "inverse": (
        against_highs,
        ["δ", "largest gap", "rows that bracket HiGHS", "λ_δ", "seconds", "HiGHS", "ratio"],
    ),
    "large": (large_inverse, ["δ", "λ_δ at least", "largest gap", "seconds"]),
    "accuracy": (accuracy, ["proportions", "words", *METHODS, "auto ÷ gibbs"]),
    "speed": (
        speed,
        ["documents", "tomotopy a second", "auto a second", "auto", "linear", "tli"],
    ),
    "coverage": (
        coverage,
        ["proportions", "words", "all hold", "width", "certain", "mle", "main", "auto", "main"],
    ),
    "bursts": (
        bursty_coverage,
        ["draws", "words", "repeats: all hold", "width", "theorem: all hold", "width"],
    ),
    "certain": (
        certain_topics,
        [
            "k",
            *("repeats: certain", "under 1% by mle", "documents with one"),
            *("theorem: certain", "under 1% by mle", "documents with one"),
            "median width, repeats ÷ theorem",
        ],
    ),
    "overlap": (overlap, [*METHODS]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    for name in args.parts:
        measure, header = PARTS[name]
        print_table(name, header, measure(Setting(args.folder, args.threads)))


if __name__ == "__main__":
    main()
