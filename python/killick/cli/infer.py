"""`killick infer`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from killick._analysis.inference import BOUNDS, LIKELIHOOD_METHODS, METHODS, THRESHOLDS, Request
from killick._core import KillickError
from killick._data import embedded
from killick._data.stored import Corpus
from killick._io import output, output_kinds
from killick.cli import arguments, loading, terminal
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
@arguments.destination(
    "The .csv, .tsv or .parquet file to write. The default is CSV on standard output.",
    required=False,
)
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default="auto",
    help="How the proportions are estimated. Use auto unless you have a reason. tli, "
    "linear and pseudoinverse are linear estimates, mle and tli-mle maximise the "
    "likelihood, and map, variational and gibbs use the model's prior.",
)
@click.option(
    "--bounds",
    is_flag=True,
    help="Add an interval for each share, and list the topics that are certainly present.",
)
@click.option(
    "--bound",
    type=click.Choice(BOUNDS),
    help="What the intervals assume. repeats, the default, allows for words that come in "
    "bursts, as in real text. theorem is narrower, and holds only if the words are "
    "independent draws.",
)
@click.option(
    "--confidence",
    type=float,
    help="Add intervals that all hold for a document with this probability. The default "
    "for --bounds is 0.95.",
)
@click.option(
    "--standard-errors",
    is_flag=True,
    help="Add an approximate standard error for each share. This is slow.",
)
@click.option(
    "--delta",
    type=float,
    help="The bias allowed in each share by the intervals and the methods tli, tli-mle "
    "and map. Topics that are nearly mixtures of others need more than the default "
    "of 0.",
)
@click.option(
    "--threshold",
    type=click.Choice(THRESHOLDS),
    help="For the linear estimates, tli-mle and map: how small a share is set to 0. The "
    "default is practical, and theorem is higher.",
)
@click.option(
    "--top",
    type=arguments.COUNT,
    help="For the linear estimates, tli-mle and map: keep this many topics in each "
    "document, in place of a threshold.",
)
@click.option(
    "--normalise/--no-normalise",
    default=None,
    help="For the linear estimates: whether to remove negative shares and scale each row "
    "to sum to 1. By default it does.",
)
@click.option(
    "--tolerance",
    type=float,
    help="For mle, tli-mle and map: stop when no step gains this much log-likelihood for "
    "each word. The default is 1e-7.",
)
@click.option(
    "--max-iterations",
    type=arguments.COUNT,
    help="For mle, tli-mle and map: the most steps for one document. The default is 2,000.",
)
@click.option("--seed", type=int, help="For gibbs: the random seed. The default is 0.")
@click.option(
    "--burn-in",
    type=int,
    help="For gibbs: the number of sweeps that are discarded at the start. The default is 200.",
)
@click.option(
    "--samples",
    type=arguments.COUNT,
    help="For gibbs: the number of sweeps that are averaged. The default is 1,000.",
)
@arguments.level
@arguments.threads
def infer(
    model_path: Path,
    inputs: Inputs,
    destination: Path | None,
    method: str,
    bounds: bool,
    confidence: float | None,
    standard_errors: bool,
    level: str | None,
    n_jobs: int,
    **options: Any,
) -> None:
    """Write each document's topic proportions, in order.

    A row has the document's id, its number of known words, its status (ok, empty or no_known_words)
    and a column for each topic.

    Example:

    \b
        killick infer tickets.killick new.csv -o proportions.csv
    """
    if destination:
        output.check_destination(destination, [model_path, *inputs.files], output_kinds.PROPORTIONS)
    if (bounds or options["bound"]) and confidence is None:
        confidence = 0.95
    request = Request(method, confidence, standard_errors, **options)
    statuses: Counter[str] = Counter()
    misfits = 0
    batches = embedded.Batches(inputs.source_of_embeddings())
    with (
        loading.model_and_documents(model_path, inputs, n_jobs, level=level) as (model, opened),
        output.table_writer(destination) as write,
    ):
        for ids, documents in batches_of(opened):
            inference = model.infer(batches.attach(documents), request)
            columns = output.proportion_columns(
                inference, model.core.ids, method in LIKELIHOOD_METHODS
            )
            if inputs.split or (isinstance(opened, Corpus) and opened._notes.get("split")):
                columns["source"] = [id_.rpartition("#")[0] for id_ in ids]
            write({"id": ids} | columns)
            misfits += sum(columns.get("misfit", []))
            statuses.update(inference.status)
        batches.finish()
        if not statuses:
            raise KillickError(f"{inputs.paths[0]}: there are no documents")
    terminal.note_rows(statuses)
    if confidence is not None:
        _note_intervals(confidence, options["bound"], misfits)
    if standard_errors:
        terminal.note(
            "The standard errors are those of maximum likelihood on long documents, and too small "
            f"on short ones. They assume that {_INDEPENDENCE}, so on real text, which "
            "repeats its words, the truth can be further off."
        )
