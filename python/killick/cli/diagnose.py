"""`killick diagnose`."""

import dataclasses
import json
import math
import textwrap
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
import numpy as np

from killick._analysis import diagnosis
from killick._analysis.diagnosis import Diagnosis
from killick._analysis.inference import INVERSE_DEFAULTS
from killick._io import output, output_kinds
from killick.cli import arguments, loading, terminal
from killick.cli.locking import changing


# Both round outward, so that what is printed still holds.
def _at_least(bound: float) -> str:
    return f"{np.floor(bound * 1000 + 1e-6) / 1000:.3f}"


def _bracket(bounds: tuple[float, float]) -> str:
    return f"{_at_least(bounds[0])} to {np.ceil(bounds[1] * 1000 - 1e-6) / 1000:.3f}"


def _print_figures(heading: str, rows: list[tuple[str, str, str]]) -> None:
    print(f"\n{heading}")
    for name, value, meaning in rows:
        print(f"  {name:12} {value:18} {meaning}")


def _print_lengths(found: Diagnosis) -> None:
    if math.isinf(found.condition[0]):
        print(f"Some topics are duplicates or dependent, so shares may be off by {found.delta:g}.")
    if math.isinf(found.guaranteed_words):
        print(f"No length guarantees that every share is within ±{found.accuracy:g}.")
        return
    goal = f"within ±{found.accuracy:g} with {100 * found.confidence:g}% confidence"
    print(
        textwrap.fill(
            f"A document needs {found.guaranteed_words:,.0f} known words for a guarantee that "
            f"all its shares are {goal}. For the share of one main topic, about "
            f"{found.typical_words:,.0f} words are usually enough. Half the error takes four times "
            "the words. Both figures assume that the words are independent draws from these "
            "topics, as `infer --bound theorem` does. Real text repeats its words and needs more: "
            "`infer --bounds` measures that in each document, and widens its intervals to match.",
            100,
        )
    )


def _print_conditions(found: Diagnosis) -> None:
    _print_figures(
        "Telling the topics apart (1 is best)",
        [
            ("λ", _bracket(found.condition), "the most that one word can move a share, times n"),
            (
                f"λ_{found.delta:g}",
                _bracket(found.biased_condition),
                f"the same, if shares may be biased by {found.delta:g}",
            ),
            ("κ", f"at least {_at_least(found.kappa)}", "how alike two different mixtures can be"),
            (
                f"κ, {found.topics_per_document} topics",
                f"at least {_at_least(found.restricted_kappa)}",
                "the same, among that many topics",
            ),
        ],
    )
    if found.least_anchor_probability is None:
        print("\nThe 2012 theorem's constants are unknown: killick did not learn these topics.")
        return
    _print_figures(
        "Learning the topics (the 2012 theorem's constants)",
        [
            ("p", f"{found.least_anchor_probability:.3g}", "the weakest anchor; more is better"),
            ("cond(R)", f"{found.cooccurrence_condition:.3g}", "large if topics go together"),
            ("imbalance", f"{found.imbalance:.3g}", "the largest share over the smallest"),
        ],
    )


def _print_worst(found: Diagnosis, count: int) -> None:
    names = {topic.id: terminal.printable(topic.name) for topic in found.topics}
    print("\nThe worst-conditioned topics")
    for topic in found.topics[:count]:
        print(
            f"  {topic.id} ({names[topic.id]}): λ {_bracket(topic.condition)}, "
            f"{topic.guaranteed_words:,.0f} words for the guarantee"
        )
        for id_, weight in topic.confused_with:
            print(f"      confused with {id_} ({names[id_]}), weight {weight:.2f}")


@click.command()
@arguments.model
@click.option(
    "--accuracy", default=0.1, help="The error that is acceptable in each of a document's shares."
)
@click.option(
    "--confidence",
    default=0.95,
    help="The probability with which all of a document's shares should be that accurate.",
)
@click.option(
    "--delta", default=0.1, help="The bias in each share that the second condition number allows."
)
@click.option(
    "--topics-per-document",
    default=5,
    help="The number of topics in one document that the restricted condition number κ assumes.",
)
@click.option(
    "--tolerance",
    default=INVERSE_DEFAULTS.tolerance,
    help="The relative gap that is allowed between the two bounds on the condition number λ.",
)
@click.option(
    "--worst", type=arguments.COUNT, default=5, help="The number of easily confused topics to list."
)
@arguments.destination(
    "Save the model with its inverse matrix, so that `killick infer --bounds` need "
    "not find it again. The file may be MODEL itself.",
    required=False,
)
@arguments.as_json
@arguments.threads
def diagnose(
    model_path: Path,
    worst: int,
    destination: Path | None,
    as_json: bool,
    n_jobs: int,
    **settings: Any,
) -> None:
    """Say how well the topics can be told apart.

    It gives the number of words that a document needs for its shares to be accurate, and lists the
    topics that are most easily confused with others, which you may want to merge.

    Example:

    \b
        killick diagnose tickets.killick --accuracy 0.05
    """
    if destination:
        output.check_destination(destination, [], output_kinds.MODEL)
    lock = changing(destination) if destination else nullcontext()
    with lock, loading.model(model_path, n_jobs) as model:
        found = diagnosis.diagnose(model, **settings)
        if destination:
            delta = found.delta if math.isinf(found.condition[0]) else 0
            inverse = model.prepared.inverse(model.workers(), delta, settings["tolerance"])
            model.core.with_inverse(inverse).save(destination)
    if as_json:
        # JSON has no infinity.
        plain = json.loads(json.dumps(dataclasses.asdict(found)), parse_constant=lambda _: None)
        terminal.print_json(plain)
        return
    _print_lengths(found)
    _print_conditions(found)
    _print_worst(found, worst)
