"""Replies that a thread keeps in an envelope, inside the record that they answer."""

from collections.abc import Iterator
from typing import Any

from killick._io.readers.records import Path, Values, fields_of, value_at
from killick._io.streams import Note

_DEPTH = 2  # As in data.replies.
_SHARE_IN_COMMON = 0.8  # A reply may name its parent too.


def _enveloped(record: Any) -> tuple[Path, list[Any]] | None:
    """The replies in such as {"replies": {"comments": [...]}}, after the envelope's path."""
    for path, envelope in fields_of(record, _DEPTH):
        if path[-1] == "replies" and isinstance(envelope, dict):
            for _, found in fields_of(envelope, _DEPTH):
                if isinstance(found, list) and found and all(isinstance(r, dict) for r in found):
                    return path, found
    return None


def are_in(records: list[Any]) -> bool:
    return any(map(_enveloped, records))


def _place_of_parent(record: dict[str, Any], reply: dict[str, Any]) -> Path:
    """Where the record has the fields of a reply, which may be in an inner object."""
    wanted = {path for path, _ in fields_of(reply, _DEPTH)}
    for place, part in (((), record), *fields_of(record, _DEPTH)):
        shared = wanted.intersection(path for path, _ in fields_of(part, _DEPTH))
        if isinstance(part, dict) and len(shared) >= _SHARE_IN_COMMON * len(wanted):
            return place
    return ()


def _as_record(reply: dict[str, Any], place: Path) -> dict[str, Any]:
    record = reply
    for key in reversed(place):
        record = {key: record}
    return {"id": reply["id"]} | record if place and "id" in reply else record


def _thread_of(first: Any) -> Iterator[Any]:
    waiting = [first]
    while waiting:
        if found := _enveloped(record := waiting.pop()):
            path, replies = found
            value_at(record, path[:-1])["replies"] = None
            place = _place_of_parent(record, replies[0])
            waiting += (_as_record(reply, place) for reply in reversed(replies))
        yield record


def unfolded(values: Values, name: str, note: Note) -> Values:
    """Each record, and then its replies as records of their own."""
    note(f"{name}: reading each reply as a record of its own")
    return enumerate((record for _, value in values for record in _thread_of(value)), 1)
