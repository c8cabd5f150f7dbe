"""`killick label`."""

from pathlib import Path

import click

from killick import _core
from killick._analysis import labels
from killick._core import KillickError
from killick._io import output
from killick._model import load
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, takes_inputs


@click.command()
@arguments.model
@takes_inputs(ids=True, table=True)
@click.option(
    "-o",
    "--output",
    "destination",
    type=arguments.DESTINATION,
    required=True,
    help="A .csv, .tsv, .xlsx, .parquet, .json or .jsonl file.",
)
@click.option(
    "--min-evidence",
    type=click.FloatRange(0, 1),
    default=_core.DEFAULT_MIN_EVIDENCE,
    help="With less of its evidence for one theme, a row is too mixed.",
)
@arguments.threads
def label(
    model_path: Path, inputs: Inputs, destination: Path, min_evidence: float, threads: int | None
) -> None:
    """Write a table back with each row's theme, share, theme_2, evidence and status."""
    if len(inputs.paths) > 1:
        raise KillickError("label writes one table back, so it takes one at a time")
    output.check_destination(destination, [model_path])
    model = load(model_path).set_params(n_jobs=threads or -1)
    with terminal.progress_bar() as progress:
        statuses, themes = labels.label_table(
            model._fitted, inputs.reporting_to(progress), inputs.paths[0], destination, min_evidence
        )
    ids = dict(zip(model.topic_names_, map(str, model.topic_ids_), strict=True))
    rows = [
        [ids.get(name, ""), f"{count:,}", f"{count / themes.total():.1%}", name]
        for name, count in themes.most_common()
    ]
    terminal.print_table([["id", "rows", "of all", "theme"], *rows], texts=(3,))
    counted = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    terminal.note(f"Wrote {statuses.total():,} rows: {counted}.")
