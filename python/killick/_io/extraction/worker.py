"""The process that extracts text. It takes pickled jobs, and answers each with a line of JSON."""

import importlib
import json
import pickle
import resource
import signal
import sys
from typing import NamedTuple

from killick._io.extraction.content import DAMAGED, Content, UnreadError

MAX_MEMORY = 1 << 30
# Processor time, so that a busy machine reads the same files. Real files need about a tenth.
FREE_SECONDS, SECONDS_PER_MEGABYTE = 5, 10

OUT_OF_MEMORY = "over the limit of memory"


class Job(NamedTuple):
    extractor: str
    """The name of a module beside this one, with a function `extract`."""
    data: bytes
    encoding: str | None


def _limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > MAX_MEMORY:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))


def _answer(job: Job) -> Content:
    extract = importlib.import_module(f"killick._io.extraction.{job.extractor}").extract
    # The signal has no handler, so it ends the process even inside a native library.
    signal.setitimer(signal.ITIMER_PROF, FREE_SECONDS + SECONDS_PER_MEGABYTE * len(job.data) / 1e6)
    try:
        content: Content = extract(job.data, job.encoding)
    except UnreadError as error:
        return Content(problem=str(error))
    except MemoryError:
        return Content(problem=OUT_OF_MEMORY)
    except Exception:  # Each library has errors of its own.
        return Content(problem=DAMAGED)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return content


def serve() -> None:
    _limit_memory()
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    while True:  # Until the pool ends this process, or its input ends.
        try:
            answer: object = _answer(pickle.load(sys.stdin.buffer))
        except ImportError as error:
            answer = str(error)
        print(json.dumps(answer), flush=True)
