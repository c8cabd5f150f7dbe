"""The further rows of a header, in which surveys put a question's wording, choices or codes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

Row = Sequence[str]

_LONGEST_CODE = 40  # An id or a date with its time is shorter.
_FEWEST_ROWS_BELOW = 2  # With fewer, a column has no pattern for its first cell to break.
# A weak sign, such as a word above numbers, also turns up in the first row of ordinary data.
_WEAK, _STRONG, _SIGNS_NEEDED = 1, 2, 3
_RARE = 0.1
_MISSING = re.compile(r"(?i)\W*(n/?a|nan|none|null|unknown|missing)?\W*")
_QUESTION_CODE = re.compile(r"[A-Za-z]{1,3}\d[\w.#]{0,20}")
_KIND_OF_ANSWER = re.compile(r"(?i)(open-ended )?response")
_INSTRUCTION = re.compile(r"(?i)(please )?(describe|explain|tell us|specify|rate|select) ")
_OBJECT = re.compile(r"""\{ ?["']\w+["'] ?:.*\}""")


def shape(cell: str) -> str:
    """Letters become a and digits become 9, so that R17 and Q2 are both a9."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell.strip()))


def are_codes(cells: Row) -> bool:
    """Whether they are all numbers, dates or ids."""
    return bool(cells) and all(len(cell) < _LONGEST_CODE and "9" in shape(cell) for cell in cells)


def _echoes(name: str, cell: str) -> bool:
    """As Start Date does StartDate."""
    return bool(name) and "".join(name.split()).casefold() == "".join(cell.split()).casefold()


def _is_question(cell: str) -> bool:
    return cell.endswith(("?", ":", "\uff1f")) or bool(_INSTRUCTION.match(cell))


def _is_for_machines(row: Row) -> bool:
    """Whether each cell is a JSON object, as in the third row from Qualtrics."""
    filled = [cell for cell in row if cell]
    return len(filled) > 1 and all(map(_OBJECT.fullmatch, filled))


def _is_wording(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """Whether no cell is like the answers under it, and several are like a part of the header."""
    signs, lacks_a_code, fills_a_gap = 0, False, False
    above_codes = []
    for place, (name, cell) in enumerate(zip(header, row, strict=True)):
        answers = [answer for other in below if (answer := other[place].strip())]
        name, cell = name.strip(), cell.strip()
        if not cell:
            lacks_a_code |= len(answers) == len(below) and are_codes(answers)
            continue
        fills_a_gap |= not name and any(header[:place])
        if {*answers} == {cell}:  # The column of one choice repeats that choice.
            continue
        if cell in answers:
            return False
        if _echoes(name, cell) or _KIND_OF_ANSWER.fullmatch(cell):
            signs += _STRONG
        elif name and are_codes([cell, *answers]) and len(cell.split()) <= _most_words(answers):
            return False
        if are_codes(answers) and "9" not in shape(cell) and not _MISSING.fullmatch(cell):
            above_codes.append(cell)
        if _is_question(cell) and sum(map(_is_question, answers)) <= _RARE * len(answers):
            signs += _STRONG if _QUESTION_CODE.fullmatch(name) else _WEAK
    are_labels = len(above_codes) > 1 and _most_words(above_codes) > 1
    signs += _WEAK * (len(above_codes) + are_labels)
    return signs + _WEAK * lacks_a_code + _STRONG * fills_a_gap >= _SIGNS_NEEDED


def _most_words(cells: Row) -> int:
    return max((len(cell.split()) for cell in cells), default=0)


class Subheaders(NamedTuple):
    rows: Sequence[Row] = ()
    are_subordinate: bool = False
    """Whether they cannot be the header themselves, with a title above them."""


def find(header: Row, rest: Sequence[Row]) -> Subheaders:
    """Among the rows under a header, which are not blank."""
    if len(header) < 2 or not rest or len(rest[0]) != len(header):
        return Subheaders()
    rest = [row for row in rest if len(row) == len(header)]
    for_machines = [*map(_is_for_machines, rest[:3])]
    if for_machines.count(True) == 1 and (place := for_machines.index(True)) < 2:
        return Subheaders(rest[: place + 1], True)
    first, *below = rest
    if len(below) < _FEWEST_ROWS_BELOW or not _is_wording(header, first, below):
        return Subheaders()
    pairs = zip(header, first, strict=True)
    lacks_a_name = any(name.strip() and not cell.strip() for name, cell in pairs)
    are_coded = all(map(_QUESTION_CODE.fullmatch, header[1:]))
    return Subheaders([first], lacks_a_name or are_coded or any(map(_echoes, header, first)))


def names_of(header: Row, wording: Row) -> list[str]:
    """A question stands only over its first column, and the others are named after both rows."""
    names, question = [], ""
    for name, cell in zip(header, wording, strict=True):
        question = name if name.strip() else question
        is_named = name.strip() or not cell.strip()
        names.append(name if is_named else f"{question} - {cell}" if question else cell)
    return names
