"""Writes result files safely."""

import csv
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from killick._core import KillickError
from killick.results import Inference

_FORMULA = re.compile(r"\s*(?![-+]?\d+(\.\d+)?\Z)[-+=@]|[\t\r]")


def as_spreadsheet_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + cell if _FORMULA.match(cell) else cell


def check_destination(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuses, before any long work, a destination that cannot be written or is an input."""
    if not path.resolve().parent.is_dir():
        raise KillickError(f"cannot write {path}: the folder {path.parent} does not exist")
    for source in inputs:
        if source and path.is_file() and path.samefile(source):
            raise KillickError(f"{path} is also an input; choose another name for -o")


def _is_standard_output(path: Path) -> bool:
    return path.exists() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".killick-{secrets.token_hex(8)}.tmp")


@contextmanager
def replacing(path: Path | None) -> Iterator[TextIO]:
    """A text file that takes the path's place only if the block ends well. None is stdout."""
    if path is None or _is_standard_output(path):
        yield sys.stdout
        return
    if path.exists() and not path.is_file():
        with path.open("w", encoding="utf-8", newline="") as device:
            yield device
        return
    target = path.resolve()
    temporary = _temporary_beside(target)
    try:
        with temporary.open("x", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder whose files appear at the path only if the block ends well."""
    target = path.resolve()
    temporary = _temporary_beside(target)
    temporary.mkdir()
    try:
        yield temporary
        if target.is_dir():  # It stays, since a shell may be standing in it.
            for file in temporary.iterdir():
                shutil.move(file, target)
        else:
            temporary.rename(target)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


class ProportionsWriter:
    """Writes the header with the first rows, since it depends on what they hold."""

    def __init__(self, file: TextIO, topic_ids: Sequence[int]) -> None:
        self._rows = csv.writer(file)
        self._topic_ids = np.array([*map(str, topic_ids)])
        self._started = False

    def write(self, ids: Iterable[str], inference: Inference) -> None:
        every = {
            "topic": inference.proportions,
            "low": inference.low,
            "high": inference.high,
            "se": inference.standard_errors,
        }
        blocks = {name: block for name, block in every.items() if block is not None}
        certain = inference.certain
        if not self._started:
            names = [f"{name}_{id_}" for name in blocks for id_ in self._topic_ids]
            last = [] if certain is None else ["certain"]
            self._rows.writerow(["id", "tokens", "status", *names, *last])
            self._started = True
        # Eight digits keep each row's sum within 1e-7 of 1.
        layout = " ".join(["%.8g"] * (len(blocks) * len(self._topic_ids)))
        columns = inference.tokens.tolist(), inference.status, np.hstack([*blocks.values()])
        for row, (id_, tokens, status, numbers) in enumerate(zip(ids, *columns, strict=True)):
            cells = (layout % tuple(numbers.tolist())).split()
            if certain is not None:
                cells.append(" ".join(f"topic_{id_}" for id_ in self._topic_ids[certain[row]]))
            self._rows.writerow([as_spreadsheet_text(id_), f"{tokens:.10g}", status, *cells])
