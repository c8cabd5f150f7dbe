"""Solves for the topics behind gensim's expElogbeta, the only part that it saves unpickled.

A topic's Dirichlet parameters λ are its expected counts plus the prior η, and gensim saves
E_w = exp(ψ(λ_w) - ψ(Σλ)). Given Σλ each λ_w follows, so Σλ is the root of one equation.

In single precision E_w underflows to zero once λ_w is under about 0.01, which the default η = 1/k
is from about 100 topics on. Such a word has next to no count in the topic, so its λ_w is η.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from killick._core import KillickError

Floats = NDArray[np.float64]

_LOG_UNDERFLOW = float(np.log(np.finfo(np.float32).smallest_subnormal))
# These bracket ln Σλ, and the grid on which ψ is inverted reaches past them.
_LOG_TOTALS = (-3, 30)
_LOG_GRID = (-7, 32, 20_000)
# The file does not hold η. A guess at it may decide this much of a topic's probability at most.
_MOST_GUESSED = 0.01


def topics_behind(name: str, variational: Floats, eta: float | None) -> Floats:
    """λ for each row. Without `eta`, it refuses a matrix in which too much has underflowed."""
    from scipy.optimize import brentq
    from scipy.special import digamma

    refusal = f"{name} is not gensim's expElogbeta, whose rows are not negative and sum to under 1"
    if variational.ndim != 2 or not variational.size or not (variational >= 0).all():
        raise KillickError(refusal)
    grid = np.linspace(*_LOG_GRID)
    digammas = digamma(np.exp(grid))

    def parameters(row: Floats, log_total: float) -> Floats:
        """Where a value underflowed, η, or the most that it can have been."""
        logs = np.log(row, out=np.full_like(row, _LOG_UNDERFLOW), where=row > 0)
        found: Floats = np.exp(np.interp(logs + digamma(np.exp(log_total)), digammas, grid))
        if eta is not None:
            found[row == 0] = np.minimum(found[row == 0], eta)
        return found

    def excess(log_total: float, row: Floats) -> float:
        return float(np.log(parameters(row, log_total).sum()) - log_total)

    if eta is not None and not eta > 0:
        raise KillickError("beta, which is gensim's eta, must be above 0")
    least, most = _LOG_TOTALS
    if not all(excess(least, row) > 0 > excess(most, row) for row in variational):
        raise KillickError(refusal)
    topics = np.array(
        [parameters(row, brentq(excess, least, most, (row,), 1e-6)) for row in variational]
    )
    guessed = topics.sum(axis=1, where=variational == 0) / topics.sum(axis=1)
    if eta is None and guessed.max() > _MOST_GUESSED:
        raise KillickError(
            f"{name}: gensim rounded its small values to zero (float32 underflow), so the topics "
            "cannot be found without the model's eta. Pass it as `beta`: it is "
            f"{1 / len(topics):g} unless you set it. Or use TopicModel.from_gensim"
        )
    return topics
