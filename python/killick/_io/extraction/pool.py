"""Shares files among worker processes, so that a crash or a hang costs one file and not the run.

`multiprocessing` would run the caller's script again in each worker, or fork beside its threads,
and its pools do not survive the death of a worker.
"""

import json
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from killick._core import KillickError
from killick._io.extraction.content import Content
from killick._io.extraction.worker import LATE, OUT_OF_MEMORY, Job

# More would wait for the one process that reads the files and counts their words.
_MOST_WORKERS = 8
# How many finished texts may wait behind a slow file.
_MOST_WAITING = 64
# The worker finds its modules where this process does, and never in the folder that it reads.
# Python's own status for an error would be taken for LATE on Windows.
_START = (
    "import os, sys; sys.path[:] = sys.argv[1:]; sys.excepthook = lambda *_: os._exit(2); "
    "from killick._io.extraction.worker import serve; serve()"
)

# Ctrl-C is for this process, which then ends the workers.
if sys.platform == "win32":
    _OWN_GROUP = {
        "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    }
else:
    _OWN_GROUP: dict[str, Any] = {"process_group": 0}


@dataclass
class _Slot:
    name: Any
    content: Content | None


class _Workers:
    def __init__(self, most: int) -> None:
        self._most = min(most, _MOST_WORKERS)
        self._all: list[Any] = []
        self._idle: list[Any] = []
        self._answers: SimpleQueue[tuple[Any, bytes]] = SimpleQueue()
        self._slots: dict[Any, _Slot] = {}

    def _start(self) -> Any:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *(str(path) for path in sys.path if path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **_OWN_GROUP,
        )
        self._all.append(process)
        threading.Thread(target=self._listen, args=[process], daemon=True).start()
        return process

    def _listen(self, process: Any) -> None:
        """Each worker has a thread, since Windows cannot wait on several pipes."""
        with process.stdout as lines:
            while (line := lines.readline()).endswith(b"\n"):
                self._answers.put((process, line))
        self._answers.put((process, b""))

    def _end(self, process: Any) -> None:
        self._all.remove(process)
        process.kill()
        process.wait()
        with suppress(OSError):
            process.stdin.close()

    def give(self, job: Job, slot: _Slot) -> None:
        while not self._idle and len(self._all) >= self._most:
            self.collect()
        process = self._idle.pop() if self._idle else self._start()
        self._slots[process] = slot
        with suppress(OSError):  # `collect` finds out why.
            pickle.dump(job, process.stdin)
            process.stdin.flush()

    def _next_answer(self) -> tuple[Any, bytes]:
        while True:  # On Windows, Ctrl-C is noticed only between waits.
            with suppress(Empty):
                return self._answers.get(timeout=0.2)

    def collect(self) -> None:
        """Waits until some worker has answered or ended."""
        process, line = self._next_answer()
        slot = self._slots.pop(process, None)
        if line:
            if isinstance(answer := json.loads(line), str):
                raise KillickError(f"a library for reading documents is missing: {answer}")
            content = Content(*answer)
            self._idle.append(process)
        else:
            is_late = process.wait() == LATE
            self._end(process)
            problem = "over the limit of time" if is_late else f"{OUT_OF_MEMORY}, or damaged"
            content = Content(problem=problem)
        if slot:
            slot.content = content
        else:  # Something else ended it between jobs.
            self._idle.remove(process)

    def close(self) -> None:
        for process in [*self._all]:
            self._end(process)


def extract_all(
    items: Iterable[tuple[Any, Job | Content]], processes: int
) -> Generator[tuple[Any, Content], None, None]:
    """Each name with its job's result, in order. What is `Content` already passes through."""
    workers = _Workers(processes)
    waiting: deque[_Slot] = deque()

    def finished(most_waiting: int) -> Iterator[tuple[Any, Content]]:
        while waiting:
            if (content := waiting[0].content) is not None:
                yield waiting.popleft().name, content
            elif len(waiting) > most_waiting:
                workers.collect()
            else:
                return

    try:
        for name, item in items:
            if isinstance(item, Job):
                waiting.append(_Slot(name, None))
                workers.give(item, waiting[-1])
            elif waiting:
                waiting.append(_Slot(name, item))
            else:
                yield name, item
                continue
            yield from finished(_MOST_WAITING)
        yield from finished(0)
    finally:
        workers.close()
