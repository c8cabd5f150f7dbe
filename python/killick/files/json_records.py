"""Finds the records in JSON and JSON Lines."""

import io
import itertools
import json
from collections.abc import Iterator
from typing import Any

from killick._core import KillickError
from killick.files import layout, streams
from killick.files.cells import checked_text, sample_text
from killick.files.layout import SAMPLE_ROWS, TableOptions, Texts
from killick.files.streams import Note


def _json_values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    """Each record with its line, or in an array its position. Numbers keep their spelling."""
    decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).decode
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(itertools.islice(numbered, 2))
    starts = "".join(line.lstrip()[0] for _, line in head)
    number = head[0][0] if head else 1
    try:
        if starts in ("{{", '""', "[[") and head[0][1].rstrip()[-1] in '}"]':
            for number, line in itertools.chain(head, numbered):
                yield number, decode(line)
            return
        whole = io.StringIO()
        for _, line in itertools.chain(head, numbered):
            whole.write(line + "\n")
            if whole.tell() > streams.MAX_CHARACTERS:
                raise KillickError(
                    f"{name} is over the limit of {streams.MAX_CHARACTERS:,} characters for one "
                    "JSON value; save it as JSON Lines"
                )
        value = decode(whole.getvalue()) if head else []
    except json.JSONDecodeError as error:
        line_number = number + error.lineno - 1
        raise KillickError(f"{name}, line {line_number}: this is not JSON: {error.msg}") from None
    except RecursionError:
        raise KillickError(f"{name}, line {number}: the JSON nests too deeply") from None
    yield from enumerate(_records_in(value, name), 1)


def _records_in(value: Any, name: str) -> list[Any]:
    """An array, an object around one, or any of the forms of pandas' to_json."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = [*value.values()]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    arrays = [part for part in parts if isinstance(part, list)]
    tables = [array for array in arrays if array and isinstance(array[0], dict)]
    if any(
        isinstance(part, str) and TableOptions().names_text([key]) for key, part in value.items()
    ):
        return [value]
    if len(tables) == 1:
        return tables[0]
    if parts and len(arrays) == len(parts) and len({*map(len, arrays)}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*arrays, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for key in parts[0]) or TableOptions().names_text([*value]):
            return [{key: part.get(row) for key, part in value.items()} for row in parts[0]]
        return parts
    raise KillickError(f"{name} is not one array of records; save it as JSON Lines")


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """The keys of an inner object become such as data.text."""
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update((f"{key}.{inner}", cell) for inner, cell in value.items())
    return flat


def read_json(lines: Iterator[str], name: str, options: TableOptions, note: Note) -> Texts:
    values = _json_values(lines, name)
    first = list(itertools.islice(values, SAMPLE_ROWS))
    values = itertools.chain(first, values)
    # Arrays are rows of cells if they are regular and hold sentences, and otherwise tokens.
    arrays = [value for _, value in first if isinstance(value, list)]
    if (
        len(arrays) == len(first)
        and len({*map(len, arrays)}) == 1
        and (
            options.text
            or any(isinstance(cell, str) and cell.count(" ") > 1 for row in arrays for cell in row)
        )
    ):
        cells = (
            (n, [*map(sample_text, row if isinstance(row, list) else [row])]) for n, row in values
        )
        yield from layout.Grid(cells, name, options, note).texts()
        return
    rows = ((n, _flattened(v) if isinstance(v, dict) else {"text": v}) for n, v in values)
    head = list(itertools.islice(rows, 5 * SAMPLE_ROWS))
    if not (names := [*dict.fromkeys(key for _, row in head for key in row)]):
        raise KillickError(f"{name}: there are no documents")
    sample = [[sample_text(row.get(key)) for key in names] for _, row in head[:SAMPLE_ROWS]]
    columns = layout.choose_columns(names, sample, name, options, note)
    text, wanted = columns.text, columns.all
    lacking = []
    for number, row in itertools.chain(head, rows):
        if names[text] not in row:
            lacking.append(number)
        yield columns.pick(
            {place: checked_text(row.get(names[place]), name, "record", number) for place in wanted}
        )
    if lacking:
        note(
            f"{name}: {len(lacking):,} records lack {names[text]!r} and count as empty; "
            f"the first is record {lacking[0]}"
        )
