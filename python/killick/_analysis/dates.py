"""Finds the stray dates of a column, and puts the others into periods."""

from __future__ import annotations

import bisect
import datetime
from collections.abc import Iterable, Sequence
from itertools import pairwise

from killick._analysis.date_reading import Date
from killick._analysis.listing import first_few
from killick._core import KillickError

UNITS = ("day", "week", "month", "quarter", "year", "decade")

_DAYS: dict[str | int, int] = {
    "day": 1,
    "week": 7,
    "month": 30,
    "quarter": 91,
    "year": 365,
    5: 1826,
    "decade": 3652,
    25: 9131,
    50: 18262,
    100: 36524,
}
# The first and last days of databases, spreadsheets and clocks, which stand in for "unknown".
_PLACEHOLDERS = {
    datetime.date.fromisoformat(day)
    for day in (
        *("0001-01-01", "1000-01-01", "1600-12-31", "1601-01-01", "1753-01-01", "1800-01-01"),
        *("1899-12-30", "1899-12-31", "1900-01-01", "1901-01-01", "1904-01-01", "1969-12-31"),
        *("1970-01-01", "1980-01-01", "2038-01-19", "2079-06-06", "2099-12-31"),
    )
}
# No document is dated so late, so 2999-12-31, 9999-01-01 and their like are placeholders too.
_FIRST_IMPOSSIBLE_YEAR = 2999
# Beyond three times the others' span, a date would squeeze them into a quarter of the periods.
_FAR = 3
# The least error in a year's digits moves a date by a year, less the span that it lands beside.
_LEAST_STRAY_DAYS = 300
# Slips are rare: at either end three documents or 1%, and never over 10%. More are a real wave.
_FEW_SLIPS, _USUAL_SLIP_SHARE, _MOST_SLIP_SHARE = 3, 0.01, 0.1
# Unless told, there are at most so many periods, with about so many clusters in each or more.
_MOST_PERIODS, _CLUSTERS_IN_A_PERIOD = 36, 5


def _is_far(gap: datetime.timedelta, scale: int) -> bool:
    return gap.days > max(_FAR * scale, _LEAST_STRAY_DAYS)


def _without_slips(dates: list[Date]) -> list[Date]:
    """Grows the middle of the sorted dates outward, for as long as the next date is near."""
    few = max(_FEW_SLIPS, int(_USUAL_SLIP_SHARE * len(dates)))
    few = min(few, int(_MOST_SLIP_SHARE * len(dates)))
    first, last = few, len(dates) - 1 - few
    while True:
        span = (dates[last].day - dates[first].day).days + _DAYS[dates[last].precision]
        if first > 0 and not _is_far(dates[first].day - dates[first - 1].day, span):
            first -= 1
        elif last + 1 < len(dates) and not _is_far(dates[last + 1].day - dates[last].day, span):
            last += 1
        else:
            return dates[first : last + 1]


def strays(dates: Sequence[Date | None], sources: Sequence[int] | None = None) -> set[Date]:
    """The placeholders and slips that lie far from the other dates.

    `sources` gives each part's document, so that a split document counts once.
    """
    pairs = set(zip(range(len(dates)) if sources is None else sources, dates, strict=True))
    every = sorted(date for _, date in pairs if date)
    distinct = set(every)
    # Where years are written as their first days, 1970-01-01 is a year like any other.
    are_years = all((date.day.month, date.day.day) == (1, 1) for date in distinct)
    placeholders = {
        date
        for date in distinct
        if date.day.year >= _FIRST_IMPOSSIBLE_YEAR
        or date.day == datetime.date.min
        or (date.day in _PLACEHOLDERS and date.precision != "year" and not are_years)
    }
    if placeholders == distinct:
        return set()
    kept = set(_without_slips([date for date in every if date not in placeholders]))
    days = sorted(date.day for date in kept)
    widest_gap = max(((later - day).days for day, later in pairwise(days)), default=0)
    for date in placeholders:
        place = bisect.bisect(days, date.day)
        nearest = min(abs(day - date.day) for day in days[max(place - 1, 0) : place + 1])
        if not _is_far(nearest, widest_gap):
            kept.add(date)
    return distinct - kept


def stray_warning(stray: set[Date], name: str) -> str:
    """Names the first few of the dates that were set aside."""
    days = [period_of(date.day, date.precision)[1] for date in sorted(stray)]
    named = first_few(days)
    return f"in the column {name!r}, dates far from all the others were set aside: {named}"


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
    years = int({"year": 1, "decade": 10}.get(str(unit), unit))
    first = day.year - day.year % years
    start = datetime.date(max(first, 1), 1, 1)
    if years == 1:
        return start, str(first)
    if years == 10:
        return start, f"{first}s"
    return start, f"{first}–{first + years - 1}"


def choose_unit(dates: Iterable[Date], clusters: int, asked: str | int | None) -> str | int:
    """Unless one is asked for, the finest that leaves few periods with several clusters in each."""
    distinct = set(dates)
    finest = max(UNITS.index(date.precision) for date in distinct)
    if isinstance(asked, str) and asked in UNITS[:finest]:
        raise KillickError(f"some dates tell only the {UNITS[finest]}, and not the {asked}")
    if asked is not None:
        return asked
    most = max(2, min(_MOST_PERIODS, clusters // _CLUSTERS_IN_A_PERIOD))
    chosen: str | int = UNITS[finest]
    first, last = min(distinct).day, max(distinct).day
    for unit, days in [*_DAYS.items()][finest:]:
        if period_of(first, unit) == period_of(last, unit):
            break
        chosen = unit
        if (last - first).days < most * days:
            break
    return chosen
