"""Measures how often `label` keeps a model's own rows, and how often it keeps another subject's.

DATA/labelled holds the corpora that docs/benchmark.md lists under "Seeded themes".
"""

import argparse
import csv
import gzip
import random
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import killick
from measures import print_table

# The model's corpus, the share of it that is fitted, the number of topics, and the other corpus.
CASES: list[tuple[str, float, int | Literal["auto"], str]] = [
    ("banking77", 0.8, 77, "hwu64"),
    ("banking77", 0.8, 20, "hwu64"),
    ("banking77", 0.8, "auto", "hwu64"),
    ("banking77", 0.5, 77, "hwu64"),
    ("banking77", 0.5, 20, "hwu64"),
    ("banking77", 0.5, "auto", "hwu64"),
    ("banking77", 0.015, 5, "hwu64"),
    ("hwu64", 0.8, 64, "banking77"),
    ("stackoverflow", 0.8, 20, "ag-news"),
    ("ag-news", 0.8, 4, "stackoverflow"),
    ("bill-titles", 0.8, 20, "reuters"),
    ("reuters", 0.8, 20, "bill-titles"),
]
ADDITION = " Marta Kowalczyk, AB-204871"


def shuffled_texts(data: Path, name: str, seed: int) -> list[str]:
    with gzip.open(data / f"labelled/{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    random.Random(seed).shuffle(texts)
    return texts


def share_with(status: str, model: killick.TopicModel, texts: list[str]) -> str:
    return f"{model.label(texts).summary[status] / len(texts):.1%}"


def rows(data: Path, seed: int) -> Iterator[list[object]]:
    for name, share, k, other in CASES:
        texts = shuffled_texts(data, name, seed)
        fitted, held_out = texts[: int(share * len(texts))], texts[int(share * len(texts)) :]
        model = killick.TopicModel(k).fit(fitted)
        yield [
            name,
            f"{len(fitted):,}",
            k,
            share_with("off_topic", model, fitted),
            share_with("off_topic", model, held_out),
            share_with("off_topic", model, [text + ADDITION for text in held_out]),
            share_with("ok", model, held_out),
            other,
            share_with("ok", model, shuffled_texts(data, other, seed)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="Of the split.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", killick.KillickWarning)
    header = ["Model", "Rows", "k", "Fitted, off-topic", "Held out, off-topic", "With a name"]
    header += ["Held out, ok", "Other corpus", "Other, ok"]
    print_table("Off-topic rows", header, rows(arguments.data, arguments.seed))


if __name__ == "__main__":
    main()
