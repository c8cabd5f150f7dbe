"""`killick fit` and `killick demo`."""

import time
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import click

from killick import _core, output, terminal
from killick._core import KillickError
from killick.cli import arguments
from killick.cli.inputs import Inputs, data_of, takes_inputs
from killick.demo import state_of_the_union_paragraphs
from killick.estimator import TopicModel
from killick.files.counts import CountFile
from killick.files.streams import read_lines
from killick.results import KillickWarning, RemovedWord


def _fit_and_report(model: TopicModel, data: Any) -> list[str]:
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=KillickWarning):
        model.fit(data)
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


def _removal_report(model: TopicModel, path: Path | None) -> list[str]:
    if not hasattr(model, "languages_"):
        return []
    removed = model.removed_words_
    if path:
        with output.table_writer(path) as write:
            write({name: [row[i] for row in removed] for i, name in enumerate(RemovedWord._fields)})
    reasons = Counter(row.reason for row in removed)
    counted = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common()) or "none"
    where = f"{path} lists them" if path else "--removed-words FILE lists them"
    return [f"Language: {', '.join(model.languages_)}. Words left out: {counted}; {where}."]


@click.command()
@takes_inputs()
@click.option("-k", "topics", type=int, required=True, help="The number of topics.")
@arguments.model_destination
@click.option("--language", multiple=True, help="Such as german or de; found out unless given.")
@click.option("--stop-words", type=arguments.FILE, help="More words to leave out, one a line.")
@click.option("--keep-stop-words", is_flag=True, help="Keep the language's function words.")
@click.option("--stem", is_flag=True, help="Count a word's forms as its commonest one.")
@click.option("--phrases", is_flag=True, help="Join pairs such as 'social security'.")
@click.option("--min-documents", type=arguments.COUNT, help="Drop words in fewer documents.")
@click.option("--max-document-share", type=float, help="Drop words in a larger share of documents.")
@click.option(
    "--max-words",
    type=arguments.COUNT,
    default=_core.DEFAULT_MAX_WORDS,
    help="Keep the most frequent.",
)
@click.option("--removed-words", type=arguments.DESTINATION, help="List what was left out, as CSV.")
@click.option("--refine/--no-refine", default=True, help="Go on from the anchor topics.")
@click.option("--recovery", type=click.Choice(["simplex", "algebraic"]), default="simplex")
@arguments.threads
def fit(
    inputs: Inputs,
    topics: int,
    destination: Path,
    language: tuple[str, ...],
    stop_words: Path | None,
    keep_stop_words: bool,
    removed_words: Path | None,
    threads: int | None,
    **settings: Any,
) -> None:
    """Learn topics, save them as a model and print them."""
    for path in filter(None, (destination, removed_words)):
        output.check_destination(path, [*inputs.files, stop_words])
    if removed_words and removed_words.resolve() == destination.resolve():
        raise KillickError("--removed-words and -o must be different files")
    with terminal.progress_bar() as progress, inputs.open(progress) as opened:
        asked = settings["stem"] or settings["phrases"] or language or stop_words or removed_words
        limits = settings["min_documents"] or settings["max_document_share"]
        if isinstance(opened, CountFile) and (asked or limits):
            raise KillickError("the columns of counts are kept as given; word options are for text")
        model = TopicModel(
            topics,
            language=language or "auto",
            stop_words=None if keep_stop_words else "auto",
            extra_stop_words=" ".join(read_lines(stop_words)).split() if stop_words else None,
            n_jobs=threads or -1,
            progress=progress,
            **settings,
        )
        report = _fit_and_report(model, data_of(opened))
    model.save(destination)
    terminal.print_topics(model.topics())
    for line in _removal_report(model, removed_words) + report:
        terminal.note(line)
