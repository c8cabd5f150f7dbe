"""`killick effects`."""

from pathlib import Path
from typing import Any

import click

from killick._analysis import tables
from killick._analysis.effects import SUFFIXES, of_model, write
from killick._core import KillickError
from killick._io import output, output_kinds
from killick.cli import arguments, comparing, loading, terminal
from killick.cli.edit import topics_in
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs()
@comparing.takes_comparison
@click.option(
    "--topic",
    multiple=True,
    metavar="TOPIC,...",
    help="The ids or names of the topics to compare. The default is all of them.",
)
@arguments.destinations(
    "Write a table (.csv, .tsv, .parquet or .tex) or a figure (.svg or .png). It "
    "may be repeated. By default the table is printed."
)
@arguments.threads
def effects(
    model_path: Path,
    inputs: Inputs,
    topic: tuple[str, ...],
    destinations: tuple[Path, ...],
    n_jobs: int,
    **given: Any,
) -> None:
    """Compare topic shares between groups and over time.

    It gives each topic's share in each group and period, and each group's difference from a
    reference group. The column q is the p-value adjusted for the table's many comparisons.

    Examples:

    \b
        killick effects sotu.killick sotu.csv --by party --cluster president
        killick effects sotu.killick sotu.csv --date year -o trends.svg
    """
    output.check_outputs(
        [(path, output_kinds.EFFECTS) for path in destinations], [model_path, *inputs.files]
    )
    for path in destinations:
        output.kind_of(path, SUFFIXES)
    if given["by"] is None and given["date"] is None:
        raise KillickError("there is nothing to compare by; name a column with --by or --date")
    settings = comparing.settings_of(given)
    with loading.model(model_path, n_jobs) as model:
        topics = [id_ for text in topic for id_ in topics_in(model, text)] or None
        result = of_model(model, comparing.read(inputs, given, model), settings, topics)
    for path in destinations:
        write(result, path)
    if not destinations:
        terminal.print_table([*tables.cells(result)], range(1, tables.text_columns(result)))
    terminal.note(result.method, *(f"warning: {message}" for message in result.warnings))
