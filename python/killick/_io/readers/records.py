"""Finds the text in records with named fields, which may nest or come in parts."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from killick._base.surrogates import with_whole_characters
from killick._core import KillickError
from killick._io import layout
from killick._io.cells import checked_text, id_text, sample_text
from killick._io.layout import SAMPLE_ROWS
from killick._io.options import ReadOptions
from killick._io.readers import folders
from killick._io.readers.ragged import NamedRows, RaggedTable, wrapper_of
from killick._io.table import Documents

Values = Iterator[tuple[int, Any]]  # Each record after its line, or in an array its position.
Path = tuple[str, ...]  # The keys that lead to a field.

DEEPEST_FIELD = 5
_MOST_SAMPLED_CHARACTERS = 20_000_000
_SHARE_WITH_A_FIELD = 0.1  # Rarer inner keys may be ids, of which there is no end.
KEYS_OF_TEXTS = ("text", "content")
_KEYS_OF_PARTS = (*KEYS_OF_TEXTS, "parts", "value")
_KEYS_OF_KINDS = frozenset({"type", "role"})
_KEYS_OF_FULLER_TEXTS = frozenset({"full_text", "extended_tweet", "note_tweet"})
_ELLIPSES = ("\u2026", "...")
_AROUND_A_CUT_TEXT = re.compile(r"\ART @\w+: |(?:\u2026|\.\.\.)?(?: https?://\S{1,40})?\Z")
_CHARACTERS_COMPARED = 60
_FEWEST_COMPARED = 10  # Two different texts may well start with fewer in common.


def fields_of(record: Any, depth: int, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Its own fields and then those of its inner objects, down to `depth` keys."""
    if not isinstance(record, dict):
        yield ("text",), record
        return
    for key, value in record.items():
        yield (*above, key), value
    if depth > 1:
        for key, value in record.items():
            if isinstance(value, dict):
                yield from fields_of(value, depth - 1, (*above, key))


def value_at(record: Any, path: Path) -> Any:
    if not isinstance(record, dict):
        return record if path == ("text",) else None
    for key in path:
        if not isinstance(record, dict) or key not in record:
            return None
        record = record[key]
    return record


def _joined_parts(value: Any, depth: int = DEEPEST_FIELD) -> str | None:
    """A text such as ["see ", {"type": "bold", "text": "this"}], or None if it is no such thing."""
    if isinstance(value, str) or not depth:
        return value if isinstance(value, str) else None
    if isinstance(value, dict):
        inner = next((value[key] for key in _KEYS_OF_PARTS if value.get(key) is not None), None)
        if inner is None:  # A picture or a call to a tool has a kind, and no text.
            return None if _KEYS_OF_KINDS.isdisjoint(value) else ""
        return _joined_parts(inner, depth - 1)
    if not isinstance(value, list):
        return None
    parts = [_joined_parts(part, depth - 1) for part in value]
    if None in parts:
        return None
    # Strings with objects among them are one sentence, with its own spaces.
    are_runs = len({isinstance(part, str) for part in value}) > 1
    return ("" if are_runs else "\n").join(filter(None, parts))


def _as_text(value: Any) -> Any:
    """A list of strings is left to be read as words."""
    is_in_parts = isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(part, dict) for part in value)
    )
    return value if not is_in_parts or (joined := _joined_parts(value)) is None else joined


def _fuller_text(text: str, holder: dict[str, Any]) -> tuple[Path, str] | None:
    """The longest field beside or under a text that starts as it does, and goes on."""
    start = _AROUND_A_CUT_TEXT.sub("", text)
    if len(start) < _FEWEST_COMPARED:
        whole = holder.get("full_text")
        return (("full_text",), whole) if not text and isinstance(whole, str) else None
    fuller = [
        (path, cell)
        for path, cell in fields_of(holder, 3)
        if isinstance(cell, str)
        and len(cell) > len(start)
        and cell.startswith(start[:_CHARACTERS_COMPARED])
        and cell != text
        and not cell.startswith(_ELLIPSES, len(start))
    ]
    return max(fuller, key=lambda found: len(found[1]), default=None)


class _Sample(NamedTuple):
    paths: list[Path]
    rows: list[list[str]]


def _sample(records: Sequence[Any], depth: int, is_thorough: bool) -> _Sample:
    """A list of objects may be tags or replies, so only a thorough look joins every one."""
    fields = [dict(fields_of(record, depth)) for record in records]
    fewest = _SHARE_WITH_A_FIELD * len(records) if is_thorough else 0
    counts = Counter(path for row in fields for path in row)
    paths = [path for path, count in counts.items() if count >= fewest or len(path) == 1]

    def cell(path: Path, value: Any) -> str:
        is_joined = isinstance(value, list) and (is_thorough or path[-1] in KEYS_OF_TEXTS)
        return sample_text(_as_text(value) if is_joined else value)

    rows = [[cell(path, row.get(path)) for path in paths] for row in fields[:SAMPLE_ROWS]]
    return _Sample(paths, rows)


