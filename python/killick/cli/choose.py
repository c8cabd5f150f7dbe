"""`killick choose-k`."""

import re
from pathlib import Path
from typing import Any

import click

from killick import _core, _learning
from killick._analysis.choice import SUFFIXES, write
from killick._io import output, output_kinds
from killick.cli import arguments, settings, terminal
from killick.cli.inputs import Inputs, data_of, takes_inputs


def _values(_context: click.Context, _option: click.Parameter, given: str | None) -> Any:
    if given is None:
        return None
    if re.fullmatch(r"\d{1,9}(, ?\d{1,9})*", given):
        return [*map(int, given.split(","))]
    span = re.fullmatch(r"(\d{1,9})[-:](\d{1,9})(?::([1-9]\d{0,8}))?", given)
    if not span or not 1 <= int(span[1]) <= int(span[2]) <= _core.MAX_TOPICS:
        raise click.BadParameter("it is a list such as 5,10,20, or a range such as 5:50 or 5:50:5")
    first, last = int(span[1]), int(span[2])
    if span[3]:
        return [*range(first, last + 1, int(span[3]))]
    return sorted({first + round(step * (last - first) / 9) for step in range(10)})


@click.command("choose-k")
@takes_inputs(meaning=False)
@click.option(
    "-k",
    "--range",
    "values",
    metavar="LOW:HIGH[:STEP]|K,K,...",
    callback=_values,
    help="The numbers of topics to try: a list such as 5,10,20, ten values in a range "
    "such as 10:200, or a range with a step such as 10:200:5. The default is up to "
    "ten values from 2 to 100.",
)
@arguments.destinations(
    "Write the scores as a figure (.svg or .png) or a table (.csv, .tsv or "
    ".parquet). It may be repeated."
)
@arguments.as_json
@settings.takes_settings
def choose_k(
    inputs: Inputs,
    values: list[int] | None,
    destinations: tuple[Path, ...],
    as_json: bool,
    **given: Any,
) -> None:
    """Try several numbers of topics, and recommend one.

    Each number is scored on how well it predicts unseen words, and on how coherent, distinct and
    stable its topics are. Higher is better for all four. The whole sweep costs a few fits.

    Example:

    \b
        killick choose-k reviews.csv -k 10:100 -o choice.svg
    """
    output.check_outputs(
        [(path, output_kinds.CHOICE) for path in destinations], [*inputs.files, given["stop_words"]]
    )
    for path in destinations:
        output.kind_of(path, SUFFIXES)
    with settings.with_documents(given, inputs) as (chosen, opened):
        choice = _learning.choose(data_of(opened), None, values, chosen)
    for path in destinations:
        write(choice, path)
    if as_json:
        candidates = [candidate._asdict() for candidate in choice.candidates]
        terminal.print_json(vars(choice) | {"candidates": candidates})
        return
    rows = [
        [str(k), *(f"{score:.3f}" for score in scores), "<" if k == choice.recommended else ""]
        for k, *scores in choice.candidates
    ]
    header = ["k", "log-likelihood", "coherence", "distinctiveness", "stability", ""]
    terminal.print_table([header, *rows], texts=())
    print(f"Recommended: k = {choice.recommended}, because {choice.reason}.")
