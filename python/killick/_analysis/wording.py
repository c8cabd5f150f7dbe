"""How groups or periods word one topic. include/killick/wording.h states the statistics."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from killick import _core
from killick._analysis import effects, refits, saving, shares, statements, tables
from killick._analysis.collection import Collection, Column
from killick._analysis.fitted import FittedModel
from killick._analysis.least_squares import Problem
from killick._analysis.listing import first_few
from killick._analysis.refits import Claim
from killick._analysis.sample import Sample
from killick._base.public import public
from killick._base.tabular import columns_of_records
from killick._core import KillickError
from killick._data import embedded, splitting
from killick._io import output_kinds

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_GROUPS = 100
# Words that stand far apart in a long text say little about each other's topic.
_WORDS_IN_A_WINDOW = 100


@public
class WordContrast(NamedTuple):
    """How much more one group uses a word within a topic than all the other groups do.

    Attributes
    ----------
    word : str
        The word.
    group : str
        The group or period.
    log_ratio : float
        The natural logarithm of the word's probability within the topic in this group, over that
        in the others. 0.69 means twice as likely, and -0.69 half as likely.
    low : float
        The lower end of its interval.
    high : float
        Its upper end.
    p : float
        The two-sided p-value of the difference.
    q : float
        That p-value adjusted for all the table's tests, by Benjamini and Hochberg's method.
    same_sign : float
        With `refits`, the share of them in which the log ratio kept its sign.
    """

    word: str
    group: str
    log_ratio: float
    low: float
    high: float
    p: float
    q: float
    same_sign: float = math.nan


@public
class Quote(NamedTuple):
    """A passage in which a group uses one of its own words for a topic.

    Attributes
    ----------
    group : str
        The group or period.
    word : str
        The word.
    id : str
        The document's id.
    text : str
        The passage, with e-mail addresses and phone, card and account numbers masked.
    """

    group: str
    word: str
    id: str
    text: str


@public
@dataclass
class Wording(saving.Drawable):
    """How groups or periods word one topic, as `TopicModel.wording` gives it.

    Attributes
    ----------
    rows : list of WordContrast
        One for each group and word. Each group's most surely favoured words come first.
    topic : int
        The topic's id.
    name : str
        The topic's name.
    quotes : list of Quote
        Passages for the first few favoured words of each group, if the documents are texts.
    confidence : float
        The confidence of the intervals.
    method : str
        A paragraph that states the estimator, the clusters and what was left out.
    left_out : dict of str to int
        The number of documents that were left out for each reason.
    warnings : list of str
        Reasons to read the figures with care.
    refits : int
        How many times the analysis was repeated with refitted topics.
    """

    _COMMAND: ClassVar[str] = "wording"
    _KIND: ClassVar[output_kinds.Kind] = output_kinds.WORDING

    rows: list[WordContrast] = field(repr=False)
    topic: int
    name: str
    quotes: list[Quote] = field(repr=False)
    confidence: float
    method: str
    left_out: dict[str, int]
    warnings: list[str]
    refits: int = 0
    _examples: dict[tuple[str, str], int] = field(default_factory=dict, repr=False, compare=False)
    """The row of a document to quote, for a group and a word."""

    def favoured(self, n: int = 10) -> list[WordContrast]:
        """List the words that each group surely uses more than the others.

        Parameters
        ----------
        n : int, default 10
            The most words for one group.

        Returns
        -------
        list of WordContrast
            The rows whose ratio is above 1, and whose `q` is under 1 less the confidence.
        """
        of_group: dict[str, list[WordContrast]] = {}
        for row in self.rows:
            if row.log_ratio > 0 and row.q < 1 - self.confidence:
                of_group.setdefault(row.group, []).append(row)
        return [row for rows in of_group.values() for row in rows[:n]]

    def _shown_columns(self) -> dict[str, Any]:
        columns = columns_of_records(self.favoured(), WordContrast)
        return {name: columns[name] for name in columns if self.refits or name != "same_sign"}

    def columns(self) -> dict[str, Any]:
        """Arrange the rows as columns.

        Returns
        -------
        dict
            The values of each field of `WordContrast`.
        """
        return refits.columns_of(self, WordContrast._fields)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the comparison as a table or a figure.

        Parameters
        ----------
        path : str or path
            The suffix chooses a table of every row (.csv, .tsv or .parquet), or else a table (.tex)
            or a figure (.svg or .png) of the favoured words.
        """
        saving.save(self, path)

    def _claims(self) -> list[Claim]:
        return [
            Claim.if_tested(self.topic, (row.group, row.word), row.log_ratio, row.p)
            for row in self.rows
        ]

    def _table(self) -> tables.Table:
        return tables.of_wording(self)

    def _figure(self) -> Figure:
        from killick._analysis import figures

        return figures.of_wording(self)


