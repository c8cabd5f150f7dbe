"""A sheet, whatever kind of workbook it came from. Rows and columns count from 0."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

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
        self.filled_rows = 0
        self.extent = Area(0, 0, -1, -1)
        """The smallest area that holds every filled cell."""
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

    def count_filled(self, area: Area, cells: int) -> None:
        """Takes in the next rows that hold something."""
        old = self.extent if self.filled_cells else area
        self.extent = Area(
            top=min(old.top, area.top),
            left=min(old.left, area.left),
            bottom=max(old.bottom, area.bottom),
            right=max(old.right, area.right),
        )
        self.filled_cells += cells
        self.filled_rows += area.bottom - area.top + 1

    @property
    def is_too_sparse(self) -> bool:
        return self.extent.size > max(_FREE_CELLS, _CELLS_FOR_EACH_FILLED * self.filled_cells)

    @property
    def last_cell(self) -> str:
        return str(xl_rowcol_to_cell(self.extent.bottom, self.extent.right))
