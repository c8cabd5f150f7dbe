"""Seeded themes, as people write them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from killick._core import KillickError

Themes = Mapping[str, str | Iterable[str | int]]


def checked(themes: Any) -> list[tuple[str, list[str]]]:
    """Each theme's name and seeds. One string of seeds is cut at its commas."""
    if themes is None:
        return []
    if not isinstance(themes, Mapping):
        raise KillickError('themes must map names to words, as in {"Login": ["login", "password"]}')
    found = []
    for name, given in themes.items():
        seeds = re.split("[,;，、]", given) if isinstance(given, str) else given
        if not isinstance(name, str) or not isinstance(seeds, Iterable) or iter(seeds) is seeds:
            raise KillickError(f"the theme {name!r} needs a name and a list of words")
        words = [" ".join(str(seed).split()) for seed in seeds]
        found.append((name.strip(), sorted({*filter(None, words)})))
    return found


def parse(written: Iterable[str]) -> dict[str, str]:
    """Takes such as Login=login,password. A name that comes again gains words."""
    themes: dict[str, str] = {}
    for text in written:
        name, equals, seeds = text.rpartition("=")
        if not equals:
            raise KillickError(f'a theme is written "Login=login,password", not {text!r}')
        themes[name.strip()] = f"{themes.get(name.strip(), '')},{seeds}"
    return themes
