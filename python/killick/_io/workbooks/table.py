"""The table on a sheet: which rows are documents, and which columns may be read."""

from __future__ import annotations

import dataclasses
import datetime
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from killick._core import KillickError
from killick._io import layout
from killick._io.cells import cell_text
from killick._io.layout import TableOptions, Texts, plain_name
from killick._io.streams import Note
from killick._io.workbooks.choice import LoadedSheet
from killick._io.workbooks.number_formats import format_number, is_for_amounts
from killick._io.workbooks.numbers import ShownNumber, without_loss

_TOTAL = re.compile(r"\s*(grand |sub)?totals?:?\s*", re.IGNORECASE)
_ROWS_THAT_MAY_NAME_A_COLUMN = 20
_MOST_LISTED = 10


def _as_text(value: Any) -> str:
    """A date is in ISO form however it is shown, since 01/02/2024 could be either of two days."""
    if type(value) is float:  # A spreadsheet shows no more digits than these.
        return cell_text(value if value.is_integer() else float(f"{value:.15g}"))
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _named_columns(options: TableOptions) -> list[str]:
    wanted = [options.text, options.id, *(column for _, column in options.further)]
    return [column for column in wanted if column is not None]


class SheetTable:
    """It can be read once. Rows and columns are the sheet's own, from 0."""

    def __init__(self, loaded: LoadedSheet, name: str, options: TableOptions, note: Note) -> None:
        self.sheet, self._rows = loaded
        self._name, self._note, self._every_column = name, note, options.every_column
        self._skip_hidden_rows = options.skip_hidden_rows or options.every_column
        self._top, self._left = self.sheet.extent.top, self.sheet.extent.left
        self.columns, options = self._shown_columns(options)
        rows, options = self._rows_of_table(options)
        self._merged_into = self._vertical_merges()
        self._grid = layout.Grid(self._records(rows), name, options, note)
        self.names = self._grid.names
        self.header_row = None if self._grid.header_line is None else self._grid.header_line - 1
        self.text_column = self.columns[self._grid.columns.text]

    def _shown_columns(self, options: TableOptions) -> tuple[list[int], TableOptions]:
        """A hidden column is read only if an option names it. Numbers count hidden columns too."""
        every = range(self._left, self.sheet.extent.right + 1)
        top = self._rows[:_ROWS_THAT_MAY_NAME_A_COLUMN]
        # A header such as 2024 comes before the column of that number.
        headings = {plain_name(_as_text(value)) for value in self._rows[0]}
        numbered = {
            name: every[int(name) - 1]
            for name in _named_columns(options)
            if name.isdecimal() and 1 <= int(name) <= len(every) and name not in headings
        }
        names = {plain_name(name) for name in _named_columns(options) if name not in numbered}

        def is_among(column: int, wanted: set[str]) -> bool:
            return any(plain_name(_as_text(row[column - self._left])) in wanted for row in top)

        hidden = self.sheet.hidden_columns.intersection(every) - set(numbered.values())
        if hidden:
            visible = [column for column in every if column not in hidden]
            unmet = {name for name in names if not any(is_among(c, {name}) for c in visible)}
            hidden = {column for column in hidden if not is_among(column, unmet)}
        if not hidden:
            return [*every], options
        letters = [xl_col_to_name(column) for column in sorted(hidden)]
        listed = ", ".join(letters[:_MOST_LISTED]) + (", …" if len(letters) > _MOST_LISTED else "")
        self._note(f"{self._name}: passed over hidden columns ({listed}); unhide one to read it")
        columns = [column for column in every if column not in hidden]

        def renumbered(name: Any) -> Any:
            return str(columns.index(numbered[name]) + 1) if name in numbered else name

        return columns, dataclasses.replace(
            options,
            text=renumbered(options.text),
            id=renumbered(options.id),
            further=tuple((option, renumbered(name)) for option, name in options.further),
        )

    def _rows_of_table(self, options: TableOptions) -> tuple[list[int], TableOptions]:
        """Without totals, or the rows above the header of a table that the workbook declares."""
        rows = [*range(self._top, self.sheet.extent.bottom + 1)]
        totals = {rows[-1]} if self._ends_in_totals() else set()
        for area, has_header, totals_rows in self.sheet.tables:
            if 2 * area.size <= self.sheet.filled_cells or area.top not in rows:
                continue  # It is a small table beside ours.
            totals |= {row for row in rows if area.bottom - totals_rows < row <= area.bottom}
            if has_header and options.header is not False:
                header = self._row_with_names(area.top, options)
                if area.top > self._top:
                    self._note(f"{self._name}: the table starts below row {area.top + 1}")
                rows = [header, *(row for row in rows if row > area.top)]
                options = dataclasses.replace(options, header=True)
            break
        if totals:
            self._note(f"{self._name}: row {min(totals) + 1:,} holds totals, and is no document")
        return [row for row in rows if row not in totals], options

    def _row_with_names(self, header: int, options: TableOptions) -> int:
        """A row of short codes may stand above the header, and the options may use either."""
        wanted = {plain_name(name) for name in _named_columns(options) if not name.isdecimal()}
        for row in range(header, self._top - 1, -1):
            if wanted <= {plain_name(str(cell)) for cell in self._rows[row - self._top]}:
                return row
        return header

    def _ends_in_totals(self) -> bool:
        """Whether the last row holds numbers and at most a label, and is marked as a sum."""
        last = self.sheet.extent.bottom
        filled = [value for value in self._rows[-1] if value != ""]
        labels = [value for value in filled if not isinstance(value, float)]
        if len(labels) > 1 or len(labels) == len(filled):
            return False
        if labels and filled[0] == labels[0] and _TOTAL.fullmatch(str(labels[0])):
            return True
        starts_formulas = any(
            last in rows and last - 1 not in rows for rows in self.sheet.formulas.values()
        )
        # A label in front is the name of the sum. Anywhere else it may be a document.
        is_labelled = labels == filled[:1] and len(str(labels[0]).split()) == 1
        return starts_formulas and (not labels or is_labelled)

    def _vertical_merges(self) -> dict[tuple[int, int], int]:
        """For each cell that a merge from above covers, the row that holds the value."""
        merged_into = {}
        for top, left, bottom, _ in self.sheet.merges:
            if top >= self._top and self._left <= left <= self.sheet.extent.right:
                for row in range(top + 1, min(bottom, self.sheet.extent.bottom) + 1):
                    if (row, left) in merged_into:  # Only a damaged file has merges that overlap.
                        break
                    merged_into[row, left] = top
        return merged_into

    def _records(self, rows: Sequence[int]) -> layout.Records:
        """Enough to find the header and the text by. Formats are applied to what is then read."""
        places = [column - self._left for column in self.columns]
        for count, row in enumerate(rows):
            values = self._rows[row - self._top]
            # Below the rows that may be a header, 17.0 serves as well as 17, and is much quicker.
            as_text = cell_text if count < layout.SAMPLE_ROWS else str
            yield row + 1, [as_text(values[place]) for place in places]

    def document_rows(self, keep_blank: bool = False, skip_hidden: bool = False) -> Iterator[int]:
        header_merges = [area for area in self.sheet.merges if area.top == self.header_row]
        below_header = max((area.bottom + 1 for area in header_merges), default=0)
        hidden = 0
        for line, _ in self._grid.rows(keep_blank=keep_blank):
            if line - 1 >= below_header:
                is_hidden = line - 1 in self.sheet.hidden_rows
                hidden += is_hidden
                if not (is_hidden and skip_hidden):
                    yield line - 1
        if hidden and skip_hidden:
            self._note(
                f"{self._name}: passed over rows that are hidden or filtered out ({hidden:,}); "
                "unhide them to read them"
            )
        elif hidden:
            self._note(
                f"{self._name}: rows that are hidden or filtered out were read too ({hidden:,}); "
                "delete them to leave them out"
            )

    def _value(self, row: int, column: int, format_amounts: bool) -> Any:
        row = self._merged_into.get((row, column), row)
        if row in self.sheet.uncalculated.get(column, ()):
            raise KillickError(
                f"{self._name}: the formula in {xl_rowcol_to_cell(row, column)} was saved without "
                "its result; open the workbook in a spreadsheet, recalculate it and save it"
            )
        value = self._rows[row - self._top][column - self._left]
        if type(value) in (float, int):
            value, code = float(value), self.sheet.number_formats[column].get(row)
            if code and math.isfinite(value) and (format_amounts or not is_for_amounts(code)):
                return ShownNumber(value, format_number(value, code))
        return value

    def text_at(self, row: int, column: int) -> str:
        return _as_text(self._value(row, column, format_amounts=True))

    def values_of(self, column: int, rows: Sequence[int]) -> list[Any]:
        """The column's cells with their types, for another kind of file."""

        def typed(value: Any) -> Any:
            if isinstance(value, str | float | bool | datetime.date | datetime.time):
                return None if value == "" else value
            return _as_text(value)

        values = [typed(self._value(row, column, format_amounts=False)) for row in rows]
        return without_loss(values)

    def texts(self) -> Texts:
        chosen = self._grid.columns
        if self._every_column:
            rows = [*self.document_rows(skip_hidden=self._skip_hidden_rows)]
            columns = (self.values_of(column, rows) for column in self.columns)
            for row, values in zip(rows, zip(*columns, strict=True), strict=True):
                id_ = None if chosen.id is None else self.text_at(row, self.columns[chosen.id])
                cells = [*zip(self.names, values, strict=True)]
                yield id_, self.text_at(row, self.text_column), cells
            return
        places = [(place, self.columns[place]) for place in chosen.all]
        for row in self.document_rows(skip_hidden=self._skip_hidden_rows):
            yield chosen.pick({place: self.text_at(row, column) for place, column in places})
