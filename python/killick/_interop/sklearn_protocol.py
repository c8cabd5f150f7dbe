"""What scikit-learn expects of a transformer, without the second that importing it takes."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

from killick._core import KillickError


class NotFittedError(KillickError, AttributeError):
    def __reduce__(self) -> tuple[Any, ...]:
        return NotFittedError, self.args


@functools.cache
def _with_base(base: type) -> type[NotFittedError]:
    return type("NotFittedError", (NotFittedError, base), {})


def not_fitted() -> NotFittedError:
    """Also scikit-learn's error of that name, if a caller could be catching that."""
    theirs = sys.modules.get("sklearn.exceptions")
    kind = _with_base(theirs.NotFittedError) if theirs else NotFittedError
    return kind("this model has no topics yet; call fit first")


def as_output(values: Any, columns: Callable[[], Any], data: Any, kind: str | None) -> Any:
    """The values in that kind of container or, for None, in the one set in scikit-learn."""
    sklearn = sys.modules.get("sklearn")
    if kind is None and sklearn:
        kind = sklearn.get_config()["transform_output"]
    if kind == "pandas":
        import pandas

        index = data.index if isinstance(data, pandas.Series | pandas.DataFrame) else None
        return pandas.DataFrame(values, index, list(columns()), copy=False)
    if kind == "polars":
        import polars

        return polars.DataFrame(values, list(columns()), orient="row")
    return values


def check_input_features(given: Any, fitted_names: Any, fitted_count: int) -> None:
    """The messages are those that scikit-learn's checks look for."""
    if fitted_names is not None and list(given) != list(fitted_names):
        raise KillickError("input_features is not equal to feature_names_in_")
    if len(given) != fitted_count:
        raise KillickError(f"input_features should have length equal to {fitted_count}")


def tags() -> Any:
    from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

    return Tags(
        estimator_type=None,
        target_tags=TargetTags(required=False),
        transformer_tags=TransformerTags(),
        input_tags=InputTags(sparse=True, string=True, positive_only=True),
    )
