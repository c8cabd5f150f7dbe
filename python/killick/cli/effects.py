"""`killick effects`."""

from pathlib import Path
from typing import Any

import click

from killick._analysis import tables
from killick._analysis.effects import SUFFIXES, of_model
from killick._core import KillickError
from killick._io import output, output_kinds
from killick._model import load
from killick.cli import arguments, comparing, terminal
from killick.cli.edit import topics_in
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs()
@comparing.takes_comparison
@click.option("--topic", multiple=True, metavar="TOPIC,...", help="Ids or names; all by default.")
@arguments.destinations("A table (.csv, .tex) or a figure (.svg, .png); may be repeated.")
@arguments.threads
def effects(
    model_path: Path,
    inputs: Inputs,
    topic: tuple[str, ...],
    destinations: tuple[Path, ...],
    threads: int | None,
    **given: Any,
) -> None:
    """Compare topic shares between groups and over time, with intervals."""
    output.check_outputs(
        [(path, output_kinds.EFFECTS) for path in destinations], [model_path, *inputs.files]
    )
    for path in destinations:
        output.kind_of(path, SUFFIXES)
    if given["by"] is None and given["date"] is None:
        raise KillickError("there is nothing to compare by; name a column with --by or --date")
    settings, model = comparing.settings_of(given), load(model_path)
    topics = [id_ for text in topic for id_ in topics_in(model, text)] or None
    with terminal.progress_bar() as progress:
        model.set_params(n_jobs=threads or -1, progress=progress)
        documents = comparing.read(inputs, given, len(model.vocabulary_), progress)
        result = of_model(model._fitted, documents, settings, topics)
    for path in destinations:
        result.save(path)
    if not destinations:
        terminal.print_table([*tables.cells(result)], range(1, tables.text_columns(result)))
    terminal.note(result.method)
    for message in result.warnings:
        terminal.note(f"warning: {message}")
