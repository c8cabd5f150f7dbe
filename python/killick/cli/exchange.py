"""`killick import` and `killick export`."""

from pathlib import Path

import click

from killick._data import embedded
from killick._data.stored import Corpus
from killick._interop import exports, model_files
from killick._io import output, output_kinds
from killick.cli import arguments, loading, terminal
from killick.cli.inputs import Inputs, batches_of, takes_inputs


@click.command("import")
@click.argument("path", metavar="FILE", type=arguments.FILE)
@arguments.model_destination
@click.option(
    "--vocab",
    type=arguments.FILE,
    help="A file of the words, for a matrix of topics that has none.",
)
@click.option(
    "--alpha",
    metavar="NUMBER|FILE",
    help="The prior on topic proportions, if FILE lacks it: a number, a file with one "
    "for each topic, or MALLET's topic keys.",
)
@click.option(
    "--beta",
    type=click.FloatRange(min=0),
    help="The prior on words, if FILE lacks it. MALLET calls it beta, and gensim calls it eta.",
)
@click.option(
    "--token-pattern",
    metavar="REGEX",
    help="A regular expression for what the other tool took as a word. By default it is "
    "guessed from the vocabulary.",
)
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
    or a matrix of topics as .npy, .npz, text or Parquet.

    Example:

    \b
        killick import state.gz -o model.killick
    """
    alpha_file = Path(alpha) if alpha and Path(alpha).is_file() else None
    output.check_destination(destination, [path, vocab, alpha_file], output_kinds.MODEL)
    prior = None if alpha is None else model_files.read_alpha(alpha)
    model = model_files.read_model(path, vocab, prior, beta, token_pattern, terminal.note)
    model.save(destination)
    terminal.print_topics(model)


@click.command()
@arguments.model
@takes_inputs(ids=True, required=False)
@click.option(
    "--to",
    type=click.Choice(exports.FORMATS),
    help="The format to write. The default is parquet for a .parquet file, pyldavis for "
    "a .json file, and otherwise csv.",
)
@arguments.destination("The file to write. The default is standard output.", required=False)
@arguments.level
@arguments.threads
def export(
    model_path: Path,
    inputs: Inputs,
    to: str | None,
    destination: Path | None,
    level: str | None,
    n_jobs: int,
) -> None:
    """Write topics or proportions in another tool's format.

    Without INPUT it writes the topics, as csv, parquet or mallet-keys. With INPUT it writes the
    proportions, as csv, parquet, mallet-doc-topics or pyldavis.

    Example:

    \b
        killick export model.killick --to mallet-keys -o keys.txt
    """
    to = exports.format_for(destination, to)
    if destination:
        kind = exports.kind_of(to, of_documents=bool(inputs.paths))
        output.check_destination(destination, [model_path, *inputs.files], kind)
    if not inputs.paths:
        exports.write(loading.at_level(model_path, level), destination, to)
        return
    with loading.model_and_documents(model_path, inputs, n_jobs, level=level) as (model, opened):
        batches = [*batches_of(opened)]
        data = opened if isinstance(opened, Corpus) else [t for _, texts in batches for t in texts]
        data = embedded.attach(data, inputs.source_of_embeddings())
        exports.write(model, destination, to, data, [id_ for ids, _ in batches for id_ in ids])
