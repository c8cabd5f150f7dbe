"""Measures the choice of k, labels, the level of `effects`, and the report's size.

docs/benchmark.md lists what DATA holds.
"""

import argparse
import csv
import lzma
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import killick
import numpy as np
import scipy.sparse as sp
from killick import demo
from killick._analysis import collection, effects, shares
from measures import least_seconds, print_table

Rows = Iterator[list[object]]


def planted_choices() -> Rows:
    for k in (5, 20, 60):
        for documents, length, kind in [
            (10_000, 100, "sparse"),
            (5_000, 60, "dirichlet"),
            (20_000, 10, "single"),
            (5_000, 100, "logistic-normal"),
        ]:
            chosen = []
            for seed in range(2):
                truth = killick.planted_model(k, 3000, seed=seed)
                few = {"topics_per_document": 3} if kind == "sparse" else {}
                drawn = killick.simulate(
                    truth, documents, length, proportions=kind, seed=seed, **few
                )
                chosen.append(killick.choose_k(drawn.counts).recommended)
            yield [k, f"{documents:,} × {length}", kind, ", ".join(map(str, chosen))]


def sweep_costs(data: Path) -> Rows:
    corpora = {"planted": killick.simulate(killick.planted_model(60, 3000), 20_000, 100).counts}
    for name in ("ap", "stackoverflow", "20news", "imdb"):
        corpora[name] = sp.load_npz(data / "bench" / name / "train.npz")
    for name, counts in corpora.items():
        repeats = 1 if name == "imdb" else 2
        fit = least_seconds(partial(killick.TopicModel(100).fit, counts), repeats)
        costs = [
            least_seconds(partial(killick.choose_k, counts, values), repeats) / fit
            for values in (None, range(10, 101, 10))
        ]
        yield [
            name,
            *(f"{cost:.1f}" for cost in costs),
        ]


def labels(data: Path) -> Rows:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import normalized_mutual_info_score as nmi

    with (data / "text/stackoverflow-titles.csv").open(newline="") as file:
        rows = [*csv.DictReader(file)]
    texts, tags = [row["text"] for row in rows], [row["tag"] for row in rows]
    model = killick.TopicModel(20).fit(texts)
    themes = [label.theme for label in model.label(texts)]
    yield ["NMI of `theme`, unseeded", nmi(tags, themes)]
    yield ["NMI of the largest proportion", nmi(tags, model.transform(texts).argmax(axis=1))]
    factors = NMF(20, random_state=0).fit_transform(TfidfVectorizer().fit_transform(texts))
    yield ["NMI of NMF on TF-IDF", nmi(tags, factors.argmax(axis=1))]


def false_findings(trials: int) -> Rows:
    import statsmodels.api as sm

    parts = [*killick.split_documents(demo.addresses()["text"])]
    model = killick.TopicModel(15).fit(parts)._fitted
    random = np.random.default_rng(0)
    whole = collection.gather(parts)
    apart = replace(whole, sources=None)
    readings = [(documents, shares.estimate(model, documents)) for documents in (whole, apart)]
    speeches, paragraphs = np.array(whole.sources), readings[1][1]
    used = paragraphs.tokens > 0
    for weight, smaller in [("documents", 2), ("tokens", 2), ("clusters", 2), ("documents", 8)]:
        found: list[list[list[float]]] = []
        for _ in range(trials):
            sides = (random.permutation(speeches.max() + 1) % smaller == 0)[speeches]
            side, chances = collection.Column("side", sides.tolist()), []
            for documents, estimates in readings:
                grouped = replace(documents, group=side)
                rows = effects.compare(model, grouped, estimates, effects.Settings(weight)).rows
                chances.append([row.p for row in rows if not np.isnan(row.p)])
            found.append(chances)
            if weight == "documents" and len(found) <= 300:
                design = sm.add_constant(sides[used].astype(float))
                options = {"cov_type": "cluster", "cov_kwds": {"groups": speeches[used]}}
                fits = (
                    sm.OLS(y, design).fit(**options, use_t=True) for y in paragraphs.values[used].T
                )
                chances.append([fit.pvalues[1] for fit in fits])
        ours, naive = np.mean(np.array([one[:2] for one in found]) < 0.05, axis=0)
        theirs = [one[2] for one in found if len(one) > 2]
        yield [
            f"1 in {smaller}",
            weight,
            f"{ours.mean():.1%} ({ours.min():.1%} to {ours.max():.1%})",
            f"{np.mean(np.array(theirs) < 0.05):.1%}" if theirs else "",
            f"{naive.mean():.1%}",
        ]


