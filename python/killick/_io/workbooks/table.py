"""The table on a sheet: which rows are documents, and which columns may be read."""

from __future__ import annotations

import datetime
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from killick._core import KillickError
from killick._io import layout
from killick._io.cells import ShownNumber, cell_text, common_type, lossless_type
from killick._io.layout import MOST_TITLE_ROWS, plain_name
from killick._io.options import ReadOptions
from killick._io.streams import Source
from killick._io.table import Annotator, Documents, Table
from killick._io.workbooks import copying
from killick._io.workbooks.choice import find_sheet
from killick._io.workbooks.number_formats import format_number, is_for_amounts, without_loss
from killick._io.workbooks.xlsx import XlsxSheet

_MOST_LISTED = 10
_DATES_AND_TIMES = (datetime.date, datetime.time)


def _as_text(value: Any) -> str:
    """A date is in ISO form however it is shown, since 01/02/2024 could be either of two days."""
    if type(value) is float:  # A spreadsheet shows no more digits than these.
        return cell_text(value if value.is_integer() else float(f"{value:.15g}"))
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _with_its_type(value: Any) -> Any:
    if isinstance(value, (str, float, bool, *_DATES_AND_TIMES)):
        return None if value == "" else value
    return _as_text(value)


def _type_of(value: Any) -> type:
    return type(value) if isinstance(value, _DATES_AND_TIMES) else lossless_type(value)


