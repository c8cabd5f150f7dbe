"""Measures fits of the New York Times' size and ten times that, memory budgets, and updates.

The simulated corpora need about 8 GB in --scratch. DATA holds bench/20news and bench/imdb.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import killick
import numpy as np
import scipy.sparse as sp
from measures import Floats, least_seconds, print_table
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from tools import SEED, SWEEPS, mallet, mallet_instances, token_lists

Rows = Iterator[list[object]]

DOCUMENTS, WORDS, LENGTH = 300_000, 30_000, 333
WARM_UP, TIMED = 10, 50
THREADS = 2


class Run(NamedTuple):
    seconds: float
    megabytes: int


def command(*arguments: object) -> Run:
    """From a small process, since a child's peak memory starts at its parent's size."""
    watcher = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    own = [sys.executable, "-m", "killick", *map(str, arguments), "--threads", str(THREADS)]
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", watcher, *own], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Run(time.perf_counter() - start, int(done.stdout) // 1024)


def planted(k: int, words: int) -> killick.TopicModel:
    """Word frequencies fall as in Zipf's law, and one word in each topic is its anchor."""
    random = np.random.default_rng(k)
    frequencies = 1 / (np.arange(words) + 50)
    topics = frequencies * random.gamma(0.1, 1, (k, words))
    topics[:, :k] = np.eye(k) * topics.sum(axis=1, keepdims=True) / 100
    return killick.TopicModel.from_topics(topics, alpha=5 / k)


def simulated(truth: killick.TopicModel, documents: int, path: Path) -> Path:
    step = 50_000
    batches = (
        killick.simulate(truth, step, LENGTH, proportions="dirichlet", seed=seed).counts
        for seed in range(documents // step)
    )
    killick.write_corpus(batches, path, memory="2G")
    return path


def recovery_error(truth: Floats, path: Path) -> float:
    distances = cdist(truth, killick.load(path).components_, "cityblock")
    return float(distances[linear_sum_assignment(distances)].mean())


def sweep_of_tomotopy(counts: sp.csr_matrix) -> float:
    import tomotopy

    model = tomotopy.LDAModel(k=100, seed=SEED)
    for tokens in token_lists(counts):
        model.add_doc(tokens)
    model.train(WARM_UP, workers=THREADS)
    return least_seconds(lambda: model.train(TIMED, workers=THREADS)) / TIMED


def sweep_of_mallet(
    counts: sp.csr_matrix, scratch: Path, k: int = 100, timed: int = TIMED
) -> float:
    """It logs every tenth sweep, and the clock is read as those lines come."""
    os.environ["_JAVA_OPTIONS"] = "-Xmx12g"  # Its script asks for 1 GB.
    training = mallet(
        *("train-topics", "--input", mallet_instances(counts, scratch), "--num-topics", k),
        *("--num-threads", THREADS, "--num-iterations", WARM_UP + timed, "--random-seed", SEED),
        *("--optimize-interval", 10, "--show-topics-interval", 0),
    )
    seen = {
        int(m[1]): time.perf_counter() for line in training if (m := re.match(r"<(\d+)>", line))
    }
    return (seen[WARM_UP + timed] - seen[WARM_UP]) / timed


def sizes(scratch: Path, peers: bool) -> Rows:
    model = scratch / "model"

    def row(name: str, truth: killick.TopicModel, corpus: Path, *options: object) -> list[object]:
        k = len(truth.topic_ids_)
        run = command("fit", corpus, "-k", k, "-o", model, *options)
        error, passes = recovery_error(truth.components_, model), killick.load(model).diagnostics_
        kept = f"{passes['passes']} passes" if passes["refined"] else "anchors"
        return [
            name,
            k,
            " ".join(map(str, options)),
            f"{run.seconds:.1f}",
            run.megabytes,
            error,
            kept,
        ]

    truth = planted(100, WORDS)
    times = simulated(truth, DOCUMENTS, scratch / "times")
    yield row("300,000", truth, times)
    yield row("300,000", truth, times, "--no-refine")
    yield row("300,000", truth, times, "--memory", "1G")
    if peers:
        counts = killick.open_corpus(times).counts()
        yield ["300,000", 100, "tomotopy", f"{SWEEPS * sweep_of_tomotopy(counts):.0f}", "", "", ""]
        yield [
            "300,000",
            100,
            "MALLET",
            f"{SWEEPS * sweep_of_mallet(counts, scratch):.0f}",
            "",
            "",
            "",
        ]
    yield row(
        "3,000,000", truth, simulated(truth, 10 * DOCUMENTS, scratch / "tenfold"), "--memory", "1G"
    )
    truth = planted(400, WORDS)
    yield row("300,000", truth, simulated(truth, DOCUMENTS, scratch / "many"))
    truth = planted(100, 500_000)
    yield row(
        "100,000, of 500,000 words",
        truth,
        simulated(truth, 100_000, scratch / "wide"),
        "--memory",
        "4G",
    )


def shards(data: Path, scratch: Path) -> Rows:
    counts = sp.load_npz(data / "bench/imdb/train.npz").tocsr()
    corpus = killick.write_corpus(counts, scratch / "imdb")
    try:
        killick.TopicModel(100, memory="130M", n_jobs=THREADS).fit(corpus)
    except killick.KillickError as refusal:
        least = re.sub(r".*at least (\d+) MB.*", r"\1M", str(refusal))
    ways = {
        "a matrix in memory": (counts, None),
        "shards": (corpus, None),
        f"shards, read at every pass ({least})": (corpus, least),
    }
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    models = set()
    for name, (source, memory) in [*ways.items()] * 2:
        model = killick.TopicModel(100, memory=memory, n_jobs=THREADS)
        seconds[name].append(least_seconds(partial(model.fit, source)))
        models.add(model.components_.tobytes())
    for name, taken in seconds.items():
        ratio = min(taken) / min(seconds["a matrix in memory"])
        yield [name, f"{min(taken):.1f}", f"{ratio:.2f}", len(models) == 1]


def updates(data: Path) -> Rows:
    train, test = (sp.load_npz(data / f"bench/20news/{n}.npz").tocsr() for n in ("train", "test"))
    half = train.shape[0] // 2
    for k in (20, 100):
        model = killick.TopicModel(k).fit(train[:half])
        first = model.evaluate(test).perplexity
        unexplained = model.update(train[half:]).unexplained
        grown, whole = (
            m.evaluate(test).perplexity for m in (model, killick.TopicModel(k).fit(train))
        )
        yield [
            k,
            f"{first:.0f}",
            f"{grown:.0f}",
            f"{whole:.0f}",
            grown / whole,
            f"{unexplained:.1%}",
        ]


def main() -> None:
    parts = ("sizes", "shards", "updates")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--no-peers", dest="peers", action="store_false")
    parser.add_argument("--scratch", type=Path)
    given = parser.parse_args()
    warnings.simplefilter("ignore", killick.KillickWarning)
    with tempfile.TemporaryDirectory(dir=given.scratch) as folder:
        scratch = Path(folder)
        tables = {
            "sizes": (
                ["documents", "k", "options", "seconds", "peak MB", "ℓ1 error", "result"],
                sizes(scratch, given.peers),
            ),
            "shards": (
                ["IMDB from", "seconds", "ratio", "same bytes"],
                shards(given.data, scratch),
            ),
            "updates": (
                ["k", "first half", "updated", "full fit", "ratio", "unexplained"],
                updates(given.data),
            ),
        }
        for name in given.only:
            print_table(name, *tables[name])


if __name__ == "__main__":
    main()
