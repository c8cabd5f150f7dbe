"""`killick topics`, which imports little so that it answers at once."""

import json
from pathlib import Path

import click

from killick import _core, terminal
from killick.cli import arguments
from killick.results import topics_of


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
