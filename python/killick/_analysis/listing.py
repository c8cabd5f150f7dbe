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


def groups_not_drawn(groups: Sequence[str], drawn: Sequence[str]) -> str:
    """A caption's last sentences, after a space, or nothing if every group is drawn."""
    others = [group for group in groups if group not in drawn]
    if not others:
        return ""
    return (
        f" Of the {len(groups):,} groups, {len(drawn)} are drawn. The rest are {first_few(others)}."
    )
