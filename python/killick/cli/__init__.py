"""The `killick` command."""

import io
import signal
import sys
import warnings
from collections import Counter
from importlib import import_module
from typing import NoReturn

import click

from killick import __version__
from killick._core import KillickError
from killick.cli import terminal

# Each command's module and function. Only the one that runs is imported.
_COMMANDS = {
    "demo": "demo.demo",
    "fit": "fit.fit",
    "corpus": "corpus.corpus",
    "update": "update.update",
    "choose-k": "choose.choose_k",
    "topics": "topics.topics",
    "examples": "examples.examples",
    "stability": "stability.stability",
    "edit": "edit.edit",
    "split": "split.split",
    "label": "label.label",
    "effects": "effects.effects",
    "trends": "trends.trends",
    "regress": "regress.regress",
    "wording": "wording.wording",
    "markers": "markers.markers",
    "report": "report.report",
    "infer": "infer.infer",
    "evaluate": "evaluate.evaluate",
    "diagnose": "diagnose.diagnose",
    "simulate": "simulate.simulate",
    "import": "exchange.import_",
    "export": "exchange.export",
}


def _refuse_repeats(command: click.Command, context: click.Context, arguments: list[str]) -> None:
    """Click would keep an option's last value and drop the others without a word."""
    _, _, given = command.make_parser(context).parse_args([*arguments])
    for option, times in Counter(given).items():
        if times == 1 or not isinstance(option, click.Option) or option.multiple or option.is_flag:
            continue
        message = f"{' / '.join(option.opts)} takes one value, but was given {times} times"
        raise click.UsageError(message, context)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"killick.cli.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeats(command, click.Context(command, ctx, name), rest)
        return name, command, rest


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__, prog_name="killick")
def killick() -> None:
    """Find the topics of a pile of documents, and how much of each is in each document.

    An INPUT is text with one document a line, a table (CSV, TSV, xlsx, JSON or Parquet), a PDF,
    Word, HTML, eml or mbox file, a folder, a zip or tar archive, - for standard input, or counts
    (UCI, LDA-C, Matrix Market, npz, h5ad or 10x). It may be compressed with gzip, bzip2, xz or
    zstd. It may also be a folder that `killick corpus` wrote.

    Try `killick demo` first. `killick COMMAND --help` explains each command, with an example.
    """


def _fail(message: str, status: int = 1) -> NoReturn:
    terminal.note(f"killick: {message}")
    sys.exit(status)


def main() -> None:
    # A request to stop then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not isinstance(sys.stdout, io.TextIOWrapper):
        _fail("standard output is closed")
    # CSV ends its own lines, which Windows would end again.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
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
        _fail("out of memory; set a lower --memory, or use fewer topics or words (--max-words)")
