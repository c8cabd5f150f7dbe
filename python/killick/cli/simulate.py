"""`killick simulate`."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from killick import _simulation as simulation
from killick._core import KillickError
from killick._io import output
from killick._model import TopicModel, load
from killick._results import Inference
from killick.cli import arguments, terminal


def _source(model_path: Path | None, hard: bool, seed: int, planting: dict[str, Any]) -> TopicModel:
    given = {name: value for name, value in planting.items() if value is not None}
    if model_path and (given or hard):
        raise KillickError("give a MODEL or the options that plant one, not both")
    if model_path:
        return load(model_path)
    if hard and given.keys() - {"topics", "words"}:
        raise KillickError("the hard instance has no anchors or concentration; give -k and --words")
    return (simulation.hard_model if hard else simulation.planted_model)(seed=seed, **given)


def _write(folder: Path, model: TopicModel, drawn: simulation.Simulation, length: int) -> None:
    import scipy.sparse as sp

    model.save(folder / "model.killick")
    sp.save_npz(folder / "counts.npz", drawn.counts, compressed=False)
    with output.replacing(folder / "vocab.txt") as file:
        file.writelines(" ".join(word.splitlines()) + "\n" for word in model.vocabulary_)
    rows = len(drawn.proportions)
    truth = Inference(
        drawn.proportions,
        tokens=np.full(rows, length),
        status=["ok"] * rows,
        dropped=np.zeros(rows),
        converged=np.ones(rows, bool),
    )
    columns = output.proportion_columns(truth, model.topic_ids_)
    with output.table_writer(folder / "proportions.csv") as write:
        write({"id": range(1, rows + 1)} | columns)


@click.command()
@click.argument("model_path", metavar="[MODEL]", type=arguments.FILE, required=False)
@arguments.destination(
    "A new or empty folder for the files.", type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--documents", default=1000, help="The number of documents to draw.")
@click.option("--length", default=200, help="The number of words in each document.")
@click.option(
    "--proportions",
    type=click.Choice(simulation.PROPORTIONS),
    default="sparse",
    help="How each document's proportions are drawn. sparse and even take a few topics, "
    "with random or equal weights, and single takes one. prior uses the model's own "
    "prior. logistic-normal and pachinko make groups of topics that go together.",
)
@click.option(
    "--topics-per-document",
    type=int,
    help="The number of topics in a document, exactly or roughly. The default is 5.",
)
@click.option(
    "--groups",
    type=int,
    help="For logistic-normal and pachinko: the number of groups of topics. The default "
    "is about the square root of the number of topics.",
)
@click.option(
    "--correlation",
    type=float,
    help="For logistic-normal: the correlation of the topics in a group. The default is 0.5.",
)
@click.option(
    "-k",
    "topics",
    type=int,
    help="Without MODEL: the number of topics to plant. The default is 20.",
)
@click.option(
    "--words", type=int, help="Without MODEL: the size of the vocabulary. The default is 2,000."
)
@click.option(
    "--anchor-probability",
    type=float,
    help="Without MODEL: the probability of each topic's anchor, the word that only it "
    "has. The default is 0.02.",
)
@click.option(
    "--concentration",
    type=float,
    help="Without MODEL: how evenly a topic is spread over the words. More makes the "
    "topics more alike. The default is 0.1.",
)
@click.option(
    "--hard",
    is_flag=True,
    help="Without MODEL: plant topics that are hard to tell apart, each even over a "
    "random half of the words.",
)
@click.option("--seed", default=0, help="The random seed. The same seed gives the same documents.")
@arguments.threads
def simulate(
    model_path: Path | None, destination: Path, hard: bool, n_jobs: int, **settings: Any
) -> None:
    """Draw documents whose true topic proportions are known.

    The topics are those of MODEL, or else are planted at random. The folder gets counts.npz,
    vocab.txt, the true proportions.csv and the true model.killick.

    Example:

    \b
        killick simulate -k 20 --documents 5000 --length 100 -o planted
    """
    output.check_destination(destination, [])
    if destination.is_dir() and any(destination.iterdir()):
        raise KillickError(f"{destination} is not empty; choose a new folder for -o")
    planting = ("topics", "words", "anchor_probability", "concentration")
    model = _source(
        model_path, hard, settings["seed"], {name: settings.pop(name) for name in planting}
    )
    with terminal.progress_bar() as progress, output.new_folder(destination) as folder:
        model.set_params(n_jobs=n_jobs, progress=progress)
        _write(folder, model, simulation.simulate(model, **settings), settings["length"])
    terminal.note(f"Wrote {settings['documents']:,} documents and their truth to {destination}.")
