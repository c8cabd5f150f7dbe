"""Lists of names, as messages show them."""

from collections import Counter
from collections.abc import Sequence

_NAMED = 3
_LISTED_GROUPS = 20


def first_few(names: Sequence[str]) -> str:
    named = ", ".join(names[:_NAMED])
    return f"{named} and {len(names) - _NAMED:,} more" if len(names) > _NAMED else named


def largest_groups(sizes: Counter[str]) -> str:
    return ", ".join(repr(group) for group, _ in sizes.most_common(_LISTED_GROUPS))
