"""`killick edit`."""

from collections.abc import Sequence
from pathlib import Path

import click

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._core import KillickError
from killick._io import output_kinds
from killick._io.output import check_destination
from killick._results import topics_of
from killick.cli import arguments, terminal
from killick.cli.locking import changing


def _topic(model: FittedModel, text: str) -> int:
    """A number is an id, even if some topic has it for a name."""
    text = text.strip()
    return model.id_of(int(text) if text.isdecimal() and len(text) < 10 else text)


def topics_in(model: FittedModel, text: str) -> list[int]:
    parts = [text] if text.strip() in model.core.names else text.split(",")
    return [_topic(model, part) for part in parts]


def _apply(
    model: FittedModel, rename: Sequence[str], merge: Sequence[str], drop: Sequence[str]
) -> None:
    names: dict[int, str] = {}
    for text in rename:
        topic, equals, name = text.partition("=")
        if not equals:
            raise KillickError(f'a new name is written --rename "3=Billing", not {text!r}')
        names[_topic(model, topic)] = name
    merges = [topics_in(model, text) for text in merge]
    dropped = [id_ for text in drop for id_ in topics_in(model, text)]
    for ids in merges:
        model.core.merge(ids)
    model.core.drop(dropped)
    for id_, name in names.items():
        model.core.rename(id_, name.strip())


@click.command()
@arguments.model
@click.option(
    "--rename", multiple=True, metavar="TOPIC=NAME", help="Give a topic a name, as in 3=Billing."
)
@click.option(
    "--merge",
    multiple=True,
    metavar="TOPIC,TOPIC...",
    help="Make one topic of these. It has the id and name of the first.",
)
@click.option(
    "--drop",
    multiple=True,
    metavar="TOPIC,...",
    help="Remove these topics from every output. Rows that are mainly about them are "
    "labelled Unassigned.",
)
@arguments.model_destination
def edit(
    model_path: Path,
    rename: tuple[str, ...],
    merge: tuple[str, ...],
    drop: tuple[str, ...],
    destination: Path,
) -> None:
    """Rename, merge and drop topics. The others keep their ids and names.

    A TOPIC is an id, or a name as it was before this command. Each option may be repeated, and the
    output may be MODEL itself.

    Example:

    \b
        killick edit old.killick --rename "3=Delivery" --merge 4,7 -o new.killick
    """
    if not (rename or merge or drop):
        raise KillickError("there is nothing to do; give --rename, --merge or --drop")
    check_destination(destination, [], output_kinds.MODEL)
    with changing(destination):
        model = FittedModel(_core.Model.load(model_path))
        _apply(model, rename, merge, drop)
        model.core.save(destination)
    terminal.print_topics(topics_of(model.core))
