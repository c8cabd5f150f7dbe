"""Topics from elsewhere, as a model of the core."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core
from killick._core import KillickError
from killick._text.tokeniser import Tokeniser


def learned_prior(alpha: ArrayLike) -> NDArray[np.float64]:
    """Another tool's alpha, in which a topic with no tokens may have been driven to zero."""
    prior = np.asarray(alpha, dtype=float)
    return np.where((prior >= 0) & (prior < _core.LEAST_PRIOR), _core.LEAST_PRIOR, prior)


def wrap_topics(
    components: ArrayLike, words: Sequence[str], alpha: ArrayLike | None
) -> _core.Model:
    topics = np.asarray(components, dtype=float)
    if topics.ndim != 2 or topics.size == 0:
        raise KillickError(f"the topics must be a k x V matrix, not of shape {topics.shape}")
    # Weights of any size then fit in single precision, and a power of 2 rounds nothing.
    exponents = np.frexp(np.abs(topics).max(axis=1, keepdims=True))[1]
    topics = np.ldexp(topics, np.where(np.abs(exponents) > 40, -exponents, 0))
    prior = np.asarray([] if alpha is None else alpha, dtype=float)
    if prior.ndim == 0:
        prior = np.full(len(topics), prior)
    return _core.Model.from_topics(
        np.ascontiguousarray(topics, dtype=np.float32), words, prior.ravel().tolist()
    )


def with_source(
    model: _core.Model,
    tokeniser: Tokeniser | None,
    stop_words: Sequence[str] = (),
    variational: ArrayLike | None = None,
    sizes: ArrayLike | None = None,
) -> _core.Model:
    """Adds what the source says beyond its topics. `sizes` are the topics' numbers of tokens."""
    weights = np.ascontiguousarray([[]] if variational is None else variational, np.float32)
    tokens = np.maximum(np.asarray([] if sizes is None else sizes, float), 0)
    shares = (tokens / tokens.sum()).tolist() if tokens.sum() > 0 else []
    return model.with_source(tokeniser.to_json() if tokeniser else "", stop_words, weights, shares)
