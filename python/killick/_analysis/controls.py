"""What a comparison holds fixed, and how."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from killick import _core
from killick._analysis import least_squares
from killick._analysis.covariates import Covariate
from killick._analysis.least_squares import Block, Contrast, Problem
from killick._analysis.sample import Sample, count_distinct
from killick._analysis.shares import Floats, Integers
from killick._core import KillickError

NOTHING_FIXED = "Nothing is held fixed, so a result may be due to other ways in which texts differ"

# A level for each year assumes nothing about the years, where a line would assume a steady change.
# It needs about so many clusters at each value, or it would use up the evidence.
_CLUSTERS_FOR_A_LEVEL = 5
_MOST_LEVELS_OF_A_NUMBER = 400


class Controls:
    """Covariates as columns of a design. The sample must not change afterwards."""

    def __init__(self, given: Sequence[Covariate], sample: Sample) -> None:
        self._given = given
        self._usable = sample.usable
        self._clusters = sample.clusters[sample.usable]
        self._arrange(levels_for_numbers=True)

    def _arrange(self, levels_for_numbers: bool) -> None:
        self.blocks: list[Block] = []
        self._phrases: list[str] = []
        self._has_levels_for_numbers = False
        for covariate in self._given:
            values = covariate.values[self._usable]
            if covariate.levels is None:
                self._add_numbers(covariate.name, values, levels_for_numbers)
            else:
                levels, codes = np.unique(values, return_inverse=True)
                self._add_levels(covariate.name, codes, len(levels))

    def _add_levels(self, name: str, codes: Integers, count: int) -> None:
        if count > _core.MAX_DESIGN_COLUMNS:
            raise KillickError(
                f"the column {name!r} has {count:,} values, over the limit of "
                f"{_core.MAX_DESIGN_COLUMNS:,} levels; is it an id?"
            )
        self.blocks.append(least_squares.indicators(codes - 1, count - 1))
        self._phrases.append(f"{name} ({count:,} {'level' if count == 1 else 'levels'})")

    def _add_numbers(self, name: str, numbers: Floats, may_have_levels: bool) -> None:
        if may_have_levels and (numbers == np.round(numbers)).all():
            levels, codes = np.unique(numbers, return_inverse=True)
            count = len(levels)
            pairs = count_distinct(self._clusters * count + codes)
            if count <= min(_MOST_LEVELS_OF_A_NUMBER, pairs / _CLUSTERS_FOR_A_LEVEL):
                self._has_levels_for_numbers = True
                self._add_levels(name, codes, count)
                return
        self.blocks.append(least_squares.dense(numbers - np.median(numbers)))
        self._phrases.append(f"{name} (as a straight line)")

    def solve(
        self, problem: Problem, own: Sequence[Block], contrasts: Sequence[Contrast]
    ) -> list[_core.ContrastEstimate]:
        """Numbers become lines if their levels would leave something that cannot be estimated."""
        found = problem.solve(least_squares.side_by_side(own, self.blocks), contrasts)
        if self._has_levels_for_numbers and any(map(is_collinear, found)):
            self._arrange(levels_for_numbers=False)
            return self.solve(problem, own, contrasts)
        return found

    @property
    def names(self) -> str:
        return ", ".join(covariate.name for covariate in self._given)

    @property
    def sentence(self) -> str:
        return f"Held fixed: {', '.join(self._phrases)}" if self._given else NOTHING_FIXED


def is_collinear(found: _core.ContrastEstimate) -> bool:
    return found.support == _core.Support.collinear
