"""Formulas, which formulaic turns into designs.

It runs a term such as `log(age)` as Python. So a term may call only the functions that are listed
here, and a column's name or value is only ever looked up.
"""

from __future__ import annotations

import ast
import math
import re
import warnings
from collections.abc import Sequence
from typing import Any

import formulaic
import numpy as np
import pandas
from formulaic.errors import FormulaicError
from formulaic.parser.types import Factor
from formulaic.utils.code import sanitize_variable_names

from killick import _core
from killick._analysis.covariates import Covariate
from killick._analysis.shares import Floats
from killick._core import KillickError
from killick._io.cells import EXACT_IN_A_DOUBLE

_FUNCTIONS = (
    *("C", "I", "bs", "cr", "cs", "cc", "poly", "center", "scale", "standardize"),
    *("log", "log2", "log10", "exp", "Treatment", "Sum"),
    *(f"np.{name}" for name in ("log", "log1p", "log2", "log10", "exp", "sqrt", "abs")),
    *(f"contr.{name}" for name in ("treatment", "sum", "helmert", "diff", "poly")),
)
_OPERATIONS = ast.BinOp | ast.UnaryOp | ast.Compare | ast.List | ast.Tuple | ast.keyword
_SIGNS = ast.operator | ast.unaryop | ast.cmpop | ast.Load


def _names_in(node: ast.AST) -> list[str]:
    """The columns that an expression uses."""
    if isinstance(node, ast.Attribute | ast.Name) and "." in (name := ast.unparse(node)):
        if name in _FUNCTIONS:
            return []
    elif isinstance(node, ast.Name):
        return [node.id]
    elif isinstance(node, ast.Call) and ast.unparse(node.func) in _FUNCTIONS:
        return [name for part in (*node.args, *node.keywords) for name in _names_in(part)]
    elif isinstance(node, _OPERATIONS | _SIGNS | ast.Constant):
        return [name for part in ast.iter_child_nodes(node) for name in _names_in(part)]
    raise KillickError(
        f"a formula cannot hold {ast.unparse(node)[:60]!r}; it may call {', '.join(_FUNCTIONS)}. "
        "Put a column's name between backticks if it has spaces or signs"
    )


def _columns_of(factor: Factor) -> list[str]:
    if factor.eval_method == Factor.EvalMethod.LOOKUP:
        return [factor.expr]
    if factor.eval_method == Factor.EvalMethod.LITERAL:
        return []
    aliases: dict[str, str] = {}
    tree = ast.parse(sanitize_variable_names(factor.expr, {}, aliases).strip(), mode="eval")
    return [aliases.get(name, name) for name in _names_in(tree.body)]


def _is_cast(factor: Factor) -> bool:
    return bool(re.fullmatch(r"C\((\w+|`[^`]*`)(,.*)?\)", factor.expr))


def _contrasts_of(factor: Factor, frame: Any) -> int:
    """The fewest columns that a category gives, or 1 for anything else."""
    names = _columns_of(factor)
    if _is_cast(factor) or (names == [factor.expr] and frame[factor.expr].dtype == "category"):
        return int(frame[names[0]].nunique()) - 1
    return 1


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


class Formula:
    """The right side of a formula, and the columns that it uses."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise KillickError('the formula must be a string, such as "party + age"')
        try:
            parsed = formulaic.Formula(text)
            if not isinstance(parsed, formulaic.SimpleFormula):
                raise KillickError(
                    'give only the right side of the formula, such as "party + age"; the left '
                    "side is every topic's share"
                )
            self._columns_of_term = {
                term: [name for factor in term.factors for name in _columns_of(factor)]
                for term in parsed
            }
        except (FormulaicError, SyntaxError) as error:
            raise KillickError(f"cannot read the formula: {_first_line(error)}") from None
        self.text = text
        self._parsed = parsed
        self.columns = [*dict.fromkeys(n for some in self._columns_of_term.values() for n in some)]
        if not self.columns:
            raise KillickError('the formula must name a column, as in "party + age"')

    def applied_to(self, given: Sequence[Covariate], usable: Any) -> Terms:
        factors = (factor for term in self._parsed for factor in term.factors)
        cast = {name for factor in filter(_is_cast, factors) for name in _columns_of(factor)}
        frame = pandas.DataFrame(
            {one.name: _series(one, usable, one.name in cast) for one in given}
        )
        for term in self._parsed:
            count = math.prod(_contrasts_of(factor, frame) for factor in term.factors)
            if count > _core.MAX_DESIGN_COLUMNS:
                raise KillickError(
                    f"{term} has {count:,} levels, over the limit of "
                    f"{_core.MAX_DESIGN_COLUMNS:,}; join some, or leave it out"
                )
        matrix = _materialised(self._parsed, frame)
        indices = matrix.model_spec.term_indices
        used = {i: self._columns_of_term[term] for term, own in indices.items() for i in own}
        return Terms(frame, matrix, [used[i] for i in range(matrix.shape[1])])


def _series(covariate: Covariate, usable: Any, is_cast: bool) -> Any:
    if covariate.levels is not None:
        series = pandas.Categorical.from_codes(covariate.values[usable], covariate.levels)
        series = series.remove_unused_categories()
        if len(series.categories) == 1:
            raise KillickError(
                f"every document has the same {covariate.name}, so leave it out of the formula"
            )
        return series
    numbers = covariate.values[usable]
    # So that C(year) has the level 2020 and not 2020.0. Elsewhere, powers of integers overflow.
    are_whole = (numbers == np.round(numbers)).all() and np.abs(numbers).max() < EXACT_IN_A_DOUBLE
    return numbers.astype(np.int64) if is_cast and are_whole else numbers


def _materialised(formula: Any, frame: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = formula.get_model_matrix(
                frame, context={}, output="sparse", na_action="ignore"
            )
    except (FormulaicError, ValueError, TypeError, ArithmeticError) as error:
        raise KillickError(f"cannot apply the formula: {_first_line(error)}") from None
    if len(spoilt := np.flatnonzero(~np.isfinite(matrix.sum(axis=0)))):
        name = matrix.model_spec.column_names[spoilt[0]]
        raise KillickError(f"the term {name} is not a finite number for every document")
    return matrix


class Terms:
    """A formula's design for some documents."""

    def __init__(self, frame: Any, matrix: Any, columns_of_terms: list[list[str]]) -> None:
        self.names: list[str] = [*matrix.model_spec.column_names]
        self.rows = matrix.tocsr()
        self.rows.eliminate_zeros()
        self.columns_of_terms = columns_of_terms
        self._frame = frame
        self._specification = matrix.model_spec

    def mean_row_with(self, column: str, value: float) -> Floats:
        """The mean of each term that uses the column, were every document to have this value."""
        beside = {name for own in self.columns_of_terms if column in own for name in own}
        frame = self._frame.assign(**{column: value})
        kinds = frame.groupby(sorted(beside), observed=True).ngroup()
        _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
        rows = _materialised(self._specification, frame.iloc[firsts])
        return np.asarray(counts @ rows / len(frame))
