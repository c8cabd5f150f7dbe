"""`killick examples`."""

from pathlib import Path

import click

from killick._analysis.examples import of_topics
from killick._analysis.wording import in_windows
from killick.cli import arguments, comparing, loading, terminal
from killick.cli.edit import topics_or_parents_in
from killick.cli.inputs import Inputs, takes_inputs

_PRINTED_CHARACTERS = 300


@click.command()
@arguments.model
@takes_inputs(ids=True)
@click.option(
    "--topic",
    multiple=True,
    metavar="TOPIC,...",
    help="The ids or names of topics or parents. The default is every topic.",
)
@click.option("-n", "count", type=arguments.COUNT, default=5, help="The examples for each topic.")
@arguments.level
@arguments.as_json
@arguments.threads
def examples(
    model_path: Path,
    inputs: Inputs,
    topic: tuple[str, ...],
    count: int,
    level: str | None,
    as_json: bool,
    n_jobs: int,
) -> None:
    """Print the documents that show each topic best.

    They are varied, and none is a near copy of another. Of long documents it prints the best
    passages, unless you ask for JSON. With --split, the examples are paragraphs or windows.

    Example:

    \b
        killick examples tickets.killick tickets.csv --topic 3 -n 10
    """
    with loading.model(model_path, n_jobs, level=level) as model:
        ids = [id_ for text in topic for id_ in topics_or_parents_in(model, text)]
        documents = comparing.read(inputs, {}, model)
        documents = documents if as_json else in_windows(documents)
        found = of_topics(model, documents, ids or model.core.ids, count)
    if as_json:
        terminal.print_json(
            [
                {"topic": id_, "name": model.names[id_], "id": documents.ids[row]}
                | {"share": share, "text": text}
                for id_, some in found.items()
                for row, text, share in some
            ]
        )
        return
    for id_, some in found.items():
        print(terminal.printable(f"{id_} · {model.names[id_]}"))
        for row, text, share in some:
            short = " ".join(text.split())
            if len(short) > _PRINTED_CHARACTERS:
                short = short[:_PRINTED_CHARACTERS] + " …"
            print(terminal.printable(f"  {share:4.0%}  [{documents.ids[row]}] {short}"))
        if not some:
            print("  None of these documents is about it.")
