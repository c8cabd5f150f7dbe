"""The options that say how to read a command's inputs, and the documents that those hold."""

from __future__ import annotations

import functools
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from killick import _core
from killick._core import KillickError
from killick._data import corpus
from killick._data.stored import Corpus, is_corpus, open_corpus
from killick._io import counts, folders, formats
from killick._io.documents import Reader, Record
from killick._io.layout import TableOptions
from killick._io.streams import Source, ignore, open_source
from killick._text import splitting
from killick.cli import arguments, terminal

_MOST_NOTES = 20


def _size_of(path: Path) -> int:
    if path.is_dir():
        return sum((path / name).stat().st_size for name in folders.files_in(path, ignore))
    return path.stat().st_size if path.is_file() else 0


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> Any:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except LookupError:
        raise click.BadParameter(f"no text encoding is named {name!r}") from None
    return name


def _check_split(_context: click.Context, _option: click.Parameter, by: str | None) -> Any:
    if by is None or by == "paragraphs":
        return by
    if not by.isdecimal() or int(by) < 1:
        raise click.BadParameter("it is paragraphs, or the number of words in a window")
    return int(by)


_OPTIONS = [
    click.option("--text", metavar="COLUMN", help="A table's text column, by name or number."),
    click.option(
        "--header/--no-header", default=None, help="Whether a table's first row is names."
    ),
    click.option("--delimiter", metavar="MARK", help="Between cells; \\t is a tab."),
    click.option("--quote", metavar="MARK", help="Around cells, or none."),
    click.option("--sheet", help="Of a workbook."),
    click.option(
        "--encoding", callback=_check_encoding, help="Of text, such as cp1250; found if not given."
    ),
    click.option("--format", type=click.Choice(formats.FORMATS), help="If it is not plain to see."),
    click.option(
        "--split", metavar="paragraphs|N", callback=_check_split, help="Cut documents up."
    ),
    click.option("--vocab", type=arguments.FILE, help="The words of a file of counts."),
    click.option("--rows", type=click.Choice(["documents", "words"]), help="Of a matrix."),
]


@dataclass
class Inputs:
    paths: tuple[Path, ...]
    table: TableOptions
    encoding: str | None
    format: str | None
    split: splitting.Split | None
    vocab: Path | None
    rows: str | None

    def __post_init__(self) -> None:
        self._notes = 0

    @property
    def files(self) -> list[Path | None]:
        return [*self.paths, self.vocab]

    def _note(self, message: str) -> None:
        self._notes += 1
        if self._notes <= _MOST_NOTES:
            terminal.note(message)
        elif self._notes == _MOST_NOTES + 1:
            terminal.note("Further notes on the inputs are left out.")

    def _meter(self, progress: Callable[[str, float], None]) -> Callable[[int], None]:
        total, done = max(1, sum(map(_size_of, self.paths))), 0

        def on_read(size: int) -> None:
            nonlocal done
            done += size
            progress("reading", done / total)

        return on_read

    def reader(self, progress: Callable[[str, float], None]) -> Reader:
        return Reader(self.table, self.format, self.encoding, self._meter(progress), self._note)

    @contextmanager
    def open(
        self,
        progress: Callable[[str, float], None],
        columns: int = 0,
        storage: _core.Storage | None = None,
    ) -> Iterator[Corpus | Iterator[Record]]:
        """`columns` is the model's number of words, if there is a model."""
        if any(map(is_corpus, self.paths)):
            if self != Inputs(self.paths[:1], TableOptions(), None, None, None, None, None):
                raise KillickError(
                    "a corpus must be the only input, and takes no options for reading"
                )
            yield open_corpus(self.paths[0])
            return
        first, reader = self.paths[0], self.reader(progress)
        first = (counts.matrix_in(first) if first.is_dir() else None) or first
        sources: list[Path | Source] = [*self.paths]
        with ExitStack() as stack:
            if len(sources) == 1 and not first.is_dir():
                sources[0] = source = stack.enter_context(open_source(first, reader.on_read))
                kind = self.format or formats.format_of(source)
                if kind and kind in formats.COUNT_FORMATS:
                    if self.table != TableOptions() or self.split:
                        raise KillickError(
                            f"{source.name} holds counts, so it has no columns or paragraphs"
                        )
                    yield counts.read_count_source(
                        source, kind, self.vocab, self.rows, self._note, columns, storage
                    )
                    return
            if self.vocab or self.rows:
                raise KillickError(
                    "--vocab and --rows are for one file of counts; text makes its own words"
                )
            yield self._in_parts(reader.records(sources))

    def _in_parts(self, documents: Iterator[Record]) -> Iterator[Record]:
        if self.split is None:
            return documents
        return (
            whole._replace(id=f"{whole.id}#{number}", text=part)
            for whole in documents
            for number, part in enumerate(splitting.parts_of(whole.text, self.split), 1)
        )


def data_of(opened: Corpus | Iterator[Record]) -> Any:
    return opened if isinstance(opened, Corpus) else (document.text for document in opened)


def batches_of(opened: Corpus | Iterable[Record]) -> Iterator[tuple[list[str], Any]]:
    """Ids and their documents, a batch at a time, so that any amount of text fits in memory."""
    if isinstance(opened, Corpus):
        return opened.batches()
    batches = corpus.in_batches(opened, lambda record: len(record.text))
    return (([one.id for one in batch], [one.text for one in batch]) for batch in batches)


def takes_inputs(
    ids: bool = False, required: bool = True, table: bool = False
) -> Callable[[Any], Any]:
    """Adds INPUT... and its options to a command, which gets them as one `inputs`.

    A `table` is neither split nor counts.
    """

    def decorate(command: Callable[..., None]) -> Any:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            given["delimiter"] = "\t" if given["delimiter"] == "\\t" else given["delimiter"]
            names = [f.name for f in fields(TableOptions) if f.name in given]
            layout = TableOptions(**{name: given.pop(name) for name in names})
            rest = {f.name: given.pop(f.name, None) for f in fields(Inputs) if f.name != "table"}
            command(inputs=Inputs(table=layout, **rest), **given)

        paths = click.argument(
            "paths",
            metavar="TABLE" if table else "INPUT..." if required else "[INPUT]...",
            nargs=-1,
            required=required,
            type=click.Path(exists=True, allow_dash=True, path_type=Path),
        )
        id_ = click.option(
            "--id",
            metavar="COLUMN",
            help="The column that names each row; one named id by default.",
        )
        for add in reversed(
            [paths, _OPTIONS[0], *([id_] if ids else []), *_OPTIONS[1 : -3 if table else None]]
        ):
            add(gathered)
        return gathered

    return decorate
