"""Applies a spreadsheet's number format, such as `000000`, `0.0%` or `(000) 000-0000`."""

from __future__ import annotations

import decimal
import functools
import operator
import re
from typing import Any, NamedTuple

import regex

from killick._io.cells import ShownNumber

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]|.', re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PADDING = {"0": "0", "?": " ", "#": ""}
# Dates are read as dates. General, text and scientific notation would round long ids until they
# were alike, as would fractions and the commas that count in thousands.
_READ_AS_VALUE = re.compile(r"general|e[-+]|[ymdhs]|\?/|#/|,(?![0#?])|^@?$")
_LONGEST_FORMAT = 255  # Excel's limit.
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)\.\d+")
# With a percent or currency sign, or a number that at most has its digits grouped.
_AMOUNT = regex.compile(r"[%\p{Sc}]|^[-(]?(0|[1-9]\d*([,.\s']\d{3})*)([.,]\d+)?\)?$|^-?$")
_ROUNDING = decimal.Context(prec=1000, rounding=decimal.ROUND_HALF_UP)  # Room for any number.


class _Section(NamedTuple):
    """One of the parts between semicolons, as its tokens before and from the decimal point."""

    whole: list[str]
    fraction: list[str]
    condition: re.Match[str] | None


@functools.lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    sections = []
    for tokens in parts[:3]:  # The fourth is for text.
        point = tokens.index(".") if "." in tokens else len(tokens)
        condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        if "@" not in tokens:
            sections.append(_Section(tokens[:point], tokens[point:], condition))
    return sections


@functools.lru_cache(maxsize=1024)
def _symbols(code: str) -> str:
    """The format without its literal text."""
    return "".join(token for token in _TOKEN.findall(code) if len(token) == 1).lower()


@functools.lru_cache(maxsize=1024)
def changes_the_look(code: str) -> bool:
    if len(code) > _LONGEST_FORMAT or not _sections(code):
        return False
    return not _READ_AS_VALUE.search(_symbols(code))


def is_for_amounts(code: str) -> bool:
    return "," in _symbols(code) or "%" in _symbols(code)


def _literal(token: str) -> str:
    if len(token) == 1:
        return "" if token == "," else token
    if token.startswith("[$"):  # A currency and then a locale, as in [$€-407].
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1], "_": " "}.get(token[0], "")


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, str]:
    """With the sign to put in front. A section for negative numbers spells its own."""
    sign = "-" if value < 0 else ""
    if sections[0].condition:
        for section in sections:
            found = section.condition
            if not found or _COMPARE.get(found[1], operator.eq)(value, float(found[2])):
                return section, sign
    elif value < 0 and len(sections) > 1:
        return sections[1], ""
    elif value == 0 and len(sections) > 2:
        return sections[2], ""
    return sections[0], sign


def format_number(value: float, code: str) -> str:
    """For a code that `changes_the_look`. The marks are English, since a file has no locale."""
    if not code.strip("0") and value >= 0 and value.is_integer():  # Ids, many times faster.
        return str(int(value)).zfill(len(code))
    (whole, fraction, _), sign = _section_for(value, _sections(code))
    places = sum(token in _PADDING for token in fraction)
    scale = 2 * [*whole, *fraction].count("%") + places
    rounded = _ROUNDING.to_integral(decimal.Decimal(repr(abs(value))).scaleb(scale, _ROUNDING))
    integer, rest = divmod(int(rounded), 10**places)
    zeros = whole.count("0")
    grouped = f"{integer:0{zeros + max(zeros - 1, 0) // 3},}"
    digits = [*(grouped if "," in whole else str(integer))] if integer or zeros else []
    unfilled, shown = sum(token in _PADDING for token in whole), []
    for token in reversed(whole):
        if token not in _PADDING:
            shown.append(_literal(token))
            continue
        unfilled -= 1
        if unfilled == 0 and digits:  # The first place takes all the digits that are left.
            shown.append("".join(digits))
            digits = []
        else:
            shown.append(digits.pop() if digits else _PADDING[token])
    shown.reverse()
    if fraction:
        shown += digits  # As under ".00", which has no place for them.
    decimals = iter(str(rest).zfill(places).rstrip("0"))
    for token in fraction:
        shown.append(next(decimals, _PADDING[token]) if token in _PADDING else _literal(token))
    return (sign if rounded else "") + "".join(shown).strip()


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
