"""PySpark's daemon, with the libraries loaded before it forks its workers.

A worker collects garbage after each task. With these libraries in view of the collector, that takes
longer than the tests' small tasks do.
"""

import gc

import killick.spark  # noqa: F401
import pandas  # noqa: F401
from pyspark import daemon

if __name__ == "__main__":
    gc.freeze()
    daemon.manager()
