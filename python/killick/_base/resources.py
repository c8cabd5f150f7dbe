"""What a job may use of the machine. None of it changes a result."""

import os
from collections.abc import Callable
from typing import NamedTuple

from killick import _core
from killick._base import budget, checks, notebook_progress

PathName = str | os.PathLike[str]
Progress = Callable[[str, float], None]


class Resources(NamedTuple):
    """The settings of `TopicModel` that have these names. Each is checked when it is used."""

    n_jobs: int | None = -1
    progress: Progress | None = None
    memory: int | str | None = None
    work_dir: PathName | None = None

    @property
    def listener(self) -> Progress | None:
        return self.progress or notebook_progress.in_notebook()

    def workers(self) -> _core.Workers:
        return _core.Workers(checks.threads(self.n_jobs), self.listener)

    def storage(self) -> _core.Storage:
        return budget.storage(self.memory, self.work_dir)
