"""Finds the records in JSON and JSON Lines."""

import io
import itertools
import json
from collections.abc import Iterator
from typing import Any

from killick._core import KillickError
from killick._io import folders, layout, streams
from killick._io.cells import JsonNumber, checked_text, id_text, plain_text, sample_text
from killick._io.layout import SAMPLE_ROWS, TableOptions, Texts
from killick._io.streams import Note

# Keys that hold a document's text in a record, but a remark in an object around the records.
_REMARK_KEYS = {"message", "description", "response", "comment"}
_PAYLOAD_KEYS = {
    "data",
    "results",
    "items",
    "records",
    "rows",
    "documents",
    "docs",
    "hits",
    "value",
}
# With less of an object's words than this, an array is only one of its parts.
_PAYLOAD_SHARE = 0.8


def _json_values(
    lines: Iterator[str], name: str, options: TableOptions, note: Note
) -> Iterator[tuple[int, Any]]:
    """Each record with its line, or in an array its position. Numbers keep their spelling."""
    spelled = JsonNumber if options.every_column else str
    decode = json.JSONDecoder(parse_int=spelled, parse_float=spelled, strict=False).decode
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
        records = _records_in(decode(whole.getvalue()), name, options, note) if head else []
    except json.JSONDecodeError as error:
        line_number = number + error.lineno - 1
        raise KillickError(
            f"{name}, line {line_number}: this is not JSON: {error.msg}, "
            f"at {error.doc[error.pos : error.pos + 20]!r}"
        ) from None
    except RecursionError:
        raise KillickError(f"{name}, line {number}: the JSON nests too deeply") from None
    yield from enumerate(records, 1)


def _words_in(value: Any) -> int:
    if isinstance(value, list | dict):
        return sum(map(_words_in, value.values() if isinstance(value, dict) else value))
    return value.count(" ") + 1 if isinstance(value, str) else 0


def _arrays_in(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Each array with its path, such as response.docs."""
    for key, part in value.items():
        if isinstance(part, dict):
            yield from _arrays_in(part, f"{prefix}{key}.")
        elif isinstance(part, list):
            yield prefix + key, part


def _payload_of(value: dict[str, Any], own_texts: set[str]) -> tuple[str, list[Any]] | None:
    """The array that an object is only an envelope for, with its path."""
    arrays = dict(_arrays_in(value))
    only_remarks = all(key.lower() in _REMARK_KEYS for key in own_texts)
    if not only_remarks:
        arrays = {path: array for path, array in arrays.items() if path.lower() in _PAYLOAD_KEYS}
    if not arrays:
        return None
    words = {path: _words_in(array) for path, array in arrays.items()}
    path = max(words, key=words.__getitem__)
    array = arrays[path]
    if path.lower() in _PAYLOAD_KEYS and all(isinstance(record, dict) for record in array[:1]):
        rivals = sum(words.values()) - words[path]
        # A record may have its own items or rows, but data and results are always the payload.
        if not only_remarks or path.lower() not in ("data", "results"):
            rivals += sum(_words_in(value[key]) for key in own_texts)
        if words[path] >= rivals:
            return path, array
    holds_prose = words[path] > len(array)
    if holds_prose and words[path] >= _PAYLOAD_SHARE * _words_in(value):
        return path, array
    return None


def _with_keys(records: dict[str, dict[str, Any]]) -> list[Any]:
    """The keys that records are filed under are their ids, unless they merely count from 0."""
    if [*records] == [*map(str, range(len(records)))]:
        return [*records.values()]
    return [{"key" if "id" in record else "id": key} | record for key, record in records.items()]


def _records_in(value: Any, name: str, options: TableOptions, note: Note) -> list[Any]:
    """An array, an object around one, or any of the forms of pandas' to_json."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    parts = [*value.values()]
    arrays = [part for part in parts if isinstance(part, list)]
    tables = [array for array in arrays if array and isinstance(array[0], dict)]
    if parts and not tables and len(arrays) == len(parts) and len({*map(len, arrays)}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*arrays, strict=True)]
    if len(parts) == len(tables) == 1:
        return tables[0]
    strings = [key for key, part in value.items() if isinstance(part, str)]
    own_texts = {key for key in strings if TableOptions().names_text([key])}
    if payload := _payload_of(value, own_texts):
        path, records = payload
        inner = [*_flattened(records[0])] if records else []
        if not (options.text_name and options.names_text(strings)) or options.names_text(inner):
            note(f"{name}: reading the records in {path!r}")
            return records
    if own_texts or options.names_text(strings):
        if tables:
            note(f"{name}: reading it as one record, and not the records inside it")
        return [value]
    if len(tables) == 1:
        return tables[0]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for key in parts[0]) or options.names_text([*value]):
            by_row = {row: {key: part.get(row) for key, part in value.items()} for row in parts[0]}
            return _with_keys(by_row)
        return _with_keys(value)
    raise KillickError(f"{name} is not one array of records; save it as JSON Lines")


def _flattened(record: Any) -> dict[str, Any]:
    """The keys of an inner object become such as data.text."""
    if not isinstance(record, dict):
        return {"text": record}
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update((f"{key}.{inner}", cell) for inner, cell in value.items())
    return flat


def read_json(lines: Iterator[str], name: str, options: TableOptions, note: Note) -> Texts:
    values = _json_values(lines, name, options, note)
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
            (
                n,
                [
                    sample_text(c) or plain_text(c)
                    for c in (row if isinstance(row, list) else [row])
                ],
            )
            for n, row in values
        )
        yield from layout.Grid(cells, name, options, note).texts()
        return
    head = list(itertools.islice(values, 5 * SAMPLE_ROWS))
    flat = [_flattened(value) for _, value in head]
    if not (names := [*dict.fromkeys(key for row in flat for key in row)]):
        raise KillickError(f"{name}: there are no documents")
    # Spark leaves out a key whose value is null, so a part may lack the text's key altogether.
    if folders.is_part(name):
        names = next(([*k] for k in options.text_of_parts or () if {*names} <= {*k}), names)
    sample = [[sample_text(row.get(key)) for key in names] for row in flat[:SAMPLE_ROWS]]
    columns = layout.choose_columns(names, sample, name, options, note)
    text_key, further_keys = names[columns.text], [names[place] for place in columns.further]
    id_key = None if columns.id is None else names[columns.id]
    is_inner = any("." in names[place] for place in columns.all)
    lacking = []
    for number, value in itertools.chain(head, values):
        row = value if isinstance(value, dict) and not is_inner else _flattened(value)
        if text_key not in row:
            lacking.append(number)
        further: list[Any]
        if options.every_column:
            further = [*value.items()] if isinstance(value, dict) else []
        else:
            further = [checked_text(row.get(key), name, "record", number) for key in further_keys]
        text = checked_text(row.get(text_key), name, "record", number)
        yield None if id_key is None else id_text(row.get(id_key)), text, further
    if lacking:
        note(
            f"{name}: {len(lacking):,} records lack {text_key!r} and count as empty; "
            f"the first is record {lacking[0]}"
        )
