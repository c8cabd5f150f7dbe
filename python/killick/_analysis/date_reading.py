"""Reads a column of dates.

`strptime` and dateutil read each value. What they cannot know is decided here, for the column as a
whole and never by a guess: whether 03/04/2024 is in March, or 2010-11 a school year.
"""

from __future__ import annotations

import datetime
import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from dateutil import parser

from killick._base import checks
from killick._core import KillickError

ORDERS = ("dmy", "mdy", "ymd")

_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "<na>", "#n/a", "-", "?", "unknown"}
# How MySQL, Excel and counters of seconds show a date that was never set.
_ZERO = re.compile(r"[-0/.]+|-1|1900-01-00|(0?1[/.]00?|00?[/.]0?1)[/.]1900")
_DECORATION = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+(?=\d)|(?<=\d{4})\.0+$")
_WITH_TIME = re.compile(
    r"""(\d+(?:\ ?[-/.年月]\ ?\d+){2}[.日]? | \d{8} | \d{4}-\d\d(?=\ ))
        (?: [ T,]+\d\d?(?:[:.]\d\d|\ ?[AaPp]\.?[Mm]).* | [T ]\d{4}.*
          | (?:\d{6})?(?:Z|[-+]\d\d:?\d\d) )""",
    re.VERBOSE,
)
_CLOCK = re.compile(r"(?<![-+\d])\d\d?:\d\d(:\d\d([.,]\d+)?)?")
_SEPARATOR = re.compile(r" ?[-–/.年月日] ?")
_QUARTER = re.compile(r"(?i)(?:(\d{4})[- ]?)?q([1-4])(?:[- /]?(\d{4}))?")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_LONGEST_DATE = 100
# A column of five digits that stays below this (1982 to Excel) is more likely years with a term,
# years with a day's number, or SAS's days since 1960.
_LEAST_SURE_EXCEL_DAY = 30_000
# Digits with no separator begin with a year only if it is one of these.
_LIKELY_YEARS = range(1500, 2100)
# So many different days, none above 12 and in several months, are not chance: they are months.
_TELLING_MONTHS = 6
_MONTH_OR_DAY = (
    "could be a month or a day; write a month as 2024-03, or give a day's order with `date_order`"
)


class Date(NamedTuple):
    day: datetime.date
    precision: str
    """The finest of the units that the value tells."""


_Readings = dict[str, Date | None]


class _UnclearError(Exception):
    """Holds a value, and the rest of a sentence on what it could mean and how to say which."""


def _read(text: str, form: str) -> Date | None:
    """By a format of `strptime`, in which a hyphen stands for any separator."""
    try:
        day = datetime.datetime.strptime(_SEPARATOR.sub("-", text).rstrip("-"), form).date()
    except ValueError:
        return None
    if "%d" in form:
        return Date(day, "day")
    return Date(day, "month" if "%m" in form else "year")


def _each(texts: list[str], form: str) -> _Readings:
    return {text: _read(text, form) for text in texts}


def _in_order(texts: list[str], order: str) -> _Readings:
    def read(text: str) -> Date | None:
        form = "-".join(f"%{part}" for part in order)
        parted = "-".join(re.findall("..", text.zfill(6))) if text.isdecimal() else text
        return _read(parted, form) or _read(parted, form.replace("y", "Y"))

    return {text: read(text) for text in texts}


def _three_numbers(texts: list[str], order: str | None) -> _Readings:
    """05/03/2024, 05-03-24 or 240305."""
    if order is not None:
        return _in_order(texts, order)
    readings = {order: _in_order(texts, order) for order in ORDERS}
    days = {
        order: [date.day for date in read.values() if date]
        for order, read in readings.items()
        if all(read.values())
    }
    if not days:
        for text in texts:
            if not any(read[text] for read in readings.values()):
                return {text: None}
        not_day_first = next(text for text in texts if readings["dmy"][text] is None)
        not_month_first = next(text for text in texts if readings["mdy"][text] is None)
        raise _UnclearError(
            not_day_first,
            f"and {not_month_first!r} fit no one order of day and month; write them as 2024-03-31",
        )
    best, *others = days
    spans = {order: max(days[order]) - min(days[order]) for order in days}
    for other in others:
        unclear = next((t for t in texts if readings[best][t] != readings[other][t]), None)
        if unclear is None:
            continue
        # With separators the year is seldom first, so it takes a shorter span to suggest it.
        if other != "ymd" or unclear.isdecimal() or spans[other] < spans[best]:
            what = "the year first or last" if other == "ymd" else "the day or the month first"
            options = " or ".join(f'`date_order="{order}"`' for order in days)
            raise _UnclearError(unclear, f"could have {what}; say which with {options}")
    return readings[best]


