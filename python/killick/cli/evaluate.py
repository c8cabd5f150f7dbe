"""`killick evaluate`."""

import dataclasses
import json
from pathlib import Path

import click

from killick._model import load
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, data_of, takes_inputs


@click.command()
@arguments.model
@takes_inputs()
@arguments.top
@arguments.as_json
@arguments.threads
def evaluate(
    model_path: Path, inputs: Inputs, top: int, as_json: bool, threads: int | None
) -> None:
    """Score a model on documents that it did not learn from."""
    model = load(model_path)
    with (
        terminal.progress_bar() as progress,
        inputs.open(progress, len(model.vocabulary_)) as opened,
    ):
        model.set_params(n_jobs=threads or -1, progress=progress, memory="600M")
        scores = model.evaluate(data_of(opened), top)
    if as_json:
        print(json.dumps(dataclasses.asdict(scores), indent=1))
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
