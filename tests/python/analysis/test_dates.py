"""Columns of dates: their spellings, their ambiguities and their strays."""

import datetime

import numpy as np
import pandas as pd
import pytest
from killick import KillickError
from killick._analysis.date_reading import read_dates
from killick._analysis.dates import choose_unit, period_of, strays

MARCH = datetime.date(2024, 3, 5)


def periods(values, order=None):
    return [period_of(*date)[1] for date in read_dates(values, "d", order)]


@pytest.mark.parametrize(
    "value",
    [
        *("2024-03-05", "2024/3/5", "2024.03.05", "20240305", "2024-03-05T23:30:00-05:00"),
        *("2024-03-05 08:00", "5 March 2024", "March 5th, 2024", "05-Mar-24", "5-mar-2024 9:15 PM"),
        *("Tue, 05 Mar 2024 10:00:00 EST", "2024年3月5日", "45356", "1709640000", "1709640000000"),
        *("Mar 5, 2024", "Tue Mar 05 23:00:00 +0000 2024", "2024. 3. 5.", "2024-03-05 8.30"),
        *("20240305T101500Z", "20240305101500", "202403051015", "2024030510", "45356.75"),
        *("1709640000.5", "1709640000000000000", "2024-03-05 9 pm", 20240305.0, 45356.0),
        *(MARCH, pd.Timestamp("2024-03-05 10:00"), np.datetime64("2024-03-05T10:00:00.000000")),
    ],
)
def test_the_usual_spellings_of_a_day(value):
    assert read_dates([value], "day", None) == [(MARCH, "day")]


def test_missing_dates():
    values = ["", None, "N/A", pd.NaT, np.nan, "0000-00-00 00:00:00", 0, "1/0/1900", "00.01.1900"]
    assert read_dates(values, "day", None) == [None] * len(values)


@pytest.mark.parametrize(
    ("values", "order", "wanted"),
    [
        ([1790, 1790.0, "2024年"], None, ["1790", "1790", "2024"]),
        (["Mar 2024", "2024-03", "03/2024", "Mar-24", "2024年3月"], None, ["2024-03"] * 5),
        (["2024Q2", "Q2 2024", "2024-W10"], None, ["2024-Q2", "2024-Q2", "2024-W10"]),
        (["05/03/2024", "13/03/2024"], None, ["2024-03-05", "2024-03-13"]),
        (["3/5/24 9:00 AM", "3/13/24"], None, ["2024-03-05", "2024-03-13"]),
        (["05.03.2024", "Tue 05/03/2024", "5. 3. 2024"], "dmy", ["2024-03-05"] * 3),
        (["01/01/0001", "31/12/9999"], None, ["0001-01-01", "9999-12-31"]),
        (["1 Jan 69", "1 Jan 68"], None, ["1969-01-01", "2068-01-01"]),
        (["240305", "240328"], "ymd", ["2024-03-05", "2024-03-28"]),
        ([50324, 280324], "dmy", ["2024-03-05", "2024-03-28"]),
        (["24-Mar-05", "5 March 2024"], "ymd", ["2024-03-05"] * 2),
        (["20240305101500Z", "2024-03 00:00"], None, ["2024-03-05", "2024-03"]),
        (["991231", "990105"], None, ["1999-12-31", "1999-01-05"]),
        (["202403", "201112"], None, ["2024-03", "2011-12"]),
        ([*range(201001, 201007), 201101], None, [*map("2010-0{}".format, "123456"), "2011-01"]),
        ([2024.01, 2024.1, 2024.11], None, ["2024-01", "2024-10", "2024-11"]),
        (["2024.09", "2024.10"], None, ["2024-09", "2024-10"]),
        (["2024.1", "2024.10"], None, ["2024-01", "2024-10"]),
        (["2010-11", "2011-12", "2012-13"], None, ["2010", "2011", "2012"]),
        (["2009/10", "2010/11"], None, ["2009", "2010"]),
        (["1999-00", "2010–2011"], None, ["1999", "2010"]),
        (["2010-11", "2010-12"], None, ["2010-11", "2010-12"]),
        (["20241", "45356"], None, ["1955-06-01", "2024-03-05"]),
    ],
)
def test_the_column_decides(values, order, wanted):
    assert periods(values, order) == wanted


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["24-03-15", "24-03-28"], "year first or last"),
        (["240305"], "'240305' could have the year first or last.* `date_order=\"ymd\"`"),
        (["200305", "200306"], "'200305' could be a month or a day"),
        (["05/03/2024", "2024-12-25"], "'05/03/2024' could have the day or the month first"),
        (["13/03/2024", "03/14/2024"], "no one order"),
        ([2019.0, 2019.5], "'2019.5' could be a month, a quarter or a fraction"),
        ([2024.1, 2024.2, 2024.11], "'2024.1' could be a month"),
        ([2019.08, 2019.17], "'2019.17' could be a month"),
        (["20241", "20242"], "'20241' could be a year and a term"),
        (["012023", "122023"], "'012023' could be a month or a day"),
        (["2403", "2404"], "'2403' could be a year, or a year and a month"),
        (["2010-11", "2010-12", "2012-13"], "'2012-13' .* is not a date"),
        (["2024-03-05", "2024-02-30"], r"'2024-02-30' \(document 2\) is not a date"),
        (["13/03/2024", "31/02/2024"], r"'31/02/2024' \(document 2\) is not a date"),
        *(([text], "not a date") for text in ("March 5", "Monday", "soon", "12", "3/5", "1" * 999)),
    ],
)
def test_what_is_unclear_is_refused_by_its_value(values, message):
    with pytest.raises(KillickError, match=message):
        read_dates(values, "d", None)


