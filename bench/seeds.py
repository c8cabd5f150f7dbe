"""Measures how well seeded themes keep to their subjects, on texts that people labelled.

docs/benchmark.md lists what DATA holds.
"""

import argparse
import csv
import gzip
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import killick
import numpy as np
import scipy.sparse as sp
from measures import print_table
from numpy.typing import NDArray

Rows = Iterator[list[object]]

# The collection numbers its tags from 1. These are their names, with a second word where one is
# natural. It has no words of two letters, such as qt.
TAGS = [
    *("wordpress", "oracle", "svn subversion", "apache htaccess", "excel vba", "matlab"),
    *("visual studio", "cocoa objective-c", "osx mac", "bash shell", "spring", "hibernate"),
    *("scala", "sharepoint moss", "ajax", "qt4 qwidget", "drupal", "linq", "haskell", "magento"),
]

# For each corpus, the seeds of each subject and a pattern for the labels that count as right.
# The seeds were chosen from the names of the labels, before any fit.
SUBJECTS = {
    "stackoverflow": {seeds: str(tag) for tag, seeds in enumerate(TAGS, 1)},
    "banking77": {
        "refund refunded": ".*[Rr]efund.*",
        "identity verification": ".*identity",
        "exchange rate": ".*exchange.*",
        "virtual disposable": ".*(virtual|disposable).*",
        "transfer beneficiary": ".*(transfer|beneficiary).*",
        "atm withdrawal": ".*(cash_withdrawal|atm|amount_of_cash|swallowed).*",
    },
    "hwu64": {
        "alarm wake": "alarm.*",
        "weather rain": "weather.*",
        "email inbox": "email.*",
        "train taxi": "transport.*",
        "calendar meeting": "calendar.*",
        "takeaway delivery": "takeaway.*",
        "news headlines": "news.*",
    },
    "ag-news": {
        "minister troops": "1",
        "coach season": "2",
        "profit shares": "3",
        "software internet": "4",
    },
    "reuters": {
        "crude barrels": "crude",
        "coffee bags": "coffee",
        "gold ounces": "gold",
        "shipping port": "ship",
        "sugar cane": "sugar",
        "tariffs trade": "trade",
    },
    "bill-titles": {
        "health medicare": "3",
        "agricultural farm": "4",
        "education school": "6",
        "energy oil": "8",
        "military armed": "16",
        "duty tariff": "18",
    },
    "20news": {
        "space orbit": "sci.space",
        "encryption clipper": "sci.crypt",
        "hockey nhl": "rec.sport.hockey",
        "gun firearms": "talk.politics.guns",
        "doctor disease": "sci.med",
        "bike motorcycle": "rec.motorcycles",
    },
}


@dataclass
class Labelled:
    training: list[str]
    texts: list[str]
    subjects: dict[str, NDArray[np.bool_]]  # By seeds, the texts that are about the subject.

    def search(self, words: list[str]) -> NDArray[np.bool_]:
        pattern = re.compile(rf"\b({'|'.join(words)})\b", re.IGNORECASE)
        return np.array([pattern.search(text) is not None for text in self.texts])


def as_texts(folder: Path, part: str) -> list[str]:
    words = np.array((folder / "vocab.txt").read_text().split())
    counts = sp.load_npz(folder / f"{part}.npz").tocsr()
    return [" ".join(words[row.indices].repeat(row.data.astype(int))) for row in counts]


def load(data: Path, name: str) -> Labelled:
    if name == "20news":
        folder = data / "bench" / name
        training, texts = as_texts(folder, "train"), as_texts(folder, "test")
        labels = (folder / "test.labels").read_text().split()
    elif name == "stackoverflow":
        with (data / "text/stackoverflow-titles.csv").open(newline="") as file:
            rows = [*csv.DictReader(file)]
        training = texts = [row["text"] for row in rows]
        labels = [row["tag"] for row in rows]
    else:
        with gzip.open(data / f"labelled/{name}.csv.gz", "rt", newline="") as file:
            rows = [*csv.DictReader(file)]
        training = texts = [row["text"] for row in rows]
        labels = [row["label"] for row in rows]
    subjects = {
        seeds: np.array([re.fullmatch(pattern, label) is not None for label in labels])
        for seeds, pattern in SUBJECTS[name].items()
    }
    return Labelled(training, texts, subjects)


def sets_of(subjects: list[str], rounds: int) -> Iterator[list[str]]:
    """In each round, deals the subjects into sets of four, or of two if there are just four."""
    random = np.random.default_rng(0)
    size = 4 if len(subjects) > 4 else 2
    for _ in range(rounds):
        order = random.permutation(subjects).tolist()
        for start in range(0, len(order) - size + 1, size):
            yield order[start : start + size]


def scores(corpus: Labelled, chosen: list[str], words: int, k: int) -> Iterator[list[float]]:
    """For each theme: its precision and recall, those of a search, and its share over the truth."""
    themes = {subject: subject.split()[:words] for subject in chosen}
    model = killick.TopicModel(k, themes=themes, n_jobs=1).fit(corpus.training)
    labels = np.array([label.theme for label in model.label(corpus.texts)])
    shares = model.transform(corpus.texts).mean(axis=0)
    for subject, seeds in themes.items():
        right = corpus.subjects[subject]
        figures = []
        for found in (labels == subject, corpus.search(seeds)):
            hits = (found & right).sum()
            figures += [hits / max(found.sum(), 1), hits / right.sum()]
        yield [*figures, shares[model.topic_names_.index(subject)] / right.mean()]


def few_themes(data: Path, names: list[str], rounds: int) -> Rows:
    for name in names:
        corpus = load(data, name)
        for k in (5, 10, 20):
            found = [
                figures
                for words in (1, 2)
                for chosen in sets_of([*corpus.subjects], rounds)
                for figures in scores(corpus, chosen, words, k)
            ]
            precision, recall, search_precision, search_recall, share = np.array(found).T
            yield [
                name,
                k,
                f"{precision.mean():.2f} ({precision.min():.2f})",
                f"{(precision < 0.75).sum()} of {len(found)}",
                f"{recall.mean():.2f}",
                f"{search_precision.mean():.2f} ({search_precision.min():.2f})",
                f"{search_recall.mean():.2f}",
                f"{np.median(share):.2f} ({share.max():.2f})",
            ]


def every_subject(data: Path) -> Rows:
    for name in ("stackoverflow", "ag-news"):
        corpus = load(data, name)
        subjects = [*corpus.subjects]
        sizes = [rows.sum() for rows in corpus.subjects.values()]
        for k in (len(subjects), len(subjects) + 5):
            recalls = ([row[1] for row in scores(corpus, subjects, words, k)] for words in (1, 2))
            yield [name, k, *(float(np.average(recall, weights=sizes)) for recall in recalls)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SUBJECTS, default=[*SUBJECTS])
    parser.add_argument("--rounds", type=int, default=3, help="times that the subjects are dealt")
    given = parser.parse_args()
    warnings.simplefilter("ignore", killick.KillickWarning)
    header = ["corpus", "k", "precision (least)", "under 0.75", "recall"]
    header += ["search's precision (least)", "search's recall", "share over truth (most)"]
    print_table("a few themes", header, few_themes(given.data, given.only, given.rounds))
    header = ["corpus", "k", "right with one seed", "with two"]
    print_table("every subject seeded", header, every_subject(given.data))


if __name__ == "__main__":
    main()
