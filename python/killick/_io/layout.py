"""Finds a table's header and its text column, or says why it cannot. Every cell stays text."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from killick._core import KillickError
from killick._io import subheaders
from killick._io.options import ReadOptions
from killick._io.subheaders import are_codes, shape
from killick._io.table import Documents, Table

SAMPLE_ROWS = 200

Row = Sequence[str]
NumberedRows = Iterator[tuple[int, Row]]  # Each row after the number of its first line.

MOST_TITLE_ROWS = 20
# The text has so many times the words of any other column, such as a subject or an address.
_TEXT_MARGIN = 2.5
# Under this many words a cell, a column may hold names, and one with a usual name is preferred.
_WORDS_IN_PROSE = 4
# A column's name is short. A first cell that is longer than the last two of these is a document,
# unless it is a survey's question.
_WORDS_IN_A_NAME, _BYTES_IN_A_NAME = 3, 30
_WORDS_IN_A_HEADING, _LONGEST_HEADING = 15, 200
_SHARE_IN_A_COPY = 0.95  # An entity or a cut may change a word.
_LETTERS = re.compile(r"\w+")
_CHARACTERS_COUNTED = 2000  # Enough of a cell to tell prose from a label.
_TEXT_NAMES = frozenset(
    name + plural
    for name in (
        *("text", "body", "content", "document", "review", "comment", "abstract", "message"),
        *("description", "response", "answer", "tweet", "feedback", "article", "transcript"),
    )
    for plural in ("", "s")
)
# The columns of a bibliography, as Scopus, Web of Science, IEEE Xplore and Zotero name them.
_TITLE_NAMES = ("title", "article title", "document title", "ti")
_ABSTRACT_NAMES = ("abstract", "abstract note", "ab")
_CATALOGUE_NAMES = frozenset({"source title", "publication title", "journal/book", "eid", "ut"})
_CITATION_NAMES = _CATALOGUE_NAMES | {"journal", "so", "references", "affiliations"}
_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d([-/:T ][\d.:]+)*Z?\s*")
_ID_NAME = re.compile(r"(?i:.*[ _-]id)|.*[a-z]I[Dd]")
TOTAL = re.compile(r"(?i)\s*((grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal)[ :]*")
_BRACKETED = re.compile(r"\s*(\(.*\)|\[.*\]|-)?\s*")
# A word, or a character of a script that has no spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|(?<!\S)[^\W\d_]")


def plain_name(name: str) -> str:
    """Names of columns match if these do."""
    return " ".join(name.replace("_", " ").split()).casefold()


def bibliography(names: Row) -> tuple[int, int | None] | None:
    """For a table of references, the column of its texts and any of titles to go before them."""
    plain = [plain_name(cell[:_LONGEST_HEADING]) for cell in names]
    others = {*plain} - {*_ABSTRACT_NAMES, "comment", "comments"}
    if _CITATION_NAMES.isdisjoint(plain) or not others.isdisjoint({*_TEXT_NAMES, "full text"}):
        return None
    title = next((plain.index(name) for name in _TITLE_NAMES if name in plain), None)
    abstract = next((plain.index(name) for name in _ABSTRACT_NAMES if name in plain), None)
    if abstract is not None:
        return abstract, title
    return None if title is None or _CATALOGUE_NAMES.isdisjoint(plain) else (title, None)


def titled(title: str, text: str) -> str:
    return f"{title}\n\n{text}" if title and text else title or text


def names_text(row: Row, options: ReadOptions | None = None) -> bool:
    """Whether a cell is the name that the options give the text, or else a usual name for it."""
    cells = {plain_name(cell) for cell in row if len(cell) < 1000}
    if options and options.text_name:
        return plain_name(options.text_name) in cells
    return not _TEXT_NAMES.isdisjoint(cells) or bibliography([*cells]) is not None


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def usual_width(rows: Sequence[Row]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    return max(Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(1, 0))


def _is_name(cell: str) -> bool:
    size = len(cell.encode(errors="replace"))
    return len(cell.split()) <= _WORDS_IN_A_NAME and size <= _BYTES_IN_A_NAME


def _header_vote(first: str, below: Row) -> int:
    """Above 0 if this column says that its first cell is a name, and below 0 if it says data."""
    if len(first) > _LONGEST_HEADING or first in below:
        return -2
    if are_codes(below):
        if "9" not in shape(first):
            return 2
        if _NUMBER.fullmatch(first) or shape(first) in map(shape, below):
            return -2
    if not first.strip() or not below:
        return 0
    if _is_name(first):
        return int(not _is_name(below[0]) and 2 * len(first) < median(map(len, below)))
    is_question = first.rstrip().endswith(("?", ":"))
    return -2 if len(first.split()) > _WORDS_IN_A_HEADING and not is_question else 0


def _header_votes(first: Row, rest: Sequence[Row]) -> list[int]:
    return [
        _header_vote(cell, [row[j] for row in rest if len(row) == len(first) and row[j].strip()])
        for j, cell in enumerate(first)
    ]


def _has_header(first: Row, rest: Sequence[Row]) -> bool | None:
    """None if it cannot be told."""
    if len(first) > 1 and [*first] == [str(number) for number in range(len(first))]:
        return True  # As pandas names columns that have no names.
    votes = sum(_header_votes(first, rest))
    if votes == 0 and len(first) == 1 and _is_name(first[0]):
        words = plain_name(first[0]).split()
        if len(words) == 1 or not _TEXT_NAMES.isdisjoint(words):
            return True
    return None if votes == 0 else votes > 0


def _find_header(rows: Sequence[Row], name: str, options: ReadOptions) -> int | None:
    """Its position among rows that are not blank. What stands above it is a title."""
    if options.header is False:
        return None
    if len(rows) == 1 and options.text_of_parts is not None and all(map(_is_name, rows[0])):
        return 0  # A part that got no rows.
    width, _ = usual_width(rows)
    top = rows[:MOST_TITLE_ROWS]
    titles = 0
    for row in top:
        if len(row) == width and (width == 1 or not is_blank(row[1:])):
            break
        titles += 1
    further = subheaders.Subheaders()
    if titles < len(top):
        further = subheaders.find(rows[titles], rows[titles + 1 :])
    if further.are_subordinate:
        return titles
    for place, row in enumerate(top[titles:], titles):
        if len(row) != width or not names_text(row, options):
            continue
        if options.text_name:
            is_header = place == titles or not any(map(_NUMBER.fullmatch, row))
        elif place == titles:
            is_header = _has_header(row, rows[place + 1 :]) is not False
        else:  # In a single column, only its place tells a header from a document.
            is_header = bool(_has_header(row, rows[place + 1 :])) if width > 1 else place < 3
        if is_header:
            return place
    if names_text(rows[0], options) and (options.text_name or len(rows[0]) != width):
        return 0
    if further.rows or (0 < titles < len(top) and _has_header(rows[titles], rows[titles + 1 :])):
        return titles
    found = options.header or bool(options.text_name) or _has_header(rows[0], rows[1:])
    if found is None:
        raise KillickError(
            f"{name}: the first row, {' | '.join(rows[0])[:80]!r}, could be a header or a "
            "document; say which with `header=True` or `header=False`"
        )
    return 0 if found else None


def _listed(names: Row) -> str:
    return ", ".join(repr(cell[:40]) for cell in names[:50])


def _column(names: Row, wanted: str, name: str, option: str, aliases: Sequence[Row] = ()) -> int:
    matches = [i for i, cell in enumerate(names) if cell == wanted]
    for row in (names, *aliases):
        alike = (i for i, cell in enumerate(row) if plain_name(cell) == plain_name(wanted))
        matches = matches or [*alike]
    if len(matches) == 1:
        return matches[0]
    if not matches and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    problem = f"{len(matches)} columns" if matches else "no column"
    raise KillickError(
        f"{name} has {problem} named {wanted!r}; its columns are {_listed(names)}. "
        f"Choose one with {option}, by name or by number"
    )


def _wordiest(words: Sequence[float]) -> int | None:
    second, most = sorted(words)[-2:]
    return words.index(most) if most > 0 and most >= _TEXT_MARGIN * second else None


def _word_counts(sample: Sequence[Row]) -> list[list[int]]:
    """For each column, those of its cells."""
    return [
        [len(_WORD.findall(cell, 0, _CHARACTERS_COUNTED)) for cell in column]
        for column in zip(*sample, strict=True)
    ]


def holds_prose(sample: Sequence[Row]) -> bool:
    return any(fmean(counts) >= _WORDS_IN_PROSE for counts in _word_counts(sample))


def _plainest_copy(sample: Sequence[Row], words: Sequence[float]) -> int | None:
    """The shorter of the two wordiest columns, if the other is the same text with markup."""
    pair = sorted(range(len(words)), key=words.__getitem__)[-2:]
    plain, marked = sorted(pair, key=lambda j: sum(len(row[j]) for row in sample))
    shared = count = 0
    for row in sample:
        own = {*_LETTERS.findall(row[plain], 0, _CHARACTERS_COUNTED // 2)}
        shared += len(own.intersection(_LETTERS.findall(row[marked], 0, _CHARACTERS_COUNTED)))
        count += len(own)
    is_copy = words[plain] >= _WORDS_IN_PROSE and shared >= _SHARE_IN_A_COPY * count
    return plain if is_copy else None


def _obvious_text(names: Row, sample: Sequence[Row], name: str) -> int:
    if len(names) == 1:
        return 0
    if "text" in map(plain_name, names):
        return _column(names, "text", name, "`text`")
    counts = _word_counts(sample)
    words = [*map(fmean, counts)]
    wordiest = _wordiest(words)
    if wordiest is None and "full_text" in names:
        return names.index("full_text")
    usual = [j for j, cell in enumerate(names) if plain_name(cell.split(".")[-1]) in _TEXT_NAMES]
    if max(words) >= _WORDS_IN_PROSE:  # A column named comments may only count them.
        usual = [j for j in usual if words[j]]
    if len(usual) == 1 and (wordiest is None or words[wordiest] < _WORDS_IN_PROSE):
        return usual[0]
    if wordiest is None:  # Many rows may have no text, so the better half of each is compared.
        wordiest = _wordiest([fmean(sorted(column)[len(column) // 2 :]) for column in counts])
    if wordiest is None:
        wordiest = _plainest_copy(sample, words)
    if wordiest is not None:
        return wordiest
    if len(inner := [j for j, cell in enumerate(names) if cell.endswith(".text")]) == 1:
        return inner[0]
    raise KillickError(
        f"{name}: no one column is plainly the text; its columns are {_listed(names)}. "
        "Choose one with `text`, by name or by number"
    )


def _obvious_id(names: Row, sample: Sequence[Row], text: int) -> int | None:
    """The column named id, or a first column such as ticket_id whose cells all differ."""
    for place, name in enumerate(names):
        if plain_name(name) == "id" and place != text:
            return place
    cells = [row[0] for row in sample if not is_blank(row)]
    if text != 0 and _ID_NAME.fullmatch(names[0].strip()) and len({*cells} - {""}) == len(cells):
        return 0
    return None


class Columns(NamedTuple):
    """Positions in a row."""

    text: int
    id: int | None
    further: list[int]
    title: int | None = None
    """Its cell goes before the text."""

    @property
    def all(self) -> list[int]:
        places = (self.text, self.id, *self.further, self.title)
        return [place for place in places if place is not None]


def choose_columns(
    names: Row, sample: Sequence[Row], name: str, options: ReadOptions, aliases: Sequence[Row] = ()
) -> Columns:
    """Each row of `aliases` has another name for each column, which the options may use."""
    id_ = None if options.id is None else _column(names, options.id, name, "`id`", aliases)
    further = [_column(names, wanted, name, option, aliases) for option, wanted in options.further]
    chosen = {} if options.text_of_parts is None else options.text_of_parts
    title = None
    if not options.text and (references := bibliography(names)):
        text, title = references
    elif wanted := options.text or chosen.get(tuple(names)):
        text = _column(names, wanted, name, "`text`", aliases)
    else:
        text = _obvious_text(names, sample, name) if sample else 0
    if sample and not options.text and tuple(names) not in chosen:
        chosen[tuple(names)] = names[text]
        which = "column" if title is None else f"columns {names[title]!r} and"
        options.note(f"{name}: reading the {which} {names[text]!r}")
    return Columns(text, _obvious_id(names, sample, text) if id_ is None else id_, further, title)


def _is_doubtful_header(names: Row, sample: Sequence[Row], options: ReadOptions) -> bool:
    """Whether it was told from a document only by being short."""
    if options.header or options.text_name or names_text(names, options) or not sample:
        return False
    return "id" not in map(plain_name, names) and max(_header_votes(names, sample)) < 2


def _is_units(row: Row, below: Sequence[Row], text: int) -> bool:
    """Whether a row under the header has no text, and has words where the others have numbers."""
    if not _BRACKETED.fullmatch(row[text]):
        return False
    votes = [
        vote for vote, cell in zip(_header_votes(row, below), row, strict=True) if cell.strip()
    ]
    return 2 in votes and min(votes) >= 0


def _is_total(row: Row) -> bool:
    words = [cell for cell in row if _WORD.search(cell)]
    return len(words) == 1 and bool(TOTAL.fullmatch(words[0]))


class Grid(Table):
    """Rows of text, among which the header, if there is one, is a row like any other."""

    has_columns = True

    def __init__(self, rows: NumberedRows, name: str, options: ReadOptions) -> None:
        self._name, self._note = name, options.note
        rows = itertools.dropwhile(lambda numbered: is_blank(numbered[1]), rows)
        head = list(itertools.islice(rows, SAMPLE_ROWS))
        filled = [place for place, (_, row) in enumerate(head) if not is_blank(row)]
        if not filled:
            raise KillickError(f"{name}: there are no documents; the table is empty")
        header = _find_header([head[place][1] for place in filled], name, options)
        self.header_line: int | None = None
        self.names = [str(number + 1) for number in range(len(head[0][1]))]
        if header is not None:
            self.header_line, self.names = head[filled[header]]
            del head[: filled[header] + 1]
        elif options.header is None:
            self._note(f"{name}: it has no header; if it has, pass `header=True`")
        if header:
            self._note(
                f"{name}: the header is on line {self.header_line}, and what stands above it is a "
                "title"
            )
        self.subheader_lines: list[tuple[int, Row]] = []
        if header is not None:
            self._take_subheaders(head)
        sample = [row for _, row in head if len(row) == len(self.names)]
        is_plain = header is not None and not self.header_rows
        if is_plain and _is_doubtful_header(self.names, sample, options):
            self._note(
                f"warning: {name}, line {self.header_line}: {' | '.join(self.names)[:80]!r} is "
                "taken for the header; if it is a document, pass `header=False`"
            )
        self.columns = choose_columns(self.names, sample, name, options, self.header_rows)
        follows_header = header is not None and sample and sample[0] is head[0][1]
        if follows_header and _is_units(sample[0], sample[1:], self.columns.text):
            self._note(f"{name}, line {head.pop(0)[0]}: passed over a row of units")
        self._rows = itertools.chain(head, rows)

    def _take_subheaders(self, head: list[tuple[int, Row]]) -> None:
        """Moves any further rows of the header out of the rows below it."""
        filled = [place for place, (_, row) in enumerate(head) if not is_blank(row)]
        found = subheaders.find(self.names, [head[place][1] for place in filled]).rows
        if not found:
            return
        self.subheader_lines = [head[place] for place in filled[: len(found)]]
        self.header_rows = [self.names, *found]
        self.names = subheaders.names_of(self.names, found[0])
        del head[: filled[len(found) - 1] + 1]
        self._note(f"{self._name}: the header has {len(self.header_rows)} rows")

    def text_of(self, row: Row) -> str:
        text, _, _, title = self.columns
        return row[text] if title is None else titled(row[title], row[text])

    def numbered_rows(self, keep_blank: bool = False) -> NumberedRows:
        """Those below the header. Each has a cell for every name.

        With `keep_blank`, a row of empty cells is among them if a filled row comes after it.
        """
        width, text, blank = len(self.names), self.columns.text, 0
        waiting: list[tuple[int, Row]] = []
        for line, row in self._rows:
            if len(row) != width or not row[text].strip():
                # Under a single column, an empty cell is a document; elsewhere it is no row at all.
                if not row or (width > 1 and is_blank(row)):
                    blank += 1
                    if keep_blank and len(row) == width:
                        waiting.append((line, row))
                    continue
                if len(row) != width:
                    raise KillickError(
                        f"{self._name}, line {line}: {len(row)} cells, but the first row has "
                        f"{width}; the line starts {row[0][:40]!r}. Put quotes around any cell "
                        "that holds the delimiter or a line break, or see `delimiter` and `quote`"
                    )
                if _is_total(row):
                    self._note(f"{self._name}, line {line}: passed over a row of totals")
                    continue
            if waiting:
                yield from waiting
                blank, waiting = blank - len(waiting), []
            yield line, row
        if blank:
            self._note(f"{self._name}: passed over {blank:,} blank rows")

    def documents(self) -> Documents:
        text, id_, further, title = self.columns
        for _, row in self.numbered_rows():
            cells = [row[place] for place in further] if further else ()
            whole = row[text] if title is None else self.text_of(row)
            yield None if id_ is None else row[id_], whole, cells

    def rows(self) -> Iterator[tuple[str, Row]]:
        return ((self.text_of(row), row) for _, row in self.numbered_rows(keep_blank=True))
