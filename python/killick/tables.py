"""Finds the text and id columns of a CSV or TSV table. Every cell stays text."""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

from killick._core import KillickError

MAX_CHARACTERS = 200_000_000

_DELIMITERS = ",;\t|"
_LINES_TO_SEARCH = 20


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


def _find_header(lines: list[str], wanted: str) -> tuple[int, str]:
    """The header's line and the delimiter: where the wanted name first stands as a whole cell."""
    splits = [
        (
            number,
            delimiter,
            [_plain(cell) for cell in next(csv.reader([line], delimiter=delimiter))],
        )
        for number, line in enumerate(lines)
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True)
    ]
    filled = {(n, delimiter): sum(map(bool, cells)) for n, delimiter, cells in splits}
    for number, delimiter, cells in splits:
        # A title is narrower than its table. A row under another header is not.
        above = [filled[earlier, delimiter] for earlier in range(number)]
        if _plain(wanted) in cells and max(above, default=0) < filled[number, delimiter]:
            return number, delimiter
    first = next(number for number, line in enumerate(lines) if line.strip())
    return first, max(_DELIMITERS, key=lines[first].count)


def _column(header: list[str], name: str, path: Path, option: str) -> int:
    matches = [i for i, cell in enumerate(header) if cell == name] or [
        i for i, cell in enumerate(header) if _plain(cell) == _plain(name)
    ]
    if len(matches) == 1:
        return matches[0]
    problem = f"{len(matches)} columns" if matches else "no column"
    listed = ", ".join(repr(cell[:40]) for cell in header[:50])
    raise KillickError(
        f"{path} has {problem} named {name!r}; its columns are {listed}. Choose one with {option}"
    )


def read_table(
    lines: Iterator[str], path: Path, text_column: str | None, id_column: str | None
) -> Iterator[tuple[str | None, str]]:
    """Each row's id and text. The text is the only column or the one named `text`, unless told."""
    csv.field_size_limit(MAX_CHARACTERS)
    head = list(itertools.islice(lines, _LINES_TO_SEARCH))
    if not "".join(head).strip():
        raise KillickError(f"{path}: there are no documents; the file is empty")
    above, delimiter = _find_header(head, text_column or "text")
    # Strictness makes a stray quote an error, where it would otherwise swallow the rows after it.
    rows = csv.reader(itertools.chain(head[above:], lines), delimiter=delimiter, strict=True)
    line = above + 1
    try:
        header = next(rows)
        default = header[0] if len(header) == 1 else "text"
        text = _column(header, text_column or default, path, "--text")
        id_ = _column(header, id_column, path, "--id") if id_column else None
        line = above + rows.line_num + 1
        for row in rows:
            # Under a single column, a blank line is an empty cell; elsewhere it is no row at all.
            if len(header) == 1 and not row:
                row = [""]
            if len(row) == len(header):
                yield None if id_ is None else row[id_], row[text]
            elif len(row) > 1 or "".join(row).strip():
                raise KillickError(
                    f"{path}, line {line}: {len(row)} cells, but the header has {len(header)}; "
                    f"put quotes around any cell that holds {delimiter!r} or a line break"
                )
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise KillickError(
            f"{path}, line {line}: a quoted cell is not closed properly ({error}); "
            'put quotes around the whole cell and write each " inside it twice'
        ) from None
