"""What a report may show of its documents and of the model. All their text comes through here."""

from __future__ import annotations

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._analysis.collection import Collection, Column, category
from killick._analysis.examples import has_text, text_reader
from killick._analysis.fitted import FittedModel
from killick._data import containers
from killick._report import masking

_LONGEST_LABEL = 100
_SEARCHED_CHARACTERS = 5_000_000


def _word_totals(counted: _core.CountBatch) -> NDArray[np.float64]:
    counts, columns, _ = counted.to_csr()
    return np.bincount(columns, counts, counted.columns).astype(np.float64)


class Disclosure:
    """The documents and the model's words, as a page shows them.

    A word of the model is shown only if these documents hold it, outside of any masked address. So
    a model that also learned from other people's documents gives none of their words away.
    """

    def __init__(
        self, model: FittedModel, documents: Collection, counted: _core.CountBatch, masks: bool
    ) -> None:
        self.masks = masks
        self._model = model
        self._words = model.vocabulary
        self.original_text = text_reader(documents, counted, self._words)
        self._group_names = self._name_groups(documents.group)
        controls = [replace(one, name=self.masked(one.name)) for one in documents.covariates]
        self.documents = replace(documents, covariates=controls)
        if documents.group:
            groups = [*map(self.group_name, documents.group.values)]
            column = Column(self.masked(documents.group.name), groups)
            self.documents.group = column
        self._texts: dict[int, str] = {}
        self._parts: dict[int, list[int]] = defaultdict(list)
        for row, source in enumerate(documents.sources or ()):
            self._parts[source].append(row)
        totals = _word_totals(counted)
        learned_from = model.core.diagnostics()["documents"]
        self.has_foreign_model = learned_from > len(documents.ids) or not totals.all()
        """Whether the topics may have been learned from other documents too."""
        self._held = totals > self._totals_in_addresses()

    def masked(self, text: str) -> str:
        """Any text that came from the user."""
        return masking.mask(text) if self.masks else text

    def text(self, row: int) -> str:
        """A document's whole text, to be cut only afterwards."""
        if not self.masks:
            return self.original_text(row)
        if row not in self._texts:
            sources = self.documents.sources
            rows = self._parts[sources[row]] if sources else [row]
            parts = masking.mask_parts([*map(self.original_text, rows)])
            self._texts.update(zip(rows, parts, strict=True))
        return self._texts[row]

    def about(self, row: int) -> str:
        """A document's id, group and date."""
        documents = self.documents
        labels = [self.masked(documents.ids[row])]
        if documents.group:
            labels.append(documents.group.values[row])
        if documents.date:
            date = category(documents.date.values[row])
            # These digits were read as a date, so they are a Unix time and no phone number.
            labels.append(date if date.replace(".", "").isdecimal() else self.masked(date))
        return " · ".join(label[:_LONGEST_LABEL] for label in labels if label)

    def group_name(self, value: object) -> str:
        """Groups that differ have names that differ."""
        name = category(value)
        return self._group_names.get(name, name)

    def shows(self, column: int) -> bool:
        """Whether this word of the model may be shown."""
        word = self._words[column]
        return bool(self._held[column]) and self.masked(word) == word

    @property
    def shows_every_word(self) -> bool:
        """Whether each of the model's words is in these documents, outside of addresses."""
        return bool(self._held.all())

    def topic_names(self, core: _core.Model, top_words: Sequence[Sequence[str]]) -> list[str]:
        """A name that the fit made of what may not be shown is made again from these words."""
        names = []
        for id_, name, words in zip(core.ids, core.names, top_words, strict=True):
            is_chosen = id_ in core.seeds or any(e.endswith(f") to {name}") for e in core.edits)
            if is_chosen or self._may_show(name.removesuffix(f" #{id_}")):
                names.append(self.masked(name))
            else:
                names.append(" ".join(words[:3]) or "(top words absent)")
        return names

    def _may_show(self, name: str) -> bool:
        """A name is the model's words, or else phrases from the documents that it learned from."""
        known, held = self._known_and_held_words
        parts = set(name.split())
        if parts <= known:
            return parts <= held
        if {*name.casefold().replace(",", "").split()} & (known - held):
            return False
        phrases = name.casefold().split(", ")
        return not self.has_foreign_model or all(one in self._searched_text for one in phrases)

    @functools.cached_property
    def _known_and_held_words(self) -> tuple[set[str], set[str]]:
        held = itertools.compress(self._words, self._held.tolist())
        return {*" ".join(self._words).split()}, {*" ".join(held).split()}

    @functools.cached_property
    def _searched_text(self) -> str:
        texts, size = [], 0
        for row in range(len(self.documents.ids)):
            texts.append(" ".join(self.original_text(row).casefold().split()))
            if (size := size + len(texts[-1])) > _SEARCHED_CHARACTERS:
                break
        return "\n".join(texts)

    def _name_groups(self, column: Column | None) -> dict[str, str]:
        """Masked names are numbered, from the largest group."""
        sizes = Counter(map(category, column.values if column else ()))
        numbers, names = itertools.count(1), {}
        for name, _ in sizes.most_common():
            if (masked := self.masked(name)) != name:
                numbered = (f"{masked} #{number}" for number in numbers)
                names[name] = next(one for one in numbered if one not in sizes)
        return names

    def _totals_in_addresses(self) -> NDArray[np.float64] | float:
        """An older model has the halves of addresses as words, which no pattern could tell."""
        if not self.masks or not has_text(self.documents):
            return 0.0
        texts = [*filter(masking.may_hold_address, containers.each_text(self.documents.data))]
        if not texts:
            return 0.0
        with_them, without = (
            _word_totals(self._model.count_words(some))
            for some in (texts, [*map(masking.without_addresses, texts)])
        )
        return np.maximum(with_them - without, 0)
