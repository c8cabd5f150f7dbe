"""Measures names, parents, the default number of topics and new subjects, against people's labels.

FOLDER holds labelled/NAME.csv.gz, with the columns text and label, and bench/20news.
"""

import argparse
import csv
import gzip
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import killick
import numpy as np
import scipy.sparse as sp
from killick import _core, _learning
from killick._data import intake
from measures import least_seconds, print_table
from sklearn.metrics import normalized_mutual_info_score

Rows = Iterator[list[object]]
Corpora = dict[str, tuple[Any, Any]]

RELIGION = ("alt.atheism", "soc.religion.christian", "talk.religion.misc")


def read(path: Path) -> tuple[Any, Any]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = [*csv.DictReader(file)]
    return np.array([row["text"] for row in rows], object), np.array([row["label"] for row in rows])


def agreement(model: killick.TopicModel, data: Any, labels: Sequence[str], level: str) -> float:
    found = [str(getattr(label, level)) for label in model.label(data)]
    return float(normalized_mutual_info_score(labels, found))


def fit_without_names(texts: Any, k: int) -> None:
    settings, options = _learning.Settings(), _core.FitOptions({"topics": k})
    storage, workers = settings.resources.storage(), settings.resources.workers()
    counts = intake.count_texts(texts, settings.for_words(), storage, workers, with_phrases=False)
    _core.fit(counts, options, workers)


def names(corpora: Corpora) -> Rows:
    for name, (texts, labels) in corpora.items():
        k = len({*labels})
        model = killick.TopicModel(k).fit(texts)
        themes = np.array([label.theme for label in model.label(texts)])
        plain = np.array([" ".join(text.lower().split()) for text in texts], object)
        found = [
            all(sum(phrase in text for text in own) >= 3 for phrase in theme.lower().split(", "))
            for theme in model.topic_names_
            for own in [plain[themes == theme]]
        ]
        fits = partial(killick.TopicModel(k).fit, texts), partial(fit_without_names, texts, k)
        named, unnamed = np.min([[least_seconds(fit) for fit in fits] for _ in range(7)], axis=0)
        yield [name, f"{np.mean(found):.0%}", f"{named / unnamed - 1:.0%}"]


def parents(corpora: Corpora, folder: Path) -> Rows:
    news = folder / "bench" / "20news"
    groups = (news / "test.labels").read_text().split()
    families = ["religion" if group in RELIGION else group.split(".")[0] for group in groups]
    train, test = (sp.load_npz(news / f"{part}.npz") for part in ("train", "test"))
    texts, intents = corpora["hwu64"]
    cases = [("hwu64", 64, texts, texts, intents, [one.split("_")[0] for one in intents])]
    cases += [("20news", k, train, test, groups, families) for k in (20, 64)]
    for name, k, learned, labelled, fine, coarse in cases:
        count = len({*coarse})
        model = killick.TopicModel(k, n_parents=count).fit(learned)
        few, many = (killick.TopicModel(size).fit(learned) for size in (count, k))
        yield [
            f"{name}, {k} under {count}",
            agreement(model, labelled, coarse, "parent"),
            agreement(few, labelled, coarse, "theme"),
            agreement(model, labelled, fine, "theme"),
            agreement(many, labelled, fine, "theme"),
        ]


def defaults(corpora: Corpora) -> Rows:
    for name, (texts, labels) in corpora.items():
        true_k = len({*labels})
        at_true_k = agreement(killick.TopicModel(true_k).fit(texts), texts, labels, "theme")
        model = killick.TopicModel("auto").fit(texts)
        best = max(agreement(model, texts, labels, level) for level in ("theme", "parent"))
        sizes = len(model.topic_ids_), len({*(model.parents_ or ())})
        yield [name, true_k, *sizes, f"{best / at_true_k:.2f}"]


def new_subjects(corpora: Corpora) -> Rows:
    """A model learns from 60% of the documents, and is updated with the rest."""
    texts, tags = corpora["stackoverflow"]
    is_old = np.random.default_rng(0).random(len(texts)) < 0.6
    batch, found, costs = texts[~is_old], 0, []
    fit = least_seconds(partial(killick.TopicModel(20).fit, batch), 3)
    for tag in sorted({*tags}):
        model = killick.TopicModel(19).fit(texts[is_old & (tags != tag)])
        costs.append(least_seconds(partial(model.update, batch)) / fit)
        themes = np.array([label.theme_id for label in model.label(batch)])
        own = tags[~is_old] == tag
        found += any(
            (own & (themes == id_)).sum() >= 0.7 * max(own.sum(), (themes == id_).sum())
            for id_ in model.topic_ids_[19:]
        )
    yield ["Held-out tags that get a topic with a precision and a recall of 0.7", f"{found} of 20"]
    yield ["An update's time over that of a fit of its batch", f"{np.median(costs):.1f}"]
    added = []
    for texts, _ in corpora.values():
        for seed, share in enumerate([0.2, 0.5, 0.8, 0.95] * 2):
            is_old = np.random.default_rng(seed).random(len(texts)) < share
            model = killick.TopicModel(20).fit(texts[is_old])
            added.append(bool(model.update(texts[~is_old]).new_topics))
    yield ["Batches of more of the same that add a topic", f"{sum(added)} of {len(added)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore")
    paths = sorted((folder / "labelled").glob("*.csv.gz"))
    corpora = {path.name.removesuffix(".csv.gz"): read(path) for path in paths}
    print_table("Names", ["corpus", "found in three documents", "added time"], names(corpora))
    header = ["corpus", "parents", "flat, as few", "topics", "flat, as many"]
    print_table("Parents, by NMI", header, parents(corpora, folder))
    header = ["corpus", "labels", "topics", "parents", "NMI over that at the true k"]
    print_table("With no k", header, defaults(corpora))
    print_table("New subjects", ["measure", "result"], new_subjects(corpora))


if __name__ == "__main__":
    main()