def cut_short(counts: Any, words: int, random: np.random.Generator) -> Any:
    """So many tokens of each document, drawn without replacement."""
    lengths = counts.sum(axis=1).astype(int)
    tokens, starts = np.repeat(counts.indices, counts.data.astype(int)), lengths.cumsum() - lengths
    kept = [
        start + random.choice(length, words, replace=False)
        for start, length in zip(starts, lengths, strict=True)
    ]
    rows = np.repeat(np.arange(len(lengths)), words)
    return sp.csr_array((np.ones(len(rows)), (rows, tokens[np.ravel(kept)])), counts.shape)


def unequal_halves(data: Path, trials: int) -> Rows:
    """Random halves of the test documents, one of them cut to five words a document."""
    from scipy import stats

    train, test = (
        sp.csr_array(sp.load_npz(data / f"bench/20news/{name}.npz")) for name in ("train", "test")
    )
    test = test[test.sum(axis=1) >= 5]
    size = test.shape[0]
    for k in (20, 50, 200):
        model, random = killick.TopicModel(k).fit(train), np.random.default_rng(k)
        found, by_transform = [], []
        for trial in range(trials):
            order = random.permutation(size)
            whole, short = test[order[: size // 2]], cut_short(test[order[size // 2 :]], 5, random)
            sides = ["whole"] * whole.shape[0] + ["short"] * short.shape[0]
            rows = model.effects(sp.vstack([whole, short]), sides, reference="whole").rows
            found.append([(row.p, row.q) for row in rows if row.group == "short"])
            if trial < 5:
                halves = map(model.transform, (whole, short))
                by_transform.append(stats.ttest_ind(*halves, equal_var=False).pvalue)
        p, q = np.moveaxis(np.array(found), 2, 0)
        rates = p < 0.05, p < 0.01, (q < 0.05).any(axis=1), np.array(by_transform) < 0.05
        yield [k, *(f"{rate.mean():.1%}" for rate in rates)]


class Design(NamedTuple):
    """Two groups with different planted shares, of about 1,500 documents before any are copied."""

    name: str
    lengths: tuple[int, int] = (200, 10)
    clusters: int | None = 60
    skew: float = 1.0
    """The standard deviation of the logarithm of the clusters' sizes."""
    likeness: float = 0.1
    """The correlation between the proportions of two documents in a cluster."""
    spanning: bool = False
    weight: str = "documents"
    copies: float = 1.0
    """Their mean number. If the clusters are `spanning`, each copy draws its group anew."""
    second_group: float = 0.5


DESIGNS = [
    Design("no clusters", clusters=None),
    Design("60 skewed clusters"),
    Design("20 skewed clusters", clusters=20),
    Design("200 very skewed clusters", clusters=200, skew=1.5),
    Design("60 skewed clusters, correlation 0.3", likeness=0.3),
    Design("60 very skewed clusters, correlation 0.3", likeness=0.3, skew=1.5),
    Design("60 skewed clusters in both groups", spanning=True),
    Design("60 skewed clusters, by tokens", weight="tokens"),
    Design("60 skewed clusters, by clusters", weight="clusters"),
    Design("2 words, often alike by chance", lengths=(2, 2), clusters=None),
    Design("2 words, 4 copies", lengths=(2, 2), clusters=None, copies=4),
    Design("5 words, 4 copies", lengths=(5, 5), clusters=None, copies=4),
    Design("4 copies in either group", lengths=(30, 30), clusters=None, copies=4, spanning=True),
    Design("a group of 30", clusters=None, lengths=(100, 100), second_group=0.02),
]


def draw_comparison(design: Design, topics: Any, random: np.random.Generator) -> tuple[Any, ...]:
    """The counts, their groups and clusters, and the true shares of the two groups."""
    first = np.linspace(3, 1, len(topics)) / (2 * len(topics))
    truth = np.array([first, first if design.spanning else first[::-1]])
    count = design.clusters or 1500
    sizes = random.lognormal(0, design.skew if design.clusters else 0, count)
    clusters = np.repeat(
        np.arange(count), np.maximum(np.rint(1500 * sizes / sizes.sum()), 1).astype(int)
    )
    sides = (np.arange(count) < design.second_group * count).astype(int)
    leanings = random.gamma(truth[sides] * (1 / design.likeness - 1))
    mixtures = random.gamma(2 * leanings[clusters] / leanings.sum(axis=1)[clusters, None])
    groups = random.integers(2, size=len(clusters)) if design.spanning else sides[clusters]
    spread = random.lognormal(0, 0.5, len(groups))
    lengths = np.ceil(np.array(design.lengths)[groups] * spread).astype(int)
    counts = random.multinomial(lengths, mixtures / mixtures.sum(axis=1, keepdims=True) @ topics)
    rows = np.repeat(np.arange(len(groups)), random.geometric(1 / design.copies, len(groups)))
    groups = groups[rows]
    if design.spanning and design.copies > 1:
        groups = random.integers(2, size=len(rows))
    return sp.csr_array(counts)[rows], groups, clusters[rows] if design.clusters else None, truth


def coverage(trials: int) -> Rows:
    model = killick.planted_model(8, 60)
    for design in DESIGNS:
        random, of_shares, of_differences = np.random.default_rng(7), [], []
        for _ in range(trials):
            counts, groups, clusters, truth = draw_comparison(design, model.components_, random)
            found = model.effects(
                counts, groups, cluster=clusters, weight=design.weight, reference=0
            )
            for row in found.rows:
                first, second = truth[:, row.topic]
                of_shares.append(row.low <= (second if row.group == "1" else first) <= row.high)
                if row.group == "1":
                    of_differences.append(
                        row.difference_low <= second - first <= row.difference_high
                    )
        yield [design.name, f"{np.mean(of_shares):.1%}", f"{np.mean(of_differences):.1%}"]


def report_size(data: Path) -> Rows:
    with lzma.open(data / "text/imdb.txt.xz", "rt", newline="\n") as file:
        texts = [*file]
    model = killick.TopicModel(50).fit(texts)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        model.report(texts, path)
        yield [f"{len(texts):,}", f"{path.stat().st_size / 1e6:.2f}"]


def main() -> None:
    parts = ("choice", "cost", "labels", "effects", "halves", "coverage", "report")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--trials", type=int, default=500)
    given = parser.parse_args()
    warnings.simplefilter("ignore", killick.KillickWarning)
    tables = {
        "choice": (["true k", "documents × words", "proportions", "chosen"], planted_choices()),
        "cost": (["corpus", "default", "10 to 100"], sweep_costs(given.data)),
        "labels": (["measure", "value"], labels(given.data)),
        "effects": (
            ["speeches", "weight", "killick", "statsmodels", "unclustered"],
            false_findings(given.trials),
        ),
        "halves": (
            [
                "k",
                "p < 0.05",
                "p < 0.01",
                "halvings with any q < 0.05",
                "p < 0.05 from `transform`",
            ],
            unequal_halves(given.data, given.trials),
        ),
        "coverage": (["design", "shares", "differences"], coverage(given.trials)),
        "report": (["documents", "MB"], report_size(given.data)),
    }
    for name in given.only:
        print_table(name, *tables[name])


if __name__ == "__main__":
    main()
