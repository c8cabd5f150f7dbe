"""Seeded themes, as people write them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from killick._core import KillickError

Themes = Mapping[str, str | Iterable[str | int] | None] | list[str]


def _are_descriptions(themes: Any) -> bool:
    return isinstance(themes, list | tuple) and all(isinstance(name, str) for name in themes)


def described(themes: Any) -> list[str]:
    """The names of the themes that have no seeds, and are to be found by what they mean."""
    if isinstance(themes, Mapping):
        themes = [name for name, seeds in themes.items() if seeds is None]
    return [name.strip() for name in themes] if _are_descriptions(themes) else []


def checked(themes: Any) -> list[tuple[str, list[str]]]:
    """Each theme's name and seeds. One string of seeds is cut at its commas."""
    if themes is None or _are_descriptions(themes):
        return []
    if not isinstance(themes, Mapping):
        raise KillickError('themes must map names to words, as in {"Login": ["login", "password"]}')
    found = []
    for name, given in themes.items():
        if given is None and isinstance(name, str):
            continue
        seeds = re.split("[,;，、]", given) if isinstance(given, str) else given
        if not isinstance(name, str) or not isinstance(seeds, Iterable) or iter(seeds) is seeds:
            raise KillickError(f"the theme {name!r} needs a name and a list of words")
        words = [" ".join(str(seed).split()) for seed in seeds]
        found.append((name.strip(), sorted({*filter(None, words)})))
    return found


def parse(written: Iterable[str]) -> dict[str, str | None]:
    """Takes such as Login=login,password, or a description. A name that comes again gains words."""
    themes: dict[str, str | None] = {}
    for text in written:
        name, equals, seeds = text.rpartition("=")
        if equals:
            themes[name.strip()] = f"{themes.get(name.strip()) or ''},{seeds}"
        else:
            themes.setdefault(text.strip(), None)
    return themes
