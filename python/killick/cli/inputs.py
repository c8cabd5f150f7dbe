"""The options that say how to read a command's inputs, and the documents that those hold."""

from __future__ import annotations

import functools
import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import click

from killick import _core
from killick._base.resources import Progress
from killick._core import KillickError
from killick._data import containers, embedded, splitting
from killick._data.stored import Corpus, is_corpus, open_corpus
from killick._io import counts, formats
from killick._io.documents import Record, read_records
from killick._io.embeddings import can_read_again, read_embeddings
from killick._io.metadata.describing import Describer, Metadata, describe_counts
from killick._io.options import ReadOptions
from killick._io.readers import folders
from killick._io.streams import Source, ignore, open_source
from killick.cli import arguments, terminal

Opened = Corpus | Iterator[Record]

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


_TEXT_OPTION = click.option(
    "--text",
    metavar="COLUMN",
    help="The column of a table that holds the text, by name or by number from 1. By default, the "
    "column named text, or the one with by far the most words.",
)
_ID_OPTION = click.option(
    "--id",
    metavar="COLUMN",
    help="The column that names each row. By default, the column named id, or else row numbers.",
)
_FILE_OPTIONS = [
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether a table's first row holds the names of its columns. Found if not given.",
    ),
    click.option(
        "--delimiter",
        metavar="MARK",
        callback=lambda _context, _option, mark: "\t" if mark == "\\t" else mark,
        help="The mark between the cells of a CSV file, or \\t for a tab. Found if not given.",
    ),
    click.option(
        "--quote",
        metavar="MARK",
        help="The mark around CSV cells that hold the delimiter, or none if quotes are plain text.",
    ),
    click.option(
        "--sheet", metavar="NAME", help="The sheet to read, in a workbook that has several tables."
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        callback=_check_encoding,
        help="The encoding of text files, such as utf-8 or cp1250. Found if not given.",
    ),
    click.option(
        "--format",
        type=click.Choice([*formats.FORMATS]),
        help="What kind of file the input is, if its name and first bytes do not tell.",
    ),
    click.option(
        "--split",
        metavar="paragraphs|N",
        callback=_check_split,
        help="Cut each document into paragraphs, or into parts of N words, and treat each part as "
        "a document.",
    ),
]
_COUNT_OPTIONS = [
    click.option(
        "--vocab",
        type=arguments.FILE,
        help="For a file of counts, a file with the word of each column, one on each line. By "
        "default, a vocabulary beside the counts is used.",
    ),
    click.option(
        "--rows",
        type=click.Choice(["documents", "words"]),
        help="For a matrix of counts, what its rows stand for, if its vocabulary does not tell.",
    ),
    click.option(
        "--layer",
        metavar="NAME",
        help="For an .h5ad file, the layer that has the raw counts, or raw. The default is X.",
    ),
]

_METADATA_OPTIONS = [
    click.option(
        "--name-pattern",
        metavar="PATTERN",
        help="Take columns from the names of files and folders, as in "
        "'{country}_{meeting}_{year}' or '{party}/{speaker}'.",
    ),
    click.option(
        "--metadata",
        type=arguments.FILE,
        help="A table with more columns for the documents. Its column named id, or else its first, "
        "holds their ids or the names of their files. For counts, it may just have a row for each.",
    ),
    click.option(
        "--join",
        metavar="COLUMN",
        help="Match the rows of --metadata by this column, which the documents have too.",
    ),
    click.option(
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Use only the documents that meet a condition, such as 'party=Whig' or 'year>=1990'. "
        "Repeat it for each. Several values that one column may equal are alternatives.",
    ),
]
_MEANING_OPTIONS = [
    click.option(
        "--encoder",
        metavar="NAME|FOLDER",
        help="Go by meaning as well as by words, with this sentence encoder from Hugging Face, "
        "such as Xenova/all-MiniLM-L6-v2. A model remembers its encoder.",
    ),
    click.option(
        "--embeddings",
        metavar="FILE|COLUMN",
        help="Your own embeddings, with a row for each document: a .npy file, a "
        ".parquet file with a column of lists, or such a column of a Parquet input.",
    ),
]


