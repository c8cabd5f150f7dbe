"""Finds the records in JSON and JSON Lines."""

import io
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from killick._core import KillickError
from killick._io import formats, streams
from killick._io.cells import JsonNumber, plain_text, sample_text
from killick._io.layout import SAMPLE_ROWS, Grid, holds_prose, names_text
from killick._io.options import ReadOptions
from killick._io.readers import records, replies
from killick._io.readers.ragged import RaggedTable
from killick._io.readers.records import Path, Values, fields_of, value_at
from killick._io.streams import Source

_PAGES_COMPARED = 20
# An object with a short title is a record if its array is as small as one of answers or tags.
_FEWEST_UNDER_A_TITLE = 10
_KEYS_OF_TURNS = ({"role", "content"}, {"from", "value"})
_ASSIGNMENT = re.compile(formats.JAVASCRIPT_ASSIGNMENT.decode())
_TWO_WORDS = re.compile(r"[^\W\d] [^\W\d]")
_BETWEEN_VALUES = re.compile(r"[\s);]*")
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


def _each_value(text: str, decoder: json.JSONDecoder) -> Iterator[Any]:
    """Pages that were appended to one file follow each other with nothing between."""
    end = len(text) - len(text.lstrip())
    while end < len(text):
        value, end = decoder.raw_decode(text, end)
        end = between.end() if (between := _BETWEEN_VALUES.match(text, end)) else end
        yield value


def _json_values(lines: Iterator[str], name: str, options: ReadOptions) -> Values:
    """Numbers keep their spelling."""
    spelled = JsonNumber if options.for_labelling else str
    decoder = json.JSONDecoder(parse_int=spelled, parse_float=spelled, strict=False)
    decode = decoder.decode
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(itertools.islice(numbered, 2))
    starts = "".join(line.lstrip()[0] for _, line in head)
    number = head[0][0] if head else 1
    if head and (assignment := _ASSIGNMENT.match(head[0][1])):
        head[0] = number, head[0][1][assignment.end() :]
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
        found = [*_each_value(whole.getvalue(), decoder)]
        if len(found) == 1:
            found = _records_in(found[0], name, options)
    except json.JSONDecodeError as error:
        line_number = number + error.lineno - 1
        raise KillickError(
            f"{name}, line {line_number}: this is not JSON: {error.msg.removesuffix(' at')}, "
            f"at {error.doc[error.pos : error.pos + 20]!r}"
        ) from None
    except RecursionError:
        raise KillickError(f"{name}, line {number}: the JSON nests too deeply") from None
    yield from enumerate(found, 1)


def _words_in(value: Any) -> int:
    if isinstance(value, list | dict):
        return sum(map(_words_in, value.values() if isinstance(value, dict) else value))
    return value.count(" ") + 1 if isinstance(value, str) else 0


def _arrays_in(value: dict[str, Any], above: Path = ()) -> Iterator[tuple[Path, list[Any]]]:
    """Each array with its path, such as response.docs."""
    for key, part in value.items():
        if isinstance(part, dict):
            yield from _arrays_in(part, (*above, key))
        elif isinstance(part, list):
            yield (*above, key), part


def _own_texts(value: dict[str, Any]) -> set[str]:
    return {key for key, part in value.items() if isinstance(part, str) and names_text([key])}


def _dotted(path: Path) -> str:
    return ".".join(path)


def _payload_of(value: dict[str, Any]) -> tuple[Path, list[Any]] | None:
    """The array that an object is only an envelope for, with its path."""
    arrays, own_texts = dict(_arrays_in(value)), _own_texts(value)
    only_remarks = all(key.lower() in _REMARK_KEYS for key in own_texts)
    if not only_remarks:
        arrays = {at: array for at, array in arrays.items() if _dotted(at).lower() in _PAYLOAD_KEYS}
    if not arrays:
        return None
    words = {path: _words_in(array) for path, array in arrays.items()}
    for path, array in arrays.items():
        # What comes with them, such as their authors and the posts they quote, may be wordier.
        is_sure = only_remarks and _dotted(path).lower() in _SURE_PAYLOAD_KEYS
        first = (record for record in array[:SAMPLE_ROWS] if isinstance(record, dict))
        if is_sure and any(map(_own_texts, first)):
            return path, array
    path = max(words, key=words.__getitem__)
    array, key = arrays[path], _dotted(path).lower()
    if key in _PAYLOAD_KEYS and all(isinstance(record, dict) for record in array[:1]):
        rivals = sum(words.values()) - words[path]
        if not only_remarks or key not in _SURE_PAYLOAD_KEYS:
            rivals += sum(_words_in(value[own]) for own in own_texts)
        if words[path] >= rivals:
            return path, array
    has_sentences = words[path] > len(array)
    if has_sentences and words[path] >= _PAYLOAD_SHARE * _words_in(value):
        return path, array
    return None


