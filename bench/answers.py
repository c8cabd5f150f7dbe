"""Measures the choice of k, seeds and labels, the level of `effects`, and the report's size.

docs/benchmark.md lists what DATA holds.
"""

import argparse
import csv
import lzma
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import killick
import numpy as np
import scipy.sparse as sp
from killick import demo
from killick.answers import collection, effects
from measures import least_seconds, print_table

Rows = Iterator[list[object]]

# The collection numbers its tags. These are their names, with a second word where one is natural.
# It has no words of two letters, such as qt.
TAGS = [
    *("wordpress", "oracle", "svn subversion", "apache htaccess", "excel vba", "matlab"),
    *("visual studio", "cocoa objective-c", "osx mac", "bash shell", "spring", "hibernate"),
    *("scala", "sharepoint moss", "ajax", "qt4 qwidget", "drupal", "linq", "haskell", "magento"),
]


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
    texts, tags = [row["text"] for row in rows], [TAGS[int(row["tag"]) - 1] for row in rows]
    model = killick.TopicModel(20).fit(texts)
    themes = [label.theme for label in model.label(texts)]
    yield ["NMI of `theme`, unseeded", nmi(tags, themes)]
    yield ["NMI of the largest proportion", nmi(tags, model.transform(texts).argmax(axis=1))]
    factors = NMF(20, random_state=0).fit_transform(TfidfVectorizer().fit_transform(texts))
    yield ["NMI of NMF on TF-IDF", nmi(tags, factors.argmax(axis=1))]
    for most in (1, 2):
        seeds = {tag: tag.split()[:most] for tag in TAGS}
        # A search gets the credit whenever the right tag's words are among those that match.
        hits = [any(w in text for w in seeds[tag]) for text, tag in zip(texts, tags, strict=True)]
        yield [f"right by searching for up to {most} words", float(np.mean(hits))]
        for k in (20, 25):
            found = killick.TopicModel(k, themes=seeds).fit(texts).label(texts)
            right = np.mean([one.theme == tag for one, tag in zip(found, tags, strict=True)])
            yield [f"right with those as seeds, k = {k}", float(right)]


def false_findings(trials: int) -> Rows:
    import statsmodels.api as sm

    parts = [*killick.split_documents(demo.addresses()["text"])]
    model = killick.TopicModel(15).fit(parts)
    inference, random = model.infer(parts), np.random.default_rng(0)
    speeches = np.array([part.source for part in parts])
    used = inference.tokens > 0
    for weight, smaller in [("documents", 2), ("tokens", 2), ("clusters", 2), ("documents", 8)]:
        found: list[list[list[float]]] = []
        for _ in range(trials):
            sides = (random.permutation(speeches.max() + 1) % smaller == 0)[speeches]
            documents = collection.Collection(
                None,
                [""] * len(parts),
                speeches.tolist(),
                collection.Column("side", sides.tolist()),
            )
            chances = []
            for sources in (documents.sources, None):
                documents.sources = sources
                rows = effects.compare(model, documents, inference, effects.Settings(weight)).rows
                chances.append([row.p for row in rows if not np.isnan(row.p)])
            found.append(chances)
            if weight == "documents" and len(found) <= 300:
                design = sm.add_constant(sides[used].astype(float))
                options = {"cov_type": "cluster", "cov_kwds": {"groups": speeches[used]}}
                fits = (
                    sm.OLS(y, design).fit(**options, use_t=True)
                    for y in inference.proportions[used].T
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


def report_size(data: Path) -> Rows:
    with lzma.open(data / "text/imdb.txt.xz", "rt", newline="\n") as file:
        texts = [*file]
    model = killick.TopicModel(50).fit(texts)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        model.report(texts, path)
        yield [f"{len(texts):,}", f"{path.stat().st_size / 1e6:.2f}"]


def main() -> None:
    parts = ("choice", "cost", "labels", "effects", "report")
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
        "report": (["documents", "MB"], report_size(given.data)),
    }
    for name in given.only:
        print_table(name, *tables[name])


if __name__ == "__main__":
    main()