@dataclass
class Inputs:
    paths: tuple[Path, ...]
    options: ReadOptions
    split: splitting.Split | None = None
    vocab: Path | None = None
    rows: str | None = None
    described_by: Metadata = field(default_factory=Metadata)
    layer: str | None = None
    encoder: str | None = None
    embeddings: str | None = None

    def __post_init__(self) -> None:
        self._notes = Counter[bool]()

    @property
    def files(self) -> list[Path | None]:
        embeddings = Path(self.embeddings) if self.embeddings else None
        return [*self.paths, self.vocab, self.described_by.metadata, embeddings]

    def source_of_embeddings(self) -> Any:
        """An array, an encoder or None."""
        if self.embeddings is None:
            return self.encoder
        array = read_embeddings(self.embeddings, self.paths[0] if len(self.paths) == 1 else None)
        if self.described_by.where and not self.split and all(map(can_read_again, self.paths)):
            describer = Describer(self.described_by, (), ignore)
            kept, documents = describer.positions_kept(self.paths, self.options)
            return array[kept] if len(array) == documents else array
        return array

    def embedded(self, opened: Opened) -> Any:
        return embedded.attach(data_of(opened), self.source_of_embeddings())

    def _note(self, message: str) -> None:
        # Warnings are counted apart, so that many notes cannot hide them.
        is_warning = message.startswith("warning: ")
        self._notes[is_warning] += 1
        if self._notes[is_warning] <= _MOST_NOTES:
            terminal.note(message)
        elif self._notes[is_warning] == _MOST_NOTES + 1:
            terminal.note("Further notes on the inputs are left out.")

    def with_options(self, **changes: Any) -> Inputs:
        return replace(self, options=replace(self.options, **changes))

    def reporting_to(self, progress: Progress | None) -> ReadOptions:
        """The options, set to print their notes and to show how much has been read."""
        total, done = max(1, sum(map(_size_of, self.paths))), 0

        def on_read(size: int) -> None:
            nonlocal done
            done += size
            if progress:
                progress("reading", done / total)

        return replace(self.options, note=self._note, on_read=on_read)

    @contextmanager
    def open(
        self,
        progress: Progress | None,
        columns: int = 0,
        storage: _core.Storage | None = None,
    ) -> Iterator[Opened]:
        """`columns` is the model's number of words, if there is a model."""
        with self.open_to_compare(progress, columns, storage) as opened:
            if not isinstance(opened, Corpus):
                yield opened
            elif self.options.further:
                raise KillickError("counts have no columns of their own to keep")
            elif self.described_by:
                rows = [record.source for record in self.describe(opened)]
                yield opened._select(rows, storage or _core.Storage())
            else:
                yield opened

    def describe(self, corpus: Corpus) -> Iterator[Record]:
        return describe_counts(corpus, self.described_by, self.options.further, self._note)

    @contextmanager
    def open_to_compare(
        self, progress: Progress | None, columns: int = 0, storage: _core.Storage | None = None
    ) -> Iterator[Opened]:
        """Counts come whole and with no columns, which are left to `describe`."""
        plain = replace(self.options, further=(), skip_hidden_rows=False)
        if any(map(is_corpus, self.paths)):
            bare = Inputs(self.paths[:1], ReadOptions(), described_by=self.described_by)
            if replace(self, options=plain, encoder=None, embeddings=None) != bare:
                raise KillickError(
                    "a corpus must be the only input, and takes no options for reading"
                )
            yield open_corpus(self.paths[0])
            return
        first, options = self.paths[0], self.reporting_to(progress)
        if first.is_dir():
            first = counts.matrix_in(first) or first
        sources: list[Path | Source] = [*self.paths]
        with ExitStack() as stack:
            if len(sources) == 1 and not first.is_dir():
                sources[0] = source = stack.enter_context(open_source(first, options.on_read))
                kind = options.format or formats.format_of(source)
                if kind and kind in formats.COUNT_FORMATS:
                    if plain.describe_a_table or self.split:
                        raise KillickError(
                            f"{source.name} holds counts, so it has no columns or paragraphs"
                        )
                    yield counts.read_count_source(
                        source,
                        kind,
                        self.vocab,
                        self.rows,
                        self._note,
                        columns,
                        storage,
                        self.layer,
                    )
                    return
            if self.vocab or self.rows or self.layer:
                raise KillickError(
                    "--layer, --vocab and --rows are for one file of counts; text makes its own "
                    "words"
                )
            yield self._in_parts(self._records(sources, options))

    def _records(self, sources: list[Path | Source], options: ReadOptions) -> Iterator[Record]:
        if not self.described_by:
            return read_records(sources, options)
        return Describer(self.described_by, options.further, self._note).read(sources, options)

    def _in_parts(self, documents: Iterator[Record]) -> Iterator[Record]:
        if self.split is None:
            return documents
        return (
            whole._replace(id=f"{whole.id}#{number}", text=part)
            for whole in documents
            for number, part in enumerate(splitting.parts_of(whole.text, self.split), 1)
        )


def data_of(opened: Opened) -> Any:
    return opened if isinstance(opened, Corpus) else (document.text for document in opened)


def batches_of(opened: Opened) -> Iterator[tuple[list[str], Any]]:
    """Ids and their documents, a batch at a time, so that any amount of text fits in memory."""
    if isinstance(opened, Corpus):
        return opened.batches()
    batches = containers.in_batches(opened, lambda record: len(record.text))
    return (([one.id for one in batch], [one.text for one in batch]) for batch in batches)


def takes_inputs(
    ids: bool = False, required: bool = True, table: bool = False, meaning: bool = True
) -> Callable[[Any], Any]:
    """Adds INPUT... and its options to a command, which gets them as one `inputs`.

    A `table` is never a file of counts. Without `meaning`, the command goes by words alone.
    """

    paths = click.argument(
        "paths",
        metavar="TABLE" if table else "INPUT..." if required else "[INPUT]...",
        nargs=-1,
        required=required,
        type=click.Path(exists=True, allow_dash=True, path_type=Path),
    )
    parameters = [paths, _TEXT_OPTION]
    if ids:
        parameters.append(_ID_OPTION)
    parameters += [*_FILE_OPTIONS, *([] if table else _COUNT_OPTIONS), *_METADATA_OPTIONS]
    parameters += _MEANING_OPTIONS if meaning else []

    def decorate(command: Callable[..., None]) -> Any:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            def taken_for(kind: type) -> dict[str, Any]:
                return {f.name: given.pop(f.name) for f in fields(kind) if f.name in given}

            options = ReadOptions(**taken_for(ReadOptions), processes=given.get("n_jobs", -1))
            metadata = Metadata(**taken_for(Metadata))
            inputs = Inputs(options=options, described_by=metadata, **taken_for(Inputs))
            command(inputs=inputs, **given)

        return arguments.together(*parameters)(gathered)

    return decorate
