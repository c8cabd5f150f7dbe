"""`killick corpus`."""

from pathlib import Path
from typing import Any

import click

from killick import _learning
from killick._base import budget
from killick._data import stored
from killick._io.documents import Record
from killick._learning import Settings
from killick.cli import settings, terminal
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@takes_inputs(ids=True)
@click.option(
    "-o",
    "--output",
    "destination",
    type=click.Path(path_type=Path),
    required=True,
    help="A new folder.",
)
@click.option("--keep", multiple=True, metavar="COLUMN", help="Store it for --by, --date or label.")
@settings.takes_word_settings
def corpus(inputs: Inputs, destination: Path, keep: tuple[str, ...], **given: Any) -> None:
    """Count the words once, into shards that every other command takes as its INPUT."""
    inputs = inputs.with_options(further=tuple(("--keep", column) for column in keep))
    with stored.writing(destination) as writer, terminal.progress_bar() as progress:
        given["work_dir"] = given["work_dir"] or destination.resolve().parent
        storage = budget.storage(given["memory"], given["work_dir"])
        with inputs.open(progress, storage=storage) as opened:
            chosen = Settings(progress=progress, **settings.for_model(given, opened))
            if not isinstance(opened, stored.Corpus):
                texts = writer.texts_of(opened, keep, inputs.split is not None)
                counted, _ = _learning.count(texts, None, chosen)
            elif opened._folder:
                raise click.UsageError("that is a corpus already")
            else:
                counted = opened._stored
                named = (Record(id_, "", (), row) for row, id_ in enumerate(opened._ids or ()))
                for _ in writer.texts_of(named, (), False) if opened._ids else ():
                    pass
        writer.finish(counted, chosen.resources.workers())
    size = sum(file.stat().st_size for file in destination.iterdir())
    terminal.note(
        f"Wrote {counted.documents:,} documents and {counted.columns:,} words to {destination}, "
        f"in {size / 2**20:,.1f} MB."
    )
