"""Numbers as a sheet shows them, such as 000017 for 17 and 2024.10 for 2024.1."""

from __future__ import annotations

import functools
import re
from typing import Any

import regex
from xlfmt import format_value

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]')
_LOCALE = re.compile(r"\[\$-[^]]*\]")  # xlfmt would take it for a dollar sign.
_ZEROS = re.compile(r"0+(?:\.(0+))?")
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)\.\d+")
_AMOUNT = regex.compile(r"[%\p{Sc}]|^[-(]?(0|[1-9]\d*([,.\s']\d{3})*)([.,]\d+)?\)?$|^-?$")
_LONGEST_FORMAT = 255  # Excel's limit.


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


@functools.lru_cache(maxsize=1024)
def _placeholders(code: str) -> str:
    return _LITERAL.sub("", code).lower()


@functools.lru_cache(maxsize=1024)
def changes_the_look(code: str) -> bool:
    """False for dates, which are read as dates, and for General, text and scientific notation,
    which would round long ids until they were alike."""
    if not code or code == "@" or len(code) > _LONGEST_FORMAT:
        return False
    return not re.search("general|e[-+]|[ymdhs]", _placeholders(code))


def is_for_amounts(code: str) -> bool:
    return "," in _placeholders(code) or "%" in _placeholders(code)


def shown(value: float, code: str) -> float:
    if zeros := _ZEROS.fullmatch(code):  # The usual case, and many times faster.
        text = f"{value:0{len(code)}.{len(zeros[1] or '')}f}"
        if value >= 0 and float(text) == value:
            return ShownNumber(value, text)
    try:
        return ShownNumber(value, format_value(value, _LOCALE.sub("", code)).strip())
    except (ArithmeticError, ValueError):  # The sheet shows ####.
        return value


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