class SheetTable(Table):
    """Rows and columns are the sheet's own, from 0."""

    has_columns = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._name, self._options = source, source.name, options
        self._sheet = find_sheet(source, options)
        self._top, self._left, self._bottom, self._right = self._sheet.extent
        self._columns, options = self._shown_columns(options)
        rows, options = self._rows_of_table(options)
        self._grid = layout.Grid(self._rows_as_text(rows), source.name, options)
        self.names, self.has_header = self._grid.names, self._grid.header_line is not None
        self.header_rows = self._grid.header_rows
        self._header_row = None if self._grid.header_line is None else self._grid.header_line - 1
        self._text_column = self._columns[self._grid.columns.text]

    def _note(self, message: str) -> None:
        self._options.note(f"{self._name}: {message}")

    def _shown_columns(self, options: ReadOptions) -> tuple[list[int], ReadOptions]:
        """A hidden column is read only if an option names it. Numbers count hidden columns too."""
        every, top = range(self._left, self._right + 1), self._sheet.rows[:MOST_TITLE_ROWS]
        headings = {
            column: {plain_name(_as_text(row[column - self._left])) for row in top}
            for column in every
        }
        # A header such as 2024 comes before the column of that number.
        first_row = {plain_name(_as_text(value)) for value in top[0]}
        numbered = {
            name: every[int(name) - 1]
            for name in options.named_columns
            if name.isdecimal() and 1 <= int(name) <= len(every) and name not in first_row
        }
        hidden = self._sheet.hidden_columns.intersection(every) - set(numbered.values())
        unmet = {plain_name(name) for name in options.named_columns if name not in numbered}
        unmet.difference_update(*(headings[column] for column in every if column not in hidden))
        hidden = {column for column in hidden if unmet.isdisjoint(headings[column])}
        if not hidden:
            return [*every], options
        letters = [xl_col_to_name(column) for column in sorted(hidden)]
        listed = ", ".join(letters[:_MOST_LISTED]) + (", …" if len(letters) > _MOST_LISTED else "")
        self._note(f"passed over hidden columns ({listed}); unhide one to read it")
        shown = [column for column in every if column not in hidden]

        def renumbered(name: Any) -> Any:
            return str(shown.index(numbered[name]) + 1) if name in numbered else name

        further = tuple((option, renumbered(name)) for option, name in options.further)
        text, id_ = renumbered(options.text), renumbered(options.id)
        return shown, replace(options, text=text, id=id_, further=further)

    def _rows_of_table(self, options: ReadOptions) -> tuple[list[int], ReadOptions]:
        """Without totals, or the rows above the header of a table that the workbook declares."""
        rows = [*range(self._top, self._bottom + 1)]
        totals = {self._bottom} if self._ends_in_totals() else set()
        for area, has_header, totals_rows in self._sheet.tables:
            if 2 * area.size <= self._sheet.filled_cells or area.top not in rows:
                continue  # It is a small table beside ours.
            totals |= {row for row in rows if area.bottom - totals_rows < row <= area.bottom}
            if has_header and options.header is not False:
                if area.top > self._top:
                    self._note(f"the table starts below row {area.top + 1}")
                rows = [self._row_with_names(area.top), *range(area.top + 1, self._bottom + 1)]
                options = replace(options, header=True)
            break
        if totals:
            self._note(f"row {min(totals) + 1:,} holds totals, and is no document")
        return [row for row in rows if row not in totals], options

    def _row_with_names(self, header: int) -> int:
        """A row of short codes may stand above the header, and the options may use either."""
        wanted = {plain_name(name) for name in self._options.named_columns if not name.isdecimal()}
        for row in range(header, self._top - 1, -1):
            if wanted <= {plain_name(str(cell)) for cell in self._sheet.rows[row - self._top]}:
                return row
        return header

    def _ends_in_totals(self) -> bool:
        """Whether the last row holds numbers and at most a label, and is marked as a sum."""
        filled = [value for value in self._sheet.rows[-1] if value != ""]
        labels = [value for value in filled if not isinstance(value, float)]
        # A label in front is the name of the sum. Anywhere else it may be a document.
        if labels not in ([], filled[:1]) or labels == filled:
            return False
        if labels and layout.TOTAL.fullmatch(str(labels[0])):
            return True
        last, formulas = self._bottom, self._sheet.formulas.values()
        starts_formulas = any(last in rows and last - 1 not in rows for rows in formulas)
        return starts_formulas and all(len(str(label).split()) == 1 for label in labels)

    def _rows_as_text(self, rows: Sequence[int]) -> layout.NumberedRows:
        """Enough to find the header and the text by. Formats are applied to what is then read."""
        places = [column - self._left for column in self._columns]
        for count, row in enumerate(rows):
            values = self._sheet.rows[row - self._top]
            # Below the rows that may be a header, 17.0 serves as well as 17, and is much quicker.
            as_text = cell_text if count < layout.SAMPLE_ROWS else str
            yield row + 1, [as_text(values[place]) for place in places]

    def _document_rows(self, keep_blank: bool, skip_hidden: bool) -> list[int]:
        header_merges = [area for area in self._sheet.merges if area.top == self._header_row]
        below_header = max((area.bottom + 1 for area in header_merges), default=0)
        rows = [line - 1 for line, _ in self._grid.numbered_rows(keep_blank) if line > below_header]
        hidden = self._sheet.hidden_rows.intersection(rows)
        if hidden and skip_hidden:
            self._note(
                f"passed over rows that are hidden or filtered out ({len(hidden):,}); "
                "unhide them to read them"
            )
            return [row for row in rows if row not in hidden]
        if hidden:
            self._note(
                f"rows that are hidden or filtered out were read too ({len(hidden):,}); "
                "delete them to leave them out"
            )
        return rows

    @functools.cached_property
    def _merged_into(self) -> dict[int, dict[int, int]]:
        """By column, for each row that a merge from above covers, the row that holds the value."""
        merged_into: dict[int, dict[int, int]] = defaultdict(dict)
        for top, left, bottom, _ in self._sheet.merges:
            if top >= self._top and self._left <= left <= self._right:
                for row in range(top + 1, min(bottom, self._bottom) + 1):
                    if row in merged_into[left]:  # Only a damaged file has merges that overlap.
                        break
                    merged_into[left][row] = top
        return merged_into

    def _values(self, column: int, rows: Sequence[int], format_amounts: bool) -> list[Any]:
        if merged_into := self._merged_into[column]:
            rows = [merged_into.get(row, row) for row in rows]
        if uncalculated := self._sheet.uncalculated[column].intersection(rows):
            raise KillickError(
                f"{self._name}: the formula in {xl_rowcol_to_cell(min(uncalculated), column)} was "
                "saved without its result; open the workbook in a spreadsheet, recalculate it and "
                "save it"
            )
        cells, formats = self._sheet.rows, self._sheet.number_formats[column]
        values = [cells[row - self._top][column - self._left] for row in rows]
        for place, value in enumerate(values):
            if type(value) in (float, int):
                values[place], code = float(value), formats.get(rows[place])
                if code and math.isfinite(value) and (format_amounts or not is_for_amounts(code)):
                    values[place] = ShownNumber(value, format_number(float(value), code))
        return values

    def _texts(self, column: int, rows: Sequence[int]) -> list[str]:
        values = self._values(column, rows, format_amounts=True)
        return [value if type(value) is str else _as_text(value) for value in values]

    def _document_texts(self, rows: Sequence[int]) -> list[str]:
        texts, title = self._texts(self._text_column, rows), self._grid.columns.title
        if title is None:
            return texts
        return [*map(layout.titled, self._texts(self._columns[title], rows), texts)]

    def documents(self) -> Documents:
        rows = self._document_rows(keep_blank=False, skip_hidden=self._options.skip_hidden_rows)
        _, id_, further, _ = self._grid.columns
        ids: Any = itertools.repeat(None) if id_ is None else self._texts(self._columns[id_], rows)
        columns = [self._texts(self._columns[place], rows) for place in further]
        cells = zip(*columns, strict=True) if further else itertools.repeat(())
        return zip(ids, self._document_texts(rows), cells, strict=False)

    @functools.cached_property
    def _texts_and_columns(self) -> tuple[list[str], list[list[Any]]]:
        """For another kind of file, which could not hide a row."""
        rows = self._document_rows(keep_blank=True, skip_hidden=True)
        columns = (self._values(column, rows, format_amounts=False) for column in self._columns)
        typed = [without_loss([*map(_with_its_type, column)]) for column in columns]
        return self._document_texts(rows), typed

    def rows(self) -> Iterator[tuple[str, Sequence[Any]]]:
        texts, columns = self._texts_and_columns
        return zip(texts, zip(*columns, strict=True), strict=True)

    def types(self) -> list[type]:
        return [common_type({*map(_type_of, column)}) for column in self._texts_and_columns[1]]

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        if path.suffix.lower() != (".xlsm" if self._source.suffix == ".xlsm" else ".xlsx"):
            return False
        if not isinstance(self._sheet, XlsxSheet):
            self._note(
                "only the table's values are written; save it as xlsx first to keep its formats, "
                "formulas and other sheets"
            )
            return False
        rows = self._document_rows(keep_blank=True, skip_hidden=False)
        texts = self._document_texts(rows)
        batches = annotator.annotate((text, [row]) for text, row in zip(texts, rows, strict=True))
        additions = copying.Additions(
            names=annotator.names,
            header_row=self._header_row,
            text_column=self._text_column,
            cells={row: added for batch in batches for (row,), added in batch},
            heading_at=lambda row, column: self._texts(column, [row])[0],
        )
        copying.write_copy(self._sheet, additions, self._name, path)
        return True
