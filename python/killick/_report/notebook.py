"""The table of topics that a notebook shows for a model."""

from collections.abc import Iterable
from html import escape

from killick._results import Topic


def _row(tag: str, cells: Iterable[str]) -> str:
    # A notebook would otherwise set the text between two dollar signs as mathematics.
    texts = (escape(cell).replace("$", "<span>$</span>") for cell in cells)
    inner = "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts)
    return f"<tr>{inner}</tr>"


def table_of(topics: Iterable[Topic]) -> str:
    head = _row("th", ("id", "name", "share", "anchor", "words"))
    body = "".join(
        _row("td", (str(t.id), t.name, f"{t.share:.1%}", t.anchor or "", ", ".join(t.words)))
        for t in topics
    )
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead>{head}</thead>'
        f"<tbody>{body}</tbody></table>"
    )
