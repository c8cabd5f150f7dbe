"""The process that extracts text. It takes pickled jobs, and answers each with a line of JSON."""

import faulthandler
import importlib
import json
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from killick._core import confine_process
from killick._io.extraction.content import DAMAGED, Content, UnreadError

MAX_MEMORY = 1 << 30
# Processor time, so that a busy machine reads the same files. Real files need about a tenth.
FREE_SECONDS, SECONDS_PER_MEGABYTE = 5, 10
# Windows has no timer for processor time, so there the clock is allowed this much more.
_CLOCK_TIME_FACTOR = 4
LATE = 1 if sys.platform == "win32" else -signal.SIGPROF

OUT_OF_MEMORY = "over the limit of memory"


class Job(NamedTuple):
    extractor: str
    """The name of a module beside this one, with a function `extract`."""
    data: bytes
    encoding: str | None


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Ends the process with the status LATE, even inside a native library."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(_CLOCK_TIME_FACTOR * seconds, exit=True)
        yield
        faulthandler.cancel_dump_traceback_later()
    else:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)


def _answer(job: Job) -> Content:
    extract = importlib.import_module(f"killick._io.extraction.{job.extractor}").extract
    with _time_limit(FREE_SECONDS + SECONDS_PER_MEGABYTE * len(job.data) / 1e6):
        try:
            content: Content = extract(job.data, job.encoding)
        except UnreadError as error:
            return Content(problem=str(error))
        except MemoryError:
            return Content(problem=OUT_OF_MEMORY)
        except Exception:  # Each library has errors of its own.
            return Content(problem=DAMAGED)
    return content


def serve() -> None:
    confine_process(MAX_MEMORY)
    while True:  # Until the pool ends this process, or its input ends.
        try:
            answer: object = _answer(pickle.load(sys.stdin.buffer))
        except ImportError as error:
            answer = str(error)
        print(json.dumps(answer), flush=True)
