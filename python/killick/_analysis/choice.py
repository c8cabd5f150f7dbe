"""The choice of the number of topics."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from killick import _core
from killick._base import checks
from killick._base.public import public
from killick._base.tabular import Tabular, columns_of_records
from killick._core import KillickError
from killick._io import output, output_kinds
from killick._results import warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = output.FIGURES + output.TABLES


@public
class Candidate(NamedTuple):
    """The scores of one number of topics in `choose_k`. Higher is better for all four.

    Attributes
    ----------
    k : int
        The number of topics.
    log_likelihood : float
        The mean log-likelihood of a held-out token, given half of its document.
    coherence : float
        How much each topic's top words occur together, as in `Evaluation`.
    distinctiveness : float
        The share of distinct words among the top ten of all the topics.
    stability : float
        The topics' mean similarity to those that half of the documents give.
    """

    k: int
    log_likelihood: float
    coherence: float
    distinctiveness: float
    stability: float


@public
@dataclass(frozen=True)
class Choice(Tabular):
    """The number of topics that `choose_k` recommends, and why.

    Attributes
    ----------
    recommended : int
        The number of topics. It may lie between the values that were asked for.
    reason : str
        Why it was chosen.
    candidates : list of Candidate
        The scores of each number that was tried.
    unigram_log_likelihood : float
        The log-likelihood that word frequencies alone give, which a useful model beats.
    """

    recommended: int
    reason: str
    candidates: list[Candidate]
    unigram_log_likelihood: float

    def _columns(self) -> dict[str, Any]:
        return columns_of_records(self.candidates, Candidate)

    def plot(self) -> Figure:
        """Draw the scores against the number of topics.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that `save` writes.
        """
        from killick._analysis import figures

        return figures.drawn(lambda: figures.of_choice(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the scores as a figure or a table.

        Parameters
        ----------
        path : str or path
            The suffix chooses a figure (.svg or .png) or a table (.csv, .tsv or .parquet).
        """
        output.check_destination(Path(path), [], output_kinds.CHOICE)
        write(self, Path(path))


def write(choice: Choice, path: Path) -> None:
    """The caller has checked the destination."""
    if output.kind_of(path, SUFFIXES) in output.FIGURES:
        from killick._analysis import figures

        figures.save(lambda: figures.of_choice(choice), path, "choose-k")
    else:
        with output.table_writer(path) as write_rows:
            write_rows(output.columns_of(Candidate._fields, choice.candidates))


def sweep(
    documents: _core.StoredCorpus,
    values: Iterable[int] | None,
    options: _core.FitOptions,
    workers: _core.Workers,
) -> Choice:
    if values is not None and not isinstance(values, Iterable):
        raise KillickError(f"the values of k must be a list or a range, not {values!r}")
    some = () if values is None else itertools.islice(values, _core.MAX_TOPICS)
    asked = [checks.whole("k", k, 1, _core.MAX_TOPICS) for k in some]
    if values is not None and not asked:
        raise KillickError("there are no values of k to try")
    found = _core.choose_k(documents, asked, options, workers)
    candidates = [
        Candidate(c.topics, c.log_likelihood, c.coherence, c.distinctiveness, c.stability)
        for c in found.candidates
    ]
    if lost := sorted(set(asked) - {candidate.k for candidate in candidates}):
        warn(f"these documents cannot give {lost[0]} topics, so it and any larger k are left out")
    return Choice(found.recommended, found.reason, candidates, found.unigram_log_likelihood)
