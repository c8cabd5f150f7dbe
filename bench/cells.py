"""Times a fit of a large simulated accessibility matrix beside MALLET, and markers and annotate."""

import argparse
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import anndata
import killick
import numpy as np
import pandas
import scipy.sparse as sp
from killick.demo import paragraphs
from measures import least_seconds, print_table
from scale import sweep_of_mallet

PEAKS, ENTRIES, TOPICS = 200_000, 3000, 50
CELLS_AT_ONCE = 2000
MALLET_CELLS, MALLET_SWEEPS, TIMED_SWEEPS = 2000, 500, 20


def programmes() -> killick.TopicModel:
    """Each has a thirtieth of the peaks wide open, above a level that all share."""
    random = np.random.default_rng(0)
    levels = random.gamma(2, 1, PEAKS) * np.where(random.random((TOPICS, PEAKS)) < 1 / 30, 30, 1)
    return killick.TopicModel.from_topics(levels, alpha=0.05)


def open_peaks(truth: killick.TopicModel, seed: int) -> Any:
    reads = round(1.06 * ENTRIES)  # Some fall on the same peak.
    counts = killick.simulate(
        truth, CELLS_AT_ONCE, reads, proportions="dirichlet", seed=seed
    ).counts
    return sp.csr_matrix(counts > 0, dtype=np.int8)


def write_cells(path: Path, truth: killick.TopicModel, cells: int) -> int:
    counts = sp.vstack([open_peaks(truth, seed) for seed in range(cells // CELLS_AT_ONCE)])
    anndata.AnnData(counts).write_h5ad(path)
    return int(counts.nnz)


def fit_backed(path: Path) -> tuple[float, float, Any]:
    start = time.perf_counter()
    model = killick.TopicModel(TOPICS).fit(anndata.read_h5ad(path, backed="r"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - start, peak * 1024 / 1e9, model.components_


def large_fit(cells: int, scratch: Path) -> list[list[object]]:
    truth, path = programmes(), scratch / "cells.h5ad"
    # The server starts before the matrix is made, since a child's peak starts at its parent's size.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        pool.submit(int).result()
        entries = write_cells(path, truth, cells)
        seconds, gigabytes, topics = pool.submit(fit_backed, path).result()
    likeness = np.corrcoef(truth.components_, topics)[:TOPICS, TOPICS:].max(axis=1)
    sweep = sweep_of_mallet(open_peaks(truth, 0)[:MALLET_CELLS], scratch, TOPICS, TIMED_SWEEPS)
    return [
        ["Entries for each cell", f"{entries / cells:,.0f}"],
        ["The fit, from a backed file", f"{seconds:.0f} s, {gigabytes:.1f} GB"],
        ["The least correlation of a true topic with a fitted one", f"{likeness.min():.3f}"],
        [
            "MALLET's time over that",
            f"{sweep * MALLET_SWEEPS * cells / MALLET_CELLS / seconds:.0f}",
        ],
    ]


def small_work() -> list[list[object]]:
    frame = pandas.DataFrame({"text": [part.text for part in paragraphs()]})
    model = killick.TopicModel(30)
    works = {
        "fit": lambda: model.fit(frame.text),
        "markers": lambda: model.markers(frame.text),
        "label": lambda: model.label(frame.text),
        "annotate": lambda: model.annotate(frame),
    }
    seconds = {name: min(least_seconds(work) for _ in range(5)) for name, work in works.items()}
    pairs = ("markers", "fit"), ("annotate", "label")
    return [[f"`{a}` over `{b}`, on text", f"{seconds[a] / seconds[b]:.2f}"] for a, b in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as scratch:
        rows = large_fit(parser.parse_args().cells, Path(scratch))
    print_table("Single cells", ["measure", "result"], [*rows, *small_work()])


if __name__ == "__main__":
    main()
