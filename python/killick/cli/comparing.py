"""What the commands that compare documents share: options, reading and results."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from killick import _core
from killick._analysis import date_reading, dates, effects, saving, statements
from killick._analysis.collection import Collection, Column, gather, keep_rows
from killick._analysis.fitted import FittedModel
from killick._data.stored import MANIFEST, Corpus, is_corpus, sha256_of
from killick._io import output
from killick._io.output_kinds import Kind
from killick.cli import arguments, terminal
from killick.cli.edit import topics_in
from killick.cli.inputs import Inputs

_COLUMNS = ("by", "date", "cluster")
_COVARIATES = ("control", "formula")


def _check_period(_context: click.Context, _option: click.Parameter, per: str | None) -> Any:
    return int(per) if per and per.isdecimal() and len(per) < 10 else per


takes_date_order = click.option(
    "--date-order",
    type=click.Choice(date_reading.ORDERS),
    help="The order of day, month and year in dates such as 03/04/2024.",
)
takes_controls = click.option(
    "--control",
    multiple=True,
    metavar="COLUMN",
    help="Hold this column fixed, so that only documents that are alike in it are compared. It "
    "may hold numbers or categories. Repeat it for each column.",
)
takes_cluster = click.option(
    "--cluster",
    metavar="COLUMN",
    help="A column such as the speaker or the customer. Rows that share its value "
    "resemble each other, so they are not counted as independent evidence.",
)
takes_confidence = click.option(
    "--confidence", type=float, default=0.95, help="The confidence level of the intervals."
)
takes_evidence = arguments.together(
    takes_cluster,
    click.option(
        "--weight",
        type=click.Choice([*statements.WEIGHTS]),
        default="documents",
        help="What counts equally toward a share: each document, each word of text or each "
        "cluster.",
    ),
    takes_confidence,
)
takes_groups = arguments.together(
    click.option(
        "--by", "--group", "by", metavar="COLUMN", help="Compare the groups that this column names."
    ),
    click.option(
        "--only",
        multiple=True,
        metavar="GROUP",
        help="Keep this group of --by, as if the others were not there. Repeat it for each "
        "group to keep.",
    ),
)
takes_periods = arguments.together(
    click.option(
        "--date", metavar="COLUMN", help="Follow the topics over the dates in this column."
    ),
    click.option(
        "--per",
        metavar="|".join([*dates.UNITS, "YEARS"]),
        callback=_check_period,
        help="The length of a period, as a unit or a number of years. The default suits the dates.",
    ),
    takes_date_order,
)
takes_comparison = arguments.together(
    takes_groups,
    click.option(
        "--reference",
        metavar="GROUP",
        help="The group from which differences are measured. The default is the largest.",
    ),
    takes_periods,
    takes_evidence,
)
takes_results = arguments.together(
    arguments.level,
    click.option(
        "--refits",
        type=click.IntRange(0, _core.MAX_RESAMPLES),
        is_flag=False,
        flag_value=_core.DEFAULT_RESAMPLES,
        default=0,
        metavar="[N]",
        help="Repeat the analysis with topics that are fitted again to N halves of the documents, "
        f"and say how often each finding keeps its sign. N is {_core.DEFAULT_RESAMPLES} if you "
        "leave it out, and each costs about half a fit.",
    ),
    arguments.destinations(
        "Write a table (.csv, .tsv, .parquet or .tex) or a figure (.svg or .png). It "
        "may be repeated. By default the table is printed."
    ),
    arguments.threads,
)
takes_outputs = arguments.together(
    click.option(
        "--topic",
        multiple=True,
        metavar="TOPIC,...",
        help="The ids or names of the topics to compare. The default is all of them.",
    ),
    takes_results,
)


def settings_of(given: dict[str, Any]) -> effects.Settings:
    own = {one.name: given[one.name] for one in fields(effects.Settings) if one.name in given}
    own["only"] = given.get("only") or None
    return effects.Settings(**own)


def topics_of(model: FittedModel, texts: Sequence[str]) -> list[int] | None:
    return [id_ for text in texts for id_ in topics_in(model, text)] or None


def read(inputs: Inputs, given: dict[str, Any], model: FittedModel) -> Collection:
    named = {name: given[name] for name in _COLUMNS if given.get(name) is not None}
    covariates = {name: option for option in _COVARIATES for name in given.get(option, ())}
    wanted = [*named.items(), *((option, name) for name, option in covariates.items())]
    further = tuple((f"--{option}", name) for option, name in wanted)
    inputs = inputs.with_options(further=further, skip_hidden_rows=True)
    with inputs.open_to_compare(model.resources.progress, model.core.word_count) as opened:
        if isinstance(opened, Corpus):
            records = [*inputs.describe(opened)]
            documents = keep_rows(gather(opened), [record.source for record in records], model)
        else:
            records = [*opened]
            documents = Collection(
                data=[record.text for record in records],
                ids=[record.id for record in records],
                sources=[record.source for record in records] if inputs.split else None,
                has_own_ids=inputs.options.id is not None,
            )
    columns = [
        Column(name, [record.further[place] for record in records], is_from_file=True)
        for place, (_, name) in enumerate(wanted)
    ]
    by_option = dict(zip(named, columns, strict=False))
    return replace(
        documents,
        group=by_option.get("by"),
        date=by_option.get("date"),
        cluster=by_option.get("cluster"),
        covariates=columns[len(named) :],
        embeddings=inputs.source_of_embeddings(),
    )


def check_outputs(destinations: Sequence[Path], kind: Kind, model: Path, inputs: Inputs) -> None:
    output.check_outputs([(path, kind) for path in destinations], [model, *inputs.files])
    for path in destinations:
        output.kind_of(path, saving.SUFFIXES)


def deliver(result: saving.Result, inputs: Inputs, destinations: Sequence[Path]) -> None:
    """Writes the result or prints it, and prints its method and warnings."""
    if conditions := inputs.described_by.where:
        result.method += f" Only documents with {', '.join(conditions)} were used."
    for path in destinations:
        saving.write(result, path)
    if not destinations:
        table = result._table()
        terminal.print_table(table.rows, range(1, table.text_columns))
    terminal.note(result.method, *(f"warning: {message}" for message in result.warnings))


def hashes_of(paths: tuple[Path, ...]) -> dict[str, str]:
    """Those of plain files, by name alone, since a report is sent to others."""
    files = [path / MANIFEST if is_corpus(path) else path for path in paths]
    hashes = {file.name: sha256_of(file) for file in files if file.is_file()}
    return hashes if len(hashes) == len(paths) else {}