def _telling_sample(records: Sequence[Any], wrapper: Path, options: ReadOptions) -> _Sample:
    """Fields that lie deep are looked at only if they are named, or if no others hold text."""
    named = max((name.count(".") + 1 for name in options.named_columns), default=0)
    sample = _sample(records, len(wrapper) + max(2, named), is_thorough=False)
    if options.text or layout.holds_prose(sample.rows):
        return sample
    columns = zip(sample.paths, *sample.rows, strict=True)
    if layout.names_text([path[-1] for path, *cells in columns if any(cells)]):
        return sample
    deep = _sample(records, len(wrapper) + max(DEEPEST_FIELD, named), is_thorough=True)
    return deep if layout.holds_prose(deep.rows) else sample


class _Fields(NamedTuple):
    text: Path
    title: Path | None
    id: Path | None
    further: list[Path]


def _choose_fields(records: Sequence[Any], name: str, options: ReadOptions) -> _Fields:
    wrappers = {wrapper_of(record) for record in records}
    wrapper = (only,) if len(wrappers) == 1 and (only := wrappers.pop()) is not None else ()
    paths, rows = _telling_sample(records, wrapper, options)
    if not paths:
        raise KillickError(f"{name}: there are no documents")
    names = [".".join(path[len(wrapper) :] or path) for path in paths]
    aliases = [[".".join(path) for path in paths]]
    # Spark leaves out a key whose value is null, so a part may lack the text's key altogether.
    if folders.is_part(name):
        fuller = next((k for k in options.text_of_parts or () if {*names} < {*k}), None)
        if fuller:
            known = dict(zip(names, paths, strict=True))
            paths = [known.get(key, (*wrapper, key)) for key in fuller]
            cells = [dict(zip(names, row, strict=True)) for row in rows]
            names, aliases = [*fuller], []
            rows = [[row.get(key, "") for key in names] for row in cells]
    text, id_, further, title = layout.choose_columns(names, rows, name, options, aliases)
    return _Fields(
        paths[text],
        None if title is None else paths[title],
        None if id_ is None else paths[id_],
        [paths[place] for place in further],
    )


def _head_of(values: Values) -> list[tuple[int, Any]]:
    """Enough records to see every usual field, or fewer if they are very long."""
    head, size = [], 0
    for number, value in itertools.islice(values, 5 * SAMPLE_ROWS):
        head.append((number, value))
        size += sum(len(cell) for _, cell in fields_of(value, 1) if isinstance(cell, str))
        if size > _MOST_SAMPLED_CHARACTERS:
            break
    return head


def _documents(values: Values, name: str, options: ReadOptions) -> Documents:
    head = _head_of(values)
    if not head and options.text_of_parts is not None:
        return  # The last of a folder's pages may be empty.
    fields = _choose_fields([value for _, value in head], name, options)
    above, key = fields.text[:-1], fields.text[-1]
    lacking = first_lacking = completed = 0
    fuller_path: Path = ()
    fuller_keys = _KEYS_OF_FULLER_TEXTS - {key}
    text_is_named, (_, title, id_path, further) = bool(options.text), fields

    id_is_beside = id_path is not None and id_path[:-1] == above

    def cell(value: Any, number: int) -> str:
        return with_whole_characters(checked_text(_as_text(value), name, "record", number))

    for number, value in itertools.chain(head, values):
        holder = value_at(value, above) if above else value
        if not isinstance(holder, dict):
            holder = {"text": value} if not isinstance(value, dict) else {}
        text = holder.get(key)
        if type(text) is not str or not text.isascii():
            text = cell(text, number)
        may_be_cut = "\u2026" in text or text.endswith("...") or not fuller_keys.isdisjoint(holder)
        if may_be_cut and (fuller := _fuller_text(text, holder)):
            completed, fuller_path = completed + 1, fuller[0]
            text = text if text_is_named else cell(fuller[1], number)
        if not text and key not in holder:
            lacking, first_lacking = lacking + 1, first_lacking or number
        if title:
            text = layout.titled(cell(value_at(value, title), number), text)
        id_ = None
        if id_path:
            id_ = holder.get(id_path[-1]) if id_is_beside else value_at(value, id_path)
            if type(id_) is not str or not id_.isascii():
                id_ = with_whole_characters(id_text(id_))
        yield id_, text, [cell(value_at(value, at), number) for at in further] if further else ()
    if completed:
        found = f"{completed:,} records have a fuller text in {'.'.join(above + fuller_path)!r}"
        options.note(
            f"warning: {name}: {found}; leave out `text` to read it"
            if text_is_named
            else f"{name}: {found}, which is read instead"
        )
    if lacking:
        options.note(
            f"{name}: {lacking:,} records lack {'.'.join(fields.text)!r} and count as empty; "
            f"the first is record {first_lacking}"
        )


def _named_rows(values: Values, name: str, options: ReadOptions) -> NamedRows:
    values, again = itertools.tee(values)
    for (_, text, _), (_, value) in zip(_documents(values, name, options), again, strict=True):
        yield text, value if isinstance(value, dict) else {}


def table_of(values: Values, name: str, options: ReadOptions) -> RaggedTable:
    return RaggedTable(_documents(values, name, options), _named_rows(values, name, options))
