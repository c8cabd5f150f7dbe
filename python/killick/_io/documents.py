"""The documents in files, folders and archives."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from killick._base.public import public
from killick._io import formats
from killick._io.options import ReadOptions
from killick._io.readers import folders
from killick._io.streams import Source, log, open_source
from killick._io.table import Documents, Table


@public
class Document(NamedTuple):
    """One document that `read_documents` found.

    Attributes
    ----------
    id : str
        Its cell in the id column. Without one, its file's name in a folder, or else its number,
        counted from 1.
    text : str
        Its text, which is empty if its cell or line is.
    """

    id: str
    text: str


class Record(NamedTuple):
    """A document with what the commands need beside it."""

    id: str
    text: str
    further: Sequence[Any]
    source: int
    """The position of the document, or of the one that it is a part of."""


@contextmanager
def open_input(given: Path | Source, options: ReadOptions) -> Iterator[Table]:
    """A folder, a file, or a file that is open already."""
    if isinstance(given, Source):
        yield formats.open_table(given, options)
    elif given.is_dir():
        yield folders.open_folder(given, options)
    else:
        with open_source(given, options.on_read) as source:
            yield formats.open_table(source, options)


def read_records(inputs: Sequence[Path | Source], options: ReadOptions) -> Iterator[Record]:
    """Every document in order. Those that have no id are numbered from 1."""
    options = replace(options, several_inputs=len(inputs) > 1)

    def of_each_input() -> Iterator[Documents]:
        for given in inputs:
            with open_input(given, options) as table:
                yield table.documents()

    new = tuple.__new__  # On short lines, calling Record would slow the reading by a fifth.
    for place, (id_, text, further) in enumerate(itertools.chain.from_iterable(of_each_input())):
        yield new(Record, (str(place + 1) if id_ is None else id_, text, further, place))


def read_documents(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    text: str | int | None = None,
    id: str | int | None = None,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    quote: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Document]:
    """Read the documents in files, folders or archives, as the command does.

    Whatever you leave out is found from the file. Each such choice is logged to the logger
    ``killick`` at level INFO, and a file that is ambiguous is refused.

    Parameters
    ----------
    paths : path or iterable of paths
        Text files with a document on each line, tables (CSV, TSV, JSON, Parquet or workbooks),
        folders or zip archives. They are read in order, and may be compressed.
    text : str or int, optional
        A table's column of texts, by name or by number from 1. By default it is the column named
        ``text``, or the one that has by far the most words.
    id : str or int, optional
        The column that names each row. By default it is the column named ``id``, or a first column
        such as ``ticket_id``.
    header : bool, optional
        Whether a table's first row names its columns.
    delimiter : str, optional
        The mark between the cells of a CSV file, such as ``";"``.
    quote : str, optional
        The mark around cells that hold the delimiter, or ``"none"`` if quotes are plain text.
    sheet : str, optional
        The name of the sheet to read, in a workbook that has several tables.
    encoding : str, optional
        The encoding of text files, such as ``"cp1250"``.
    format : {"lines", "csv", "xlsx", "json", "parquet", "zip"}, optional
        What kind of file it is, if its name and first bytes do not tell.

    Returns
    -------
    iterator of Document
        The files are read as you iterate, so they need not fit in memory.

    Raises
    ------
    KillickError
        While you iterate, if a file is damaged or ambiguous. The message names the place.

    Examples
    --------
    >>> import pathlib, tempfile, killick
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "tickets.csv")
    ...     _ = path.write_text("id;message\\nA7;My parcel is late\\n")
    ...     list(killick.read_documents(path, text="message"))
    [Document(id='A7', text='My parcel is late')]
    """
    options = ReadOptions(
        text=None if text is None else str(text),
        id=None if id is None else str(id),
        header=header,
        delimiter=delimiter,
        quote=quote,
        sheet=sheet,
        encoding=encoding,
        format=format,
        note=log,
    )
    inputs = [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]
    return (Document(record.id, record.text) for record in read_records(inputs, options))
