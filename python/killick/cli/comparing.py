"""The options that say what to compare, which `effects` and `report` share."""

from pathlib import Path
from typing import Any

import click

from killick._analysis import date_reading, dates, effects
from killick._analysis.collection import Collection, Column, gather
from killick._analysis.fitted import FittedModel
from killick._data.stored import MANIFEST, Corpus, is_corpus, sha256_of
from killick.cli import arguments
from killick.cli.inputs import Inputs

_COLUMNS = ("by", "date", "cluster")


def _check_period(_context: click.Context, _option: click.Parameter, per: str | None) -> Any:
    return int(per) if per and per.isdecimal() and len(per) < 10 else per


takes_comparison = arguments.together(
    click.option(
        "--by", "--group", "by", metavar="COLUMN", help="Compare the groups that this column names."
    ),
    click.option(
        "--date", metavar="COLUMN", help="Follow the topics over the dates in this column."
    ),
    click.option(
        "--cluster",
        metavar="COLUMN",
        help="A column such as the speaker or the customer. Rows that share its value "
        "resemble each other, so they are not counted as independent evidence.",
    ),
    click.option(
        "--per",
        metavar="|".join([*dates.UNITS, "YEARS"]),
        callback=_check_period,
        help="The length of a period, as a unit or a number of years. The default suits the dates.",
    ),
    click.option(
        "--date-order",
        type=click.Choice(date_reading.ORDERS),
        help="The order of day, month and year in dates such as 03/04/2024.",
    ),
    click.option(
        "--weight",
        type=click.Choice([*effects.WEIGHTS]),
        default="documents",
        help="What counts equally toward a share: each document, each word of text or each "
        "cluster.",
    ),
    click.option(
        "--only",
        multiple=True,
        metavar="GROUP",
        help="Keep this group of --by, as if the others were not there. Repeat it for each "
        "group to keep.",
    ),
    click.option(
        "--reference",
        metavar="GROUP",
        help="The group from which differences are measured. The default is the largest.",
    ),
    click.option(
        "--confidence", type=float, default=0.95, help="The confidence level of the intervals."
    ),
)


def settings_of(given: dict[str, Any]) -> effects.Settings:
    rest = {name: value for name, value in given.items() if name not in _COLUMNS}
    rest["only"] = given["only"] or None
    return effects.Settings(**rest)


def read(inputs: Inputs, given: dict[str, Any], model: FittedModel) -> Collection:
    named = {name: given[name] for name in _COLUMNS if given[name] is not None}
    further = tuple((f"--{option}", column) for option, column in named.items())
    if not is_corpus(inputs.paths[0]):
        inputs = inputs.with_options(further=further, skip_hidden_rows=True)
    with inputs.open(model.resources.progress, model.core.word_count) as opened:
        if isinstance(opened, Corpus):
            return gather(opened, **named)
        records = [*opened]
    columns = {
        option: Column(name, [record.further[place] for record in records])
        for place, (option, name) in enumerate(named.items())
    }
    return Collection(
        data=[record.text for record in records],
        ids=[record.id for record in records],
        sources=[record.source for record in records] if inputs.split else None,
        group=columns.get("by"),
        date=columns.get("date"),
        cluster=columns.get("cluster"),
        has_own_ids=inputs.options.id is not None,
    )


def hashes_of(paths: tuple[Path, ...]) -> dict[str, str]:
    """Those of plain files, by name alone, since a report is sent to others."""
    files = [path / MANIFEST if is_corpus(path) else path for path in paths]
    hashes = {file.name: sha256_of(file) for file in files if file.is_file()}
    return hashes if len(hashes) == len(paths) else {}
