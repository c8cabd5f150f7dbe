"""Numbers as a sheet shows them, such as 000017 for 17 and 2024.10 for 2024.1."""

from __future__ import annotations

import re
from typing import Any

import regex

_DECIMAL = re.compile(r"-?(0|[1-9]\d*)\.\d+")
# With a percent or currency sign, or a number that at most has its digits grouped.
_AMOUNT = regex.compile(r"[%\p{Sc}]|^[-(]?(0|[1-9]\d*([,.\s']\d{3})*)([.,]\d+)?\)?$|^-?$")


class ShownNumber(float):
    """A number whose text is the one that its sheet shows."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, value: float, text: str) -> ShownNumber:
        number = super().__new__(cls, value)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


def without_loss(column: list[Any]) -> list[Any]:
    """A column's values for another kind of file. Codes such as 000017 and 555-0100 become text.
    Amounts stay numbers with every digit, and keep trailing zeros when written as text."""
    all_whole = all(value.is_integer() for value in column if isinstance(value, float))

    def kept(value: float) -> Any:
        if isinstance(value, ShownNumber):
            if all_whole and not _AMOUNT.search(value.text):
                return value.text
            if _DECIMAL.fullmatch(value.text) and float(value.text) == value:
                return value
        return int(value) if value.is_integer() else float(value)

    column = [kept(value) if isinstance(value, float) else value for value in column]
    if any(isinstance(value, ShownNumber) for value in column):  # One type for the whole column.
        return [ShownNumber(v, str(v)) if type(v) in (int, float) else v for v in column]
    return column
