"""The arguments that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DESTINATION = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
COUNT = click.IntRange(min=1)

model = click.argument("model_path", metavar="MODEL", type=FILE)
model_destination = click.option(
    "-o", "--output", "destination", type=DESTINATION, required=True, help="The model file."
)
threads = click.option(
    "--threads", type=click.IntRange(1, 1024), help="By default, one for each processor."
)
memory = click.option(
    "--memory", metavar="SIZE", help="Such as 1G; by default, 80% of the machine's."
)
work_dir = click.option(
    "--work-dir",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    help="For what does not fit in memory.",
)
checkpoints = click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save every pass here. Without it, a long fit saves beside the model now and then.",
)
top = click.option("--top", type=click.IntRange(1, 10**9), default=10, help="Words for each topic.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def destinations(text: str) -> Callable[[Any], Any]:
    return click.option(
        "-o", "--output", "destinations", type=DESTINATION, multiple=True, help=text
    )
