"""Compares topics from embeddings with BERTopic's, and with those from words alone.

FOLDER holds labelled/NAME.csv.gz, with the columns text and label.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import killick
import numpy as np
from killick._base.resources import Resources
from killick._text.encoder import encode
from measures import print_table
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from themes import read

ENCODER = "Xenova/all-MiniLM-L6-v2"


def scores(labels: Any, themes: Any) -> str:
    """Accuracy pairs themes with labels one to one, and a row with no theme is wrong."""
    themes = np.array(themes, str)
    assigned = themes != "Unassigned"
    table = contingency_matrix(labels[assigned], themes[assigned])
    right = table[linear_sum_assignment(-table)].sum() / len(labels)
    return f"{normalized_mutual_info_score(labels, themes):.3f}, {right:.3f}"


def by_killick(texts: Any, k: int, vectors: Any = None) -> list[str]:
    model = killick.TopicModel(k).fit(texts, embeddings=vectors)
    return [label.theme for label in model.label(texts, embeddings=vectors)]


def by_bertopic(texts: Any, k: int, vectors: Any) -> Any:
    """With k-means in place of HDBSCAN, which is its faster setting and mostly its better one."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans

    model = BERTopic(embedding_model=None, hdbscan_model=KMeans(k, random_state=0))
    return model.fit_transform([*texts], vectors)[0]


def rows(folder: Path, stored: Path | None) -> Iterator[list[object]]:
    for number, path in enumerate(sorted(folder.glob("labelled/*.csv.gz"))):
        name = path.name.removesuffix(".csv.gz")
        texts, labels = read(path)
        k = len({*labels})
        vectors = (
            np.load(stored / f"{name}.npy") if stored else encode(ENCODER, [*texts], Resources())
        )
        if number == 0:  # UMAP compiles its loops on first use, and has others for small inputs.
            by_bertopic(texts[:4200], k, vectors[:4200])
        found, seconds = [], []
        for tool in (by_killick, by_bertopic):
            start = time.perf_counter()
            found.append(tool(texts, k, vectors))
            seconds.append(time.perf_counter() - start)
        random = np.random.default_rng(0).normal(size=vectors.shape)
        found += [by_killick(texts, k), by_killick(texts, k, random)]
        yield [name, *(scores(labels, one) for one in found), f"{seconds[1] / seconds[0]:.0f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--embeddings", type=Path, help="a folder with NAME.npy, to spare encoding")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    header = ["corpus", "killick", "BERTopic", "words alone", "random embeddings", "speed"]
    print_table("NMI and accuracy", header, [*rows(arguments.folder, arguments.embeddings)])


if __name__ == "__main__":
    main()
