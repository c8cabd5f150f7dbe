"""`killick label`."""

from pathlib import Path

import click

from killick import _core
from killick._analysis import labels
from killick._base.resources import Resources
from killick._core import KillickError
from killick._io import output
from killick.cli import arguments, loading, terminal
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True, table=True)
@arguments.destination(
    "The labelled table to write: a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file."
)
@click.option(
    "--min-evidence",
    type=click.FloatRange(0, 1),
    default=_core.DEFAULT_MIN_EVIDENCE,
    help="Leave a row unassigned, as too_mixed, if its theme has less than this share of "
    "its evidence and no more than half of its words.",
)
@arguments.level
@arguments.threads
def label(
    model_path: Path,
    inputs: Inputs,
    destination: Path,
    min_evidence: float,
    level: str | None,
    n_jobs: int,
) -> None:
    """Write a copy of a table, with a theme for each row.

    It adds columns: theme (the topic that the row is mainly about), share, theme_2, evidence (the
    words that show the theme) and status (ok, or why the row has no theme). A row that is unlike
    the text that the model learned from is off_topic, and the summary says what share of the rows
    the model does not explain. A model with parents adds the column parent. With --split, there is
    a row for each part.

    Example:

    \b
        killick label tickets.killick february.xlsx -o labelled.xlsx
    """
    if len(inputs.paths) > 1:
        raise KillickError("label writes one table back, so it takes one at a time")
    output.check_destination(destination, [model_path, *inputs.files[len(inputs.paths) :]])
    # The bar follows the reading alone, which labelling each batch would keep interrupting.
    model = loading.at_level(model_path, level).using(Resources(n_jobs))
    with terminal.progress_bar() as progress:
        options = inputs.reporting_to(progress)
        statuses, themes = labels.label_table(
            model,
            options,
            inputs.paths[0],
            destination,
            min_evidence,
            inputs.described_by,
            inputs.split,
            inputs.source_of_embeddings(),
        )
    ids = dict(zip(model.core.names, map(str, model.core.ids), strict=True))
    rows = [
        [ids.get(name, ""), f"{count:,}", f"{count / themes.total():.1%}", name]
        for name, count in themes.most_common()
    ]
    terminal.print_table([["id", "rows", "of all", "theme"], *rows], texts=(3,))
    terminal.note_rows(statuses)
    if statuses.unexplained:
        terminal.note(str(statuses))
