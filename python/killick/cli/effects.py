"""`killick effects`."""

from pathlib import Path
from typing import Any

import click

from killick._analysis.effects import of_model
from killick._core import KillickError
from killick._io import output_kinds
from killick.cli import arguments, comparing, loading
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True)
@comparing.takes_comparison
@comparing.takes_controls
@comparing.takes_outputs
def effects(
    model_path: Path,
    inputs: Inputs,
    topic: tuple[str, ...],
    destinations: tuple[Path, ...],
    refits: int,
    n_jobs: int,
    **given: Any,
) -> None:
    """Compare topic shares between groups and over time.

    It gives each topic's share in each group and period, and each group's difference from a
    reference group. The column q is the p-value adjusted for the table's many comparisons.

    Examples:

    \b
        killick effects sotu.killick sotu.csv --by party --cluster president --control year
        killick effects sotu.killick sotu.csv --date year -o trends.svg
    """
    comparing.check_outputs(destinations, output_kinds.EFFECTS, model_path, inputs)
    if given["by"] is None and given["date"] is None:
        raise KillickError("there is nothing to compare by; name a column with --by or --date")
    settings = comparing.settings_of(given)
    with loading.model(model_path, n_jobs, level=given["level"]) as model:
        topics = comparing.topics_of(model, topic)
        result = of_model(model, comparing.read(inputs, given, model), settings, topics, refits)
    comparing.deliver(result, inputs, destinations)
