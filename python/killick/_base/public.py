"""Lets a class go by the name under which users import it."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(cls: Class) -> Class:
    """Pickles and `help` then say `killick.Name`, whichever private module defines it."""
    cls.__module__ = "killick"
    return cls
