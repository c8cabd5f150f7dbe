"""`killick markers`."""

from pathlib import Path

import click

from killick._analysis.markers import of_model
from killick._io import output_kinds
from killick.cli import arguments, comparing, loading
from killick.cli.inputs import Inputs, data_of, takes_inputs


@click.command()
@arguments.model
@takes_inputs(meaning=False)
@click.option(
    "--topic",
    multiple=True,
    metavar="TOPIC,...",
    help="The ids or names of the topics to show. The default is all of them.",
)
@comparing.takes_confidence
@arguments.level
@arguments.destinations(
    "Write a table (.csv, .tsv, .parquet or .tex) or volcano plots (.svg or .png). It may be "
    "repeated. By default the clearest markers are printed."
)
@arguments.memory
@arguments.threads
def markers(
    model_path: Path,
    inputs: Inputs,
    topic: tuple[str, ...],
    confidence: float,
    level: str | None,
    destinations: tuple[Path, ...],
    memory: str | None,
    n_jobs: int,
) -> None:
    """Find the genes, peaks or words that set each topic apart.

    Each gets the ratio of its rate in the topic to its rate in all the others, with an interval and
    an adjusted p-value that allow for overdispersion.

    Example:

    \b
        killick markers cells.killick cells.h5ad -o markers.csv -o volcanoes.png
    """
    comparing.check_outputs(destinations, output_kinds.MARKERS, model_path, inputs)
    with loading.model_and_documents(model_path, inputs, n_jobs, memory, level) as (model, opened):
        result = of_model(model, data_of(opened), comparing.topics_of(model, topic), confidence)
    comparing.deliver(result, inputs, destinations)
