"""Columns that describe the documents, each read as numbers or as categories."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from killick._analysis.collection import Column, category
from killick._analysis.sample import Sample
from killick._core import KillickError

# A leading zero marks a code, such as a postcode.
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_ALMOST_A_NUMBER = re.compile(r"[-+]?[$€£]?\d[\d., ]*%?")
# A column of more values than this, nearly all of them like numbers, was not meant as categories.
_MANY_VALUES, _NEARLY_ALL = 20, 0.9


@dataclass(frozen=True, eq=False)
class Covariate:
    name: str
    values: NDArray[Any]
    """For each entry, its number or NaN, or else the place of its level or -1."""
    levels: Sequence[str] | None = None
    """Those of a category, in alphabetical order."""

    @property
    def present(self) -> Any:
        return self.values >= 0 if self.levels is not None else np.isfinite(self.values)


def _check_meant_as_categories(names: Sequence[str], column: str) -> None:
    alike = sum(1 for name in names if _ALMOST_A_NUMBER.fullmatch(name))
    odd = [name for name in names if not _NUMBER.fullmatch(name) and not name.isdecimal()]
    if odd and len(names) > _MANY_VALUES and alike >= _NEARLY_ALL * len(names):
        raise KillickError(
            f"the column {column!r} seems to hold numbers, but {odd[0][:40]!r} is not a plain one; "
            "write numbers as in 1234.5, and leave a missing one empty"
        )


def read(column: Column) -> Covariate:
    """A frame's text stays text, but a file's cells are numbers if they all look like numbers."""
    places: dict[Any, int] = {}
    try:
        codes = np.array([places.setdefault(value, len(places)) for value in column.values])
    except TypeError:
        raise KillickError(f"the column {column.name!r} must hold numbers or names") from None
    if all(isinstance(value, float | int) for value in places) and not column.is_categorical:
        return Covariate(column.name, np.array([*places], float)[codes])

    names = [*map(category, places)]

    def is_number(value: Any, name: str) -> bool:
        if isinstance(value, str):
            return column.is_from_file and bool(_NUMBER.fullmatch(name))
        return isinstance(value, Real | Decimal | np.bool_)

    known = {
        value: name for value, name in zip(places, names, strict=True) if name not in ("", "NA")
    }
    if not column.is_categorical:
        if known and all(map(is_number, known, known.values())):
            numbers = [float(value) if value in known else np.nan for value in places]
            return Covariate(column.name, np.array(numbers)[codes])
        _check_meant_as_categories([*known.values()], column.name)
    levels = sorted({*names} - {""})
    code_of = {level: code for code, level in enumerate(levels)}
    recoded = np.array([code_of.get(name, -1) for name in names])
    return Covariate(column.name, recoded[codes], levels)


def of_sample(columns: Sequence[Column], sample: Sample) -> list[Covariate]:
    """It leaves the documents that lack a value out of the sample."""
    covariates = [read(sample.estimates.column(column)) for column in columns]
    for covariate in covariates:
        sample.keep(covariate.present, f"with no {covariate.name}")
    return covariates
