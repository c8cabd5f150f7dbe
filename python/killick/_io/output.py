"""Writes result files safely. Readers import this, so NumPy is loaded only where it is used."""

from __future__ import annotations

import csv
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from killick._core import KillickError, check_not_held, rename_over
from killick._io.output_kinds import Kind

if TYPE_CHECKING:
    from killick._results import Inference

FIGURES = (".svg", ".png")
TABLES = (".csv", ".tsv", ".parquet")

_FORMULA = re.compile(r"\s*(?![-+]?\d+(\.\d+)?\Z)[-+=@]|[\t\r]")


def as_spreadsheet_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + cell if _FORMULA.match(cell) else cell


def as_cell(value: str | float | None) -> str:
    """Three decimals could be read as thousands where the decimal mark is a comma."""
    return f"{value:.4f}" if isinstance(value, float) else as_spreadsheet_text(value or "")


def _is_input(path: Path, source: Path) -> bool:
    if source == Path("-"):
        return _is_open_as(path, sys.stdin)
    return source.exists() and path.samefile(source)


def check_destination(path: Path, inputs: Iterable[Path | None], kind: Kind | None = None) -> None:
    """Refuses, before any long work, a destination that cannot or should not be written.

    An input is never replaced, and neither is any file but an earlier output of the same kind.
    """
    if not path.resolve().parent.is_dir():
        raise KillickError(f"cannot write {path}: the folder {path.parent} does not exist")
    if not path.is_file():
        return
    for source in filter(None, inputs):
        if _is_input(path, source):
            raise KillickError(f"{path} is also an input; choose another name for the output")
        if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
            raise KillickError(f"{path} is in the input folder; choose another name for the output")
    # Standard output is written as it was opened, and so replaces nothing.
    if _is_open_as(path, sys.stdout):
        return
    check_not_held(path)
    if kind:
        kind.check_replaceable(path)


def check_outputs(
    outputs: Iterable[tuple[Path | None, Kind]], inputs: Sequence[Path | None]
) -> None:
    """The same for several outputs, which must be different files. None is no output."""
    seen = set()
    for path, kind in outputs:
        if path is None:
            continue
        check_destination(path, inputs, kind)
        if path.resolve() in seen:
            raise KillickError(f"{path} is named for two outputs; they must be different files")
        seen.add(path.resolve())


def kind_of(path: Path, suffixes: Sequence[str]) -> str:
    """The path's suffix, which must be one of those."""
    if path.suffix.lower() not in suffixes:
        raise KillickError(f"cannot tell what to write to {path}; end it in {', '.join(suffixes)}")
    return path.suffix.lower()


def _is_open_as(path: Path, stream: TextIO | None) -> bool:
    try:
        if stream is None or not (named := path.stat()).st_ino:  # A device of Windows has none.
            return False
        return os.path.samestat(named, os.fstat(stream.fileno()))
    except (OSError, ValueError):  # A notebook's or a redirected stream is no file.
        return False


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".killick-{os.urandom(8).hex()}.tmp")


def put_in_place(draft: Path, path: Path) -> None:
    """It waits a little for a virus scanner that holds the draft."""
    rename_over(draft, path.resolve(), str(path).encode(errors="replace").decode())


@contextmanager
def replacing(path: Path | None) -> Iterator[TextIO]:
    """A text file that takes the path's place only if the block ends well. None is stdout."""
    if path is None or _is_open_as(path, sys.stdout):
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
        put_in_place(temporary, path)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def folder_beside(path: Path) -> Iterator[Path]:
    """For drafts. On Windows, what left one of tempfile's folders would be its owner's alone."""
    temporary = _temporary_beside(path.resolve())
    temporary.mkdir()
    try:
        yield temporary
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder whose files appear at the path only if the block ends well."""
    with folder_beside(path) as temporary:
        yield temporary
        if path.is_dir():  # It stays, since a shell may be standing in it, or it may be a mount.
            for file in temporary.iterdir():
                shutil.move(file, path)
        else:
            put_in_place(temporary, path)


def proportion_columns(
    inference: Inference, topic_ids: Sequence[int], convergence: bool = False
) -> dict[str, Any]:
    """The columns of `killick infer` after the id. The numbers are arrays, and the rest lists."""
    import numpy as np

    columns: dict[str, Any] = {"tokens": inference.tokens, "status": inference.status}
    for prefix, block in [
        ("topic", inference.proportions),
        ("low", inference.low),
        ("high", inference.high),
        ("se", inference.standard_errors),
    ]:
        if block is not None:
            columns |= {f"{prefix}_{id_}": block[:, j] for j, id_ in enumerate(topic_ids)}
    if inference.certain is not None and inference.misfit is not None:
        names = np.array([f"topic_{id_}" for id_ in topic_ids])
        columns["certain"] = [" ".join(names[row]) for row in inference.certain]
        columns["misfit"] = inference.misfit.tolist()
    if convergence:
        columns["converged"] = inference.converged.tolist()
    return columns


def columns_of(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """Rows as `table_writer` takes them. A number that is None is left blank."""
    import numpy as np

    columns = {name: [row[place] for row in rows] for place, name in enumerate(names)}
    return {
        name: np.array(cells, float) if any(isinstance(c, float) for c in cells) else cells
        for name, cells in columns.items()
    }


def _cells(column: Any) -> list[str]:
    if hasattr(column, "dtype"):
        # Eight digits keep each row's sum within 1e-7 of 1.
        return ("%.8g " * len(column) % tuple(column.tolist())).replace("nan", "").split(" ")[:-1]
    return ["" if cell is None else as_spreadsheet_text(str(cell)) for cell in column]


@contextmanager
def table_writer(
    path: Path | None, parquet: bool | None = None
) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """Takes batches of columns, and writes CSV, or Parquet if the path says so."""
    suffix = path.suffix.lower() if path else ""
    if suffix in (".xlsx", ".xls", ".jsonl", ".gz", ".bz2", ".xz", ".zst", ".zip"):
        raise KillickError(f"cannot write {suffix} files; name a .csv, .tsv or .parquet file")
    with ExitStack() as stack:
        file = stack.enter_context(replacing(path))
        writer: Any = None

        def write_csv(columns: Mapping[str, Any]) -> None:
            nonlocal writer
            if writer is None:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(columns)
            step = 1 + 200_000 // len(columns)
            for first in range(0, len(next(iter(columns.values()))), step):
                parts = (_cells(column[first : first + step]) for column in columns.values())
                writer.writerows(zip(*parts, strict=True))

        def write_parquet(columns: Mapping[str, Any]) -> None:
            import pyarrow as pa
            import pyarrow.parquet as pq

            nonlocal writer
            table = pa.table(columns)
            if writer is None:
                writer = stack.enter_context(pq.ParquetWriter(file.buffer, table.schema))
            if len(table):
                writer.write_table(table)

        yield write_parquet if (suffix == ".parquet" if parquet is None else parquet) else write_csv
