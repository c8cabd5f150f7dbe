"""Section 7: Tables 1 and 2 and Figures 1 to 3."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import killick
import numpy as np
import scipy.sparse as sp
from measures import l1_error, largest_error, least_seconds, print_table, top_recall

from paper.panels import Panel, show

LENGTHS = (100, 200, 400, 800, 1600)
DOCUMENTS = 200
ESTIMATORS: dict[str, dict[str, Any]] = {
    "TLI, unnormalised": {"method": "tli", "normalise": False},
    "TLI": {"method": "tli"},
    "pseudoinverse": {"method": "pseudoinverse"},
    "TLI+MLE": {"method": "tli-mle", "top": 5},
    "TLI+MAP": {"method": "map"},
    "Gibbs": {"method": "gibbs"},
    "auto": {"method": "auto"},
}


@dataclass
class Corpus:
    name: str
    counts: Any
    model: killick.TopicModel


def learn(description: str) -> Corpus:
    """Unrefined topics with the paper's prior."""
    name, k, path = description.split(":", 2)
    if path.endswith(".npz"):
        counts = sp.load_npz(path).tocsr()
    else:
        rows, columns, values = np.loadtxt(path, dtype=int, skiprows=3, unpack=True)
        counts = sp.csr_matrix((values, (rows - 1, columns - 1)))
    topics = killick.TopicModel(int(k), refine=False).fit(counts).components_
    return Corpus(name, counts, killick.TopicModel.from_topics(topics, alpha=5 / int(k)))


def condition_numbers(corpus: Corpus) -> list[object]:
    found = corpus.model.diagnose()
    return [
        corpus.name,
        "{:,} × {:,}".format(*corpus.counts.shape),
        corpus.model.n_components,
        *("{:.3f} to {:.3f}".format(*pair) for pair in (found.condition, found.biased_condition)),
        found.kappa,
        found.restricted_kappa,
    ]


def real_documents(corpus: Corpus) -> list[object]:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(corpus.counts.getnnz(axis=1)))
    estimate = partial(corpus.model.transform, corpus.counts[rows[:DOCUMENTS]])
    sampled, raw = estimate("gibbs"), estimate("tli", threshold="none", normalise=False)
    others = estimate("linear", top=3), estimate("auto"), estimate("gibbs", seed=1)
    shares = top_recall(raw, sampled), top_recall(raw, sampled, 5)
    return [
        corpus.name,
        *(f"{s:.0%}" for s in (*shares, *(top_recall(x, sampled) for x in others))),
    ]


def error_panels(corpus: Corpus) -> Iterator[Panel]:
    for kind in ("dirichlet", "sparse"):
        drawn = [killick.simulate(corpus.model, DOCUMENTS, n, proportions=kind) for n in LENGTHS]
        pairs = {
            name: [(corpus.model.transform(d.counts, **settings), d.proportions) for d in drawn]
            for name, settings in ESTIMATORS.items()
        }
        for norm, error in ("ℓ1", l1_error), ("ℓ∞", largest_error):
            curves = {name: [*itertools.starmap(error, found)] for name, found in pairs.items()}
            yield Panel(f"{corpus.name}, {kind}: {norm} error", "words", LENGTHS, curves)


def speed_panel(corpus: Corpus) -> Panel:
    runs: dict[str, dict[str, Any]] = {
        "TLI": {"method": "tli"},
        "auto": {"method": "auto"},
        "Gibbs, 20 sweeps": {"method": "gibbs", "burn_in": 15, "samples": 5},
    }
    batches = [killick.simulate(corpus.model, 500, n).counts for n in LENGTHS]
    curves = {
        name: [
            1e6 / 500 * least_seconds(partial(corpus.model.transform, counts, **settings), 3)
            for counts in batches
        ]
        for name, settings in runs.items()
    }
    return Panel(f"{corpus.name}: microseconds a document", "words", LENGTHS, curves)


def sweeps_to_match_tli(corpus: Corpus) -> list[object]:
    drawn = killick.simulate(corpus.model, DOCUMENTS, 1600)

    def error(method: str, **settings: Any) -> float:
        return l1_error(corpus.model.transform(drawn.counts, method, **settings), drawn.proportions)

    goal = error("tli")
    enough = (
        n
        for n in range(1, 200)
        if error("gibbs", burn_in=n * 3 // 4, samples=n - n * 3 // 4) <= goal
    )
    return [corpus.name, next(enough, "200 or more")]


def run(corpora: list[Corpus], output: Path) -> None:
    header = ["corpus", "documents × words", "k", "λ", "λ_0.1", "κ at least", "κ̄ at least"]
    print_table("Table 1", header, map(condition_numbers, corpora))
    header = ["corpus", "overlap, 3 and 3", "recall, 5 and 3", "linear", "auto", "Gibbs again"]
    print_table("Table 2", header, map(real_documents, corpora))
    panels = [panel for corpus in corpora for panel in error_panels(corpus)]
    show(panels, 4, output / "errors.png", one_legend=True)
    show([*map(speed_panel, corpora)], len(corpora), output / "speed.png", one_legend=True)
    print_table(
        "Gibbs sweeps to match TLI", ["corpus", "sweeps"], map(sweeps_to_match_tli, corpora)
    )
