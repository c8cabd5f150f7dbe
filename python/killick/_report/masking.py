"""Finds e-mail addresses and phone, card and account numbers in text, and masks them.

A number is judged by its shape, since a report does not know its writers' countries. libphonenumber
must be told the country, and then either misses other countries' numbers or takes 1914-1918 for
one. Every pattern here is possessive or bounded, so the time is linear in the text.
"""

from __future__ import annotations

import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

ADDRESS, NUMBER = "[e-mail]", "[number]"
UNSPACED = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# The shortest phone number that is commonly dialled, and the shortest with no grouping to show it.
_LEAST_DIGITS, _LEAST_BARE_DIGITS = 7, 9
_LEAST_CARD_DIGITS, _LEAST_IBAN_DIGITS = 13, 10
# How far from a number a currency, or a word such as "phone", is looked for.
_CONTEXT = 24

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}\p{{Hangul}}]]"
_OTHER_LETTER = rf"[[{UNSPACED}\p{{Hangul}}]&&\p{{L}}]"
_NAME = rf"[{_LETTER}._%+&'’=\-\p{{Cf}}]"
_LABEL = rf"(?:[{_LETTER}_\-\p{{Cf}}]++|{_OTHER_LETTER}{{1,20}}+)"
_BRACKETED_AT = r"\s?[(\[{<]\s?(?:at|@|arroba|ät)\s?[)\]}>]\s?"
_SPELLED_DOT = r"(?:\s?[(\[{<]\s?(?:dot|\.|punkt|punto|point)\s?[)\]}>]\s?|\sdot\s)"
_DOT = rf"(?:[.．]|{_SPELLED_DOT})"
_PROVIDER = r"(?:gmail|googlemail|yahoo|hotmail|outlook|icloud|aol|gmx|protonmail)"
# The sign is sought first, as it is rare, and the name before it is then matched backwards.
_AT_AND_DOMAIN = regex.compile(
    rf"""(?:[@＠﹫]\n?|%40|&\#0?64;|&\#x40;|&commat;|{_BRACKETED_AT}|\s@\s)
         {_LABEL}(?:{_DOT}{_LABEL}){{0,8}}?{_DOT}(?=\p{{L}}){_LABEL}
           (?:{_DOT}{_LETTER}[{_LETTER}\-]*+)*+
       | [@＠](?<=[a-z0-9].)(?:[a-z][a-z0-9-]*+|\[[\d.]{{7,15}}\])
       | \sat\s(?:{_LABEL}(?:{_SPELLED_DOT}{_LABEL})++|{_PROVIDER}(?:\.{_LABEL})++)
       | \s@{_PROVIDER}(?:\.{_LABEL})++""",
    regex.V1 | regex.I | regex.X,
)
_BEFORE_AT = regex.compile(
    rf'(?:{_NAME}++{_SPELLED_DOT}){{0,4}}{_NAME}++|{_OTHER_LETTER}{{1,20}}+|"[^"\n]{{1,64}}"',
    regex.V1 | regex.I | regex.REVERSE,
)
# The forms in which a tokeniser may have left an address's name as a word.
_AT_SIGNS = ("@", "＠", "%40", "&#", "[at]", "(at)", " dot ")

_IBAN = regex.compile(
    r"""(?<![a-z0-9])[a-z]{2}[0-9]{2}
        (?: [\s-]?[a-z0-9]{11,30}+
          | (?:[\s-][a-z]{4})?                                        # A bank's code.
            (?:[\s-](?=[a-z]{0,3}[0-9])[a-z0-9]{4}){2,7}
            (?:[\s-](?=[a-z]{0,2}[0-9])[a-z0-9]{1,3})?
        )(?![a-z0-9])""",
    regex.I | regex.X,
)

