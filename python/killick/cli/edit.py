"""`killick edit`."""

from collections.abc import Sequence
from pathlib import Path

import click

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._core import KillickError
from killick._io import output_kinds
from killick._io.output import check_destination
from killick.cli import arguments, terminal
from killick.cli.locking import changing


def _given(text: str) -> int | str:
    """A number is an id, even if some topic has it for a name."""
    text = text.strip()
    return int(text) if text.isdecimal() and len(text) < 10 else text


def _listed(model: FittedModel, text: str) -> list[int | str]:
    """The topics between commas. A name may have commas of its own."""
    names = {name.replace(" ", ""): name for name in model.names.values() if "," in name}
    parts = text.split(",")
    found: list[int | str] = []
    while parts:
        joined = (",".join(parts[:end]).replace(" ", "") for end in range(len(parts), 1, -1))
        name = next((names[one] for one in joined if one in names), None)
        found.append(name or _given(parts[0]))
        del parts[: name.count(",") + 1 if name else 1]
    return found


def topics_in(model: FittedModel, text: str) -> list[int]:
    return [*map(model.id_of, _listed(model, text))]


def topics_or_parents_in(model: FittedModel, text: str) -> list[int]:
    return [*map(model.id_at_either_level, _listed(model, text))]


def _sides(text: str, example: str) -> tuple[int | str, str]:
    topic, equals, value = text.partition("=")
    if not equals:
        raise KillickError(f"write it as in {example}, and not as {text!r}")
    return _given(topic), value.strip()


def _apply(
    model: FittedModel,
    rename: Sequence[str],
    merge: Sequence[str],
    drop: Sequence[str],
    move: Sequence[str],
) -> None:
    renamings = [_sides(text, '--rename "3=Billing"') for text in rename]
    names = {model.id_at_either_level(topic): name for topic, name in renamings}
    moves = [
        (model.id_at_either_level(topic), model.id_of_parent(_given(parent)))
        for topic, parent in (_sides(text, "--move 3=21") for text in move)
    ]
    merges = [topics_or_parents_in(model, text) for text in merge]
    dropped = [id_ for text in drop for id_ in topics_or_parents_in(model, text)]
    for id_, parent_id in moves:
        model.core.move(id_, parent_id)
    for ids in merges:
        model.core.merge(ids)
    model.core.drop(dropped)
    for id_, name in names.items():
        model.core.rename(id_, name)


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
@click.option(
    "--move", multiple=True, metavar="TOPIC=PARENT", help="Put a topic under another parent."
)
@arguments.model_destination
def edit(
    model_path: Path,
    rename: tuple[str, ...],
    merge: tuple[str, ...],
    drop: tuple[str, ...],
    move: tuple[str, ...],
    destination: Path,
) -> None:
    """Rename, merge, drop and move topics. The others keep their ids and names.

    A TOPIC is an id, or a name as it was before this command, and may be a parent's. Each option
    may be repeated, and the output may be MODEL itself.

    Example:

    \b
        killick edit old.killick --rename "3=Delivery" --merge 4,7 -o new.killick
    """
    if not (rename or merge or drop or move):
        raise KillickError("there is nothing to do; give --rename, --merge, --drop or --move")
    check_destination(destination, [], output_kinds.MODEL)
    with changing(destination):
        model = FittedModel(_core.Model.load(model_path))
        _apply(model, rename, merge, drop, move)
        model.core.save(destination)
    terminal.print_topics(model.core)
