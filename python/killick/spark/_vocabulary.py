"""Chooses the words of a column of text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core
from killick._base import budget
from killick._core import KillickError
from killick._data import corpus
from killick._data.stored import Corpus
from killick._text import words

_MOST_WORDS = 1_000_000
_TEXTS_AT_ONCE = 1 << 25
# No fewer documents, no smaller share and no fewer words than any text has.
_NO_LIMITS = (1, 1.0, 10**9)

# The core's options cannot be sent to executors, so a function that makes them is.
MakeOptions = Callable[[], _core.VocabularyOptions]


def _without_stop_words() -> _core.VocabularyOptions:
    options = _core.VocabularyOptions()
    options.stop_words = []
    return options


def _options(rules: words.Rules, spoken: list[str], usage: list[float]) -> _core.VocabularyOptions:
    options = rules.options(spoken)
    options.stop_list_usage = usage
    return options


def _text_lists(batches: Iterator[Any]) -> Iterator[list[Any]]:
    texts: list[Any] = []
    size = 0
    for batch in batches:
        texts += batch.column(0).to_pylist()
        if (size := size + batch.nbytes) >= _TEXTS_AT_ONCE:
            yield texts
            texts, size = [], 0
    yield texts


def _counters(batches: Iterator[Any]) -> Iterator[_core.TextCounter]:
    for texts in _text_lists(batches):
        counter = corpus.split_texts(texts, _core.Workers(1, None), storage=budget.storage())
        if counter.frequent_words(1, corpus.normalise):
            yield counter


def _word_usage(make_options: MakeOptions, batches: Iterator[Any]) -> Iterator[Any]:
    """Each word's tokens and documents. The word "" stands for all the documents."""
    options = make_options()
    words.set_limits(options, _NO_LIMITS)
    options.earlier_documents = 1  # Like an update, one part of a corpus may have no words left.
    for counter in _counters(batches):
        counted = counter.store(options, corpus.normalise, None)
        if not counted.columns:
            continue
        counts = Corpus(counted).counts()
        tokens = np.bincount(counts.indices, counts.data, counted.columns)
        holders = np.bincount(counts.indices, minlength=counted.columns)
        yield pa.record_batch(
            {
                "word": [*counted.vocabulary, ""],
                "tokens": np.append(tokens, np.inf),
                "holders": np.append(holders, np.count_nonzero(np.diff(counts.indptr))),
            }
        )


def _commonest_words(documents: DataFrame, make_options: MakeOptions, most: int) -> Any:
    """A table whose first row is that of all the documents."""
    totals = (
        documents.mapInArrow(
            partial(_word_usage, make_options), "word string, tokens double, holders long"
        )
        .groupBy("word")
        .agg(functions.sum("tokens").alias("tokens"), functions.sum("holders").alias("holders"))
        .orderBy(functions.desc("tokens"), "word")
        .limit(1 + most)
        .toArrow()
    )
    if not len(totals):
        raise KillickError("there are no words to learn from")
    return totals


def _list_usage(make_options: MakeOptions, batches: Iterator[Any]) -> Iterator[Any]:
    options = make_options()
    for counter in _counters(batches):
        usage = np.array(counter.stop_list_usage(options, corpus.normalise))
        yield pa.record_batch({"place": np.arange(len(usage)), "tokens": usage})


def _stop_list_usage(documents: DataFrame, make_options: MakeOptions) -> list[float]:
    totals = (
        documents.mapInArrow(partial(_list_usage, make_options), "place long, tokens double")
        .groupBy("place")
        .agg(functions.sum("tokens").alias("tokens"))
        .orderBy("place")
        .toArrow()
    )
    return [*totals["tokens"].to_pylist()]


def choose(documents: DataFrame, rules: words.Rules, of_tokens: bool) -> _core.StoredCorpus:
    """A corpus with the words, and no documents. Only the commonest words reach the driver."""
    most = max(_MOST_WORDS, 2 * rules.limits[2])
    totals = _commonest_words(documents, _without_stop_words, most)

    def frequent_words(count: int) -> list[tuple[str, float]]:
        tokens = totals["tokens"].to_numpy()[1:]
        shares = tokens[:count] / tokens.sum()
        return [*zip(totals["word"][1 : 1 + count].to_pylist(), shares, strict=True)]

    spoken = rules.languages(frequent_words)
    options = rules.options(spoken)
    if len(options.stop_lists) > 1:
        # What a document loses then depends on its language, so the text is read twice more.
        usage = _stop_list_usage(documents, partial(rules.options, spoken))
        options.stop_list_usage = usage
        totals = _commonest_words(documents, partial(_options, rules, spoken, usage), most)
    holders = totals["holders"].to_numpy()
    chosen = _core.vocabulary_of(
        words=totals["word"].to_pylist()[1:],
        tokens=totals["tokens"].to_numpy()[1:],
        holders=holders[1:],
        documents=holders[0],
        options=options,
        of_tokens=of_tokens,
        normalise=corpus.normalise,
        stem=None,
    )
    chosen.notes = rules.as_notes(spoken)
    return chosen
