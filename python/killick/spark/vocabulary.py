"""Chooses the words of a column of text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core, budget, corpus
from killick._core import KillickError
from killick.stored import Corpus
from killick.words import Rules

_MOST_WORDS = 1_000_000
_TEXTS_AT_ONCE = 1 << 25


def _usage(texts: list[Any]) -> Iterator[Any]:
    """Each word's tokens and documents. The word "" stands for all the documents."""
    counter = corpus.split_texts(texts, _core.Workers(1, None), storage=budget.storage())
    if not counter.frequent_words(1, corpus.normalise):
        return
    counted = counter.store([], 1, 1.0, 10**9, False, "", [], None, corpus.normalise, None)
    counts = Corpus(counted).counts()
    yield pa.record_batch(
        {
            "word": [*counted.vocabulary, ""],
            "tokens": np.append(np.bincount(counts.indices, counts.data), np.inf),
            "holders": np.append(
                np.bincount(counts.indices), np.count_nonzero(np.diff(counts.indptr))
            ),
        }
    )


def _usage_of_batches(batches: Iterator[Any]) -> Iterator[Any]:
    texts: list[Any] = []
    size = 0
    for batch in batches:
        texts += batch.column(0).to_pylist()
        if (size := size + batch.nbytes) >= _TEXTS_AT_ONCE:
            yield from _usage(texts)
            texts, size = [], 0
    yield from _usage(texts)


def choose(documents: DataFrame, rules: Rules, of_tokens: bool) -> _core.StoredCorpus:
    """A corpus with the words, and no documents. Only the commonest words reach the driver."""
    totals = (
        documents.mapInArrow(_usage_of_batches, "word string, tokens double, holders long")
        .groupBy("word")
        .agg(functions.sum("tokens").alias("tokens"), functions.sum("holders").alias("holders"))
        .orderBy(functions.desc("tokens"), "word")
        .limit(1 + max(_MOST_WORDS, 2 * rules.limits[2]))
        .toArrow()
    )
    if not len(totals):
        raise KillickError("there are no words to learn from")
    words, tokens = totals["word"].to_pylist()[1:], totals["tokens"].to_numpy()[1:]
    holders = totals["holders"].to_numpy()
    spoken, stopped = rules.languages_and_stop_words(
        lambda count: [*zip(words[:count], tokens[:count] / tokens.sum(), strict=True)]
    )
    chosen = _core.vocabulary_of(
        words,
        tokens,
        holders[1:],
        holders[0],
        stopped,
        *rules.limits,
        rules.seeds,
        0,
        of_tokens,
        corpus.normalise,
    )
    chosen.notes = rules.as_notes(spoken)
    return chosen