def _with_keys(filed: dict[str, dict[str, Any]]) -> list[Any]:
    """The keys that records are filed under are their ids, unless they merely count from 0."""
    if [*filed] == [*map(str, range(len(filed)))]:
        return [*filed.values()]
    return [{"key" if "id" in record else "id": key} | record for key, record in filed.items()]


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
    own_texts = _own_texts(value)
    if payload := _payload_of(value):
        path, found = payload
        inner = [_dotted(at) for record in found[:1] for at, _ in fields_of(record, 2)]
        if not (options.text_name and names_text(strings, options)) or names_text(inner, options):
            options.note(f"{name}: reading the records in {_dotted(path)!r}")
            return found
    if [*value] == ["meta"]:
        return []  # A page after the last record.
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


def _are_documents(values: list[dict[str, Any]], options: ReadOptions) -> bool:
    """Whether objects have a text of their own, whatever arrays they hold."""
    fields = [
        {_dotted(path): cell for path, cell in fields_of(value, 2) if isinstance(cell, str)}
        for value in values
    ]
    names = [*dict.fromkeys(key for row in fields for key in row)]
    if options.text_name:
        return names_text(names, options)
    # A remark such as "message": "ok" is the same on every page.
    remarks = {key for key in _REMARK_KEYS if len({row.get(key) for row in fields}) == 1}
    names = [key for key in names if key not in remarks]
    own = [[row.get(key, "") for key in names if "." not in key] for row in fields]
    return names_text([key.split(".")[-1] for key in names]) or holds_prose(own)


def _have_titles(values: list[dict[str, Any]]) -> bool:
    """Whether some field holds a few words, which differ from one object to the next."""
    phrases: dict[str, set[str]] = defaultdict(set)
    for value in values:
        for key, cell in value.items():
            if isinstance(cell, str) and _TWO_WORDS.search(cell):
                phrases[key].add(cell)
    return any(len(cells) > 1 for cells in phrases.values())


def _path_in_pages(values: list[Any], options: ReadOptions) -> Path | None:
    """Where the records are in each value, if the values are pages of them."""
    if all(isinstance(value, list) for value in values):
        items = [item for value in values for item in value]
        return () if items and all(isinstance(item, dict) for item in items) else None
    if not all(isinstance(value, dict) for value in values) or _are_documents(values, options):
        return None
    for path, array in filter(None, map(_payload_of, values)):
        if array and all(isinstance(record, dict) for record in array):
            is_named = _dotted(path) == options.text_name
            are_parts = path[-1] in records.KEYS_OF_TEXTS and "type" in array[0]
            are_turns = any(keys <= array[0].keys() for keys in _KEYS_OF_TURNS)
            arrays = (value_at(value, path) for value in values)
            longest = max(len(one) for one in arrays if isinstance(one, list))
            if longest < _FEWEST_UNDER_A_TITLE and not options.text and _have_titles(values):
                return None
            return None if is_named or ((are_parts or are_turns) and not options.text) else path
    return None


def _records_of_pages(pages: Values, path: Path, name: str, options: ReadOptions) -> Iterator[Any]:
    where = f" in {_dotted(path)!r}" if path else ""
    options.note(f"{name}: reading the records{where} of each page")
    lacking = 0
    for _, page in pages:
        if isinstance(found := value_at(page, path) if path else page, list):
            yield from found
        else:
            lacking += 1
    if lacking:
        options.note(f"{name}: {lacking:,} pages have no records{where}")


def _without_pages(values: Values, name: str, options: ReadOptions) -> Values:
    """Pages may hold pages, as a list of chats holds lists of messages."""
    for _ in range(records.DEEPEST_FIELD):
        first = list(itertools.islice(values, _PAGES_COMPARED))
        values = itertools.chain(first, values)
        try:
            path = _path_in_pages([value for _, value in first], options)
        except RecursionError:
            raise KillickError(f"{name}: the JSON nests too deeply") from None
        if path is None:
            break
        values = enumerate(_records_of_pages(values, path, name, options), 1)
    return values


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
    values = _without_pages(values, source.name, options)
    first = list(itertools.islice(values, SAMPLE_ROWS))
    values = itertools.chain(first, values)
    if replies.are_in([value for _, value in first]):
        values = replies.unfolded(values, source.name, options.note)
    elif _are_rows_of_cells([value for _, value in first], options):
        grid = Grid(((number, _cells_of(row)) for number, row in values), source.name, options)
        return RaggedTable(grid.documents(), grid.named_rows())
    return records.table_of(values, source.name, options)