_DASH = r"[\p{Pd}−ー]"
_DAY, _MONTH, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:0?\d|1[0-2])", r"(?:1[5-9]|20)\d\d"
_DAY_AND_MONTH = rf"(?:{_DAY}[-/.]\ ?{_MONTH}|{_MONTH}[-/.]{_DAY})"
_DATE = rf"(?:{_YEAR}[-/.]\ ?{_MONTH}[-/.]\ ?{_DAY}|{_DAY_AND_MONTH}[-/.]\ ?{_YEAR})(?!\d)"
_TIME = r"[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?!\d)"
_GAP = rf"[\s\p{{Cf}}]{{0,3}}+(?:{_DASH}{{1,2}}|/|[.．·_](?!\s))?+[\s\p{{Cf}}]{{0,3}}+"
_GROUP = r"(?:[(（][+＋]?\d{1,6}(?:[ -]\d{1,4})?[)）]|\d++)"
# Groups of digits, as far as they go. A date or a time ends them, and is passed over.
_DIGITS = regex.compile(
    rf"""(?=[\d+＋(（])(?:
          (?:{_DATE}|{_TIME}|\d{{1,3}}(?:,\d{{3}}){{1,5}}(?![-\d]))(*SKIP)(*FAIL)
        | (?:[+＋]\s?)?{_GROUP}(?:{_GAP}(?!{_DATE}|{_TIME}){_GROUP})*+)""",
    regex.V1 | regex.X,
)
# After such a word, even a number that looks like a figure is a phone's.
_CUE = regex.compile(
    r"""(?:(?<!\p{Latin}|\p{Cyrillic})
           (?:t[eé]l(?:[eé][fp]\w*)?|tlf|tfn|ph|(?:cell)?phone|mob(?:il\w*)?|m[oó]vil|cell?|celular|
              fax|call(?:\ \w\w)?|dial|whatsapp|handy|puh|hp|sms|тел\w*|моб\w*)
          |电话|電話|手机|手機|携帯|전화|โทร|هاتف|טלפון)
        (?:\W{1,3}(?:number|no|nr|is|at|on)){0,2}\W{0,4}\Z""",
    regex.I | regex.X,
)
_CURRENCY = r"\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|RUB|PLN|SEK|NOK|DKK|CZK|BRL|CAD|AUD|Rs|Rp|kr)"
_PRICE_BEFORE = regex.compile(rf"(?:{_CURRENCY})\.?\s?\Z")
_UNIT_AFTER = regex.compile(
    rf"(?:,\d\d)?\s?(?:(?:{_CURRENCY})(?!\w)|%|[円元원]|(?i:euros?|dollars|zł|Kč|руб|bytes|km)\b)"
)
_CODE_BEFORE = regex.compile(r"\p{Lu}{2}-?\Z")  # As in INV-2024-000123.
_ISBN_BEFORE = regex.compile(r"(?i)isbn(?:-1[03])?\W{0,2}\Z")

_THOUSANDS = r"[1-9]\d{0,2}(?:[\s.]\d{3})++"
_AMOUNT = regex.compile(rf"\+?(?:{_THOUSANDS}|[1-9]\d*+|0)(?:\.\d++)?")
# Years, short dates, decimals, and thousands that few countries' phone numbers resemble.
_ORDINARY = rf"""(?:
      {_YEAR}(?:[-–/](?:{_YEAR}|\d\d))?               # 1914-18
    | {_DAY_AND_MONTH}[-/.]\d\d | [1-9]\d[-/.]{_MONTH}[-/.]{_DAY} | {_MONTH}[/.]{_YEAR}
    | (?:1\d\d|[1-9]?\d|0\d(?=\.\d\d\b))\.\d++ | [1-9]\d*+\.\d{{1,4}}+(?<!\b\d{{3}}\.\d{{4}})
    | [1-9]\d{{0,2}}(?:[\s.]\d{{3}}){{0,3}}[\s.]000   # 250 000 000
    | [1-9]\d?(?:[\s.]\d{{3}}){{1,2}} | 1\d\d(?:[\s.]\d{{3}}){{2}} | [1-9](?:[\s.]\d{{3}}){{3}}
    | [1-9]\d?0 | [1-9]\d[05]0 | [1-9]\d{{0,2}}0{{3,9}}  # Round numbers.
    )(?![\d.])"""
# One ordinary figure or a range of two, and then a list of those.
_RANGE = rf"(?>{_ORDINARY})(?:\s?{_DASH}{{1,2}}\s?(?>{_ORDINARY}))?+"
_FIGURES = regex.compile(rf"{_RANGE}(?:[\s/]++{_RANGE})*+", regex.V1 | regex.X)
_VERSION_OR_HOST = regex.compile(
    r"\d{1,3}\.\d\.\d+(?:\.\d+)?|(?!(?:\d\d\.){3}\d\d$)(?:[12]?\d?\d\.){3}[12]?\d?\d"
)
_YEARS_BESIDE_A_COUNT = regex.compile(
    rf"(?:[1-9]\d?\s)?{_YEAR}(?:\s{_YEAR})*+|(?:[1-9]\d?\s)?{_YEAR}\s[1-9]\d{{0,2}}"
)
_ROUND_PHONE_OR_CARD = regex.compile(r"\(?\d{3}\D+\d{3}\D\d{4}|[3-6]\d{3}(?:\D\d{4}){3}")


