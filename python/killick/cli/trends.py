"""`killick trends`."""

from pathlib import Path
from typing import Any

import click

from killick._analysis.trends import of_model
from killick._io import output_kinds
from killick.cli import arguments, comparing, loading
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True)
@click.option("--date", metavar="COLUMN", required=True, help="The column of dates or years.")
@comparing.takes_controls
@comparing.takes_date_order
@comparing.takes_evidence
@comparing.takes_outputs
def trends(
    model_path: Path,
    inputs: Inputs,
    topic: tuple[str, ...],
    destinations: tuple[Path, ...],
    refits: int,
    n_jobs: int,
    **given: Any,
) -> None:
    """Find the topics that rise and fall over time.

    It ranks the topics by the change in their share each year, with intervals. The column q is the
    p-value adjusted for the number of topics. A figure shows a smooth curve for each topic.

    Examples:

    \b
        killick trends sotu.killick sotu.csv --date year --cluster president
        killick trends sotu.killick sotu.csv --date year --control party -o curves.svg
    """
    comparing.check_outputs(destinations, output_kinds.TRENDS, model_path, inputs)
    settings = comparing.settings_of(given)
    with loading.model(model_path, n_jobs, level=given["level"]) as model:
        topics = comparing.topics_of(model, topic)
        result = of_model(model, comparing.read(inputs, given, model), settings, topics, refits)
    comparing.deliver(result, inputs, destinations)
