"""The columns that set each topic apart. include/killick/markers.h states the tests."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._analysis import saving, tables
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._base.public import public
from killick._base.tabular import columns_of_records
from killick._io import output_kinds
from killick._results import Rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = ("log_ratio", "low", "high", "p", "q")


@public
class Marker(NamedTuple):
    """How much more one topic uses a word, gene or peak than the other topics do.

    Attributes
    ----------
    topic : int
        The topic's id.
    name : str
        The topic's name.
    word : str
        The name of the column.
    column : int
        Its position in `vocabulary_`, since two genes may have one symbol.
    log_ratio : float
        The natural logarithm of its rate in this topic over its rate in all the others together.
    low, high : float
        The interval for that.
    p : float
        The chance of so large a difference, either way, if the two rates were the same.
    q : float
        The same, adjusted for every test in the result. Of the rows whose q is below 0.05, about
        5% at most are false.
    """

    topic: int
    name: str
    word: str
    column: int
    log_ratio: float
    low: float
    high: float
    p: float
    q: float


@public
@dataclass(eq=False)
class Markers(saving.Drawable):
    """Each topic's distinctive columns, from `TopicModel.markers`.

    Attributes
    ----------
    rows : list of Marker
        One for each topic and each column that five documents hold. Within a topic, the row whose
        interval starts highest comes first.
    confidence : float
        That of the intervals.
    method : str
        How the figures were found, in sentences for a paper.
    warnings : list of str
        Reasons for caution, as other results have. At present there are none.
    """

    _COMMAND: ClassVar[str] = "markers"
    _KIND: ClassVar[output_kinds.Kind] = output_kinds.MARKERS

    confidence: float
    method: str
    _topics: list[tuple[int, str]] = field(repr=False)
    _vocabulary: Sequence[str] = field(repr=False)
    _tested: NDArray[np.int64] = field(repr=False)
    _figures: dict[str, NDArray[np.float64]] = field(repr=False)
    """Each is tested columns x topics."""
    warnings: list[str] = field(default_factory=list, repr=False)

    @functools.cached_property
    def rows(self) -> list[Marker]:
        """Every test. With millions of them, `top` and `to_frame` are far quicker."""
        return self._rows_of(self.columns())

    def top(self, n: int = 10) -> Rows[Marker]:
        """List each topic's clearest markers.

        Parameters
        ----------
        n : int, default=10
            The most for each topic.

        Returns
        -------
        list of Marker
            Columns that the topic uses more, and whose q passes the confidence level.
        """
        return Rows(Marker, self._rows_of(self._selected(checks.whole("n", n, 1))))

    def columns(self) -> dict[str, Any]:
        """Give the rows as columns.

        Returns
        -------
        dict of str to sequence
            A column for each field of `Marker`.
        """
        return self._selected(None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the markers as a table or a figure.

        Parameters
        ----------
        path : str or path
            The suffix chooses a table of every row (.csv, .tsv or .parquet), a table of the top
            ones (.tex), or the volcano plots (.svg or .png).
        """
        saving.save(self, path)

    def _selected(self, most: int | None) -> dict[str, Any]:
        chosen = []
        for place in range(len(self._topics)):
            ratio, low, q = (self._figures[name][:, place] for name in ("log_ratio", "low", "q"))
            own = np.flatnonzero((ratio > 0) & (q < 1 - self.confidence) | (most is None))
            chosen.append(own[np.argsort(-low[own], kind="stable")[:most]])
        places = np.repeat(np.arange(len(chosen)), [*map(len, chosen)])
        rows = np.concatenate(chosen)
        ids, names = zip(*self._topics, strict=True)
        return {
            "topic": np.array(ids)[places],
            "name": np.array(names, object)[places].tolist(),
            "word": np.array(self._vocabulary, object)[self._tested[rows]].tolist(),
            "column": self._tested[rows],
        } | {name: self._figures[name][rows, places] for name in _FIGURES}

    @staticmethod
    def _rows_of(columns: dict[str, Any]) -> list[Marker]:
        return [
            *map(
                Marker,
                *(own if isinstance(own, list) else own.tolist() for own in columns.values()),
            )
        ]

    def _shown_columns(self) -> dict[str, Any]:
        return columns_of_records(self.top(3), Marker)

    def _table(self) -> tables.Table:
        return tables.of_markers(self)

    def _figure(self) -> Figure:
        from killick._analysis import model_figures

        return model_figures.of_markers(self)


def of_model(
    model: FittedModel, data: Any, topics: Iterable[int | str] | None, confidence: float
) -> Markers:
    confidence, places = checks.chance("confidence", confidence), model.places_of(topics)
    core = model.core
    documents, tested, figures = _core.find_markers(
        core, model.store(data), confidence, model.workers()
    )
    if topics is not None:
        figures = {name: values[:, places] for name, values in figures.items()}
    method = (
        f"Each of {len(tested):,} columns was regressed on the topic proportions of {documents:,} "
        "rows, which were estimated without it. Ratios compare a topic with all the others. "
        f"The {100 * confidence:g}% intervals allow for overdispersion and take the rows as "
        "independent, and q is adjusted by Benjamini and Hochberg's method."
    )
    named = [*zip(core.ids, core.names, strict=True)]
    return Markers(
        confidence, method, [named[j] for j in places], model.vocabulary, tested, figures
    )