def in_windows(documents: Collection) -> Collection:
    """Long texts are cut up, unless the user has split them already."""
    texts = documents.data
    if documents.sources or not isinstance(texts, list):
        return documents
    pairs = [
        (source, part)
        for source, text in enumerate(texts)
        for part in (
            splitting.parts_of(text, _WORDS_IN_A_WINDOW)
            if isinstance(text, str) and text.count(" ") > 2 * _WORDS_IN_A_WINDOW
            else [text]
        )
    ]
    if len(pairs) == len(texts):
        return documents
    sources = [source for source, _ in pairs]

    def repeated(column: Column | None) -> Column | None:
        return column and column.at(sources)

    return replace(
        documents,
        data=[part for _, part in pairs],
        ids=[documents.ids[source] for source in sources],
        sources=sources,
        embeddings=None if embedded.is_array(documents.embeddings) else documents.embeddings,
        group=repeated(documents.group),
        date=repeated(documents.date),
        cluster=repeated(documents.cluster),
    )


def compare(
    model: FittedModel, documents: Collection, settings: effects.Settings, topic: int | str
) -> Wording:
    effects.check_something_to_compare(documents, settings)
    [place] = model.places_of([topic])
    counted = model.count_words(documents.data)
    sample = Sample.of(shares.estimate(model, documents, counted, join_parts=False), documents)
    layout = effects.Effects(warnings=sample.warnings)
    cells, cell_numbers = effects.cells_of(documents, sample, settings, layout)
    if not 2 <= len(cells) <= _MOST_GROUPS:
        raise KillickError(
            f"wording is compared among 2 to {_MOST_GROUPS} groups or periods, but there "
            f"{'is only one' if len(cells) == 1 else f'are {len(cells):,}'}"
        )
    observed = sample.observations(cell_numbers, "tokens")
    found = _core.compare_wording(
        model.core, counted, observed, place, settings.confidence, model.workers()
    )

    rows, examples, thin, rough = [], {}, [], []
    for group, own in zip(map(effects.name_of, cells), found, strict=True):
        words = sorted(own.words, key=lambda one: -one.low)
        for one in words:
            word = model.vocabulary[one.word]
            rows.append(WordContrast(word, group, one.log_ratio, one.low, one.high, one.p, one.q))
            if one.example is not None:
                examples[group, word] = one.example
        if not words:
            thin.append(group)
        elif statements.has_few_clusters(own.freedom):
            rough.append(group)
    if not rows:
        raise KillickError(
            "these documents have too little of that topic, or too few clusters, to compare its "
            "wording"
        )

    problem = Problem(model, sample.estimates, observed, [place], settings.confidence)
    warnings = [*sample.warnings, *statements.warnings_about(problem, sample)]
    if thin:
        warnings.append(f"too little of the topic, or too few clusters, in {first_few(thin)}")
    if rough:
        warnings.append(statements.of_few_clusters(f"for {first_few(rough)}"))
    sentences = [
        "Each word's probability within the topic is estimated from pairs of words, and does not "
        "depend on how much of the topic a group has",
        "Each group is compared with all the others together, and nothing else is held fixed",
        statements.of_clusters(problem, documents, sample),
        f"The {100 * settings.confidence:g}% intervals allow for clusters, and take the topics as "
        "given",
    ]
    return Wording(
        rows=rows,
        topic=model.core.ids[place],
        name=model.core.names[place],
        quotes=[],
        confidence=settings.confidence,
        method=statements.paragraph(sentences, sample.left_out),
        left_out=sample.left_out,
        warnings=warnings,
        _examples=examples,
    )
