"""What scikit-learn expects of a transformer, without the second that importing it takes."""

from __future__ import annotations

import functools
import inspect
import sys
from typing import Any, Literal, Self

from killick._base import checks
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


class Transformer:
    """Its settings are the arguments of __init__, which stores each under its own name."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise KillickError(f"{type(self).__name__} has no setting named {min(unknown)!r}")
        vars(self).update(params)
        return self

    def set_output(
        self, *, transform: Literal["default", "pandas", "polars"] | None = None
    ) -> Self:
        """Makes `transform` and `fit_transform` return a data frame."""
        if transform is not None:
            kind = checks.one_of("transform", transform, ("default", "pandas", "polars"))
            # The name that sklearn.clone copies.
            self._sklearn_output_config = {"transform": kind}
        return self

    def _as_output(self, values: Any, columns: list[str], data: Any) -> Any:
        sklearn = sys.modules.get("sklearn")
        kind = sklearn.get_config()["transform_output"] if sklearn else "default"
        kind = getattr(self, "_sklearn_output_config", {}).get("transform", kind)
        if kind == "pandas":
            import pandas

            index = data.index if isinstance(data, pandas.Series | pandas.DataFrame) else None
            return pandas.DataFrame(values, index, columns, copy=False)
        if kind == "polars":
            import polars

            return polars.DataFrame(values, columns, orient="row")
        return values

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(),
            input_tags=InputTags(sparse=True, string=True, positive_only=True),
        )

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if name == "n_components" or repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"
