"""Columns from the names of files and folders."""

import re

from killick._core import KillickError

_FIELD = re.compile(r"\{([^{}:]+)(:d)?\}|\*")
# A suffix, that of a compressor, and the number of a message or a part.
_ENDING = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{1,3})?(\.(gz|bz2|xz|zst))?(#\d+)*\Z")
# A name can be divided among the fields in a number of ways that grows as this power of its length.
_MOST_FIELDS = 8


def without_ending(name: str) -> str:
    return _ENDING.sub("", name, count=1)


class NamePattern:
    """Such as `{country}_{meeting}_{year:d}`. It matches the end of a path, less its suffix."""

    def __init__(self, pattern: str) -> None:
        self.text = pattern
        bare = without_ending(pattern)
        fields = [*_FIELD.finditer(bare)]
        self.names = [field[1] for field in fields if field[1]]
        if not self.names or len({*self.names}) < len(self.names) or len(fields) > _MOST_FIELDS:
            raise KillickError(
                f"the pattern must have from 1 to {_MOST_FIELDS} fields with different names, as "
                "in {country}_{year}"
            )
        self._shortest, self._longest = (self._compiled(bare, lazy) for lazy in ("?", ""))

    @staticmethod
    def _compiled(pattern: str, lazy: str) -> re.Pattern[str]:
        parts, end = [r"(?:.*/)?"], 0
        for field in _FIELD.finditer(pattern):
            marks = r"\d" if field[2] else "[^/]"
            parts.append(re.escape(pattern[end : field.start()]))
            parts.append(f"({marks}+{lazy})" if field[1] else f"{marks}*{lazy}")
            end = field.end()
        return re.compile("".join(parts) + re.escape(pattern[end:]))

    def cells(self, name: str) -> tuple[str, ...] | None:
        """None if the name does not match."""
        bare = without_ending(name)
        first, second = self._shortest.fullmatch(bare), self._longest.fullmatch(bare)
        if first is None or second is None:
            return None
        if first.groups() != second.groups():
            raise KillickError(
                f"the name {name!r} fits the pattern in two ways, as {first.groups()} and as "
                f"{second.groups()}; mark a field of digits as in {{year:d}}"
            )
        return first.groups()
