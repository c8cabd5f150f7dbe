"""Measures how the time and memory of counting grow when a third of the rows have a footer."""

import argparse
import itertools
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

FOOTER = (
    " This note and its attachments are confidential and meant solely for the named recipient. If"
    " it reached you in error, please tell the sender at once and destroy all copies of it."
)


def rows_of(path: Path, count: int, footer: str) -> Iterator[str]:
    with path.open(encoding="utf-8") as lines:
        for row, line in enumerate(itertools.islice(lines, count)):
            yield line + footer if row % 3 == 0 else line


def measure(path: Path, count: int, case: str, memory: str) -> str:
    """CPU seconds and peak memory, which mean something only in a fresh process."""
    from killick import _learning

    settings = _learning.Settings(clean=case != "no-clean", memory=memory, n_jobs=1)
    start = time.process_time()
    _learning.count(rows_of(path, count, FOOTER if case == "footer" else ""), None, settings)
    seconds = time.process_time() - start
    return f"{seconds:.2f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[25_000, 50_000, 100_000])
    parser.add_argument("--memory", default="256MB")
    parser.add_argument("--case", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.case:
        print(measure(args.lines, args.rows[0], args.case, args.memory))
        return
    for count, case in itertools.product(args.rows, ["no-clean", "plain", "footer"]):
        options = ["--rows", str(count), "--memory", args.memory, "--case", case]
        print(f"{count:>9,} rows, {case:8}", end=" ", flush=True)
        subprocess.run([sys.executable, __file__, args.lines, *options], check=True)


if __name__ == "__main__":
    main()
