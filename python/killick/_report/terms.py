"""A report on counts speaks of rows and features, since they may be cells and genes."""

import re
from collections.abc import Iterable
from typing import Any

_FOR_COUNTS = {
    "words counted": "total count",
    "no document's text": "no single row",
    "the text of": "the leading features of",
    "number of known words": "total count",
    "texts": "rows",
    "text": "data",
    "passage on": "count that belongs to",
    "documents": "rows",
    "document": "row",
    "words": "features",
    "word": "feature",
}
FOR_COUNTS = _FOR_COUNTS | {old.capitalize(): new.capitalize() for old, new in _FOR_COUNTS.items()}


class Terms:
    """Rewords our own sentences, and leaves the user's names in them as they are."""

    def __init__(self, of_counts: bool, names: Iterable[str]) -> None:
        self.changes = FOR_COUNTS if of_counts else {}
        ours = rf"(?<![\w#\"-])(?:{'|'.join(map(re.escape, FOR_COUNTS))})(?![\w\"])"
        theirs = sorted({name for name in names if re.search(ours, name)}, key=len, reverse=True)
        self._pattern = re.compile("|".join([*(f"({re.escape(name)})" for name in theirs), ours]))

    def applied(self, value: Any) -> Any:
        """To a text, or to every text in some lists and dictionaries."""
        if not self.changes:
            return value
        if isinstance(value, dict):
            return {key: self.applied(own) for key, own in value.items()}
        if isinstance(value, list | tuple):
            return [*map(self.applied, value)]
        if not isinstance(value, str):
            return value
        return self._pattern.sub(
            lambda one: one[0] if one.lastindex else self.changes[one[0]], value
        )
