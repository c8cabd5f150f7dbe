"""`killick update`."""

import dataclasses
from pathlib import Path

import click

from killick import _core, _learning
from killick._io import output, output_kinds
from killick._learning import Settings
from killick._results import Update, boilerplate_of
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, data_of, takes_inputs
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
    unexplained = f"No topic explained {summary.unexplained:.1%} of the new text"
    if summary.unexplained_words:
        unexplained += f", above all: {', '.join(summary.unexplained_words)}"
    print(terminal.printable(f"{unexplained}."))


@click.command()
@arguments.model
@takes_inputs()
@arguments.model_destination
@arguments.as_json
@arguments.memory
@arguments.work_dir
@arguments.checkpoints
@arguments.threads
def update(
    model_path: Path,
    inputs: Inputs,
    destination: Path,
    as_json: bool,
    memory: str | None,
    work_dir: Path | None,
    checkpoints: Path | None,
    n_jobs: int,
) -> None:
    """Add documents to a model, without needing the old ones.

    The topics keep their ids and names, and new words enter. No topic is added, so fit again if
    much of the new text is unexplained. The output may be MODEL itself.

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
            new, summary = _learning.update(old, data_of(opened), None, resuming)
            new.save(destination)
    if learned := boilerplate_of(new.analyzer)[len(old.analyzer.boilerplate) :]:
        terminal.note(*terminal.boilerplate_summary(learned))
    if as_json:
        terminal.print_json(dataclasses.asdict(summary))
    else:
        _print(summary)
