"""Times text to counts against scikit-learn, and measures a whole fit's memory."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path


def seconds(path: Path, count: Callable[[Iterable[str]], object]) -> float:
    start = time.perf_counter()
    with path.open(encoding="utf-8") as lines:
        count(lines)
    return time.perf_counter() - start


def compare(path: Path, threads: int) -> str:
    import killick
    from sklearn.feature_extraction.text import CountVectorizer

    tools = (
        lambda lines: killick.count_words(lines, n_jobs=threads),
        CountVectorizer(stop_words="english", min_df=5, max_df=0.5).fit_transform,
    )
    turns = [[seconds(path, tool) for tool in tools] for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    return (
        f"killick {ours:.2f} s, CountVectorizer {theirs:.2f} s: {theirs / ours:.1f} times as fast"
    )


def write_half_as_html(source: Path, destination: Path) -> None:
    from dressed import dressed, with_html

    lines = source.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    destination.write_text("\n".join(dressed(lines, with_html, 0.5)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path)
    parser.add_argument("-k", default="100")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()

    # The fit goes first, because a child process starts with its parent's peak memory.
    with tempfile.TemporaryDirectory() as folder:
        fit = [
            "fit",
            args.lines,
            "-k",
            args.k,
            "-o",
            f"{folder}/model",
            "--threads",
            str(args.threads),
        ]
        subprocess.run(
            [sys.executable, "-m", "killick", *fit], check=True, stdout=subprocess.DEVNULL
        )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"killick fit -k {args.k} peaks at {peak:.0f} MB")

    print("As it is:", compare(args.lines, args.threads))
    with tempfile.TemporaryDirectory() as folder:
        pages = Path(folder, "pages.txt")
        write_half_as_html(args.lines, pages)
        print("With HTML in half of the rows:", compare(pages, args.threads))


if __name__ == "__main__":
    main()
