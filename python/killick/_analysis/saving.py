"""Writes the result of a comparison as a table or a figure."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from killick._analysis import tables
from killick._base.tabular import Tabular
from killick._io import output
from killick._io.output_kinds import Kind

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (*output.TABLES, ".tex", *output.FIGURES)


class Result(Protocol):
    _COMMAND: ClassVar[str]
    _KIND: ClassVar[Kind]
    method: str
    warnings: list[str]

    def columns(self) -> dict[str, Any]: ...
    def _table(self) -> tables.Table: ...
    def _figure(self) -> Figure: ...


class Drawable(Tabular):
    """A result that is both a table and a figure."""

    def _figure(self) -> Figure:
        raise NotImplementedError

    def plot(self) -> Figure:
        """Draw the result.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that `save` writes. A notebook shows it, and you may change it.
        """
        from killick._analysis import figures

        return figures.drawn(self._figure)


def save(result: Result, path: str | os.PathLike[str]) -> None:
    output.kind_of(Path(path), SUFFIXES)
    output.check_destination(Path(path), [], result._KIND)
    write(result, Path(path))


def write(result: Result, path: Path) -> None:
    """The caller has checked the destination."""
    suffix = output.kind_of(path, SUFFIXES)
    if suffix in output.FIGURES:
        from killick._analysis import figures

        figures.save(result._figure, path, result._COMMAND)
    elif suffix == ".tex":
        with output.replacing(path) as file:
            file.write(tables.as_latex(result._table(), result.method, result.warnings))
    else:
        with output.table_writer(path) as write_rows:
            write_rows(result.columns())
