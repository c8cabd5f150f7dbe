"""What every result that is a table can do."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

_ROWS_SHOWN = 60


def columns_of_records(records: Sequence[Any], kind: Any) -> dict[str, Any]:
    """The records are named tuples or data classes of that kind."""
    names = getattr(kind, "_fields", None) or [field.name for field in dataclasses.fields(kind)]
    return {name: [getattr(record, name) for record in records] for name in names}


def _text_of(cell: Any) -> str:
    if isinstance(cell, list | tuple):
        return ", ".join(map(_text_of, cell))
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    return f"{cell:.3g}" if isinstance(cell, float) and abs(cell) < 1000 else str(cell)


def html_table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    def line(tag: str, cells: Iterable[Any]) -> str:
        # A notebook would otherwise set the text between two dollar signs as mathematics.
        texts = (escape(_text_of(cell)).replace("$", "<span>$</span>") for cell in cells)
        inner = "".join(
            f'<{tag} style="text-align:left;white-space:nowrap">{text}</{tag}>' for text in texts
        )
        return f"<tr>{inner}</tr>"

    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead>{line("th", header)}</thead>'
        f"<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
    )


class Tabular:
    """A subclass has `columns`, or else `_columns` if they are not for users to call."""

    def _columns(self) -> dict[str, Any]:
        return self.columns()  # type: ignore[attr-defined,no-any-return]

    def _shown_columns(self) -> dict[str, Any]:
        return self._columns()

    def to_frame(self) -> Any:
        """Give the result as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each of the result's rows.
        """
        import pandas

        return pandas.DataFrame(self._columns())

    def _repr_html_(self) -> str:
        columns = self._shown_columns()
        size = len(next(iter(columns.values()), ()))
        rows = zip(*(column[:_ROWS_SHOWN] for column in columns.values()), strict=True)
        rest = f"<p>These are the first {_ROWS_SHOWN} of {size:,} rows. to_frame() has all.</p>"
        return html_table(columns, rows) + (rest if size > _ROWS_SHOWN else "")
