"""Checks a request for proportions, and keeps what it prepared for the next one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypedDict

import numpy as np

from killick import _core
from killick._base import checks
from killick._results import Inference, Inverse, warn

METHODS = tuple(_core.Method.__members__)
THRESHOLDS = tuple(_core.Threshold.__members__)
BOUNDS = tuple(_core.Bound.__members__)
INVERSE_DEFAULTS = _core.InverseOptions()

LIKELIHOOD_METHODS = tuple(
    method.name for method in _core.Method if _core.method_takes(method, "tolerance")
)
_KEPT_INVERSES = 3

Bound = Literal["repeats", "theorem"]


class Options(TypedDict, total=False):
    """The options of the methods, which `TopicModel.infer` describes."""

    bound: Bound
    delta: float
    threshold: Literal["practical", "theorem", "none"]
    top: int | None
    normalise: bool
    tolerance: float
    max_iterations: int
    seed: int
    burn_in: int
    samples: int


# How each option's value becomes the engine's type. The engine knows which method takes which.
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "bound": lambda value: _core.Bound[checks.one_of("bound", value, BOUNDS)],
    "threshold": lambda value: _core.Threshold[checks.one_of("threshold", value, THRESHOLDS)],
    "top": lambda value: checks.whole("top", value, 1),
    "normalise": bool,
    "tolerance": lambda value: checks.chance("tolerance", value),
    "max_iterations": lambda value: checks.whole("max_iterations", value, 1),
    "seed": checks.seed,
    "burn_in": lambda value: checks.whole("burn_in", value, 0),
    "samples": lambda value: checks.whole("samples", value, 1),
}


class Request:
    """What is to be inferred, checked before any document is read."""

    def __init__(
        self,
        method: str = "auto",
        confidence: float | None = None,
        standard_errors: bool = False,
        **options: Any,
    ) -> None:
        self.options = _core.InferOptions()
        self.options.method = _core.Method[checks.one_of("method", method, METHODS)]
        self.options.standard_errors = bool(standard_errors)
        if confidence is not None:
            self.options.confidence = checks.chance("confidence", confidence)
        given = {name: value for name, value in options.items() if value is not None}
        for name in given:
            checks.one_of("an option", name, [*Options.__annotations__])
        self.options.check_given([*given])
        self.delta = checks.number("delta", given.pop("delta", 0))
        self.options.inverse.delta = self.delta
        for name, value in given.items():
            setattr(self.options, name, _CONVERSIONS[name](value))
        names = "method", "confidence", "standard_errors", *_CONVERSIONS
        self.key = self.delta, *(getattr(self.options, name) for name in names)


def certificate_of(inverse: _core.Inverse) -> Inverse:
    return Inverse(
        matrix=inverse.matrix(),
        lower=np.array(inverse.lower),
        upper=np.array(inverse.upper),
        witnesses=inverse.witnesses(),
        delta=inverse.delta,
        bias=inverse.bias,
        converged=inverse.converged,
    )


class Prepared:
    """One model's latest inverses and estimator. What it keeps never changes an answer."""

    def __init__(self, model: _core.Model) -> None:
        self._model, self._ids = model, model.ids
        self._inverses: dict[tuple[float, float, int], _core.Inverse] = {}
        self._latest: tuple[object, _core.Inferrer] | None = None

    def inverse(
        self,
        workers: _core.Workers,
        delta: float,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
        max_iterations: int = INVERSE_DEFAULTS.max_iterations,
    ) -> _core.Inverse:
        options = _core.InverseOptions()
        options.delta = checks.number("delta", delta)
        options.tolerance = checks.number("tolerance", tolerance)
        options.max_iterations = checks.whole("max_iterations", max_iterations, 1)
        stored = self._model.stored_inverse()
        if stored and stored.meets(options):
            return stored
        key = options.delta, options.tolerance, options.max_iterations
        found = self._inverses.get(key) or _core.invert(self._model, options, workers)
        latest = [*self._inverses.items(), (key, found)][-_KEPT_INVERSES:]
        self._inverses = dict(latest)  # A new one, since another thread may be reading the old.
        if not found.converged:
            gap = np.max(np.divide(found.upper, np.maximum(found.lower, 1e-300))) - 1
            warn(
                f"the inverse's solver stopped after {max_iterations:,} iterations, and a row may "
                f"be {gap:.2%} too large; its bounds still hold"
            )
        return found

    def infer(
        self, request: Request, documents: _core.CountBatch, workers: _core.Workers
    ) -> Inference:
        options, latest = request.options, self._latest
        if latest is None or latest[0] != request.key:
            # With dropped topics the core finds an inverse of its own, which covers them too.
            wanted = options.needs_inverse() and not self._model.dropped_ids
            inverse = self.inverse(workers, request.delta) if wanted else None
            latest = request.key, _core.Inferrer(self._model, options, workers, inverse)
            self._latest = latest
        result = latest[1].infer(documents, workers)
        converged = result.converged().astype(bool)
        if not converged.all():
            warn(
                f"{np.count_nonzero(~converged):,} documents did not pass the optimality test and "
                "keep their best proportions so far; raise max_iterations or tolerance"
            )
        if result.weighted:
            warn("some counts are fractions, for which intervals and standard errors do not hold")
        if request.delta >= 0.5:
            warn("with a delta of 0.5 or more the inverse is a constant, and says nothing")
        bounded = options.confidence > 0
        return Inference(
            proportions=result.proportions(),
            _ids=self._ids,
            tokens=result.tokens(),
            status=result.status(),
            dropped=result.dropped(),
            converged=converged,
            low=result.low() if bounded else None,
            high=result.high() if bounded else None,
            misfit=result.misfit().astype(bool) if bounded else None,
            standard_errors=result.standard_errors() if options.standard_errors else None,
        )
