"""Every topic's share, regressed on a formula."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from killick import _core
from killick._analysis import covariates, curves, refits, saving, shares, statements, tables
from killick._analysis.collection import Collection
from killick._analysis.controls import is_collinear
from killick._analysis.covariates import Covariate
from killick._analysis.curves import CurvePoint
from killick._analysis.effects import Settings
from killick._analysis.fitted import FittedModel
from killick._analysis.least_squares import Design, Problem
from killick._analysis.listing import first_few
from killick._analysis.refits import Claim
from killick._analysis.sample import Sample
from killick._base.public import public
from killick._core import KillickError
from killick._io import output_kinds

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from killick._analysis.formulas import Formula, Terms


@public
class Coefficient(NamedTuple):
    """One term's coefficient for one topic. What cannot be estimated is NaN.

    Attributes
    ----------
    topic : int
        The topic's id.
    name : str
        The topic's name.
    term : str
        The term as formulaic names it, such as ``party[T.Republican]`` or ``Intercept``.
    estimate : float
        The change in the topic's share for one unit of the term, with the other terms held fixed.
    error : float
        Its standard error.
    low : float
        The lower end of its interval.
    high : float
        Its upper end.
    p : float
        Its two-sided p-value. The intercept is not tested.
    q : float
        That p-value adjusted for all the table's tests, by Benjamini and Hochberg's method.
    same_sign : float
        With `refits`, the share of them in which the estimate kept its sign.
    """

    topic: int
    name: str
    term: str
    estimate: float
    error: float
    low: float
    high: float
    p: float
    q: float
    same_sign: float = math.nan


@public
@dataclass
class Regression(saving.Drawable):
    """The topics' shares regressed on a formula, as `TopicModel.regress` gives them.

    Attributes
    ----------
    rows : list of Coefficient
        One for each topic and term. `pandas.DataFrame` makes a table of them.
    terms : list of str
        The terms, in order.
    along : str or None
        The number along which shares were predicted, if any.
    curves : list of CurvePoint
        Those predictions, with 50 points for each topic.
    confidence : float
        The confidence of the intervals.
    method : str
        A paragraph that states the estimator, the formula, the clusters and what was left out.
    left_out : dict of str to int
        The number of documents that were left out for each reason.
    warnings : list of str
        Reasons to read the figures with care.
    refits : int
        How many times the analysis was repeated with refitted topics.
    """

    _COMMAND: ClassVar[str] = "regress"
    _KIND: ClassVar[output_kinds.Kind] = output_kinds.REGRESSION

    rows: list[Coefficient] = field(repr=False)
    terms: list[str]
    along: str | None
    curves: list[CurvePoint] = field(repr=False)
    confidence: float
    method: str
    left_out: dict[str, int]
    warnings: list[str]
    refits: int = 0

    def columns(self) -> dict[str, Any]:
        """Arrange the rows as columns.

        Returns
        -------
        dict
            The values of each field of `Coefficient`.
        """
        return refits.columns_of(self, Coefficient._fields)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the regression as a table or a figure.

        Parameters
        ----------
        path : str or path
            The suffix chooses a table (.csv, .tsv, .parquet or .tex) or a figure (.svg or .png). A
            figure shows the predicted shares if there are any, and otherwise the coefficients.
        """
        saving.save(self, path)

    def _claims(self) -> list[Claim]:
        return [Claim.if_tested(row.topic, row.term, row.estimate, row.p) for row in self.rows]

    def _table(self) -> tables.Table:
        return tables.of_regression(self)

    def _figure(self) -> Figure:
        from killick._analysis import figures

        if self.along is None:
            return figures.of_coefficients(self)
        return figures.of_curves(self.curves, self.along, f"Predicted shares. {self.method}")


