"""Documents and their columns, from wherever those are, as a data frame."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from killick._core import KillickError
from killick._io.cells import EXACT_IN_A_DOUBLE, PLAIN_NUMBER
from killick._io.documents import Paths, as_paths
from killick._io.metadata.describing import Describer, Metadata
from killick._io.options import ReadOptions
from killick._io.streams import log

_LAYOUT = ("header", "delimiter", "quote", "sheet", "encoding", "format")


def _typed(cells: Sequence[str]) -> Sequence[Any]:
    """Numbers if all the cells are plain ones, as the command takes them. Empty cells are None."""
    present = {*cells} - {""}
    if all(PLAIN_NUMBER.fullmatch(c) and abs(float(c)) < EXACT_IN_A_DOUBLE for c in present):
        kind = int if all(cell.lstrip("+-").isdecimal() for cell in present) else float
        if len({*map(kind, present)}) == len(present):  # The versions 1.1 and 1.10 stay apart.
            return [kind(cell) if cell else None for cell in cells]
    return [cell or None for cell in cells]


def read_table(
    paths: Paths,
    text: str | int | None = None,
    id: str | int | None = None,
    *,
    columns: Iterable[str] = (),
    name_pattern: str | None = None,
    metadata: str | os.PathLike[str] | None = None,
    join: str | None = None,
    where: str | Iterable[str] = (),
    **layout: Any,
) -> Any:
    """Read documents into a data frame, with columns from their names or from another table.

    Documents whose name does not fit, or that the other table has no row for, are counted in the
    logger ``killick`` at level WARNING. Their cells are missing.

    Parameters
    ----------
    paths : path or iterable of paths
        Files, folders or archives, as in `read_documents`.
    text : str or int, optional
        A table's column of texts, as in `read_documents`.
    id : str or int, optional
        The column that names each row, as in `read_documents`.
    columns : list of str, optional
        Further columns of the input to keep.
    name_pattern : str, optional
        Takes columns from the names of files and folders, as in ``"{country}_{meeting}_{year}"``.
    metadata : str or path, optional
        A table with more columns. Its column named ``id``, or else its first, holds the documents'
        ids or the names of their files. Two rows with one key are an error.
    join : str, optional
        Matches the rows of `metadata` by this column, which the documents have too.
    where : str or list of str, optional
        Conditions that a document must meet, such as ``"year>=1990"``.
    **layout
        `header`, `delimiter`, `quote`, `sheet`, `encoding` and `format`, as in `read_documents`.

    Returns
    -------
    pandas.DataFrame
        The columns ``id`` and ``text``, and then those of the pattern, of the other table and of
        `columns`. A column whose cells are all plain numbers holds numbers.

    Examples
    --------
    >>> import pathlib, tempfile, killick
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for name in ("Kenya_1995.txt", "Peru_1980.txt"):
    ...         _ = pathlib.Path(folder, name).write_text("We thank the Assembly.")
    ...     frame = killick.read_table(folder, name_pattern="{country}_{year}", where="year>1990")
    >>> frame[["country", "year"]].values.tolist()
    [['Kenya', 1995]]
    """
    import pandas

    if unknown := layout.keys() - {*_LAYOUT}:
        raise KillickError(f"read_table has no option named {min(unknown)!r}")
    options = ReadOptions(
        text=None if text is None else str(text),
        id=None if id is None else str(id),
        note=log,
        **layout,
    )
    conditions = (where,) if isinstance(where, str) else tuple(where)
    described_by = Metadata(name_pattern, Path(metadata) if metadata else None, join, conditions)
    wanted = [("`columns`", name) for name in ([columns] if isinstance(columns, str) else columns)]
    describer = Describer(described_by, wanted, log, every_column=True)
    records = [*describer.read(as_paths(paths), options)]
    table: dict[str, Sequence[Any]] = {
        "id": [record.id for record in records],
        "text": [record.text for record in records],
    }
    for place, name in enumerate(describer.columns):
        table.setdefault(name, _typed([record.further[place].strip() for record in records]))
    return pandas.DataFrame(table)