def _short_numbers(texts: list[str], order: str | None) -> _Readings:
    """Excel's 45356, the month 202403, or the day 240305, which may have lost a leading zero."""
    if all(len(text.partition(".")[0]) == 5 for text in texts):
        if max(map(float, texts)) < _LEAST_SURE_EXCEL_DAY:
            raise _UnclearError(
                texts[0],
                "could be a year and a term, or a count of days; write it as 2024Q1 or 2024-03-31",
            )
        return {t: Date(_EXCEL_EPOCH + datetime.timedelta(int(float(t))), "day") for t in texts}
    months = {text: _read(f"{text[:4]}-{text[4:]}", "%Y-%m") for text in texts}
    likely = [text for text in texts if int(text[:4]) in _LIKELY_YEARS and len(text) == 6]
    not_days = [text for text in likely if not any(_in_order([text], o)[text] for o in ORDERS)]
    if any(months[text] for text in not_days):
        return months
    if order is None and all(
        _read(f"{t[:-4]}-{t[-4:]}", "%m-%Y") and t[-4:-2] == "20" for t in texts
    ):
        raise _UnclearError(texts[0], _MONTH_OR_DAY)
    if order is not None or likely != texts or not all(months.values()):
        return _three_numbers(texts, order)
    if len({t[4:] for t in texts}) >= _TELLING_MONTHS and len({t[:4] for t in texts}) > 1:
        return months
    raise _UnclearError(texts[0], _MONTH_OR_DAY)


def _long_numbers(texts: list[str], _order: str | None) -> _Readings:
    """202403051030, or Unix time in seconds or in thousandths, millionths or billionths of one."""
    stamps = {
        text: _read(text[:14].ljust(14, "0"), "%Y%m%d%H%M%S")
        for text in texts
        if len(text) in (10, 12, 14, 17) and text.startswith(("19", "20"))
    }
    if len(stamps) == len(texts) and all(stamps.values()):
        return stamps

    def unix_time(text: str) -> Date | None:
        if match := re.fullmatch(r"(1?\d{9})(\d{3})*(\.\d+)?", text):
            return Date(datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date(), "day")
        return _read(text[:14], "%Y%m%d%H%M%S") if len(text.partition(".")[0]) == 14 else None

    return {text: unix_time(text) for text in texts}


def _years_with_a_point(texts: list[str], _order: str | None) -> _Readings:
    """2024.03 is a month. Kept as a number, 2024.10 loses its zero."""
    endings = {text[5:] for text in texts}
    if any(ending.startswith("0") for ending in endings):
        months = {f"{month:02}": month for month in range(1, 13)}
        if "10" not in endings:
            months["1"] = 10
    elif "10" in endings:
        months = {str(month): month for month in range(1, 13)}
    else:
        months = {"11": 11, "12": 12}
    for text in texts:
        if text[5:] not in months:
            raise _UnclearError(
                text,
                "could be a month, a quarter or a fraction of a year; write it as 2024-03, 2024Q1 "
                "or 2024",
            )
    return {text: _read(f"{text[:4]}-{months[text[5:]]}", "%Y-%m") for text in texts}


def _months_or_school_years(texts: list[str], _order: str | None) -> _Readings:
    """A school or fiscal year, such as 2010-11 or 2010/2011, counts as the year that begins it."""
    months = _each(texts, "%Y-%m")
    next_years = {text: str(int(text[:4]) + 1) for text in texts}
    span_two_years = all(text[5:] in (year, year[2:]) for text, year in next_years.items())
    if span_two_years and (len(texts) > 1 or not all(months.values())):
        return {text: _read(text[:4], "%Y") for text in texts}
    return months


