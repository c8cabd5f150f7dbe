"""The types of cells, and how each becomes text."""

import datetime
import json
import re
from decimal import Decimal
from typing import Any

from killick._core import KillickError

# A double, and so a spreadsheet, holds every whole number of up to 15 digits.
# A leading zero marks a code, such as a postcode.
PLAIN_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
EXACT_IN_A_DOUBLE = 10**15


class ShownNumber(float):
    """A number whose text is the one that its file shows, such as 000017 or 2024.10."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, value: float, text: str = "") -> "ShownNumber":
        number = super().__new__(cls, value)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


class JsonNumber(str):
    """A number as a JSON file spells it, so that 1.10 and long ids lose nothing."""

    __slots__ = ()


def lossless_type(value: Any) -> type:
    """The simplest type that holds the value with nothing lost."""
    if value is None or type(value) in (str, bool):
        return type(value)
    if isinstance(value, float):
        return float
    if not isinstance(value, JsonNumber | int):
        return str
    try:
        if str(value).lstrip("-").isdecimal():
            return int if abs(int(value)) < EXACT_IN_A_DOUBLE else str
        return float if Decimal(repr(float(value))) == Decimal(value) else str
    except (ValueError, ArithmeticError):
        return str


def common_type(types: set[type]) -> type:
    """A column is text if no other type suits all of its values."""
    types = types - {type(None)}
    if types == {int, float}:
        return float
    if types == {datetime.date, datetime.datetime}:
        return datetime.datetime
    return types.pop() if len(types) == 1 else str


def json_text(value: Any) -> str:
    if isinstance(value, JsonNumber):
        return str(value)
    if isinstance(value, list):
        return "[" + ", ".join(map(json_text, value)) + "]"
    if isinstance(value, dict):
        pairs = (f"{json_text(str(key))}: {json_text(inner)}" for key, inner in value.items())
        return "{" + ", ".join(pairs) + "}"
    return _ENCODER.encode(value)


def plain_text(value: Any) -> str:
    """Any value, with nothing lost: one that nests is written as JSON."""
    if isinstance(value, list | dict):
        return json_text(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=plain_text)


def id_text(value: Any) -> str:
    return plain_text(value) if isinstance(value, list | dict | bytes) else cell_text(value)


def cell_text(value: Any) -> str:
    """A list of words is joined; anything else that nests raises TypeError."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, list | dict):
        raise TypeError
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def sample_text(value: Any) -> str:
    try:
        return cell_text(value)
    except (TypeError, UnicodeError):
        return ""


def checked_text(value: Any, name: str, unit: str, number: int) -> str:
    try:
        return cell_text(value)
    except (TypeError, UnicodeError):
        raise KillickError(f"{name}, {unit} {number}: the value is not text") from None
