"""`killick fit`."""

import time
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import click

from killick import _core, _learning
from killick._analysis import quality
from killick._analysis.fitted import FittedModel
from killick._core import KillickError
from killick._data.stored import Corpus
from killick._io import output, output_kinds
from killick._learning import Settings
from killick._results import KillickWarning, RemovedWord, boilerplate_of, topics_of
from killick.cli import arguments, settings, terminal
from killick.cli.inputs import Inputs, takes_inputs
from killick.cli.resuming import resumable


def fit_and_report(data: Any, chosen: Settings) -> tuple[_learning.Fit, list[str]]:
    """The fit, and what to tell the user once the topics are shown."""
    start = time.perf_counter()
    with warnings.catch_warnings(record=True, action="always", category=KillickWarning) as caught:
        learned = _learning.fit(data, None, chosen)
        _learning.give_warnings(learned.core)
    found = learned.core.diagnostics()
    report = [
        f"Learned {len(learned.core.ids)} topics from {found['documents']:,} documents and "
        f"{learned.core.word_count:,} words in {time.perf_counter() - start:.1f} s."
    ]
    if learned.core.has_landmarks:
        report.append("They go by the documents' meaning as well as by their words.")
    if parents := len(learned.core.parents):
        report.append(f"They are grouped under {parents} parents, which --level parents selects.")
    if found["passages"] > found["documents"]:
        report.append(
            f"Much of the text is in long documents, so the topics come from {found['passages']:,} "
            "passages, and results are still for each whole document."
        )
    if found["copies"]:
        report.append(f"{found['copies']:,} documents repeat another, which counted once.")
    if found["near_copies"]:
        report.append(
            f"{found['near_copies']:,} documents are near copies of another, which counted once."
        )
    if found["too_short"]:
        report.append(
            f"{found['too_short']:,} documents were skipped, since each has fewer than two words "
            "from the vocabulary."
        )
    if choice := learned.attributes.get("choice_"):
        report.append(f"Chose k = {choice.recommended}: {choice.reason}.")
    return learned, report + [f"warning: {warning.message}" for warning in caught]


def _inherit(model: FittedModel, earlier: _core.Model) -> str:
    """Gives the model the earlier one's ids and names, and says which are new and which gone."""
    lost = _core.inherit(model.core, earlier, model.workers())
    gone = ", ".join(f"{one.id} ({one.name})" for one in topics_of(earlier) if one.id in lost)
    new = ", ".join(str(id_) for id_ in model.core.ids if id_ not in earlier.ids)
    return f"Against the earlier model, new topics: {new or 'none'}; gone: {gone or 'none'}."


def _removal_report(learned: _learning.Fit, path: Path | None) -> list[str]:
    if learned.removed_words is None:
        return []
    removed = [RemovedWord(*row) for row in learned.removed_words.rows()]
    if path:
        with output.table_writer(path) as write:
            write(output.columns_of(RemovedWord._fields, removed))
    reasons = Counter(row.reason for row in removed)
    counted = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common()) or "none"
    where = f"{path} lists them" if path else "--removed-words FILE lists them"
    languages = ", ".join(learned.attributes["languages_"]) or "not known, so no stop list applies"
    return [f"Language: {languages}. Words left out: {counted}; {where}."]


def _check_parents(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    named = {None: "default", "auto": "auto", "none": None, "0": None}
    if text in named:
        return named[text]
    if not str(text).isdecimal():
        raise click.BadParameter("it is a number, auto or none")
    return int(str(text))


@click.command()
@takes_inputs()
@click.option(
    "-k",
    "topics",
    type=int,
    help="The number of topics. By default it is chosen as `killick choose-k` would.",
)
@click.option(
    "--parents",
    "n_parents",
    metavar="N|auto|none",
    callback=_check_parents,
    help="Group the topics under this many parents. By default there are parents only if -k is "
    "left out and over 20 topics are chosen.",
)
@arguments.model_destination
@click.option(
    "--stability",
    is_flag=True,
    help="Also fit halves of the documents, to find the topics that may be accidents. It "
    "costs about four more fits.",
)
@click.option(
    "--removed-words",
    type=arguments.DESTINATION,
    help="Write a CSV file of the words that were left out, with the reason for each.",
)
@click.option(
    "--like",
    type=arguments.FILE,
    help="An earlier model. Topics that resemble its topics take their ids and names.",
)
@arguments.checkpoints
@settings.takes_settings
def fit(
    inputs: Inputs,
    topics: int | None,
    destination: Path,
    stability: bool,
    removed_words: Path | None,
    like: Path | None,
    checkpoints: Path | None,
    **given: Any,
) -> None:
    """Learn topics, save them as a model and print them.

    The same documents and options always give the same model. If a long fit is stopped, run the
    same command again to resume it.

    Example:

    \b
        killick fit tickets.csv --text message -k 20 -o tickets.killick
    """
    output.check_outputs(
        [(destination, output_kinds.MODEL), (removed_words, output_kinds.REMOVED_WORDS)],
        [*inputs.files, given["stop_words"]],
    )
    earlier = _core.Model.load(like) if like else None
    given["n_components"] = "auto" if topics is None else topics
    given["encoder"] = inputs.encoder
    with settings.with_documents(given, inputs, destination) as (chosen, opened):
        if removed_words and isinstance(opened, Corpus):
            raise KillickError("the columns of counts are kept as given, so none is removed")
        if earlier and not earlier.has_words and not isinstance(opened, Corpus):
            raise KillickError(f"--like {like}: that model has no words to compare with text")
        with resumable(chosen, checkpoints, destination) as resuming:
            learned, report = fit_and_report(inputs.embedded(opened), resuming)
            model = FittedModel(learned.core, chosen.resources)
            removal = _removal_report(learned, removed_words)
            if earlier:
                report.append(_inherit(model, earlier))
                if earlier.has_landmarks and not model.core.has_landmarks:
                    report.append(
                        "warning: the earlier model used embeddings, and this one does not; give "
                        "--encoder or --embeddings if it should"
                    )
            model.core.save(destination)
        returns = quality.stability(model, learned.embedded_documents) if stability else None
    terminal.print_topics(model.core, returns)
    terminal.note(
        *terminal.boilerplate_summary(boilerplate_of(model.core.analyzer)), *removal, *report
    )
    if returns:
        terminal.note(terminal.stability_summary(returns))
    else:
        terminal.note(
            "A fit is the same every time, but its topics may be fragile; --stability tells."
        )
