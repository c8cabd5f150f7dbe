"""`killick topics`, which imports little so that it answers at once."""

from pathlib import Path

import click

from killick import _core
from killick._results import topics_of
from killick.cli import arguments, terminal


@click.command()
@arguments.model
@arguments.top
@arguments.level
@arguments.as_json
def topics(model_path: Path, top: int, level: str | None, as_json: bool) -> None:
    """Print a model's topics.

    Each has its id, its share of the text, its anchor (a word that belongs almost entirely to it)
    and its top words. Any parents are listed with their topics under them.

    Example:

    \b
        killick topics tickets.killick --top 15
    """
    model = _core.Model.load(model_path)
    if level == "parents":
        model = _core.parent_model(model)
    if as_json:
        listed = [vars(topic).copy() for topic in topics_of(model, top)]
        for topic in listed if not model.parents else ():
            del topic["parent"]
        terminal.print_json(listed)
    else:
        terminal.print_topics(model, top=top, with_parents=level is None)