def spread(first, last, count):
    return [str(day.date()) for day in pd.date_range(first, last, periods=count)]


SPRING = spread("2024-01-01", "2024-05-01", 60)


@pytest.mark.parametrize(
    ("sound", "stray"),
    [
        (SPRING, ["1900-01-01"]),
        (SPRING, ["0001-01-01", "1970-01-01", "2042-03-01", "2204-03-01", "9999-12-31"]),
        (SPRING, ["1970-01-01"] * 200),
        (SPRING, ["2014-02-03", "2022-03-04"]),
        (["2024-01", "2024-02"] * 9, ["1900-01"] * 9),
        (SPRING[:3], ["1899-12-30"]),
        (spread("1975-01-01", "2024-01-01", 500), ["1970-01-01"] * 50),
        ([*map(str, range(1790, 2021))], ["2920", "9999"]),
        (["2022", "2023"] * 20, ["1900"]),
        ([*map(str, range(1790, 2021))], []),
        (["1200", "1500", "1776", "1990", "2000", "2001"], []),
        (["1900-01-01", "1970-01-01", "2020-01-01"] * 10, []),
        (["1970-01-01", *spread("1970-02-01", "1975-01-01", 50)], []),
        ([*spread("1995-01-01", "1995-06-01", 8), *SPRING * 5], []),
        (["1950", "1975", "1990", *map(str, range(2010, 2024))] + ["2024"] * 60, []),
        (["2023", *["2024"] * 50], []),
        (["1900-01-01"] * 5, []),
    ],
)
def test_only_dates_far_from_the_rest_are_strays(sound, stray):
    dates = read_dates([*stray, *sound, ""], "d", None)
    assert strays(dates) == set(dates[: len(stray)])


def test_a_split_document_is_one_slip():
    dates = read_dates([*SPRING, *["2042-03-01"] * 40], "d", None)
    assert strays(dates, [*range(60), *[60] * 40]) == {dates[-1]}
    assert strays(dates) == set()


@pytest.mark.parametrize(
    ("first", "last", "clusters", "unit"),
    [
        ("2024-03-01", "2024-03-20", 1000, "day"),
        ("2024-03-01", "2024-03-20", 25, "week"),
        ("2023-01-01", "2024-12-31", 1000, "month"),
        ("1790", "2020", 237, "decade"),
        ("2019", "2020", 3, "year"),
    ],
)
def test_the_period_suits_the_span_and_the_clusters(first, last, clusters, unit):
    assert choose_unit(read_dates([first, last], "d", None), clusters, None) == unit