class Span(NamedTuple):
    start: int
    end: int
    mask: str


def _is_private(number: str, before: str, after: str) -> bool:
    """Whether groups of digits look more like a phone, card or account than like figures."""
    groups = regex.findall(r"\d+", number)
    digits = sum(map(len, groups))
    if digits < _LEAST_DIGITS or _ISBN_BEFORE.search(before):
        return False
    if (
        _AMOUNT.fullmatch(number)
        and digits < _LEAST_CARD_DIGITS
        and (_PRICE_BEFORE.search(before) or _UNIT_AFTER.match(after))
    ):
        return False
    if _CUE.search(before):
        return True
    if number[0] in "+＋":
        return digits >= _LEAST_BARE_DIGITS or not _FIGURES.fullmatch(number[1:])
    if _FIGURES.fullmatch(number.replace("(", " ").replace(")", " ").strip()):
        return _ROUND_PHONE_OR_CARD.fullmatch(number) is not None
    if len(groups) <= 2 and digits < _LEAST_CARD_DIGITS and _CODE_BEFORE.search(before):
        return False
    if len(groups) == 1:
        return digits >= _LEAST_BARE_DIGITS
    if number.count(".") == len(groups) - 1 >= 2 and _VERSION_OR_HOST.fullmatch(number):
        return False
    if _YEARS_BESIDE_A_COUNT.fullmatch(number):
        return False
    is_a_list = max(map(len, groups)) <= 2 and sum(len(group) == 1 for group in groups) > 2
    return not is_a_list


def _addresses(text: str) -> Iterator[Span]:
    searched = 0
    for domain in _AT_AND_DOMAIN.finditer(text):
        if name := _BEFORE_AT.match(text, searched, domain.start()):
            yield Span(name.start(), domain.end(), ADDRESS)
        searched = domain.start() + 1


def may_hold_address(text: str) -> bool:
    """A quick test, for the many texts that hold none."""
    return any(sign in text for sign in _AT_SIGNS)


def without_addresses(text: str) -> str:
    """With a full stop in the place of each e-mail address, so that no phrase spans one."""
    pieces, done = [], 0
    for start, end, _ in _addresses(text):
        pieces.append(text[done:start])
        done = end
    return " . ".join([*pieces, text[done:]])


def _numbers(text: str) -> Iterator[Span]:
    for account in _IBAN.finditer(text):
        digits = sum(map(str.isdecimal, account[0]))
        if digits >= _LEAST_IBAN_DIGITS and not _YEARS_BESIDE_A_COUNT.fullmatch(account[0][2:]):
            yield Span(account.start(), account.end(), NUMBER)
    for number in _DIGITS.finditer(text):
        start, end = number.span()
        if end - start >= _LEAST_DIGITS and _is_private(
            number[0], text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        ):
            yield Span(start, end, NUMBER)


def _spans(text: str) -> list[Span]:
    """In order, with those that overlap joined."""
    joined: list[Span] = []
    for span in sorted([*_addresses(text), *_numbers(text)], key=lambda s: (s.start, -s.end)):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def mask_parts(parts: Sequence[str]) -> list[str]:
    """The parts of one text, masked together, since a cut may have gone through a number."""
    text = " ".join(parts)
    spans = _spans(text)
    ends = [span.end for span in spans]
    masked, start = [], 0
    for part in parts:
        end, pieces, done = start + len(part), [], start
        for place in range(bisect.bisect(ends, start), len(spans)):
            span = spans[place]
            if span.start >= end:
                break
            pieces += [text[done : span.start], span.mask]
            done = span.end
        masked.append("".join(pieces) + text[done:end])
        start = end + 1
    return masked


def mask(text: str) -> str:
    """The text with `[e-mail]` for each address, and `[number]` for each private number."""
    return mask_parts([text])[0]
