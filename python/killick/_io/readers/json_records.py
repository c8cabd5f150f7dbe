"""Finds the records in JSON and JSON Lines."""

import io
import itertools
import json
from collections.abc import Iterator
from typing import Any

from killick._core import KillickError
from killick._io import streams
from killick._io.cells import JsonNumber, checked_text, id_text, plain_text, sample_text
from killick._io.layout import SAMPLE_ROWS, Grid, choose_columns, names_text
from killick._io.options import ReadOptions
from killick._io.readers import folders
from killick._io.readers.ragged import NamedRows, RaggedTable
from killick._io.streams import Source
from killick._io.table import Documents

_Values = Iterator[tuple[int, Any]]  # Each record after its line, or in an array its position.

# Keys that hold a document's text in a record, but a remark in an object around the records.
_REMARK_KEYS = {"message", "description", "response", "comment"}
_SURE_PAYLOAD_KEYS = {"data", "results"}  # A record may have items or rows, but never these.
_PAYLOAD_KEYS = {
    *_SURE_PAYLOAD_KEYS,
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


def _json_values(lines: Iterator[str], name: str, options: ReadOptions) -> _Values:
    """Numbers keep their spelling."""
    spelled = JsonNumber if options.for_labelling else str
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
        records = _records_in(decode(whole.getvalue()), name, options) if head else []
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
        if not only_remarks or path.lower() not in _SURE_PAYLOAD_KEYS:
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


def _records_in(value: Any, name: str, options: ReadOptions) -> list[Any]:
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
    own_texts = {key for key in strings if names_text([key])}
    if payload := _payload_of(value, own_texts):
        path, records = payload
        inner = [*_flattened(records[0])] if records else []
        if not (options.text_name and names_text(strings, options)) or names_text(inner, options):
            options.note(f"{name}: reading the records in {path!r}")
            return records
    if own_texts or names_text(strings, options):
        if tables:
            options.note(f"{name}: reading it as one record, and not the records inside it")
        return [value]
    if len(tables) == 1:
        return tables[0]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for key in parts[0]) or names_text([*value], options):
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


def _are_rows_of_cells(values: list[Any], options: ReadOptions) -> bool:
    """Arrays are rows if they are regular and hold sentences, and otherwise they are tokens."""
    if not all(isinstance(value, list) for value in values) or len({*map(len, values)}) != 1:
        return False
    cells = itertools.chain.from_iterable(values)
    return bool(options.text) or any(isinstance(c, str) and c.count(" ") > 1 for c in cells)


def _cells_of(row: Any) -> list[str]:
    return [sample_text(c) or plain_text(c) for c in (row if isinstance(row, list) else [row])]


def open_json(source: Source, options: ReadOptions) -> RaggedTable:
    values = _json_values(source.lines(options.encoding, options.note), source.name, options)
    first = list(itertools.islice(values, SAMPLE_ROWS))
    values = itertools.chain(first, values)
    if _are_rows_of_cells([value for _, value in first], options):
        grid = Grid(((number, _cells_of(row)) for number, row in values), source.name, options)
        return RaggedTable(grid.documents(), grid.named_rows())
    return RaggedTable(
        _documents(values, source.name, options), _named_rows(values, source.name, options)
    )


def _named_rows(values: _Values, name: str, options: ReadOptions) -> NamedRows:
    values, again = itertools.tee(values)
    for (_, text, _), (_, value) in zip(_documents(values, name, options), again, strict=True):
        yield text, value if isinstance(value, dict) else {}


def _documents(values: _Values, name: str, options: ReadOptions) -> Documents:
    head = list(itertools.islice(values, 5 * SAMPLE_ROWS))
    flat = [_flattened(value) for _, value in head]
    if not (names := [*dict.fromkeys(key for row in flat for key in row)]):
        raise KillickError(f"{name}: there are no documents")
    # Spark leaves out a key whose value is null, so a part may lack the text's key altogether.
    if folders.is_part(name):
        names = next(([*k] for k in options.text_of_parts or () if {*names} <= {*k}), names)
    sample = [[sample_text(row.get(key)) for key in names] for row in flat[:SAMPLE_ROWS]]
    columns = choose_columns(names, sample, name, options)
    text_key, further_keys = names[columns.text], [names[place] for place in columns.further]
    id_key = None if columns.id is None else names[columns.id]
    is_inner = any("." in names[place] for place in columns.all)
    lacking = []
    for number, value in itertools.chain(head, values):
        row = value if isinstance(value, dict) and not is_inner else _flattened(value)
        if text_key not in row:
            lacking.append(number)
        further = [checked_text(row.get(key), name, "record", number) for key in further_keys]
        text = checked_text(row.get(text_key), name, "record", number)
        yield None if id_key is None else id_text(row.get(id_key)), text, further
    if lacking:
        options.note(
            f"{name}: {len(lacking):,} records lack {text_key!r} and count as empty; "
            f"the first is record {lacking[0]}"
        )