class _PosixYears(parser.parserinfo):  # type: ignore[misc]
    """dateutil's own century for 69 depends on today's date."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if century_specified or year > 99:
            return year
        return datetime.datetime.strptime(f"{year:02}", "%y").year


def _in_words(text: str, order: str | None) -> Date | None:
    if (match := _QUARTER.fullmatch(text)) and bool(match[1]) != bool(match[3]):
        month = _read(f"{match[1] or match[3]}-{3 * int(match[2]) - 2}", "%Y-%m")
        return month and Date(month.day, "quarter")
    # dateutil would guess the order of day and month, if both were numbers.
    if not re.search(r"[^\W\d]{3}|\d-?W\d", text) or re.search(r"\d[-/.]\d\d?[-/.]\d", text):
        return None
    years = _PosixYears(yearfirst=order == "ymd")
    if match := re.fullmatch(r"([A-Za-z]+)(?:-| ?')(\d\d)", text):  # As Excel shows a month.
        text = f"{match[1]} {years.convertyear(int(match[2]))}"
    try:
        if re.fullmatch(r"\d{4}-?W\d\d(-?\d)?", text):
            return Date(datetime.date.fromisoformat(text), "week")
        # What the text does not say is taken from the default, so two defaults tell what it says.
        with warnings.catch_warnings(action="ignore"):
            one, other = (
                parser.parse(text, years, default=default, ignoretz=True).date()
                for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 15))
            )
    except (ValueError, OverflowError):
        return None
    if (one.year, one.month) != (other.year, other.month):
        return None
    return Date(one, "day" if one == other else "month")


def _years(texts: list[str], _order: str | None) -> _Readings:
    if all(int(text[:4]) >= _LIKELY_YEARS.stop for text in texts) and texts != ["9999"]:
        raise _UnclearError(texts[0], "could be a year, or a year and a month; write it as 2024-03")
    return _each(texts, "%Y")


# The values of one shape are read together. A value has the first shape that it fits.
_SHAPES: dict[re.Pattern[str], Callable[[list[str], str | None], _Readings]] = {
    re.compile(r"\d{4}年?"): _years,
    re.compile(r"\d{5}(\.\d+)?|\d{6}"): _short_numbers,
    re.compile(r"\d{8}"): lambda texts, _: _each(texts, "%Y%m%d"),
    re.compile(r"\d{9,19}(\.\d+)?"): _long_numbers,
    re.compile(r"\d{4}\.\d+"): _years_with_a_point,
    re.compile(r"\d{4}[-–/]\d+"): _months_or_school_years,
    re.compile(r"\d{4}[-/.年] ?\d\d?[月.]?"): lambda texts, _: _each(texts, "%Y-%m"),
    re.compile(r"\d{4}[-/.年][-\d/.月日 ]+"): lambda texts, _: _each(texts, "%Y-%m-%d"),
    re.compile(r"\d\d?[-/.]\d{4}"): lambda texts, _: _each(texts, "%m-%Y"),
    re.compile(r"(\d\d? ?[-/.] ?){2}\d+\.?"): _three_numbers,
    re.compile(r".*"): lambda texts, order: {text: _in_words(text, order) for text in texts},
}


def _day_part(value: Any) -> str:
    """Without its time of day, so that each day is read once. Empty for a missing value."""
    text = _DECORATION.sub("", " ".join(str(value).split()))
    if len(text) > _LONGEST_DATE:
        return "…"
    match = _WITH_TIME.fullmatch(text)
    text = match[1] if match else _CLOCK.sub("12:00", text)
    return "" if text.lower() in _MISSING or _ZERO.fullmatch(text) else text


def read_dates(values: Iterable[Any], name: str, order: str | None) -> list[Date | None]:
    """None for a value that is missing. A time of day and its zone are left as they are written."""
    if order is not None:
        checks.one_of("date_order", order, ORDERS)
    written = [*values]
    texts = [*map(_day_part, written)]
    by_shape: dict[re.Pattern[str], list[str]] = {}
    for text in filter(None, dict.fromkeys(texts)):
        shape = next(shape for shape in _SHAPES if shape.fullmatch(text))
        by_shape.setdefault(shape, []).append(text)
    dates: _Readings = {}
    try:
        for shape, alike in by_shape.items():
            dates |= _SHAPES[shape](alike, order)
    except _UnclearError as unclear:
        text, meanings = unclear.args
        raise KillickError(f"in the column {name!r}, {text!r} {meanings}") from None
    for text, date in dates.items():
        if date is None:
            row = texts.index(text)
            raise KillickError(
                f"in the column {name!r}, {str(written[row])[:60]!r} (document {row + 1:,}) is "
                "not a date; write it as 2024-03-31, or leave it empty"
            )
    return [dates.get(text) for text in texts]
