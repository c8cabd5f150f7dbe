"""`killick corpus`."""

from pathlib import Path
from typing import Any

import click

from killick import _learning
from killick._data import stored
from killick._io import corpus_folder
from killick._io.documents import Record
from killick.cli import arguments, settings, terminal
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@takes_inputs(ids=True, meaning=False)
@arguments.destination("A new or empty folder for the corpus.", type=click.Path(path_type=Path))
@click.option(
    "--keep",
    multiple=True,
    metavar="COLUMN",
    help="Also store this column, for `killick label` and for --by, --date and "
    "--cluster. Repeat it for each.",
)
@settings.takes_word_settings
def corpus(inputs: Inputs, destination: Path, keep: tuple[str, ...], **given: Any) -> None:
    """Count the words once, into a folder to use as an INPUT.

    This saves reading a large input again for each command. The folder holds counts, and no text.

    Example:

    \b
        killick corpus news/ -o news.corpus --memory 1G
    """
    inputs = inputs.with_options(further=tuple(("--keep", column) for column in keep))
    with (
        corpus_folder.writing(destination) as writer,
        settings.with_documents(given, inputs, destination) as (chosen, opened),
    ):
        if not isinstance(opened, stored.Corpus):
            texts = writer.texts_of(opened, keep, inputs.split is not None)
            counted, _ = _learning.count(texts, None, chosen)
        elif opened._folder:
            raise click.UsageError("that is a corpus already")
        else:
            counted = opened._stored
            if opened._ids:
                named = (Record(id_, "", (), row) for row, id_ in enumerate(opened._ids))
                for _ in writer.texts_of(named, (), split=False):
                    pass  # The writer stores each id as it goes by.
        writer.finish(counted, chosen.resources.workers())
    size = sum(file.stat().st_size for file in destination.rglob("*") if file.is_file())
    terminal.note(
        f"Wrote {counted.documents:,} documents and {counted.columns:,} words to {destination}, "
        f"in {size / 2**20:,.1f} MB."
    )
