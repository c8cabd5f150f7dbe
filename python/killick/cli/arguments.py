"""The arguments that several commands share, and the documents that they name."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from killick import terminal
from killick._core import KillickError
from killick.estimator import Progress
from killick.readers import Reader, kind_of, read_counts

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DESTINATION = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
COUNT = click.IntRange(min=1)


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"no text encoding is named {name!r}") from None
    return name


model = click.argument("model_path", metavar="MODEL", type=FILE)
inputs = click.argument(
    "inputs",
    metavar="INPUT...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
text = click.option("--text", metavar="COLUMN", help="The column of a table that holds the text.")
encoding = click.option(
    "--encoding", default="utf-8", callback=_check_encoding, help="The encoding of the text."
)
threads = click.option(
    "--threads", type=click.IntRange(1, 1024), help="By default, one for each processor."
)
top = click.option("--top", type=COUNT, default=10, help="Words for each topic.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def reader(progress: Progress, text: str | None, encoding: str, id_: str | None = None) -> Reader:
    return Reader(text, id_, encoding, lambda done: progress("reading", done), terminal.note)


def matrix_in(inputs: Sequence[Path]) -> Any:
    """The count matrix that the inputs name, or None if they are text."""
    if not any(kind_of(path) == ".npz" for path in inputs):
        return None
    if len(inputs) > 1:
        raise KillickError("a count matrix must be the only input")
    return read_counts(inputs[0])


def data_in(inputs: Sequence[Path], source: Reader) -> Any:
    matrix = matrix_in(inputs)
    return (document.text for document in source.documents(inputs)) if matrix is None else matrix
