"""Saves a model and a corpus in OWN. Given OTHER, checks what another system saved there.

exchange.py OWN [OTHER]
"""

import sys
from pathlib import Path

import killick
import numpy as np
from killick.demo import paragraphs
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

# The mean ℓ1 distance between matched topics that docs/method.md allows between processors.
TOLERANCE = 0.01


def save(folder, texts):
    folder.mkdir()
    model = killick.TopicModel(10).fit(texts)
    model.save(folder / "model.killick")
    killick.write_corpus(texts, folder / "corpus")
    np.save(folder / "proportions.npy", model.transform(texts))
    return model


def compare(own, folder, texts):
    other = killick.load(folder / "model.killick")
    assert [*other.vocabulary_] == [*own.vocabulary_]
    found = other.transform(texts)
    assert np.abs(found - np.load(folder / "proportions.npy")).sum(axis=1).mean() < TOLERANCE
    refitted = killick.TopicModel(10).fit(killick.open_corpus(folder / "corpus"))
    assert np.array_equal(refitted.components_, own.components_)
    distances = cdist(own.components_, other.components_, "cityblock")
    distance = distances[linear_sum_assignment(distances)].mean()
    print(f"The other system's files open, and its topics are {distance:.2g} away.")
    assert distance < TOLERANCE


if __name__ == "__main__":
    own_folder, *others = map(Path, sys.argv[1:])
    speeches = [part.text for part in paragraphs()]
    own_model = save(own_folder, speeches)
    for other_folder in others:
        compare(own_model, other_folder, speeches)
