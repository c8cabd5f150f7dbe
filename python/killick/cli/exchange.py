"""`killick import` and `killick export`."""

from pathlib import Path

import click

from killick._data.stored import Corpus
from killick._interop import exports, model_files
from killick._io import output, output_kinds
from killick._model import load
from killick._results import topics_of
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, batches_of, takes_inputs


@click.command("import")
@click.argument("path", metavar="FILE", type=arguments.FILE)
@arguments.model_destination
@click.option("--vocab", type=arguments.FILE, help="The words of a plain matrix.")
@click.option("--alpha", metavar="NUMBER|FILE", help="A file has one a line, or is topic keys.")
@click.option("--beta", type=click.FloatRange(min=0), help="MALLET's beta, or gensim's eta.")
@click.option("--token-pattern", metavar="REGEX", help="What the source took for a word.")
def import_(
    path: Path,
    destination: Path,
    vocab: Path | None,
    alpha: str | None,
    beta: float | None,
    token_pattern: str | None,
) -> None:
    """Make a model of another tool's topics.

    FILE is MALLET's state, word-topic counts or topic-word weights, gensim's NAME.expElogbeta.npy,
    or a matrix of topics as .npy, .npz or text.
    """
    alpha_file = Path(alpha) if alpha and Path(alpha).is_file() else None
    output.check_destination(destination, [path, vocab, alpha_file], output_kinds.MODEL)
    prior = None if alpha is None else model_files.read_alpha(alpha)
    model = model_files.read_model(path, vocab, prior, beta, token_pattern, terminal.note)
    model.save(destination)
    terminal.print_topics(topics_of(model, 10))


@click.command()
@arguments.model
@takes_inputs(ids=True, required=False)
@click.option("--to", type=click.Choice(exports.FORMATS), help="By default, as -o's name says.")
@click.option("-o", "--output", "destination", type=arguments.DESTINATION, help="Or else stdout.")
@arguments.threads
def export(
    model_path: Path, inputs: Inputs, to: str | None, destination: Path | None, threads: int | None
) -> None:
    """Write a model's topics, or with INPUT the documents' proportions, for another tool."""
    if destination:
        kind = exports.kind_of(exports.format_for(destination, to), of_documents=bool(inputs.paths))
        output.check_destination(destination, [model_path, *inputs.files], kind)
    model = load(model_path)
    if not inputs.paths:
        model.export(destination, to)
        return
    with (
        terminal.progress_bar() as progress,
        inputs.open(progress, len(model.vocabulary_)) as opened,
    ):
        model.set_params(n_jobs=threads or -1, progress=progress)
        batches = [*batches_of(opened)]
        data = opened if isinstance(opened, Corpus) else [t for _, texts in batches for t in texts]
        model.export(destination, to, data, [id_ for ids, _ in batches for id_ in ids])
