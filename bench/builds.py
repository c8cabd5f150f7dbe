"""Compares the speed of two builds of killick, each installed for a Python of its own."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import killick
import numpy as np
from feature_inputs import Inputs
from measures import print_table

ROUNDS = 3


def seconds_of_jobs() -> dict[str, float]:
    """On one thread, since that varies least."""
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(10_000, Path(folder), threads=1)
        texts, embeddings = inputs.texts, inputs.embeddings
    counts = killick.simulate(killick.planted_model(100, 10_000), 20_000, 100, seed=1).counts
    few, many = killick.TopicModel(20, n_jobs=1), killick.TopicModel(100, n_jobs=1)
    jobs: dict[str, Callable[[], object]] = {
        "count words": partial(killick.count_words, texts, n_jobs=1),
        "fit text, k = 20": partial(few.fit, texts),
        "label": partial(few.label, texts),
        "fit with embeddings": partial(few.fit, texts, embeddings=embeddings),
        "fit counts, k = 100": partial(many.fit, counts),
        "fit counts, k = 400": partial(killick.TopicModel(400, n_jobs=1).fit, counts),
        "transform": partial(many.transform, counts),
        "bounds": partial(many.bounds, counts),
    }
    seconds = {}
    for name, job in jobs.items():
        start = time.perf_counter()
        job()
        seconds[name] = time.perf_counter() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", help="the Python that has the other build")
    other = parser.parse_args().other
    if other is None:
        print(json.dumps(seconds_of_jobs()))
        return
    pythons = [sys.executable, other] * ROUNDS
    runs = [json.loads(subprocess.check_output([python, __file__])) for python in pythons]
    rows = []
    for name in runs[0]:
        own, others = np.reshape([run[name] for run in runs], (ROUNDS, 2)).min(axis=0)
        rows.append([name, f"{own:.3f}", f"{others:.3f}", f"{others / own:.2f}"])
    print_table("The least seconds", ["job", "this build", "the other", "ratio"], rows)


if __name__ == "__main__":
    main()
