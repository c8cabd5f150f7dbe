"""A line in a Jupyter cell that shows how far long work has come."""

import functools
import sys
import threading
import time
from typing import Any

_SECONDS_BEFORE_SHOWN = 1.5
_SECONDS_BETWEEN_UPDATES = 0.25


class CellProgress:
    """It appears once a cell's work has lasted a while, and goes when the cell ends."""

    def __init__(self, shell: Any) -> None:
        self._line: Any = None
        self._due: float | None = None
        shell.events.register("post_run_cell", self._clear)

    def __call__(self, stage: str, fraction: float) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + _SECONDS_BEFORE_SHOWN
        if now < self._due:
            return
        from IPython.display import display

        self._due = now + _SECONDS_BETWEEN_UPDATES
        shown = {
            "text/plain": f"{stage} {fraction:.0%}",
            "text/html": f'<progress value="{fraction:.3f}"></progress> {stage}',
        }
        if self._line is None:
            self._line = display(shown, raw=True, display_id=True)
        else:
            self._line.update(shown, raw=True)

    def _clear(self, _result: object) -> None:
        if self._line is not None:
            self._line.update({"text/plain": ""}, raw=True)
        self._line = self._due = None


_progress_of = functools.cache(CellProgress)


def in_notebook() -> CellProgress | None:
    """None anywhere else."""
    if "ipykernel" not in sys.modules or threading.current_thread() is not threading.main_thread():
        return None
    shell = sys.modules["IPython"].get_ipython()
    return _progress_of(shell) if hasattr(shell, "kernel") else None
