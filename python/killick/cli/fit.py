"""`killick fit` and `killick demo`."""

import time
import warnings
from pathlib import Path
from typing import Any

import click

from killick import _core, output, terminal
from killick.cli import arguments
from killick.demo import state_of_the_union_paragraphs
from killick.estimator import TopicModel
from killick.readers import Reader
from killick.results import KillickWarning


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


@click.command()
@click.option("-k", "topics", type=int, default=20, help="The number of topics.")
@click.option(
    "-o", "--output", "destination", type=arguments.DESTINATION, help="Also save the model here."
)
@arguments.threads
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


@click.command()
@arguments.inputs
@click.option("-k", "topics", type=int, required=True, help="The number of topics.")
@click.option(
    "-o",
    "--output",
    "destination",
    type=arguments.DESTINATION,
    required=True,
    help="The model file.",
)
@arguments.text
@click.option(
    "--vocab", type=arguments.FILE, help="The word of each column of a matrix, one a line."
)
@click.option("--stop-words", type=arguments.FILE, help="More words to leave out, one a line.")
@click.option("--keep-stop-words", is_flag=True, help="Keep English function words.")
@click.option(
    "--min-documents", type=arguments.COUNT, help="Drop words in fewer documents than this."
)
@click.option("--max-document-share", type=float, help="Drop words in a larger share of documents.")
@click.option(
    "--max-words",
    type=arguments.COUNT,
    default=_core.DEFAULT_MAX_WORDS,
    help="Keep the most frequent.",
)
@click.option("--refine/--no-refine", default=True, help="Go on from the anchor topics.")
@click.option("--recovery", type=click.Choice(["simplex", "algebraic"]), default="simplex")
@arguments.encoding
@arguments.threads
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
            model, arguments.data_in(inputs, arguments.reader(progress, text, encoding)), vocabulary
        )
    model.save(destination)
    terminal.print_topics(model.topics())
    for line in report:
        terminal.note(line)
