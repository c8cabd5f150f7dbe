"""Corpora whose truth is known."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core
from killick._base import checks
from killick._core import KillickError
from killick._data import corpus
from killick._model import TopicModel

PROPORTIONS = tuple(_core.Proportions.__members__)
_GROUPED = ("logistic-normal", "pachinko")


@dataclass(frozen=True, eq=False)
class Simulation:
    counts: Any
    """A SciPy sparse matrix, documents x words."""
    proportions: NDArray[np.float64]
    """The truth, documents x topics."""


def planted_model(
    topics: int = 20,
    words: int = 2000,
    *,
    anchor_probability: float = 0.02,
    concentration: float = 0.1,
    seed: int = 0,
) -> TopicModel:
    """Word j is topic j's anchor, and the rest is a Dirichlet draw with that `concentration`."""
    return TopicModel._wrapping(
        _core.plant_topics(
            checks.whole("topics", topics, 1),
            checks.whole("words", words, 1),
            checks.number("anchor_probability", anchor_probability),
            checks.number("concentration", concentration),
            checks.seed(seed),
        )
    )


def hard_model(topics: int = 20, words: int = 2000, *, seed: int = 0) -> TopicModel:
    """The 2016 paper's hard instance: each topic is uniform on a random half of the words."""
    sizes = checks.whole("topics", topics, 1), checks.whole("words", words, 1)
    return TopicModel._wrapping(_core.plant_hard_topics(*sizes, checks.seed(seed)))


def simulate(
    model: TopicModel,
    documents: int | None = None,
    length: int = 200,
    *,
    proportions: str | ArrayLike = "sparse",
    topics_per_document: int | None = None,
    groups: int | None = None,
    correlation: float | None = None,
    seed: int = 0,
) -> Simulation:
    """Draws documents of `length` words from the model's topics, 1,000 unless told.

    `proportions` names a distribution (docs/simulation.md lists them), or has a row for each
    document.
    """
    if not isinstance(model, TopicModel):
        raise KillickError("simulate takes a TopicModel, such as killick.planted_model() makes")
    options = _core.SimulateOptions()
    options.length = checks.whole("length", length, 1)
    options.seed = checks.seed(seed)
    kind = (
        checks.one_of("proportions", proportions, PROPORTIONS)
        if isinstance(proportions, str)
        else ""
    )
    for name, value, kinds in [
        ("topics_per_document", topics_per_document, ("sparse", "even", "dirichlet", *_GROUPED)),
        ("groups", groups, _GROUPED),
        ("correlation", correlation, _GROUPED[:1]),
    ]:
        if value is None:
            continue
        if kind not in kinds:
            raise KillickError(f"{name} is only for the proportions {', '.join(kinds)}")
        number = (
            checks.number(name, value) if name == "correlation" else checks.whole(name, value, 1)
        )
        setattr(options, name, number)
    if kind:
        options.proportions = _core.Proportions[kind]
        if documents is not None:
            options.documents = checks.whole("documents", documents, 1)
        drawn, truth = _core.simulate(model._model, options, model._fitted.workers())
    else:
        given = np.ascontiguousarray(proportions, dtype=float)
        if given.ndim != 2 or documents not in (None, len(given)):
            raise KillickError("proportions must be a name, or have one row for each document")
        drawn = _core.draw_documents(
            model._model, given, options.length, options.seed, model._fitted.workers()
        )
        truth = given / given.sum(axis=1, keepdims=True)
    return Simulation(corpus.to_matrix(drawn, model._model.word_count), truth)
