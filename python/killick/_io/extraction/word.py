"""Word's docx: the body with its tables and text boxes, and then the footnotes and endnotes."""

import io
import re
import zipfile

from lxml import etree

from killick._core import KillickError
from killick._io.extraction.content import DAMAGED, NO_TEXT, Content, UnreadError, joined
from killick._io.streams import MAX_RATIO, Budget
from killick._io.workbooks.package import Package

MAX_DEPTH = 256

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# Tracked deletions, a text box's copy for old versions of Word, and readings above characters.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "pPrChange", "rPrChange", "tabs"}
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CONTENTS_STYLE = re.compile(r"(?i)toc ?\d")


class _Paragraphs:
    """A target for lxml's parser, which therefore builds no tree."""

    def __init__(self) -> None:
        self._found: list[list[str]] = []
        self._open: list[list[str]] = []  # A text box's paragraphs lie inside another.
        self._rows: list[tuple[int, int]] = []  # How many paragraphs and cells came before each.
        self._cells = 0
        self._path: list[str] = []
        self._hidden_from: int | None = None

    def doctype(self, *_: str) -> None:
        raise UnreadError(DAMAGED)  # Word writes none, and only there can entities be declared.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(name := tag.rpartition("}")[2])
        if (depth := len(self._path)) > MAX_DEPTH:
            raise UnreadError(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if name == "p":
            self._open.append([])
            self._found.append(self._open[-1])
        elif name == "tr":
            self._rows.append((len(self._found), self._cells))
        elif name == "tc":
            self._cells += 1
        elif self._hidden_from is not None:
            return
        elif name in _LEFT_OUT:
            self._hidden_from = depth
        elif name in _MARKS and self._open:
            self._open[-1].append(_MARKS[name])
        elif name in ("vanish", "pStyle"):
            value = next(iter(attributes.values()), "true")
            is_hidden_run = self._path[-3:] == ["r", "rPr", "vanish"] and value in (
                "1",
                "true",
                "on",
            )
            if is_hidden_run or _CONTENTS_STYLE.fullmatch(value):
                self._hidden_from = depth - 2  # The run or paragraph that has this property.

    def data(self, text: str) -> None:
        if self._path[-1] == "t" and self._hidden_from is None and self._open:
            self._open[-1].append(text)

    def end(self, _tag: str) -> None:
        if self._hidden_from == len(self._path):
            self._hidden_from = None
        if (name := self._path.pop()) == "p":
            self._open.pop()
        elif name == "tr":
            first, cells_before = self._rows.pop()
            # A row of plain cells is one paragraph, and not one for each figure in it.
            if len(self._found) - first == self._cells - cells_before:
                self._found[first:] = [["\t".join(map("".join, self._found[first:]))]]

    def close(self) -> list[str]:
        return [*map("".join, self._found)]


def extract(data: bytes, _encoding: str | None) -> Content:
    if data.startswith(_COMPOUND_FILE):
        raise UnreadError("encrypted, or in Word's old format")
    archive = zipfile.ZipFile(io.BytesIO(data))
    budget = Budget("", packed=len(data))

    def afford(parts: list[str]) -> list[str]:
        try:
            budget.spend(sum(archive.getinfo(part).file_size for part in parts))
        except KillickError:
            raise UnreadError(f"over the limit of {MAX_RATIO} times the size, unpacked") from None
        return parts

    afford([part for part in archive.namelist() if part.lower().endswith(".rels")])
    package = Package(archive)
    body = next(iter(package.linked("", "officeDocument")), "word/document.xml")
    paragraphs = []
    for part in afford(
        [body, *package.linked(body, "footnotes"), *package.linked(body, "endnotes")]
    ):
        parser = etree.XMLParser(target=_Paragraphs(), resolve_entities=False, huge_tree=True)
        with archive.open(part) as file:
            while chunk := file.read(1 << 16):
                parser.feed(chunk)
        paragraphs += parser.close()
    if not (text := joined(paragraphs)):
        raise UnreadError(NO_TEXT)
    return Content(text)
