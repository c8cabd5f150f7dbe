"""`killick stability`."""

from pathlib import Path

import click

from killick import _core
from killick._analysis import quality
from killick.cli import arguments, loading, terminal
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs()
@click.option(
    "--resamples",
    type=click.IntRange(2, _core.MAX_RESAMPLES),
    default=_core.DEFAULT_RESAMPLES,
    help="The number of halves to refit. Each costs about half a fit.",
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
    n_jobs: int,
) -> None:
    """Say how reliably each topic returns in refits on halves.

    Give it the documents that the model learned from. A topic is stable if it returns in at least
    three refits of four. A fragile one, which returns in at most 40%, may be an accident of the
    sample.

    Example:

    \b
        killick stability reviews.killick reviews.csv
    """
    with loading.model_and_documents(model_path, inputs, n_jobs, memory) as (model, opened):
        found = quality.stability(model, inputs.embedded(opened), resamples)
    if as_json:
        terminal.print_json([vars(one) | {"verdict": one.verdict} for one in found])
    else:
        rows = [
            [str(one.id), f"{one.returned:.0%}", f"{one.similarity:.2f}", one.verdict, one.name]
            for one in found
        ]
        terminal.print_table([["id", "returned", "similarity", "verdict", "name"], *rows], (3, 4))
    terminal.note(terminal.stability_summary(found))
