"""`killick topics` and `killick evaluate`."""

import dataclasses
import json
from pathlib import Path

import click

from killick import terminal
from killick.cli import arguments
from killick.estimator import load


@click.command()
@arguments.model
@arguments.top
@arguments.as_json
def topics(model_path: Path, top: int, as_json: bool) -> None:
    """Print a model's topics."""
    found = load(model_path).topics(top)
    if as_json:
        print(json.dumps([dataclasses.asdict(topic) for topic in found], indent=1))
    else:
        terminal.print_topics(found)


@click.command()
@arguments.model
@arguments.inputs
@arguments.text
@arguments.top
@arguments.as_json
@arguments.encoding
@arguments.threads
def evaluate(
    model_path: Path,
    inputs: tuple[Path, ...],
    text: str | None,
    top: int,
    as_json: bool,
    encoding: str,
    threads: int | None,
) -> None:
    """Score a model on documents that it did not learn from."""
    with terminal.progress_bar() as progress:
        model = load(model_path).set_params(n_jobs=threads or -1, progress=progress)
        scores = model.evaluate(
            arguments.data_in(inputs, arguments.reader(progress, text, encoding)), top
        )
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
