"""Corpora whose truth is known."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core
from killick._base import checks
from killick._base.public import public
from killick._core import KillickError
from killick._data import matrices
from killick._model import TopicModel

PROPORTIONS = tuple(_core.Proportions.__members__)
_GROUPED = ("logistic-normal", "pachinko")


@public
@dataclass(frozen=True, eq=False)
class Simulation:
    """Documents that `simulate` drew, with their true topic proportions.

    Attributes
    ----------
    counts : scipy.sparse.csr_matrix of shape (documents, words)
        How often each word is in each document.
    proportions : ndarray of shape (documents, topics)
        The proportions from which each document was drawn.
    """

    counts: Any
    proportions: NDArray[np.float64]


def planted_model(
    topics: int = 20,
    words: int = 2000,
    *,
    anchor_probability: float = 0.02,
    concentration: float = 0.1,
    seed: int = 0,
) -> TopicModel:
    """Make a model of random topics, each of which has an anchor word.

    Parameters
    ----------
    topics : int, default=20
        The number of topics.
    words : int, default=2000
        The size of the vocabulary. Word j is the anchor of topic j.
    anchor_probability : float, default=0.02
        The probability of each anchor in its topic. With 0 there are no anchors.
    concentration : float, default=0.1
        The parameter of the symmetric Dirichlet distribution from which the rest of each topic is
        drawn. More makes the topics more alike.
    seed : int, default=0
        The random seed.

    Returns
    -------
    TopicModel
        A model to give to `simulate`, and to compare a fit with.
    """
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
    """Make the 2016 paper's hard instance: each topic is uniform on a random half of the words.

    Parameters
    ----------
    topics : int, default=20
        The number of topics.
    words : int, default=2000
        The size of the vocabulary.
    seed : int, default=0
        The random seed.

    Returns
    -------
    TopicModel
        A model to give to `simulate`.
    """
    sizes = checks.whole("topics", topics, 1), checks.whole("words", words, 1)
    return TopicModel._wrapping(_core.plant_hard_topics(*sizes, checks.seed(seed)))


def _check_is_for(option: str, kind: str, kinds: tuple[str, ...]) -> None:
    if kind not in kinds:
        raise KillickError(f"{option} is only for the proportions {', '.join(kinds)}")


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
    """Draw documents from a model's topics, so that a method can be scored against the truth.

    A seed gives the same documents on any number of threads, and asking for more only adds to their
    end.

    Parameters
    ----------
    model : TopicModel
        The topics, from `planted_model`, `hard_model` or a fit.
    documents : int, optional
        The number of documents. The default is 1,000, or the number of rows of `proportions`.
    length : int, default=200
        The number of words in each document.
    proportions : str or array-like of shape (documents, topics), default="sparse"
        Each document's proportions, or the way to draw them. Here k is the number of topics, and r
        is `topics_per_document`.

        - "sparse" gives r random topics random weights, and "even" gives them equal weights.
        - "single" is one random topic.
        - "dirichlet" is a Dirichlet draw with α = r/k, and "prior" is one with the model's α.
        - "logistic-normal" is the softmax of normal scores, which are correlated within a group of
          topics.
        - "pachinko" is a Dirichlet draw over groups of topics, and then one within each group.
    topics_per_document : int, optional
        The number of topics in a document, exactly or roughly. The default is 5.
    groups : int, optional
        The number of groups of topics, for "logistic-normal" and "pachinko". Topic j is in group j
        mod `groups`. The default is about the square root of k.
    correlation : float, optional
        The correlation within a group, for "logistic-normal". The default is 0.5.
    seed : int, default=0
        The random seed.

    Returns
    -------
    Simulation
        The counts and the true proportions.

    Examples
    --------
    >>> import killick
    >>> model = killick.planted_model(topics=10, words=500)
    >>> drawn = killick.simulate(model, documents=50, length=1000)
    >>> bool(abs(model.transform(drawn.counts) - drawn.proportions).max() < 0.1)
    True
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
    if topics_per_document is not None:
        _check_is_for("topics_per_document", kind, ("sparse", "even", "dirichlet", *_GROUPED))
        options.topics_per_document = checks.whole("topics_per_document", topics_per_document, 1)
    if groups is not None:
        _check_is_for("groups", kind, _GROUPED)
        options.groups = checks.whole("groups", groups, 1)
    if correlation is not None:
        _check_is_for("correlation", kind, ("logistic-normal",))
        options.correlation = checks.number("correlation", correlation)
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
    return Simulation(matrices.to_matrix(drawn, model._model.word_count), truth)
