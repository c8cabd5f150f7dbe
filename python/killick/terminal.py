"""What the command shows a person. Results go to standard output and all else to standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from killick.results import Topic


def printable(text: str) -> str:
    """Keeps control characters in the user's words and file names from reaching the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """One bar that shows the present stage. It is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, fraction: None
        return
    from rich import progress
    from rich.console import Console

    columns = "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
    with progress.Progress(
        *columns,
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("starting", total=1)
        # A bar that reached its end would stop its clock, so none quite does.
        yield lambda stage, fraction: display.update(
            task, description=f"{stage:16}", completed=min(fraction, 0.999)
        )


def print_topics(topics: Sequence[Topic]) -> None:
    rows = [
        (
            str(topic.id),
            f"{topic.share:.1%}",
            printable(topic.anchor or ""),
            printable(" ".join(topic.words)),
        )
        for topic in topics
    ]
    if not sys.stdout.isatty():
        # Unwrapped lines suit grep and diff.
        width = max(len("anchor"), *(len(row[2]) for row in rows))
        for id_, share, anchor, words in [("id", "share", "anchor", "words"), *rows]:
            print(f"{id_:>4}  {share:>6}  {anchor:{width}}  {words}")
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        Column("id", justify="right", style="dim"),
        Column("share", justify="right"),
        Column("anchor", style="bold", overflow="fold"),
        Column("words", overflow="fold"),
        box=None,
    )
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
