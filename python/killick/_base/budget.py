"""How much memory a job may take."""

import os
import re
from pathlib import Path
from typing import Any

from killick import _core
from killick._base import checks
from killick._core import KillickError

# For the interpreter, its libraries and a batch of text.
_RESERVED = 120 << 20
_SIZE = re.compile(r"(?i)\s*(\d{1,15}(?:\.\d*)?)\s*([kmgt])i?b?\s*")
_LARGEST = 1 << 59


def in_bytes(memory: Any) -> int:
    """Such as 512M or 1.5G, or a number of bytes. None is four fifths of what we may use."""
    if memory is None:
        return _core.usable_memory() * 4 // 5
    if not isinstance(memory, str):
        return checks.whole("memory", memory, 1, _LARGEST)
    if not (size := _SIZE.fullmatch(memory)):
        raise KillickError(f"memory is written with its unit, such as 512M or 4G, not {memory!r}")
    return min(_LARGEST, int(float(size[1]) * 1024 ** (1 + "kmgt".index(size[2].lower()))))


def storage(memory: Any = None, folder: Any = None) -> _core.Storage:
    if folder is not None and not Path(folder).is_dir():
        raise KillickError(f"the folder {folder} for temporary files does not exist")
    found = _core.Storage(in_bytes(memory), _RESERVED, os.fspath(folder or ""))
    found.left_after(1 << 20)
    return found


def for_streaming() -> _core.Storage:
    """For a job that visits each document once, and so gains nothing from keeping them."""
    return storage("600M")
