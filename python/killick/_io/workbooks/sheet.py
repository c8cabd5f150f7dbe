"""A sheet, whatever kind of workbook it came from. Rows and columns count from 0."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Any, NamedTuple

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384

# Values are held as a full rectangle, which one stray cell can make enormous. Any rectangle up to
# the first size is cheap, and even a survey with many skipped questions fills one cell in 40.
_FREE_CELLS = 5_000_000
_CELLS_FOR_EACH_FILLED = 40


class Area(NamedTuple):
    """A rectangle of cells, with its last row and column included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def size(self) -> int:
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)


class DeclaredTable(NamedTuple):
    """What a spreadsheet makes with Insert > Table."""

    area: Area
    has_header: bool
    totals_rows: int


class Sheet(ABC):
    """What is known before the values are loaded, so that a sheet can be passed over or refused."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.filled_cells = 0
        self.filled_rows: set[int] = set()
        self.filled_columns: set[int] = set()
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.merges: list[Area] = []
        self.tables: list[DeclaredTable] = []
        self.number_formats: defaultdict[int, dict[int, str]] = defaultdict(dict)
        """By column and then by row, for the numbers that have one."""
        self.formulas: defaultdict[int, set[int]] = defaultdict(set)
        """The rows of each column that hold a formula."""
        self.uncalculated: defaultdict[int, set[int]] = defaultdict(set)
        """Those of them that were saved without a result. Known once the values are loaded."""

    @abstractmethod
    def load(self) -> list[list[Any]]:
        """The values within `extent`, row by row. An empty cell is the empty string."""

    @functools.cached_property
    def rows(self) -> list[list[Any]]:
        return self.load()

    @functools.cached_property
    def extent(self) -> Area:
        """The smallest area that holds every filled cell."""
        rows, columns = self.filled_rows, self.filled_columns
        return Area(min(rows), min(columns), max(rows), max(columns))

    @property
    def is_too_sparse(self) -> bool:
        return self.extent.size > max(_FREE_CELLS, _CELLS_FOR_EACH_FILLED * self.filled_cells)
