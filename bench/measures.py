"""What the inference benchmark and the reproduction of the paper both measure."""

import time
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def least_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def l1_error(estimate: Floats, truth: Floats) -> float:
    return float(np.abs(estimate - truth).sum(axis=1).mean())


def largest_error(estimate: Floats, truth: Floats) -> float:
    return float(np.abs(estimate - truth).max(axis=1).mean())


def top_recall(estimate: Floats, reference: Floats, taken: int = 3) -> float:
    """The share of the reference's top three topics that are among the estimate's top `taken`."""
    ours = np.argsort(-estimate, kind="stable")[:, :taken]
    theirs = np.argsort(-reference, kind="stable")[:, :3]
    return float((ours[:, :, None] == theirs[:, None]).sum() / theirs.size)


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown, a row as soon as it is measured."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
