"""Draws quality against time: plot.py RESULTS.json PLOT.png"""

import json
import math
import sys
from pathlib import Path

from matplotlib.figure import Figure

STYLES = {
    "killick": ("killick", "*", "#d55e00", 220),
    "anchors": ("killick, refine=False", "P", "#e69f00", 60),
    "mallet": ("MALLET", "o", "#0072b2", 50),
    "tomotopy": ("tomotopy", "D", "#56b4e9", 36),
    "gensim": ("gensim", "s", "#009e73", 44),
    "sklearn": ("scikit-learn", "^", "#cc79a7", 54),
}


def main(results: Path, plot: Path) -> None:
    rows = json.loads(results.read_text())
    cases = list(dict.fromkeys(row["case"] for row in rows))
    across = min(len(cases), 4)
    down = math.ceil(len(cases) / across)
    figure = Figure(figsize=(max(6, 3 * across), 1 + 2.6 * down), layout="constrained")
    legend = {}
    for position, case in enumerate(cases, 1):
        axes = figure.add_subplot(down, across, position, title=case, xscale="log")
        axes.margins(0.12)
        axes.grid(alpha=0.25)
        for row in (row for row in rows if row["case"] == case):
            label, marker, colour, size = STYLES[row["tool"]]
            legend[label] = axes.scatter(
                row["seconds"], row["perplexity"], size, colour, marker=marker
            )
    figure.supxlabel("seconds to fit")
    figure.supylabel("held-out perplexity (lower is better)")
    figure.legend(
        legend.values(), legend.keys(), loc="outside upper center", ncols=3 if across < 3 else 6
    )
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
