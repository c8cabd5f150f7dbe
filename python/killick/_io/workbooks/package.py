"""The parts of an xlsx file, which are found by the links between them and not by their names."""

from __future__ import annotations

import functools
import posixpath
import re
import zipfile
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol

from killick._io.workbooks.sheet import MOST_COLUMNS, MOST_ROWS, Area

_CORNER = re.compile(r"([A-Z]{0,3})(\d{0,7})")


class Link(NamedTuple):
    kind: str
    part: str


def is_set(flag: str | None) -> bool:
    return flag in ("1", "true")


def area_of(reference: str) -> Area:
    """Of a range such as `B2:D9`, `$B$2`, `A:C` or `1:9`."""

    def corner(text: str, row: int, column: int) -> tuple[int, int]:
        if not (found := _CORNER.fullmatch(text)):
            raise ValueError(f"{reference[:40]!r} is not a range")
        letters, digits = found.groups()
        return (
            int(digits) - 1 if digits else row,
            xl_cell_to_rowcol(f"{letters}1")[1] if letters else column,
        )

    first, _, last = reference.replace("$", "").upper().partition(":")
    return Area(*corner(first, 0, 0), *corner(last or first, MOST_ROWS - 1, MOST_COLUMNS - 1))


@functools.lru_cache(maxsize=MOST_COLUMNS)
def column_of(letters: str) -> int:
    return area_of(letters).left


def _key(name: str) -> str:
    """Names ignore case, and some programs on Windows write them with backslashes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


class Package:
    """A part is named as the archive spells it."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._parts = {_key(name): name for name in archive.namelist()}
        self.workbook = next(iter(self.linked("", "officeDocument")), "xl/workbook.xml")

    def parse(self, part: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        return etree.fromstring(self.archive.read(part), parser)

    def _links(self, part: str) -> dict[str, Link]:
        folder, name = posixpath.split(_key(part))
        index = self._parts.get(posixpath.join(folder, "_rels", f"{name}.rels"))
        links = {}
        for link in self.parse(index).iter("{*}Relationship") if index else ():
            target = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
            if found := self._parts.get(_key(posixpath.normpath(target))):
                links[link.get("Id")] = Link(posixpath.basename(link.get("Type", "")), found)
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self._links(part).values() if link.kind == kind]

    def worksheets(self, workbook: Any) -> list[tuple[Any, str]]:
        """Each entry of the parsed workbook that is a sheet of cells, with its part."""
        links, found = self._links(self.workbook), []
        for entry in workbook.iterfind("{*}sheets/{*}sheet"):
            link_id = next((value for key, value in entry.items() if key.endswith("}id")), "")
            if link_id in links and links[link_id].kind == "worksheet":
                found.append((entry, links[link_id].part))
            elif link_id and link_id not in links:
                raise ValueError(f"the sheet {entry.get('name')!r} is missing")
        return found
