"""Fits killick and its peers to the same counts, on the same threads, and compares them.

A case is CORPUS:K, where DATA/CORPUS holds train.npz and test.npz (documents x words, from
scipy.sparse.save_npz). Without --data the corpus is the State of the Union addresses.
"""

import argparse
import bisect
import functools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

HERE = Path(__file__).parent
TOOLS = ("killick", "anchors", "mallet", "tomotopy", "gensim", "sklearn")
SAMPLERS = ("mallet", "tomotopy")
# Those that are usually quick come first, since the best time so far cuts the others short.
EARLY_STOPPERS = (
    "tomotopy",
    "topica-sparse",
    "topica-cvb0",
    "topica-warp",
    "topica-lightlda",
    "mallet",
)
STOPS = (20, 30, 45, 70, 100, 150, 220, 330, 480, 700)
EQUAL_PERPLEXITY = 1.02
REPEATS = 5  # Of a short fit, whose median counts. A long one averages the noise by itself.


@dataclass
class Row:
    case: str
    tool: str
    seconds: float
    megabytes: float
    perplexity: float
    coherence: float
    diversity: float


def run_script(script: str, *arguments: object) -> tuple[str, float]:
    """What the script prints, and the peak megabytes of it or its largest child.

    A child starts with its parent's peak, which is why this process imports nothing large.
    """
    single = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    command = [sys.executable, "-W", "ignore", str(HERE / script), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as printed:
        child = subprocess.Popen(command, stdout=printed, env=os.environ | single)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{' '.join(command[3:])} failed")
        printed.seek(0)
        return printed.read(), usage.ru_maxrss / 1024


def fit(
    args: argparse.Namespace, case: str, tool: str, threads: int, sweeps: int = 0
) -> tuple[float, float, Path]:
    """The seconds, the peak megabytes and the topics' file."""
    name, k = case.split(":")
    topics = args.output / f"{name}-{k}-{tool}.npy"
    train = args.data / name / "train.npz"
    seconds, megabytes = run_script(
        "tools.py", tool, train, k, threads, sweeps or args.sweeps, topics
    )
    return float(seconds), megabytes, topics


def measure(args: argparse.Namespace, case: str, tool: str, sweeps: int = 0) -> Row:
    repeats = REPEATS if tool in ("killick", "anchors") else 1
    runs = sorted(fit(args, case, tool, args.threads, sweeps) for _ in range(repeats))
    seconds, megabytes, topics = runs[repeats // 2]
    quality, _ = run_script("quality.py", args.data / case.split(":")[0], topics)
    return Row(case, tool, seconds, megabytes, **json.loads(quality))


def is_skipped(args: argparse.Namespace, case: str, tool: str) -> bool:
    return not {tool, f"{case.split(':')[0]}/{tool}"}.isdisjoint(args.skip)


def seconds_to_reach(
    args: argparse.Namespace, case: str, tool: str, perplexity: float, to_beat: float
) -> float:
    """Of the first stop that is good enough, or else the last. It gives up once it cannot win.

    More sweeps are taken to be no worse. So it leaps to the last stop that could still win, and
    goes back by halves if that is good enough.
    """
    stops = [*(stop for stop in STOPS if stop < args.sweeps), args.sweeps]
    run = functools.cache(lambda sweeps: measure(args, case, tool, sweeps))
    failed, place = -1, 0
    while (row := run(stops[place])).perplexity > perplexity:
        if row.seconds > to_beat or place + 1 == len(stops):
            break
        affordable = stops[place] * to_beat / row.seconds
        failed, place = place, max(place + 1, bisect.bisect(stops, affordable) - 1)
    else:
        place = bisect.bisect_left(
            stops, True, failed + 1, place, key=lambda stop: run(stop).perplexity <= perplexity
        )
    sweeps, row = stops[place], run(stops[place])
    outcome = "there" if row.perplexity <= perplexity else "not there"
    print(
        f"{case:18} {tool:15} {row.seconds:8.2f} {row.perplexity:11.0f}  "
        f"{outcome} after {sweeps:,} sweeps",
        flush=True,
    )
    return row.seconds


def print_times_to_equal_quality(args: argparse.Namespace) -> None:
    print(f"{'case':18} {'tool':15}  seconds  perplexity")
    speedups = []
    for case in args.cases:
        ours = measure(args, case, "killick")
        print(f"{case:18} {ours.tool:15} {ours.seconds:8.2f} {ours.perplexity:11.0f}", flush=True)
        goal, best = EQUAL_PERPLEXITY * ours.perplexity, math.inf
        for tool in EARLY_STOPPERS:
            if not is_skipped(args, case, tool):
                best = min(best, seconds_to_reach(args, case, tool, goal, best))
        speedups.append(best / ours.seconds)
        print(f"{case:18} {speedups[-1]:.0f} times the fastest sampler's speed")
    print(f"{'geometric mean':18} {statistics.geometric_mean(speedups):.0f}")


def print_scaling(args: argparse.Namespace, case: str) -> None:
    """The three fits take turns, so that a slow spell of the machine falls on them all."""
    name, k = case.split(":")
    wide = f"{name}:{4 * int(k)}"
    fits = (case, args.threads), (case, 1), (wide, args.threads)
    turns = [
        [fit(args, one, "killick", threads)[0] for one, threads in fits] for _ in range(REPEATS)
    ]
    usual, alone, more = map(statistics.median, zip(*turns, strict=True))
    print(f"{case}: {usual:.2f} s, and {alone:.2f} s on one thread ({alone / usual:.2f} times)")
    print(f"{wide}: {more:.2f} s ({more / usual:.2f} times)")


def print_speedups(rows: list[Row]) -> None:
    speedups = []
    for ours in (row for row in rows if row.tool == "killick"):
        peers = [row for row in rows if row.case == ours.case and row.tool in SAMPLERS]
        if peers:
            speedups.append(min(peer.seconds for peer in peers) / ours.seconds)
            quality = ours.perplexity / min(peer.perplexity for peer in peers)
            print(
                f"{ours.case:18} {speedups[-1]:5.0f} times the faster sampler's speed, "
                f"{quality:.3f} of the better one's perplexity"
            )
    if speedups:
        mean = statistics.geometric_mean(speedups)
        print(f"{'geometric mean':18} {mean:5.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["sotu:20"])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--sweeps", type=int, default=1000)
    parser.add_argument(
        "--scaling", metavar="CASE", help="also on one thread, and with four times k"
    )
    parser.add_argument(
        "--equal-quality",
        action="store_true",
        help="instead, time the samplers until they are within 2%% of killick's perplexity",
    )
    parser.add_argument("--skip", action="append", default=[], metavar="[CORPUS/]TOOL")
    parser.add_argument("--output", type=Path, default=Path("build/bench"))
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    if args.data is None:
        run_script("example_corpus.py", args.output / "sotu")
        args.data = args.output
    if args.equal_quality:
        print_times_to_equal_quality(args)
        return

    print(f"{'case':18} {'tool':9}  seconds  peak MB  perplexity  coherence  diversity")
    rows = []
    for case in args.cases:
        for tool in TOOLS:
            if is_skipped(args, case, tool):
                continue
            row = measure(args, case, tool)
            rows.append(row)
            print(
                f"{case:18} {tool:9} {row.seconds:8.2f} {row.megabytes:8.0f} "
                f"{row.perplexity:11.0f} {row.coherence:10.3f} {row.diversity:10.2f}",
                flush=True,
            )
            (args.output / "results.json").write_text(json.dumps([*map(asdict, rows)], indent=1))
    print_speedups(rows)
    if args.scaling:
        print_scaling(args, args.scaling)
    run_script("plot.py", args.output / "results.json", args.output / "quality-against-time.png")
    print(f"The results, the topics and the plot are in {args.output}")


if __name__ == "__main__":
    main()
