"""`killick fit`."""

import time
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import click

from killick._base import budget
from killick._core import KillickError
from killick._data.stored import Corpus
from killick._io import output, output_kinds
from killick._model import TopicModel, load
from killick._results import KillickWarning, RemovedWord
from killick.cli import arguments, settings, terminal
from killick.cli.inputs import Inputs, data_of, takes_inputs
from killick.cli.resuming import resumable


def fit_and_report(model: TopicModel, data: Any) -> tuple[Any, list[str]]:
    """The counts, and what to tell the user once the topics are shown."""
    start = time.perf_counter()
    with warnings.catch_warnings(record=True, action="always", category=KillickWarning) as caught:
        documents = model._fit(data, None)
    found = model.diagnostics_
    report = [
        f"Learned {len(model.topic_ids_)} topics from {found['documents']:,} documents and "
        f"{len(model.vocabulary_):,} words in {time.perf_counter() - start:.1f} s."
    ]
    if found["copies"]:
        report.append(f"{found['copies']:,} documents repeat another, which counted once.")
    if found["too_short"]:
        report.append(f"{found['too_short']:,} have under two kept words and added nothing.")
    if hasattr(model, "choice_"):
        report.append(f"Chose k = {model.choice_.recommended}: {model.choice_.reason}.")
    return documents, report + [f"warning: {warning.message}" for warning in caught]


def _inheritance_report(model: TopicModel, earlier: TopicModel) -> str:
    lost = ", ".join(f"{topic.id} ({topic.name})" for topic in model.inherit(earlier))
    new = ", ".join(str(id_) for id_ in model.topic_ids_ if id_ not in earlier.topic_ids_)
    return f"Against the earlier model, new topics: {new or 'none'}; gone: {lost or 'none'}."


def _removal_report(model: TopicModel, path: Path | None) -> list[str]:
    if not hasattr(model, "languages_"):
        return []
    removed = model.removed_words_
    if path:
        with output.table_writer(path) as write:
            write({name: [row[i] for row in removed] for i, name in enumerate(RemovedWord._fields)})
    reasons = Counter(row.reason for row in removed)
    counted = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common()) or "none"
    where = f"{path} lists them" if path else "--removed-words FILE lists them"
    languages = ", ".join(model.languages_) or "not known, so no stop list applies"
    return [f"Language: {languages}. Words left out: {counted}; {where}."]


@click.command()
@takes_inputs()
@click.option("-k", "topics", type=int, help="The number of topics, or else as choose-k says.")
@arguments.model_destination
@click.option("--stability", is_flag=True, help="Also refit halves, to find the fragile topics.")
@click.option("--removed-words", type=arguments.DESTINATION, help="List what was left out, as CSV.")
@click.option("--like", type=arguments.FILE, help="Take ids and names from this earlier model.")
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
    """Learn topics, save them as a model and print them."""
    output.check_outputs(
        [(destination, output_kinds.MODEL), (removed_words, output_kinds.REMOVED_WORDS)],
        [*inputs.files, given["stop_words"]],
    )
    earlier = load(like) if like else None
    given["work_dir"] = given["work_dir"] or destination.resolve().parent
    storage = budget.storage(given["memory"], given["work_dir"])
    with terminal.progress_bar() as progress, inputs.open(progress, storage=storage) as opened:
        if removed_words and isinstance(opened, Corpus):
            raise KillickError("the columns of counts are kept as given, so none is removed")
        chosen = settings.for_model(given, opened)
        model = TopicModel("auto" if topics is None else topics, progress=progress, **chosen)
        if earlier and not earlier._model.has_words and not isinstance(opened, Corpus):
            raise KillickError(f"--like {like}: that model has no words to compare with text")
        with resumable(model, checkpoints, destination):
            documents, report = fit_and_report(model, data_of(opened))
            removal = _removal_report(model, removed_words)
            if earlier:
                report.append(_inheritance_report(model, earlier))
            model.save(destination)
        returns = model.stability(documents) if stability else None
    terminal.print_topics(model.topics(), returns)
    for line in removal + report:
        terminal.note(line)
    terminal.note(
        terminal.stability_summary(returns)
        if returns
        else "A fit is the same every time, but its topics may be fragile; --stability tells."
    )
