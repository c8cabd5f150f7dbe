"""Reads a column of dates, and puts them into periods.

Whether 03/04/2024 is in March or April is decided for the column as a whole, and never guessed.
"""

from __future__ import annotations

import datetime
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from killick import checks
from killick._core import KillickError

UNITS = ("day", "week", "month", "quarter", "year", "decade")
ORDERS = ("dmy", "mdy", "ymd")

_DAYS: dict[str | int, int] = {
    **{"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365},
    **{5: 1826, "decade": 3652, 25: 9131, 100: 36524},
}
_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "<na>", "#n/a", "-", "?", "unknown"}
_TIME = r"(?:[ T,]+\d{1,2}(?:[:.]\d\d.*| ?[AaPp]\.?[Mm].*))?"
_DECORATION = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+(?=\d)|(?<=\d{4})\.0$")
_NUMERIC = re.compile(rf"(\d{{1,2}}) ?([-/.]) ?(\d{{1,2}}) ?\2 ?(\d{{4}}|\d\d)\.?{_TIME}")
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)[日.]?|月)?|年)?{_TIME}")
_QUARTER = re.compile(r"(?i)(?:(\d{4})[- ]?)?q([1-4])(?:[- /]?(\d{4}))?")
_MONTH_FIRST = re.compile(r"(\d\d?)[-/.](\d{4})")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)?(?:T?\d{6}.*)?")
_EXCEL_DAY = re.compile(r"[2-6]\d{4}(\.\d+)?")
_UNIX_TIME = re.compile(r"(1\d{9}|\d{9})(\d{3})?(\.\d+)?")


class Date(NamedTuple):
    day: datetime.date
    precision: str
    """The finest of the units that the value tells."""


def _date(year: str | int, month: str | int | None, day: str | int | None) -> Date:
    precision = "day" if day else "month" if month else "year"
    return Date(datetime.date(int(year), int(month or 1), int(day or 1)), precision)


def _full_year(digits: str) -> int:
    """As POSIX has it, 69 is 1969 and 68 is 2068."""
    return int(digits) if len(digits) > 2 else datetime.datetime.strptime(digits, "%y").year


def _in_order(match: re.Match[str], order: str) -> Date | None:
    parts = dict(zip(order, match.group(1, 3, 4), strict=True))
    if len(parts["y"]) == 1:
        return None
    try:
        return _date(_full_year(parts["y"]), parts["m"], parts["d"])
    except ValueError:
        return None


def _find_order(matches: Sequence[re.Match[str]], name: str) -> str:
    failing = {
        order: next((m[0] for m in matches if _in_order(m, order) is None), None)
        for order in ORDERS
    }
    possible = [order for order in ORDERS[:2] if failing[order] is None]
    if not possible and failing["ymd"] is None:
        return "ymd"
    if not possible:
        examples = " and ".join(map(repr, dict.fromkeys(failing[o] for o in ORDERS[:2])))
        raise KillickError(
            f"the column {name!r} holds {examples}, so its dates fit no one order of day and "
            "month; write them as 2024-03-31"
        )
    if len(possible) == 2 and (doubt := next((m for m in matches if int(m[1]) != int(m[3])), None)):
        raise KillickError(
            f"in the column {name!r}, {doubt[0]!r} could have the day or the month first; "
            "say which with --date-order dmy or --date-order mdy"
        )

    def span(order: str) -> datetime.timedelta:
        days = [date.day for match in matches if (date := _in_order(match, order))]
        return max(days) - min(days)

    if matches and failing["ymd"] is None and span("ymd") < span(possible[0]):
        raise KillickError(
            f"in the column {name!r}, {matches[0][0]!r} could have the year first or last; "
            f"say which with --date-order ymd or --date-order {possible[0]}"
        )
    return possible[0]


