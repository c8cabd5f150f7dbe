"""The arguments that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Any], Any]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DESTINATION = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
COUNT = click.IntRange(min=1)


def together(*options: Decorator) -> Decorator:
    """One decorator that adds all these options, in this order."""

    def add_all(command: Any) -> Any:
        for add in reversed(options):
            command = add(command)
        return command

    return add_all


def destination(help: str, required: bool = True, type: click.Path = DESTINATION) -> Decorator:
    return click.option("-o", "--output", "destination", type=type, required=required, help=help)


def destinations(help: str) -> Decorator:
    return click.option(
        "-o", "--output", "destinations", type=DESTINATION, multiple=True, help=help
    )


model = click.argument("model_path", metavar="MODEL", type=FILE)
level = click.option(
    "--level",
    type=click.Choice(["topics", "parents"]),
    help="For a model with parents, which of its levels to use. A parent's share is the sum of its "
    "topics' shares.",
)
model_destination = destination("The model file to write. It replaces only an earlier model.")
threads = click.option(
    "--threads",
    "n_jobs",
    type=click.IntRange(1, 1024),
    callback=lambda _context, _option, count: count or -1,
    help="The number of threads. The default is one for each processor.",
)
memory = click.option(
    "--memory",
    metavar="SIZE",
    help="The most memory to use, such as 512M or 4G. The default is 80% of the machine's.",
)
work_dir = click.option(
    "--work-dir",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    help="The folder for temporary files, which hold the documents that do not fit in memory.",
)
checkpoints = click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save every pass over the documents in this folder, so that running the command "
    "again resumes it. By default, a long run saves beside the model now and then.",
)
top = click.option(
    "--top",
    type=click.IntRange(1, 10**9),
    default=10,
    help="The number of top words to take from each topic.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
