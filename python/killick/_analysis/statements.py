"""What every comparison says of its method and what it warns of."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from killick._analysis.collection import Collection
from killick._analysis.least_squares import Problem
from killick._analysis.listing import first_few
from killick._analysis.sample import Sample
from killick._results import warn

WEIGHTS = {
    "documents": "Each document counts equally",
    "tokens": "Each document counts by its number of known words",
    "clusters": "Each cluster counts equally, and its documents by their numbers of known words",
}
_ESTIMATE = "a linear estimate that is unbiased at any document length (Arora et al., 2016)"
ESTIMATOR = f"Shares are means of {_ESTIMATE}"
REGRESSION = f"The figures are from least squares on {_ESTIMATE}"

FEW_CLUSTERS = 10
# Below this, a tenth of a change in a topic would be put down to others.
_LEAST_RESOLUTION = 0.9
# Duplicates of one text that make up this part of the documents are most of their uncertainty.
_MOST_DUPLICATED = 0.05


def of_clusters(problem: Problem, documents: Collection, sample: Sample) -> str:
    if documents.cluster:
        clustering = f"Documents with the same {documents.cluster.name} are one cluster"
    elif documents.sources:
        clustering = "The parts of a document are one cluster"
    else:
        clustering = "Documents are independent"
    if problem.observed.has_duplicates:
        clustering += ", but the duplicates of a text are one piece of evidence"
    count = sample.documents(sample.usable)
    return f"{clustering}: {count:,} documents in {problem.observed.clusters:,} clusters"


def of_method(problem: Problem, documents: Collection, sample: Sample, weight: str) -> list[str]:
    """Sentences on the weights, the clusters and the intervals."""
    less = ", less its share of dropped topics" if problem.model.core.dropped_ids else ""
    return [
        WEIGHTS[weight] + less,
        of_clusters(problem, documents, sample),
        f"The {100 * problem.confidence:g}% intervals use CR2 errors and Satterthwaite's degrees "
        "of freedom, and take the topics as given",
    ]


def paragraph(sentences: Iterable[str], left_out: Mapping[str, int]) -> str:
    counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    last = [f"Documents left out: {counts}"] if left_out else []
    return ". ".join([*sentences, *last]) + "."


def has_few_clusters(freedom: float) -> bool:
    return freedom + 1.001 < FEW_CLUSTERS


def of_few_clusters(where: str) -> str:
    return (
        f"there are few clusters {where}, so those intervals are rough; a sound "
        f"interval needs about {FEW_CLUSTERS} independent clusters of similar size"
    )


def warnings_about(problem: Problem, sample: Sample) -> list[str]:
    """Warnings of duplicates, and of topics that are nearly the same."""
    warnings = []
    repeats = problem.observed.most_repeats
    if repeats > max(FEW_CLUSTERS, _MOST_DUPLICATED * sample.usable.sum()):
        warnings.append(
            f"one text comes {repeats:,} times, which makes the intervals wide; if it is a form "
            "letter or spam, remove it"
        )
    ids, resolution = problem.model.core.ids, problem.estimates.core.resolution()
    if alike := [str(ids[j]) for j in problem.places if resolution[j] < _LEAST_RESOLUTION]:
        warnings.append(
            f"words can hardly tell topics {first_few(alike)} from others, so what they share is "
            "divided in the same ratio in every group; merging topics that are alike would help"
        )
    return warnings


def give_warnings(
    warnings: Iterable[str], left_out: Mapping[str, int], documents: Collection
) -> None:
    """As Python's warnings."""
    for column in filter(None, (documents.group, documents.date, *documents.covariates)):
        if count := left_out.get(f"with no {column.name}"):
            warn(f"{count:,} documents have no {column.name}, and were left out")
    for message in warnings:
        warn(message)
