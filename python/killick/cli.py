"""The `killick` command."""

import dataclasses
import io
import itertools
import json
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from killick import __version__, _core, corpus, output, terminal
from killick._core import KillickError
from killick.demo import state_of_the_union_paragraphs
from killick.estimator import METHODS, Progress, TopicModel, load
from killick.readers import Reader, kind_of, read_counts
from killick.results import KillickWarning

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_DESTINATION = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
_COUNT = click.IntRange(min=1)


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"no text encoding is named {name!r}") from None
    return name


_model = click.argument("model_path", metavar="MODEL", type=_FILE)
_inputs = click.argument(
    "inputs",
    metavar="INPUT...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
_text = click.option("--text", metavar="COLUMN", help="The column of a table that holds the text.")
_encoding = click.option(
    "--encoding", default="utf-8", callback=_check_encoding, help="The encoding of the text."
)
_threads = click.option(
    "--threads", type=click.IntRange(1, 1024), help="By default, one for each processor."
)
_top = click.option("--top", type=_COUNT, default=10, help="Words for each topic.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _reader(progress: Progress, text: str | None, encoding: str, id_: str | None = None) -> Reader:
    return Reader(text, id_, encoding, lambda done: progress("reading", done), terminal.note)


def _matrix_in(inputs: Sequence[Path]) -> Any:
    """The count matrix that the inputs name, or None if they are text."""
    if not any(kind_of(path) == ".npz" for path in inputs):
        return None
    if len(inputs) > 1:
        raise KillickError("a count matrix must be the only input")
    return read_counts(inputs[0])


def _data_in(inputs: Sequence[Path], reader: Reader) -> Any:
    matrix = _matrix_in(inputs)
    return (document.text for document in reader.documents(inputs)) if matrix is None else matrix


def _fit_and_report(model: TopicModel, data: Any, vocabulary: list[str] | None = None) -> list[str]:
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=KillickWarning):
        model.fit(data, vocabulary=vocabulary)
    found = model.diagnostics_
    report = [
        f"Learned {model.n_components} topics from {found['documents']:,} documents and "
        f"{len(model.vocabulary_):,} words in {time.perf_counter() - start:.1f} s."
    ]
    if found["copies"]:
        report.append(f"{found['copies']:,} documents repeat another, which counted once.")
    if found["too_short"]:
        report.append(f"{found['too_short']:,} have under two kept words and added nothing.")
    return report + [f"warning: {message}" for message in found["warnings"]]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="killick")
def killick() -> None:
    """Find the topics of a pile of documents, and how much of each is in each document.

    An INPUT is a text file with one document a line, a CSV or TSV table, a folder of text files, or
    a SciPy .npz matrix of counts. Text may be compressed with gzip, bzip2 or xz.
    """


@killick.command()
@click.option("-k", "topics", type=int, default=20, help="The number of topics.")
@click.option("-o", "--output", "destination", type=_DESTINATION, help="Also save the model here.")
@_threads
def demo(topics: int, destination: Path | None, threads: int | None) -> None:
    """Show the topics of the State of the Union addresses."""
    terminal.note(
        "The State of the Union addresses, by paragraph (The American Presidency Project)."
    )
    with terminal.progress_bar() as progress:
        model = TopicModel(topics, n_jobs=threads or -1, progress=progress)
        report = _fit_and_report(model, state_of_the_union_paragraphs())
    if destination:
        model.save(destination)
    terminal.print_topics(model.topics())
    for line in report:
        terminal.note(line)


@killick.command()
@_inputs
@click.option("-k", "topics", type=int, required=True, help="The number of topics.")
@click.option(
    "-o", "--output", "destination", type=_DESTINATION, required=True, help="The model file."
)
@_text
@click.option("--vocab", type=_FILE, help="The word of each column of a matrix, one a line.")
@click.option("--stop-words", type=_FILE, help="More words to leave out, one a line.")
@click.option("--keep-stop-words", is_flag=True, help="Keep English function words.")
@click.option("--min-documents", type=_COUNT, help="Drop words in fewer documents than this.")
@click.option("--max-document-share", type=float, help="Drop words in a larger share of documents.")
@click.option(
    "--max-words", type=_COUNT, default=_core.DEFAULT_MAX_WORDS, help="Keep the most frequent."
)
@click.option("--refine/--no-refine", default=True, help="Go on from the anchor topics.")
@click.option("--recovery", type=click.Choice(["simplex", "algebraic"]), default="simplex")
@_encoding
@_threads
def fit(
    inputs: tuple[Path, ...],
    topics: int,
    destination: Path,
    text: str | None,
    vocab: Path | None,
    stop_words: Path | None,
    keep_stop_words: bool,
    encoding: str,
    threads: int | None,
    **settings: Any,
) -> None:
    """Learn topics, save them as a model and print them."""
    output.check_destination(destination, [*inputs, vocab, stop_words])
    lists = Reader()
    stopped = [] if keep_stop_words else _core.english_stop_words()
    if stop_words:
        stopped += "".join(lists.lines(stop_words)).split()
    vocabulary = "".join(lists.lines(vocab)).rstrip("\n").split("\n") if vocab else None
    with terminal.progress_bar() as progress:
        model = TopicModel(
            topics, stop_words=stopped, n_jobs=threads or -1, progress=progress, **settings
        )
        report = _fit_and_report(
            model, _data_in(inputs, _reader(progress, text, encoding)), vocabulary
        )
    model.save(destination)
    terminal.print_topics(model.topics())
    for line in report:
        terminal.note(line)


