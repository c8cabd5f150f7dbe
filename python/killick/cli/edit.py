"""`killick edit`."""

from collections.abc import Sequence
from pathlib import Path

import click

from killick._core import KillickError
from killick._io import output_kinds
from killick._io.output import check_destination
from killick._model import TopicModel, load
from killick.cli import arguments, terminal
from killick.cli.locking import changing


def _topic(model: TopicModel, text: str) -> int:
    """A number is an id, even if some topic has it for a name."""
    text = text.strip()
    return model._fitted.id_of(int(text) if text.isdecimal() and len(text) < 10 else text)


def topics_in(model: TopicModel, text: str) -> list[int]:
    parts = [text] if text.strip() in model.topic_names_ else text.split(",")
    return [_topic(model, part) for part in parts]


def _apply(
    model: TopicModel, rename: Sequence[str], merge: Sequence[str], drop: Sequence[str]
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
        model.merge(*ids)
    model.drop(*dropped)
    for id_, name in names.items():
        model.rename(id_, name)


@click.command()
@arguments.model
@click.option("--rename", multiple=True, metavar="TOPIC=NAME", help="Name a topic.")
@click.option("--merge", multiple=True, metavar="TOPIC,TOPIC...", help="The first takes the rest.")
@click.option("--drop", multiple=True, metavar="TOPIC,...", help="Their rows become Unassigned.")
@arguments.model_destination
def edit(
    model_path: Path,
    rename: tuple[str, ...],
    merge: tuple[str, ...],
    drop: tuple[str, ...],
    destination: Path,
) -> None:
    """Rename, merge and drop topics. The others keep their ids and names.

    A TOPIC is an id, or a name as it was before this command. -o may be MODEL itself.
    """
    if not (rename or merge or drop):
        raise KillickError("there is nothing to do; give --rename, --merge or --drop")
    check_destination(destination, [], output_kinds.MODEL)
    with changing(destination):
        model = load(model_path)
        _apply(model, rename, merge, drop)
        model.save(destination)
    terminal.print_topics(model.topics())
