"""Reproduces "Provable Algorithms for Inference in Topic Models" (2016) and the 2012 theorem.

A corpus is NAME:K:FILE, with a UCI docword file or a SciPy .npz of documents x words. The rates are
measured on the first one. Tables are printed, and plots written to the output folder.
"""

import argparse
from pathlib import Path

from paper import experiments, hard_instance, learning, rates

PARTS = ("experiments", "rates", "hard", "learning")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="NAME:K:FILE")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--output", type=Path, default=Path("build/paper"))
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    if "experiments" in args.parts:
        experiments.run([*map(experiments.learn, args.corpora)], args.output)
    if "rates" in args.parts:
        rates.run(experiments.learn(args.corpora[0]).model, args.output)
    if "hard" in args.parts:
        hard_instance.run(args.output)
    if "learning" in args.parts:
        learning.run(args.output)
    print(f"\nThe plots are in {args.output}")


if __name__ == "__main__":
    main()