@killick.command()
@_model
@_top
@_json
def topics(model_path: Path, top: int, as_json: bool) -> None:
    """Print a model's topics."""
    found = load(model_path).topics(top)
    if as_json:
        print(json.dumps([dataclasses.asdict(topic) for topic in found], indent=1))
    else:
        terminal.print_topics(found)


def _batches_in(inputs: Sequence[Path], reader: Reader) -> Iterator[tuple[list[str], Any]]:
    """Ids and their documents, a batch at a time, so that any amount of text fits in memory."""
    if (matrix := _matrix_in(inputs)) is not None:
        if reader.id_column:
            raise KillickError(f"{inputs[0]} is a matrix, so it has no --id column")
        yield [str(row + 1) for row in range(matrix.shape[0])], matrix
        return
    for_ids, for_texts = itertools.tee(reader.documents(inputs))
    for texts in corpus.batches(document.text for document in for_texts):
        yield [document.id for document in itertools.islice(for_ids, len(texts))], texts


@killick.command()
@_model
@_inputs
@click.option(
    "-o", "--output", "destination", type=_DESTINATION, help="A CSV file, or else stdout."
)
@_text
@click.option("--id", "id_", metavar="COLUMN", help="The column of a table that names each row.")
@click.option("--method", type=click.Choice(METHODS), default="auto", help="The estimator.")
@_encoding
@_threads
def infer(
    model_path: Path,
    inputs: tuple[Path, ...],
    destination: Path | None,
    text: str | None,
    id_: str | None,
    method: str,
    encoding: str,
    threads: int | None,
) -> None:
    """Write each document's topic proportions, one row for each, in order."""
    if destination:
        output.check_destination(destination, [model_path, *inputs])
    model = load(model_path).set_params(n_jobs=threads or -1)
    statuses: Counter[str] = Counter()
    with terminal.progress_bar() as progress, output.replacing(destination) as file:
        writer = output.ProportionsWriter(file, [topic.id for topic in model.topics(1)])
        for ids, documents in _batches_in(inputs, _reader(progress, text, encoding, id_)):
            inference = model.infer(documents, method)
            writer.write(ids, inference)
            statuses.update(inference.status)
        if not statuses:
            raise KillickError(f"{inputs[0]}: there are no documents")
    counted = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    terminal.note(f"Wrote {statuses.total():,} rows: {counted}.")


@killick.command()
@_model
@_inputs
@_text
@_top
@_json
@_encoding
@_threads
def evaluate(
    model_path: Path,
    inputs: tuple[Path, ...],
    text: str | None,
    top: int,
    as_json: bool,
    encoding: str,
    threads: int | None,
) -> None:
    """Score a model on documents that it did not learn from."""
    with terminal.progress_bar() as progress:
        model = load(model_path).set_params(n_jobs=threads or -1, progress=progress)
        scores = model.evaluate(_data_in(inputs, _reader(progress, text, encoding)), top)
    if as_json:
        print(json.dumps(dataclasses.asdict(scores), indent=1))
        return
    print(f"documents   {scores.documents:,}")
    baseline = f"lower is better; word frequencies alone give {scores.unigram_perplexity:.1f}"
    print(f"perplexity  {scores.perplexity:.1f}  ({baseline})")
    print(f"coherence   {scores.coherence:.3f}  (NPMI of the top {top} words, from -1 to 1)")
    print(f"diversity   {scores.diversity:.2f}  (share of distinct top words)")
    if absent := scores.absent_words:
        terminal.note(
            f"{len(absent)} top words are in none of these documents: {', '.join(absent[:10])}"
        )


def _fail(message: str, status: int = 1) -> NoReturn:
    terminal.note(f"killick: {message}")
    sys.exit(status)


def main() -> None:
    # A request to stop then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not isinstance(sys.stdout, io.TextIOWrapper):
        _fail("standard output is closed")
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        killick(prog_name="killick", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except KillickError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename or 'output'}: {error.strerror}")
    except MemoryError:
        _fail("out of memory; use fewer topics, words (--max-words) or documents")
