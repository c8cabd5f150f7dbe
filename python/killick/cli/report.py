"""`killick report`."""

import re
from pathlib import Path
from typing import Any

import click

from killick._io import output, output_kinds
from killick._report import page
from killick.cli import arguments, comparing, loading, terminal
from killick.cli.inputs import Inputs, takes_inputs


def _selection(conditions: tuple[str, ...]) -> str:
    """A value that was left out may be another client's name."""
    shown = [re.sub(r"(?s)!=.*", " not of some values", text) for text in conditions]
    return f"Only documents with {', '.join(dict.fromkeys(shown))} were used." if shown else ""


@click.command()
@arguments.model
@takes_inputs(ids=True)
@arguments.destination("The HTML file to write. It replaces only an earlier report.")
@click.option("--title", help="The heading at the top of the page.")
@click.option(
    "--documents",
    type=click.IntRange(min=0),
    help="The most documents whose text the page may hold, quotations included. With 0, "
    "it holds none.",
)
@click.option(
    "--stability/--no-stability",
    default=True,
    help="Whether to say how reliably each topic returns in refits. It costs about four fits.",
)
@click.option(
    "--mask/--no-mask",
    default=True,
    help="Whether to mask e-mail addresses and phone, card and account numbers. Names "
    "are never masked.",
)
@comparing.takes_comparison
@comparing.takes_controls
@arguments.level
@arguments.threads
def report(
    model_path: Path,
    inputs: Inputs,
    destination: Path,
    title: str | None,
    documents: int | None,
    stability: bool,
    mask: bool,
    n_jobs: int,
    **given: Any,
) -> None:
    """Write a report on the topics, as one offline HTML file.

    The page opens with the findings in plain sentences. It has each topic's share, words and best
    documents, a map, any comparisons and a search. It holds the documents' text, so see --documents
    and --only before you send it to anyone.

    Example:

    \b
        killick report tickets.killick tickets.csv --by team -o report.html
    """
    output.check_destination(destination, [model_path, *inputs.files], output_kinds.REPORT)
    comparison, selection = comparing.settings_of(given), _selection(inputs.described_by.where)
    unfolds = given["level"] is None
    settings = page.Settings(title, documents, stability, comparison, mask, unfolds, selection)
    with loading.model(model_path, n_jobs, level=given["level"]) as model:
        gathered = comparing.read(inputs, given, model)
        if not inputs.described_by.where:  # A hash would also be of the documents left out.
            gathered.hashes = comparing.hashes_of(inputs.paths)
        lines = page.write(model, gathered, settings, destination)
    terminal.note(*lines)
