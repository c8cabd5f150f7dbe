"""The options that say what to compare, which `effects` and `report` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from killick._analysis import dates, effects
from killick._analysis.collection import Collection, Column, gather
from killick._base.resources import Progress
from killick._data.stored import MANIFEST, Corpus, is_corpus, sha256_of
from killick.cli.inputs import Inputs

_COLUMNS = ("by", "date", "cluster")


def _check_period(_context: click.Context, _option: click.Parameter, per: str | None) -> Any:
    return int(per) if per and per.isdecimal() and len(per) < 10 else per


_OPTIONS = [
    click.option("--by", "--group", "by", metavar="COLUMN", help="Compare this column's groups."),
    click.option("--date", metavar="COLUMN", help="Follow the topics over this column's dates."),
    click.option("--cluster", metavar="COLUMN", help="Rows that share it are not independent."),
    click.option(
        "--per",
        metavar="|".join([*dates.UNITS, "YEARS"]),
        callback=_check_period,
        help="By default, what suits the dates.",
    ),
    click.option("--date-order", type=click.Choice(dates.ORDERS), help="Of such as 03/04/2024."),
    click.option(
        "--weight",
        type=click.Choice([*effects.WEIGHTS]),
        default="documents",
        help="What counts equally.",
    ),
    click.option("--only", multiple=True, metavar="GROUP", help="Keep it alone; may be repeated."),
    click.option("--reference", metavar="GROUP", help="Differences are from it, or the largest."),
    click.option("--confidence", type=float, default=0.95, help="Of the intervals."),
]


def takes_comparison(command: Callable[..., None]) -> Any:
    for add in reversed(_OPTIONS):
        add(command)
    return command


def settings_of(given: dict[str, Any]) -> effects.Settings:
    rest = {name: value for name, value in given.items() if name not in _COLUMNS}
    rest["only"] = given["only"] or None
    return effects.Settings(**rest)


def read(inputs: Inputs, given: dict[str, Any], words: int, progress: Progress) -> Collection:
    named = {name: given[name] for name in _COLUMNS if given[name] is not None}
    further = tuple((f"--{option}", column) for option, column in named.items())
    if not is_corpus(inputs.paths[0]):
        inputs = inputs.with_options(further=further, skip_hidden_rows=True)
    with inputs.open(progress, words) as opened:
        if isinstance(opened, Corpus):
            return gather(opened, **named)
        records = [*opened]
    columns = {
        option: Column(name, [record.further[place] for record in records])
        for place, (option, name) in enumerate(named.items())
    }
    return Collection(
        [record.text for record in records],
        [record.id for record in records],
        [record.source for record in records] if inputs.split else None,
        columns.get("by"),
        columns.get("date"),
        columns.get("cluster"),
        has_own_ids=inputs.options.id is not None,
    )


def hashes_of(paths: tuple[Path, ...]) -> dict[str, str]:
    """Those of plain files, by name alone, since a report is sent to others."""
    files = [path / MANIFEST if is_corpus(path) else path for path in paths]
    hashes = {file.name: sha256_of(file) for file in files if file.is_file()}
    return hashes if len(hashes) == len(paths) else {}
