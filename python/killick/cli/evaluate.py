"""`killick evaluate`."""

import dataclasses
from pathlib import Path

import click

from killick._analysis import quality
from killick.cli import arguments, loading, terminal
from killick.cli.inputs import Inputs, data_of, takes_inputs

# Scoring visits the documents so seldom that keeping more of them in memory gains nothing.
_MEMORY = "600M"


@click.command()
@arguments.model
@takes_inputs(meaning=False)
@arguments.top
@arguments.as_json
@arguments.threads
def evaluate(model_path: Path, inputs: Inputs, top: int, as_json: bool, n_jobs: int) -> None:
    """Score a model on documents that it did not learn from.

    Perplexity is how surprising half of each document is, given its other half. Coherence is how
    much each topic's top words occur together. Diversity is the share of distinct words among all
    topics' top words.

    Example:

    \b
        killick evaluate reviews.killick unseen.csv
    """
    with loading.model_and_documents(model_path, inputs, n_jobs, _MEMORY) as (model, opened):
        scores = quality.evaluate(model, data_of(opened), top)
    if as_json:
        terminal.print_json(dataclasses.asdict(scores))
        return
    print(f"documents   {scores.documents:,}")
    baseline = f"lower is better; word frequencies alone give {scores.unigram_perplexity:.1f}"
    print(f"perplexity  {scores.perplexity:.1f}  ({baseline})")
    print(f"coherence   {scores.coherence:.3f}  (NPMI of the top {top} words, from -1 to 1)")
    print(f"diversity   {scores.diversity:.2f}  (share of distinct top words)")
    if absent := scores.absent_words:
        terminal.note(
            f"{len(absent)} top words are in none of these documents: {', '.join(absent[:10])}"
        )
