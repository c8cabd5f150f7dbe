"""The documents in files, folders and archives."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from killick._base.public import public
from killick._io import formats
from killick._io.options import ReadOptions
from killick._io.readers import files, folders
from killick._io.streams import Source, log, open_source, suffix_of
from killick._io.table import Documents, Table

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@public
class Document(NamedTuple):
    """One document that `read_documents` found.

    Attributes
    ----------
    id : str
        Its cell in the id column. Without one, its file's name if the file is one document, or else
        its number, counted from 1. A message in an mbox has the file's name and ``#N``.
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


def _document_format(given: Path | Source) -> str | None:
    """By its name. For a kind of file that we do not read, it is the suffix."""
    if isinstance(given, Source) or given.is_dir():
        return None
    suffix = suffix_of(given.name)
    if suffix in formats.UNREADABLE:
        return suffix
    found = formats.BY_SUFFIX.get(suffix)
    return found if found in formats.DOCUMENT_FORMATS else None


def _open_together(paths: Sequence[Path], options: ReadOptions) -> Table:
    """As the files of a folder, so that they share the workers and one bad file stops nothing."""
    for path in paths:
        path.stat()  # A name that is mistyped is an error.
    names_differ = len({path.name for path in paths}) == len(paths)
    chosen = [
        files.File(str(path), path.name if names_differ else str(path), _document_format(path))
        for path in paths
    ]
    name = f"{paths[0]} and {len(paths) - 1:,} more"
    return files.Files(name, chosen, lambda path: open_source(path, options.on_read), options)


def _checked_for_ids(table: Table, without_ids: Callable[[bool], None] | None) -> Documents:
    documents = table.documents()
    if without_ids is None or (first := next(documents, None)) is None:
        return documents
    if first[0] is None:
        without_ids(table.has_columns)
    return itertools.chain([first], documents)


def read_records(
    inputs: Sequence[Path | Source],
    options: ReadOptions,
    without_ids: Callable[[bool], None] | None = None,
    on_input: Callable[[Path | Source | None], None] = lambda _: None,
) -> Iterator[Record]:
    """Every document in order. Those that have no id are numbered from 1.

    `without_ids` is told of each input that has none, and whether it has columns. `on_input` is
    told of each input before its documents, or of None before files that are one document each.
    """
    options = replace(options, several_inputs=len(inputs) > 1)

    def of_each_input() -> Iterator[Documents]:
        for are_documents, group in itertools.groupby(inputs, lambda i: bool(_document_format(i))):
            run: list[Any] = [*group]
            if are_documents and len(run) > 1 and not options.format:
                on_input(None)
                others = len(run) < len(inputs)
                yield _open_together(run, replace(options, several_inputs=others)).documents()
                continue
            for given in run:
                on_input(given)
                with open_input(given, options) as table:
                    yield _checked_for_ids(table, without_ids)

    new = tuple.__new__  # On short lines, calling Record would slow the reading by a fifth.
    for place, (id_, text, further) in enumerate(itertools.chain.from_iterable(of_each_input())):
        yield new(Record, (str(place + 1) if id_ is None else id_, text, further, place))


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]


def read_documents(
    paths: Paths,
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
    ``killick`` at level INFO, and a file that is ambiguous is refused. A document that cannot be
    read, such as a scanned PDF, is left out and named at level WARNING.

    Parameters
    ----------
    paths : path or iterable of paths
        Text files with a document on each line, tables (CSV, TSV, JSON, Parquet or workbooks),
        PDF, Word, HTML, eml or mbox files, folders, or zip or tar archives. They are read in order,
        and may be compressed.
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
    format : str, optional
        What kind of file it is, if its name and first bytes do not tell, such as ``"lines"``,
        ``"csv"``, ``"xlsx"``, ``"json"``, ``"tagged"`` (RIS and the like), ``"parquet"``,
        ``"pdf"``, ``"html"`` or ``"mbox"``.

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
    return (Document(record.id, record.text) for record in read_records(as_paths(paths), options))
