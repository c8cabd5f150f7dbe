"""`killick update`."""

import dataclasses
from pathlib import Path
from typing import Any

import click

from killick import _core, _learning
from killick._io import output, output_kinds
from killick._learning import Settings
from killick._results import Update, boilerplate_of
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, takes_inputs
from killick.cli.locking import changing
from killick.cli.resuming import resumable


def _print(summary: Update) -> None:
    rows = [
        [
            str(topic.id),
            *(f"{share:.1%}" for share in (topic.share_before, topic.share_of_new, topic.moved)),
            topic.name,
            " ".join(topic.gained),
        ]
        for topic in sorted(summary.topics, key=lambda topic: -topic.moved)
    ]
    header = ["id", "share before", "in the new", "moved", "name", "new top words"]
    terminal.print_table([header, *rows], texts=(4, 5))
    print(f"Added {summary.documents:,} documents and {len(summary.new_words):,} new words.")
    for topic in summary.topics:
        if topic.id in summary.new_topics:
            added = f"Added topic {topic.id}, {topic.name}, for a new subject"
            print(terminal.printable(f"{added} that has {topic.share_of_new:.1%} of the new text."))
    unexplained = f"The earlier topics left {summary.unexplained:.1%} of the new text unexplained"
    if summary.unexplained_words and round(summary.unexplained, 3) > 0:
        unexplained += f", above all: {', '.join(summary.unexplained_words)}"
    print(terminal.printable(f"{unexplained}."))


@click.command()
@arguments.model
@takes_inputs()
@arguments.model_destination
@click.option(
    "--new-topics",
    type=click.IntRange(min=0),
    help="The most topics to add for new subjects. With 0, their number stays as it is.",
)
@click.option(
    "--half-life",
    type=click.FloatRange(min=0, min_open=True),
    metavar="DOCUMENTS",
    help="Let the earlier documents lose half of their weight for every so many new ones.",
)
@arguments.as_json
@arguments.memory
@arguments.work_dir
@arguments.checkpoints
@arguments.threads
def update(
    model_path: Path,
    inputs: Inputs,
    destination: Path,
    new_topics: int | None,
    half_life: float | None,
    as_json: bool,
    memory: str | None,
    work_dir: Path | None,
    checkpoints: Path | None,
    n_jobs: int,
) -> None:
    """Add documents to a model, without needing the old ones.

    The topics keep their ids and names, and new words enter. A subject that is clearly new gets a
    new topic. The output may be MODEL itself.

    Example:

    \b
        killick update tickets.killick march.csv -o tickets.killick
    """
    output.check_destination(destination, inputs.files, output_kinds.MODEL)
    with changing(destination), terminal.progress_bar() as progress:
        old = _core.Model.load(model_path)
        chosen = Settings(
            **_learning.recorded_settings(old),
            n_jobs=n_jobs,
            progress=progress,
            memory=memory,
            work_dir=work_dir or destination.resolve().parent,
        )
        with (
            inputs.open(progress, old.word_count, chosen.resources.storage()) as opened,
            resumable(chosen, checkpoints, destination) as resuming,
        ):
            most: Any = "auto" if new_topics is None else new_topics
            new, summary = _learning.update(
                old, inputs.embedded(opened), None, resuming, most, half_life
            )
            new.save(destination)
    if learned := boilerplate_of(new.analyzer)[len(old.analyzer.boilerplate) :]:
        terminal.note(*terminal.boilerplate_summary(learned))
    if as_json:
        terminal.print_json(dataclasses.asdict(summary))
    else:
        _print(summary)
