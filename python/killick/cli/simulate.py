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
    lengths, ones = np.full(rows, length), np.ones(rows, bool)
    truth = Inference(drawn.proportions, lengths, ["ok"] * rows, np.zeros(rows), ones)
    columns = output.proportion_columns(truth, [topic.id for topic in model.topics(1)])
    with output.table_writer(folder / "proportions.csv") as write:
        write({"id": range(1, rows + 1)} | columns)


@click.command()
@click.argument("model_path", metavar="[MODEL]", type=arguments.FILE, required=False)
@click.option(
    "-o",
    "--output",
    "destination",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new or empty folder.",
)
@click.option("--documents", default=1000, help="How many.")
@click.option("--length", default=200, help="Words in each.")
@click.option("--proportions", type=click.Choice(simulation.PROPORTIONS), default="sparse")
@click.option("--topics-per-document", type=int, help="Exactly or roughly; 5 unless given.")
@click.option("--groups", type=int, help="Of topics that go together; about √k unless given.")
@click.option("--correlation", type=float, help="In a logistic-normal group; 0.5 unless given.")
@click.option("-k", "topics", type=int, help="Topics to plant; 20 unless given.")
@click.option("--words", type=int, help="Their vocabulary; 2,000 unless given.")
@click.option("--anchor-probability", type=float, help="Of each anchor; 0.02 unless given.")
@click.option("--concentration", type=float, help="More makes topics alike; 0.1 unless given.")
@click.option("--hard", is_flag=True, help="Plant topics that each have half the words at random.")
@click.option("--seed", default=0)
@arguments.threads
def simulate(
    model_path: Path | None, destination: Path, hard: bool, threads: int | None, **settings: Any
) -> None:
    """Draw a corpus with known proportions from MODEL, or from topics planted at random.

    The folder gets counts.npz, vocab.txt, the true proportions.csv and the true model.killick.
    """
    output.check_destination(destination, [])
    if destination.is_dir() and any(destination.iterdir()):
        raise KillickError(f"{destination} is not empty; choose a new folder for -o")
    planting = ("topics", "words", "anchor_probability", "concentration")
    model = _source(
        model_path, hard, settings["seed"], {name: settings.pop(name) for name in planting}
    )
    with terminal.progress_bar() as progress, output.new_folder(destination) as folder:
        model.set_params(n_jobs=threads or -1, progress=progress)
        _write(folder, model, simulation.simulate(model, **settings), settings["length"])
    terminal.note(f"Wrote {settings['documents']:,} documents and their truth to {destination}.")
