"""Conditions such as `year>=1990`, which choose documents. They are compared, and never run."""

import operator
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from killick._core import KillickError

_CONDITION = re.compile(r"(.+?)(<=|>=|!=|==|=|<|>)(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_WHOLE = re.compile(r"\A(-?\d+)\.0+\Z")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?", re.ASCII)
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


class Condition:
    def __init__(self, text: str) -> None:
        parts = _CONDITION.fullmatch(text)
        if parts is None:
            raise KillickError(
                f"cannot read the condition {text!r}; write a column, one of = != < <= > >=, and a "
                "value, as in 'year>=1990'"
            )
        self.column, self._sign = parts[1].strip(), parts[2].replace("==", "=")
        self._value = re.sub(r"""\A(["'])(.*)\1\Z""", r"\2", _plain(parts[3]))
        self.text = text
        self.is_unmatched = self._sign not in _ORDERS and bool(self._value)
        """Whether it names a value that no cell has had so far, which may be mistyped."""
        self._is_number = bool(_NUMBER.fullmatch(self._value))
        if self._sign in _ORDERS and not self._is_number and not _DATE.fullmatch(self._value):
            raise KillickError(
                f"in {text!r}, {self._sign} needs a number, or a date such as 2024-03-31"
            )

    @property
    def is_equality(self) -> bool:
        return self._sign == "="

    def holds(self, cell: str) -> bool:
        cell = _plain(cell)
        are_numbers = self._is_number and _NUMBER.fullmatch(cell)
        if self._sign not in _ORDERS:
            # 007 is a code and 1.10 a version, but a table may write 7 as 7.0.
            same = _WHOLE.sub(r"\1", cell) == _WHOLE.sub(r"\1", self._value)
            if _DATE.fullmatch(self._value) and _DATE.match(cell):
                same = cell.startswith(self._value)
            self.is_unmatched &= not same
            return same == self.is_equality
        if are_numbers:
            return _ORDERS[self._sign](Decimal(cell), Decimal(self._value))
        if cell.lower() in _MISSING:
            return False
        if _DATE.match(cell) and (not self._is_number or re.fullmatch(r"\d{4}", self._value)):
            return _ORDERS[self._sign](cell[: len(self._value)], self._value)
        raise KillickError(
            f"cannot compare the {self.column} {cell[:40]!r} with {self._value}; write numbers as "
            "in 1234.5, and dates as in 2024-03-31"
        )


def in_groups(conditions: Sequence[Condition]) -> list[list[Condition]]:
    """A document must meet one of each group. Equalities of one column are alternatives."""
    groups: dict[object, list[Condition]] = {}
    for condition in conditions:
        key = condition.column if condition.is_equality else condition
        groups.setdefault(key, []).append(condition)
    return [*groups.values()]
