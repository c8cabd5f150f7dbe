"""`killick infer`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from killick._analysis.inference import BOUNDS, LIKELIHOOD_METHODS, METHODS, THRESHOLDS
from killick._core import KillickError
from killick._data.stored import Corpus
from killick._io import output, output_kinds
from killick._model import load
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, batches_of, takes_inputs

_INDEPENDENCE = "a document's words are independent draws from a mixture of exactly these topics"


def _note_intervals(confidence: float, bound: str | None, misfits: int) -> None:
    claim = (
        f"With {100 * confidence:g}% confidence a row's intervals all hold, and its certain topics "
        "are present"
    )
    if bound != "theorem":
        terminal.note(
            f"{claim}. They allow for words that repeat more than independent draws would, but "
            "not for errors in the topics themselves."
        )
        return
    terminal.note(f"{claim}, if {_INDEPENDENCE}. For real text, leave out --bound theorem.")
    if misfits:
        terminal.note(f"{misfits:,} rows plainly are no such draws, and are marked misfit.")


@click.command()
@arguments.model
@takes_inputs(ids=True)
@click.option(
    "-o",
    "--output",
    "destination",
    type=arguments.DESTINATION,
    help="CSV or .parquet, or else stdout.",
)
@click.option("--method", type=click.Choice(METHODS), default="auto", help="The estimator.")
@click.option("--bounds", is_flag=True, help="Add intervals and the certain topics.")
@click.option(
    "--bound",
    type=click.Choice(BOUNDS),
    help="The intervals allow for repeated words, unless this is theorem.",
)
@click.option("--confidence", type=float, help="Of the intervals; 0.95 unless given.")
@click.option("--standard-errors", is_flag=True, help="Add approximate standard errors.")
@click.option("--delta", type=float, help="The inverse's bias, for --bounds, tli, tli-mle and map.")
@click.option("--threshold", type=click.Choice(THRESHOLDS), help="Of a linear estimate.")
@click.option("--top", type=arguments.COUNT, help="Keep this many topics of a linear estimate.")
@click.option("--normalise/--no-normalise", default=None, help="Scale a linear estimate to 1.")
@click.option("--tolerance", type=float, help="Of the optimality test of mle, tli-mle and map.")
@click.option("--max-iterations", type=arguments.COUNT, help="For mle, tli-mle and map.")
@click.option("--seed", type=int, help="For gibbs.")
@click.option("--burn-in", type=int, help="Sweeps that gibbs discards; 200 unless given.")
@click.option(
    "--samples", type=arguments.COUNT, help="Sweeps that it averages; 1,000 unless given."
)
@arguments.threads
def infer(
    model_path: Path,
    inputs: Inputs,
    destination: Path | None,
    method: str,
    bounds: bool,
    confidence: float | None,
    standard_errors: bool,
    threads: int | None,
    **options: Any,
) -> None:
    """Write each document's topic proportions, one row for each, in order."""
    if destination:
        output.check_destination(destination, [model_path, *inputs.files], output_kinds.PROPORTIONS)
    if (bounds or options["bound"]) and confidence is None:
        confidence = 0.95
    model = load(model_path)
    statuses: Counter[str] = Counter()
    misfits = 0
    with (
        terminal.progress_bar() as progress,
        inputs.open(progress, len(model.vocabulary_)) as opened,
        output.table_writer(destination) as write,
    ):
        model.set_params(n_jobs=threads or -1, progress=progress)
        topic_ids = [topic.id for topic in model.topics(1)]
        for ids, documents in batches_of(opened):
            inference = model.infer(
                documents, method, confidence=confidence, standard_errors=standard_errors, **options
            )
            columns = output.proportion_columns(inference, topic_ids, method in LIKELIHOOD_METHODS)
            if inputs.split or (isinstance(opened, Corpus) and opened._notes.get("split")):
                columns["source"] = [id_.rpartition("#")[0] for id_ in ids]
            write({"id": ids} | columns)
            misfits += sum(columns.get("misfit", []))
            statuses.update(inference.status)
        if not statuses:
            raise KillickError(f"{inputs.paths[0]}: there are no documents")
    counted = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    terminal.note(f"Wrote {statuses.total():,} rows: {counted}.")
    if confidence is not None:
        _note_intervals(confidence, options["bound"], misfits)
    if standard_errors:
        terminal.note(
            "The standard errors are those of maximum likelihood on long documents, and too small "
            f"on short ones. They assume that {_INDEPENDENCE}, so on real text, which "
            "repeats its words, the truth can be further off."
        )
