"""Cells that have types become text, as they look."""

from typing import Any

from killick._core import KillickError


def cell_text(value: Any) -> str:
    """A list of words is joined; anything else that nests raises TypeError."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, list | dict):
        raise TypeError
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def sample_text(value: Any) -> str:
    try:
        return cell_text(value)
    except (TypeError, UnicodeError):
        return ""


def checked_text(value: Any, name: str, unit: str, number: int) -> str:
    try:
        return cell_text(value)
    except (TypeError, UnicodeError):
        raise KillickError(f"{name}, {unit} {number}: the value is not text") from None
