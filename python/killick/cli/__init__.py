"""The `killick` command."""

import io
import signal
import sys
import warnings
from typing import NoReturn

import click

from killick import __version__, terminal
from killick._core import KillickError
from killick.cli import diagnose, fit, infer, show, simulate


@click.group(
    commands=[
        fit.demo,
        fit.fit,
        show.topics,
        infer.infer,
        show.evaluate,
        diagnose.diagnose,
        simulate.simulate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="killick")
def killick() -> None:
    """Find the topics of a pile of documents, and how much of each is in each document.

    An INPUT is a text file with one document a line, a CSV or TSV table, a folder of text files, or
    a SciPy .npz matrix of counts. Text may be compressed with gzip, bzip2 or xz.
    """


def _fail(message: str, status: int = 1) -> NoReturn:
    terminal.note(f"killick: {message}")
    sys.exit(status)


def main() -> None:
    # A request to stop then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not isinstance(sys.stdout, io.TextIOWrapper):
        _fail("standard output is closed")
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: terminal.note(f"warning: {message}")
    try:
        killick(prog_name="killick", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except KillickError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename or 'output'}: {error.strerror}")
    except MemoryError:
        _fail("out of memory; use fewer topics, words (--max-words) or documents")
