"""`killick stability`."""

import json
from pathlib import Path

import click

from killick import _core
from killick._model import load
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, data_of, takes_inputs


@click.command()
@arguments.model
@takes_inputs()
@click.option(
    "--resamples",
    type=click.IntRange(2, _core.MAX_RESAMPLES),
    default=_core.DEFAULT_RESAMPLES,
    help="Each costs about half a fit.",
)
@arguments.as_json
@arguments.memory
@arguments.threads
def stability(
    model_path: Path,
    inputs: Inputs,
    resamples: int,
    as_json: bool,
    memory: str | None,
    threads: int | None,
) -> None:
    """Refit on halves of the documents, and say how reliably each topic returns."""
    model = load(model_path)
    with (
        terminal.progress_bar() as progress,
        inputs.open(progress, len(model.vocabulary_)) as opened,
    ):
        model.set_params(n_jobs=threads or -1, progress=progress, memory=memory)
        found = model.stability(data_of(opened), resamples)
    if as_json:
        print(json.dumps([vars(one) | {"verdict": one.verdict} for one in found], indent=1))
    else:
        rows = [
            [str(one.id), f"{one.returned:.0%}", f"{one.similarity:.2f}", one.verdict, one.name]
            for one in found
        ]
        terminal.print_table([["id", "returned", "similarity", "verdict", "name"], *rows], (3, 4))
    terminal.note(terminal.stability_summary(found))
