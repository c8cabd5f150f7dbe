"""Turns the caller's settings into what the core takes, or says what is wrong with them."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from killick import _core
from killick._core import KillickError

_LARGEST_SETTING = 2**31 - 1
# The built-in types come first, because an abstract one is ten times slower to check.
_WHOLE = int, Integral
_REAL = float, Real


def _invalid(name: str, requirement: str) -> KillickError:
    error = KillickError(f"{name} must be {requirement}")
    error.code = "invalid_option"
    if name.isidentifier():  # Some values are described in words, such as "a topic's id".
        error.option = name
    return error


def whole(name: str, value: Any, least: int, most: int = _LARGEST_SETTING) -> int:
    if isinstance(value, bool) or not isinstance(value, _WHOLE) or not least <= int(value) <= most:
        limits = f"of at least {least}" if most == _LARGEST_SETTING else f"from {least} to {most}"
        raise _invalid(name, f"a whole number {limits}, not {value!r}")
    return int(value)


def seed(value: Any) -> int:
    return whole("seed", value, 0, 2**64 - 1)


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, _REAL) or not math.isfinite(value):
        raise _invalid(name, f"a finite number, not {value!r}")
    return float(value)


def positive(name: str, value: Any) -> float:
    if number(name, value) <= 0:
        raise _invalid(name, f"above 0, not {value!r}")
    return float(value)


def share(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise _invalid(name, f"above 0 and at most 1, not {value!r}")
    return float(value)


def chance(name: str, value: Any) -> float:
    if not 0 < number(name, value) < 1:
        raise _invalid(name, f"above 0 and below 1, not {value!r}")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise _invalid(name, f"{' or '.join(map(repr, choices))}, not {value!r}")
    return value


def threads(n_jobs: Any) -> int:
    # As in joblib, -2 means all processors but one.
    jobs = whole("n_jobs", 1 if n_jobs is None else n_jobs, -1024, 1024)
    if jobs == 0:
        raise _invalid("n_jobs", "other than 0; use -1 for all processors")
    return jobs if jobs > 0 else max(1, _core.usable_processors() + 1 + jobs)
