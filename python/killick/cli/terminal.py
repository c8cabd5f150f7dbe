"""What the command shows a person. Results go to standard output and all else to standard error."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from killick import _core
from killick._results import Boilerplate, TopicStability, topics_of
from killick.cli.flags import with_flags

_PASSAGES_SHOWN = 5


def printable(text: str) -> str:
    """Keeps control characters in the user's words and file names from reaching the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def note(*lines: str) -> None:
    for line in lines:
        print(printable(with_flags(line)), file=sys.stderr)


def note_rows(statuses: Counter[str]) -> None:
    counted = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    note(f"Wrote {statuses.total():,} rows: {counted}.")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1))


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


def print_table(rows: Sequence[Sequence[str]], texts: Collection[int]) -> None:
    """The first row is the header. Columns that are not among the texts are set to the right."""
    header, *body = rows = [[*map(printable, row)] for row in rows]
    if not sys.stdout.isatty():
        # Unwrapped lines suit grep and diff.
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (
                c.ljust(widths[i]) if i in texts else c.rjust(widths[i]) for i, c in enumerate(row)
            )
            print("  ".join(cells).rstrip())
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (
        Column(Text(name), justify="left" if i in texts else "right", overflow="fold")
        for i, name in enumerate(header)
    )
    table = Table(*columns, box=None)
    for row in body:
        table.add_row(*map(Text, row))
    Console().print(table)


def print_topics(
    model: _core.Model,
    returns: Sequence[TopicStability] | None = None,
    top: int = 10,
    with_parents: bool = True,
) -> None:
    """Each parent is followed by its topics, which are indented."""
    topics = topics_of(model, top)
    unfolds = with_parents and bool(model.parents)
    if unfolds:
        topics = [
            topic
            for parent in topics_of(_core.parent_model(model), top)
            for topic in (parent, *(child for child in topics if child.parent == parent.id))
        ]
    columns = {
        "id": [str(topic.id) for topic in topics],
        "share": [f"{topic.share:.1%}" for topic in topics],
    }
    if returns:
        returned = {one.id: f"{one.returned:.0%}" for one in returns}
        columns["returned"] = [returned.get(topic.id, "") for topic in topics]
    figures = len(columns)
    words = [" ".join(topic.words) for topic in topics]
    # A name that is just the first words needs no column.
    are_words = all(f"{w} ".startswith(f"{t.name} ") for t, w in zip(topics, words, strict=True))
    if unfolds or not are_words:
        columns["name"] = [f"  {t.name}" if unfolds and t.parent else t.name for t in topics]
    columns |= {"anchor": [topic.anchor or "" for topic in topics], "words": words}
    print_table([[*columns], *zip(*columns.values(), strict=True)], range(figures, len(columns)))


def boilerplate_summary(passages: Sequence[Boilerplate]) -> list[str]:
    """A line for each of the commonest passages."""
    if not passages:
        return []
    commonest = sorted(passages, key=lambda one: -one.documents)[:_PASSAGES_SHOWN]
    lines = ["Boilerplate left out:"]
    for one in commonest:
        quotation = f': "{one.quotation}"' if one.quotation else ""
        words = "1 word" if one.words == 1 else f"{one.words:,} words"
        lines.append(f"  a {one.kind} of {words}, from {one.documents:,} documents{quotation}")
    if rest := len(passages) - len(commonest):
        lines.append(f"  and {rest} more")
    return lines


def stability_summary(returns: Sequence[TopicStability]) -> str:
    stable = sum(one.verdict == "stable" for one in returns)
    fragile = ", ".join(str(one.id) for one in returns if one.verdict == "fragile")
    summary = f"{stable} of {len(returns)} topics return in at least three refits of four."
    if fragile:
        summary += f" These are fragile, and may be an accident of the sample: {fragile}."
    return summary
