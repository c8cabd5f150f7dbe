"""`killick split`."""

from pathlib import Path

import click

from killick import _learning
from killick._core import KillickError
from killick._io import output, output_kinds
from killick.cli import arguments, loading, terminal
from killick.cli.edit import topics_or_parents_in
from killick.cli.inputs import Inputs, data_of, takes_inputs
from killick.cli.locking import changing


@click.command()
@arguments.model
@takes_inputs(meaning=False)
@click.option("--topic", required=True, help="The id or name of the topic to divide.")
@click.option(
    "-k",
    "parts",
    type=click.IntRange(min=2),
    help="The number of parts. By default it is chosen, from 2 to 10.",
)
@arguments.model_destination
@arguments.memory
@arguments.threads
def split(
    model_path: Path,
    inputs: Inputs,
    topic: str,
    parts: int | None,
    destination: Path,
    memory: str | None,
    n_jobs: int,
) -> None:
    """Divide one topic into several, by its own documents.

    The parts get new ids and names, and every other topic stays as it is. The output may be MODEL
    itself.

    Example:

    \b
        killick split tickets.killick tickets.csv --topic 3 -k 2 -o tickets.killick
    """
    output.check_destination(destination, inputs.files, output_kinds.MODEL)
    with (
        changing(destination),
        loading.model_and_documents(model_path, inputs, n_jobs, memory) as (model, opened),
    ):
        id_, *others = topics_or_parents_in(model, topic)
        if others:
            raise KillickError("one topic is split at a time")
        edited, ids = _learning.split(model, id_, data_of(opened), parts or "auto")
        edited.save(destination)
    terminal.print_topics(edited)
    terminal.note(f"Topic {id_} is now the topics {', '.join(map(str, ids))}.")
