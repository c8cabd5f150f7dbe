"""Scores any tool's topics in one way, and prints the figures as JSON.

    quality.py CORPUS_FOLDER TOPICS.npy

Each matrix gets the smoothing and the prior that suit it best, so that no tool wins on those.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from killick import TopicModel

SMOOTHINGS = (0.001, 0.01, 0.05)
PRIOR_STRENGTHS = (0.5, 2, 8, 30)


def best_perplexity(plain: TopicModel, train: sp.csr_matrix, test: sp.csr_matrix) -> float:
    frequencies = np.asarray(train.sum(axis=0)).ravel() / train.sum()
    shares = plain.transform(train[:: 1 + train.shape[0] // 3000]).mean(axis=0) + 1e-5
    return min(
        TopicModel.from_topics(
            (1 - mix) * plain.components_ + mix * frequencies, alpha=strength * shares
        )
        .evaluate(test)
        .perplexity
        for mix, strength in itertools.product(SMOOTHINGS, PRIOR_STRENGTHS)
    )


def main(folder: Path, topics_path: Path) -> None:
    train, test = (sp.load_npz(folder / f"{part}.npz").tocsr() for part in ("train", "test"))
    plain = TopicModel.from_topics(np.load(topics_path))
    perplexity = best_perplexity(plain, train, test)
    words = plain.evaluate(train)
    print(
        json.dumps(
            {"perplexity": perplexity, "coherence": words.coherence, "diversity": words.diversity}
        )
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
