"""`killick report`."""

from pathlib import Path
from typing import Any

import click

from killick._io import output, output_kinds
from killick._model import load
from killick._report import page
from killick.cli import arguments, comparing, terminal
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True)
@click.option(
    "-o",
    "--output",
    "destination",
    type=arguments.DESTINATION,
    required=True,
    help="The HTML file.",
)
@click.option("--title", help="At the top of the page.")
@click.option(
    "--documents",
    type=click.IntRange(min=0),
    help="The most documents whose text it may hold; with 0, none.",
)
@click.option("--stability/--no-stability", default=True, help="It costs about four fits.")
@click.option(
    "--mask/--no-mask", default=True, help="E-mail addresses and phone, card and account numbers."
)
@comparing.takes_comparison
@arguments.threads
def report(
    model_path: Path,
    inputs: Inputs,
    destination: Path,
    title: str | None,
    documents: int | None,
    stability: bool,
    mask: bool,
    threads: int | None,
    **given: Any,
) -> None:
    """Write one HTML file that shows the topics of these documents, and works offline."""
    output.check_destination(destination, [model_path, *inputs.files], output_kinds.REPORT)
    settings = page.Settings(title, documents, stability, comparing.settings_of(given), mask)
    model = load(model_path)
    with terminal.progress_bar() as progress:
        model.set_params(n_jobs=threads or -1, progress=progress)
        gathered = comparing.read(inputs, given, len(model.vocabulary_), progress)
        gathered.hashes = comparing.hashes_of(inputs.paths)
        lines = page.write(model._fitted, gathered, settings, destination)
    for line in lines:
        terminal.note(line)
