"""Columns that describe the documents, each read as numbers or as categories."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from killick._analysis.collection import Column, category
from killick._analysis.sample import Sample
from killick._core import KillickError
from killick._io.cells import PLAIN_NUMBER

_DAY = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?", re.ASCII)
_ALMOST_A_NUMBER = re.compile(r"[-+]?[$€£]?\d[\d., ]*%?")
# A column of more numbers than this, if they are most of its values, was not meant as categories.
_MANY_VALUES, _MOST = 20, 0.75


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
    odd = [name for name in names if not PLAIN_NUMBER.fullmatch(name) and not name.isdecimal()]
    are_many = alike > _MANY_VALUES and alike >= _MOST * len(names)
    have_commas = alike == len(names) and any("," in name for name in odd)
    if odd and (are_many or have_commas):
        raise KillickError(
            f"the column {column!r} seems to hold numbers, but {odd[0][:40]!r} is not a plain one; "
            "write numbers as in 1234.5, and leave a missing one empty"
        )


def _as_number(value: Any, name: str, is_from_file: bool) -> float | None:
    """Dates and durations are counted in days."""
    if isinstance(value, datetime.timedelta):
        return value / datetime.timedelta(days=1)
    if isinstance(value, datetime.date | np.datetime64) or (is_from_file and _DAY.fullmatch(name)):
        with suppress(ValueError):
            return (datetime.date.fromisoformat(name[:10]) - datetime.date(1970, 1, 1)).days
    if isinstance(value, str):
        return float(name) if is_from_file and PLAIN_NUMBER.fullmatch(name) else None
    return float(value) if isinstance(value, Real | Decimal | np.bool_) else None


def read(column: Column) -> Covariate:
    """A frame's text stays text, but a file's cells are numbers if they all look like numbers."""
    if {*map(type, column.values)} <= {float, int} and not column.is_categorical:
        return Covariate(column.name, np.array(column.values, float))
    places: dict[Any, int] = {}
    try:
        codes = np.array([places.setdefault(value, len(places)) for value in column.values])
    except TypeError:
        raise KillickError(f"the column {column.name!r} must hold numbers or names") from None
    names = [*map(category, places)]
    known = {
        value: name
        for value, name in zip(places, names, strict=True)
        if name not in ("", "NA", "NaT")
    }
    if not column.is_categorical:
        numbers = {value: _as_number(value, known[value], column.is_from_file) for value in known}
        if known and None not in numbers.values():
            return Covariate(column.name, np.array([*map(numbers.get, places)], float)[codes])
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
        if "NA" in (covariate.levels or ()):
            sample.warnings.append(
                f"NA is taken for a level of {covariate.name}; if it means missing, leave it empty"
            )
    return covariates
