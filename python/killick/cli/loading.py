"""Opens a command's model and its documents, and shows the progress of the work on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base.resources import Resources
from killick.cli import terminal
from killick.cli.inputs import Inputs, Opened


def at_level(path: Path, level: str | None) -> FittedModel:
    loaded = FittedModel(_core.Model.load(path))
    return loaded.parent_level() if level == "parents" else loaded


@contextmanager
def model(
    path: Path, n_jobs: int, memory: str | None = None, level: str | None = None
) -> Iterator[FittedModel]:
    loaded = at_level(path, level)
    with terminal.progress_bar() as progress:
        yield loaded.using(Resources(n_jobs, progress, memory))


@contextmanager
def model_and_documents(
    path: Path, inputs: Inputs, n_jobs: int, memory: str | None = None, level: str | None = None
) -> Iterator[tuple[FittedModel, Opened]]:
    with (
        model(path, n_jobs, memory, level) as fitted,
        inputs.open(fitted.resources.progress, fitted.core.word_count) as opened,
    ):
        yield fitted, opened
