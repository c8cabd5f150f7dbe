"""The model's methods that lead from topics to answers. Each imports its work when it is called."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from killick import _core
from killick._fitted import FittedModel, PathName

if TYPE_CHECKING:
    from killick._analysis.effects import Effects
    from killick._results import Label
    from killick._text.splitting import Split


class AnsweringModel(FittedModel):
    def label(self, data: Any, *, min_evidence: float = _core.DEFAULT_MIN_EVIDENCE) -> list[Label]:
        """Each document's theme, with the words that show it or the reason why it has none."""
        from killick._analysis import labels

        return labels.label(self, data, min_evidence)

    def label_table(
        self,
        path: PathName,
        destination: PathName,
        text: str | int | None = None,
        *,
        min_evidence: float = _core.DEFAULT_MIN_EVIDENCE,
        encoding: str | None = None,
        format: str | None = None,
        **layout: Any,
    ) -> Counter[str]:
        """Writes the table with five more columns, and returns how many rows have each status.

        `layout` is `header`, `delimiter`, `quote` and `sheet`, as in `read_documents`.
        """
        import logging

        from killick._analysis import labels
        from killick._io.documents import Reader
        from killick._io.layout import TableOptions

        table = TableOptions(None if text is None else str(text), **layout)
        reader = Reader(table, format, encoding, on_note=logging.getLogger("killick").info)
        return labels.label_table(self, reader, Path(path), Path(destination), min_evidence)[0]

    def effects(
        self,
        data: Any,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        split: Split | None = None,
        topics: Iterable[int | str] | None = None,
        **options: Any,
    ) -> Effects:
        """Topic shares by group, over time or both, with intervals that respect clusters.

        `by`, `date` and `cluster` hold a value for each document or, like `text`, name a column of
        a data frame. Parts of one document are one cluster. The options are `weight`, `per`,
        `date_order`, `only`, `reference` and `confidence`; docs/effects.md describes them.
        """
        from killick._analysis import collection, effects

        if options.get("only") is not None:
            options["only"] = collection.several(options["only"])
        settings = effects.Settings(**options)
        documents = collection.gather(data, text, split, by, date, cluster)
        documents = collection.keep_groups(documents, settings.only, self)
        return effects.of_model(self, documents, settings, topics)

    def report(
        self,
        data: Any,
        path: PathName,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        split: Split | None = None,
        ids: Any = None,
        title: str | None = None,
        documents: int | None = None,
        stability: bool = True,
        mask: bool = True,
        **options: Any,
    ) -> None:
        """Writes one HTML file that works offline.

        Parameters
        ----------
        data, by, date, cluster, text, split, **options
            As in `effects`. With `only`, the page holds nothing of the other groups.
        path : str or path
            The file to write.
        ids : str or sequence, optional
            A column's name, or a name for each document. By default the documents are numbered.
        title : str, optional
            At the top of the page.
        documents : int, optional
            The most documents whose text the page may hold, quotations included.
        stability : bool
            Whether to say how reliably each topic returns. It costs about four fits.
        mask : bool
            Whether to mask e-mail addresses and phone, card and account numbers.
        """
        from killick._analysis import collection, effects
        from killick._report import page

        settings = page.Settings(title, documents, stability, effects.Settings(**options), mask)
        gathered = collection.gather(data, text, split, by, date, cluster, ids)
        page.write(self, gathered, settings, Path(path))

    def _repr_html_(self) -> str | None:
        if not hasattr(self, "_fitted"):
            return None

        def row(tag: str, cells: Iterable[str]) -> str:
            # A notebook would otherwise set the text between two dollar signs as mathematics.
            texts = (escape(cell).replace("$", "<span>$</span>") for cell in cells)
            inner = "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts)
            return f"<tr>{inner}</tr>"

        body = "".join(
            row("td", (str(t.id), t.name, f"{t.share:.1%}", t.anchor or "", ", ".join(t.words)))
            for t in self.topics()
        )
        head = row("th", ("id", "name", "share", "anchor", "words"))
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><thead>{head}</thead>'
            f"<tbody>{body}</tbody></table>"
        )
