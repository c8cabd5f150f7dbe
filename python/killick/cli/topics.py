"""`killick topics`, which imports little so that it answers at once."""

import json
from pathlib import Path

import click

from killick import _core
from killick._results import topics_of
from killick.cli import arguments, terminal


@click.command()
@arguments.model
@arguments.top
@arguments.as_json
def topics(model_path: Path, top: int, as_json: bool) -> None:
    """Print a model's topics."""
    found = topics_of(_core.Model.load(model_path), top)
    if as_json:
        print(json.dumps([vars(topic) for topic in found], indent=1))
    else:
        terminal.print_topics(found)
