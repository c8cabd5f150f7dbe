"""`killick regress`."""

from pathlib import Path
from typing import Any

import click

from killick._analysis.regression import of_model
from killick._io import output_kinds
from killick.cli import arguments, comparing, loading
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True)
@click.option(
    "--formula",
    required=True,
    help="The terms, such as 'party + age', 'party * year' or 'C(year) + bs(age, df=4)'. Put a "
    "column's name between backticks if it has spaces or signs.",
)
@click.option(
    "--along",
    metavar="COLUMN",
    help="A number in the formula. A figure then shows each topic's predicted share along it.",
)
@comparing.takes_evidence
@comparing.takes_outputs
def regress(
    model_path: Path,
    inputs: Inputs,
    formula: str,
    along: str | None,
    topic: tuple[str, ...],
    destinations: tuple[Path, ...],
    refits: int,
    n_jobs: int,
    **given: Any,
) -> None:
    """Regress every topic's share on a formula.

    Each coefficient is the change in a topic's share for one unit of a term, with the other terms
    held fixed. The column q is the p-value adjusted for the table's many tests.

    Examples:

    \b
        killick regress sotu.killick sotu.csv --formula "party + year" --cluster president
        killick regress sotu.killick sotu.csv --formula "bs(year, df=5)" --along year -o years.svg
    """
    from killick._analysis.formulas import Formula  # It loads pandas, which the help does not need.

    comparing.check_outputs(destinations, output_kinds.REGRESSION, model_path, inputs)
    settings = comparing.settings_of(given)
    parsed = Formula(formula)
    with loading.model(model_path, n_jobs, level=given["level"]) as model:
        topics = comparing.topics_of(model, topic)
        documents = comparing.read(inputs, given | {"formula": parsed.columns}, model)
        result = of_model(model, documents, parsed, settings, topics, along, refits)
    comparing.deliver(result, inputs, destinations)
