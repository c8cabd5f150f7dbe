"""`killick wording`."""

from pathlib import Path
from typing import Any

import click

from killick._core import KillickError
from killick._io import output_kinds
from killick._report.quoted_wording import of_model
from killick.cli import arguments, comparing, loading, terminal
from killick.cli.edit import topics_in
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True)
@click.option("--topic", required=True, help="The id or name of the topic to compare.")
@comparing.takes_groups
@comparing.takes_periods
@comparing.takes_cluster
@comparing.takes_confidence
@comparing.takes_results
def wording(
    model_path: Path,
    inputs: Inputs,
    topic: str,
    destinations: tuple[Path, ...],
    refits: int,
    n_jobs: int,
    **given: Any,
) -> None:
    """Compare the words that groups or periods use for one topic.

    It lists the words that each group surely uses more than the others when it speaks of the topic,
    with quotations. A group that merely says more about the topic shows no difference.

    Example:

    \b
        killick wording sotu.killick sotu.csv --topic 3 --by party --cluster president
    """
    comparing.check_outputs(destinations, output_kinds.WORDING, model_path, inputs)
    settings = comparing.settings_of(given)
    with loading.model(model_path, n_jobs, level=given["level"]) as model:
        chosen = topics_in(model, topic)
        if len(chosen) != 1:
            raise KillickError("wording is compared for one topic at a time")
        result = of_model(model, comparing.read(inputs, given, model), settings, chosen[0], refits)
    comparing.deliver(result, inputs, destinations)
    if not result.favoured():
        terminal.note("No group surely favours any word of this topic.")
    if not destinations:
        for quote in result.quotes:
            heading = f"{quote.group}, {quote.word} ({quote.id})"
            print("", terminal.printable(heading), terminal.printable(quote.text), sep="\n")
