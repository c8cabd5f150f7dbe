"""Curves on logarithmic axes, drawn and printed from the same numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from measures import print_table


@dataclass
class Panel:
    title: str
    x_label: str
    xs: Sequence[float]
    curves: Mapping[str, Sequence[float]]

    def slope(self, name: str) -> float:
        return float(np.polyfit(np.log(self.xs), np.log(self.curves[name]), 1)[0])


def show(
    panels: Sequence[Panel],
    across: int,
    path: Path,
    one_legend: bool = False,
    one_scale: bool = False,
) -> None:
    down = math.ceil(len(panels) / across)
    figure = Figure(figsize=(3.6 * across, 0.3 + 3 * down), layout="constrained")
    for position, panel in enumerate(panels, 1):
        print_table(
            panel.title,
            [panel.x_label, *(f"{x:g}" for x in panel.xs), "slope"],
            (
                [
                    name,
                    *(f"{y:.3g}" if y < 999 else f"{y:,.0f}" for y in ys),
                    f"{panel.slope(name):.2f}",
                ]
                for name, ys in panel.curves.items()
            ),
        )
        shared = figure.axes[0] if one_scale and figure.axes else None
        axes = figure.add_subplot(down, across, position, xscale="log", yscale="log", sharey=shared)
        for (name, ys), marker in zip(panel.curves.items(), "osD^vPX*", strict=False):
            label = name if one_legend else f"{name} (slope {panel.slope(name):.2f})"
            axes.plot(panel.xs, ys, marker=marker, markersize=4, label=label)
        axes.set_title(panel.title, fontsize=10)
        axes.set_xlabel(panel.x_label)
        axes.set_xticks(panel.xs, [f"{x:g}" for x in panel.xs], fontsize=8)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.25)
        if not one_legend:
            axes.legend(fontsize=8)
        elif position == 1:
            figure.legend(loc="outside upper center", ncols=len(panel.curves))
    figure.savefig(path, dpi=90)