def _warnings_about_terms(
    terms: Sequence[str], found: Sequence[_core.ContrastEstimate]
) -> list[str]:
    def named(chosen: Iterable[bool]) -> str:
        return first_few([term for term, own in zip(terms, chosen, strict=True) if own])

    warnings = []
    if collinear := named(map(is_collinear, found)):
        warnings.append(
            f"there is no estimate for {collinear}, because those terms are collinear or an "
            "interaction has an empty cell; leave a term out, join some levels, or write a curve "
            "as bs(x, df=4) or poly(x, 2)"
        )
    if alone := named(one.support == _core.Support.one_cluster for one in found):
        warnings.append(f"there is no interval for {alone}, because a single cluster decides it")
    if few := named(statements.has_few_clusters(one.freedom) for one in found):
        warnings.append(statements.of_few_clusters(f"behind {few}"))
    return warnings


def _predictions(
    problem: Problem, design: Design, terms: Terms, along: Covariate, usable: Any
) -> list[CurvePoint]:
    if along.levels is not None:
        raise KillickError(f"`along` must name a column of numbers, which {along.name!r} is not")
    if any(term.startswith(f"C({along.name}") for term in terms.names):
        raise KillickError(f"`along` needs a number, but the formula takes {along.name} as levels")
    grid = curves.grid_over(along.values[usable]).tolist()
    contrasts = [(terms.mean_row_with(along.name, value), _core.Purpose.share) for value in grid]
    return curves.points_of(problem, grid, problem.solve(design, contrasts))


def _regress(
    model: FittedModel,
    documents: Collection,
    formula: Formula,
    settings: Settings,
    topics: Iterable[int | str] | None,
    along: str | None,
) -> Regression:
    """The documents' covariates are the formula's columns."""
    if along is not None and along not in formula.columns:
        raise KillickError(f"`along` must name a column of the formula, which {along!r} is not")
    places = model.places_of(topics)
    sample = Sample.of(shares.estimate(model, documents), documents)
    given = covariates.of_sample(documents.covariates, sample)
    terms = formula.applied_to(given, sample.usable)
    averaged = [along not in columns for columns in terms.columns_of_terms]
    design = Design(terms.rows.indptr, terms.rows.indices, terms.rows.data, averaged)
    observed = sample.observations(None, settings.weight)
    problem = Problem(model, sample.estimates, observed, places, settings.confidence)
    purposes = [
        _core.Purpose.test if own else _core.Purpose.estimate for own in terms.columns_of_terms
    ]
    found = problem.solve(design, [*zip(np.eye(len(purposes)), purposes, strict=True)])

    ids, names = model.core.ids, model.core.names
    figures = np.array([(one.value, one.error, one.low, one.high, one.p, one.q) for one in found])
    sentences = [
        f"{statements.REGRESSION}, with the formula {formula.text}",
        *statements.of_method(problem, documents, sample, settings.weight),
    ]
    predictions = []
    if along is not None:
        covariate = given[formula.columns.index(along)]
        predictions = _predictions(problem, design, terms, covariate, sample.usable)
    return Regression(
        rows=[
            Coefficient(ids[place], names[place], term, *figures[number, :, topic].tolist())
            for topic, place in enumerate(places)
            for number, term in enumerate(terms.names)
        ],
        terms=terms.names,
        along=along,
        curves=predictions,
        confidence=settings.confidence,
        method=statements.paragraph(sentences, sample.left_out),
        left_out=sample.left_out,
        warnings=[
            *sample.warnings,
            *_warnings_about_terms(terms.names, found),
            *statements.warnings_about(problem, sample),
        ],
    )


def of_model(
    model: FittedModel,
    documents: Collection,
    formula: Formula,
    settings: Settings,
    topics: Iterable[int | str] | None,
    along: str | None,
    refit_count: int = 0,
) -> Regression:
    ids = model.ids_of(topics)

    def analyse(own: FittedModel, counted: Collection) -> Regression:
        return _regress(own, counted, formula, settings, ids, along if own is model else None)

    return refits.with_refits(analyse, model, documents, refit_count, documents.embedded)