def _with_month_name(text: str) -> Date:
    from dateutil import parser

    class Posix(parser.parserinfo):  # type: ignore[misc]
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _full_year(f"{year:02}")

    if not re.search(r"[^\W\d]{3}", text) or len(text) > 100 or _NUMERIC.search(text):
        raise ValueError
    if match := re.fullmatch(r"([A-Za-z]+)(?:-| ?')(\d\d)", text):  # As Excel shows a month.
        text = f"{match[1]} {_full_year(match[2])}"
    # What the text does not say is taken from the default, so two defaults tell what it says.
    with warnings.catch_warnings(action="ignore"):
        one, other = (
            parser.parse(text, Posix(), default=default, ignoretz=True)
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 15))
        )
    if one.year != other.year or one.month != other.month:
        raise ValueError
    return _date(one.year, one.month, one.day if one.day == other.day else None)


def _parse(text: str, order: str) -> Date | None:
    if match := _NUMERIC.fullmatch(text):
        return _in_order(match, order)
    if match := _YEAR_FIRST.fullmatch(text):
        return _date(match[1], match[2], match[3])
    if (match := _QUARTER.fullmatch(text)) and bool(match[1]) != bool(match[3]):
        return Date(_date(match[1] or match[3], 3 * int(match[2]) - 2, None).day, "quarter")
    if match := _MONTH_FIRST.fullmatch(text):
        return _date(match[2], match[1], None)
    if _EXCEL_DAY.fullmatch(text):
        return Date(datetime.date(1899, 12, 30) + datetime.timedelta(int(float(text))), "day")
    if match := _UNIX_TIME.fullmatch(text):
        return Date(datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date(), "day")
    if match := _COMPACT.fullmatch(text):
        return _date(match[1], match[2], match[3])
    if re.fullmatch(r"\d{4}-?W\d\d(-?\d)?", text):
        return Date(datetime.date.fromisoformat(text), "week")
    return _with_month_name(text)


def read_dates(values: Iterable[Any], name: str, order: str | None) -> list[Date | None]:
    """None for a value that is missing. A time of day and its zone are left as they are written."""
    texts = [_DECORATION.sub("", " ".join(str(value).split())) for value in values]
    distinct = [text for text in dict.fromkeys(texts) if text.lower() not in _MISSING]
    numeric = [match for text in distinct if (match := _NUMERIC.fullmatch(text))]
    order = (
        _find_order(numeric, name) if order is None else checks.one_of("date_order", order, ORDERS)
    )
    dates = {}
    for text in distinct:
        try:
            dates[text] = _parse(text, order)
        except (ValueError, OverflowError):
            dates[text] = None
        if dates[text] is None:
            raise KillickError(
                f"in the column {name!r}, {text[:60]!r} (document {texts.index(text) + 1:,}) is "
                "not a date; write it as 2024-03-31, or leave it empty"
            )
    return [dates.get(text) for text in texts]


def period_of(day: datetime.date, unit: str | int) -> tuple[datetime.date, str]:
    """The first day of the period, and its name. A number is so many years."""
    if unit == "day":
        return day, day.isoformat()
    if unit == "week":
        year, week, _ = day.isocalendar()
        return datetime.date.fromisocalendar(year, week, 1), f"{year}-W{week:02}"
    if unit == "month":
        return day.replace(day=1), day.isoformat()[:7]
    if unit == "quarter":
        quarter = (day.month - 1) // 3
        return datetime.date(day.year, 3 * quarter + 1, 1), f"{day.year}-Q{quarter + 1}"
    years = 10 if unit == "decade" else 1 if unit == "year" else int(unit)
    first = day.year - day.year % years
    label = f"{first}s" if years == 10 else f"{first}–{first + years - 1}" if years > 1 else first
    return datetime.date(max(first, 1), 1, 1), str(label)


def choose_unit(dates: Iterable[Date], clusters: int, asked: str | int | None) -> str | int:
    """Unless one is asked for, the finest that leaves few periods with several clusters in each."""
    distinct = set(dates)
    finest = max(UNITS.index(date.precision) for date in distinct)
    if isinstance(asked, str) and asked in UNITS[:finest]:
        raise KillickError(f"some dates tell only the {UNITS[finest]}, and not the {asked}")
    if asked is not None:
        return asked
    most = max(2, min(36, clusters // 5))
    chosen: str | int = UNITS[finest]
    first, last = min(distinct).day, max(distinct).day
    for unit, days in [*_DAYS.items()][finest:]:
        if period_of(first, unit) == period_of(last, unit):
            break
        chosen = unit
        if (last - first).days < most * days:
            break
    return chosen
