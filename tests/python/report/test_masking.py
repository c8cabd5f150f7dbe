"""What a report masks, and what it leaves readable."""

import pytest
from killick._report.masking import mask, mask_parts

ADDRESSES = [
    *("ann@example.com", "Ann.O'Lee+tag@mail.big-corp.example.co.uk"),
    *("jörg.müller@bücher.example", "иван@пример.рф", "用户@例子.中国"),
    *("ann＠example.com", "ann%40example.com", "ann@localhost", "ann@mail.eu.big-corp.example"),
    *("ann [at] example [dot] com", "ann(at)example.com", "ann dot lee at example dot com"),
    *("ann @ example.com", "ann at gmail.com", '"ann lee"@example.com', "5551234567@163.com"),
    *("ann&#64;example.com", "ann@\nexample.com", "ann @gmail.com"),
]
NUMBERS = [
    *("555-0101", "555 0101", "(202) 555-0143", "202.555.0143", "212.123.4567", "612.234.567"),
    *("8 955 445-90-20", "945 1537", "1-800-555-0199", "2025550143", "+1 202 555 0143"),
    *("+12025550143", "+44 (0)20 7946 0958", "020 7946 0958", "07700 900123", "06 12 34 56 78"),
    *("06.12.34.56.78", "+33 6 12 34 56 78", "030/1234567", "0171 / 123 45 67", "612 345 678"),
    *("91 123 45 67", "8 (495) 123-45-67", "123-45-67", "(11) 98765-4321", "98765 43210"),
    *("138 0013 8000", "13800138000", "090-1234-5678", "０９０－１２３４－５６７８"),
    *("٠٥٠١٢٣٤٥٦٧", "20 12 34 56", "9123 4567", "(+34) 612 34 56 78"),
    *("0049 30 1234567", "202\u2011555\u20110143", "06\u00a012\u00a034\u00a056\u00a078"),
    *("202 555\n0143", "555.0101", "800-200-3000", "(800) 200-3000", "+1 555 0100"),
    *("347.1234567", "08-123 456 78", "202-555-2019", "4111 1111 1111 1111"),
    *("4111-1111-1111-1111", "4111111111111111", "3782 822463 10005", "4000 1000 2000 3000"),
    *("4000000000000000", "4111.1111.1111.1111", "123-45-6789", "DE89 3704 0044 0532 0130 00"),
    *("DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "nl91abna0417164300"),
    *("gb82 west 1234 5698 7654 32", "FR14 2004 1010 0505 0001 3M02 606"),
]
READABLE = [
    *("1914-1918", "1914–18", "2019 2020 2021 2022", "2019/20 2020/21", "in 2019 150 people"),
    *("2024-03-05", "05/03/2024", "5.3.2024", "05.03.24", "3/13/24 9:00", "2024-03-05 10:15:30"),
    *("2024-03-05T10:15:30.123456+01:00", "01.03.2024-05.03.2024", "room 12 2024-03-05"),
    *("20240305", "March 5 2024", "2024-03-05 2024-03-06", "9.00-17.00", "09:00-17:30"),
    *("5. 3. 2024", "03/2024", "$1,234,567.89", "1.234.567,89 €", "1 234 567", "12 345 678"),
    *("250 000 000", "€ 612 345 678", "$1234567890", "612 345 678 €", "1000000000"),
    *("3.14159265", "52.520008, 13.404954", "12345.67", "+2.345678", "500-1000", "10.000-20.000"),
    *("1.5-2.5", "1 2 3 4 5 6 7 8", "10 20 30 40", "1234567", "99.9%", "192.168.1.10"),
    *("10.0.19045.3803", "INC0012345678", "INV-2024-000123", "ISBN 978-3-16-148410-0", "@handle"),
    *("3 @ 4.50", "5@4.50", "look at example.com", "FY24 2019 2020", "1,000,000 2019"),
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_addresses(address):
    assert mask(f"Write to {address}. Or <{address}>") == "Write to [e-mail]. Or <[e-mail]>"


@pytest.mark.parametrize("number", NUMBERS)
def test_numbers(number):
    assert mask(f"Use {number}, or {number} from now") == "Use [number], or [number] from now"


@pytest.mark.parametrize("figure", READABLE)
def test_ordinary_figures_stay(figure):
    assert mask(f"See: {figure} here.") == f"See: {figure} here."


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("请联系ann@example.com或电话13800138000谢谢", "请联系[e-mail]或电话[number]谢谢"),
        ("Tlf. 20123456, call me on 20 123 456", "Tlf. [number], call me on [number]"),
        ("2024-03-05 555-0101 10:30", "2024-03-05 [number] 10:30"),
        ("a@example.com,b@example.com/555-0101", "[e-mail],[e-mail]/[number]"),
        ("user1@example.com 555-0101", "[e-mail] [number]"),
        ("2025550143 $20, M0412345678", "[number] $20, M[number]"),
        ("$5 202-555-0143", "$[number]"),
    ],
)
def test_what_stands_beside_them(text, masked):
    assert mask(text) == masked


def test_a_number_that_was_cut_in_two_is_masked_in_both_parts():
    parts = ["ring 020 7946", "0958 today", "", "bye"]
    assert mask_parts(parts) == ["ring [number]", "[number] today", "", "bye"]


@pytest.mark.parametrize(
    "unit", ["a", "a.", "@", "a@", "1", "1 ", "1.", "(1", "a dot ", " ", "2019 "]
)
def test_long_repeats_do_not_hang(unit):
    """A quadratic pattern would take hours."""
    assert mask(unit * 50_000 + "! ann@example.com").endswith("! [e-mail]")
