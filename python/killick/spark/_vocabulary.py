"""Chooses the words of a column of text."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from operator import methodcaller
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core
from killick._base import budget
from killick._core import KillickError
from killick._data import containers, texts
from killick._text import words
from killick.spark import _session as session
from killick.spark import _terms as terms

# An executor counts so many bytes of text together, so that it sends each common word seldom.
_BYTES_AT_ONCE = 1 << 25


def _counters(batches: Iterator[Any], cleaning: _core.Cleaning) -> Iterator[_core.TextCounter]:
    def counter_of(cells: list[Any]) -> _core.TextCounter:
        documents = containers.each_document(cells)
        return texts.counter_of(documents, cleaning, _core.Workers(1, None), budget.storage())

    cells: list[Any] = []
    size = 0
    for batch in batches:
        cells += batch.column(0).to_pylist()
        size += batch.nbytes
        if size >= _BYTES_AT_ONCE:
            yield counter_of(cells)
            cells, size = [], 0
    if cells:
        yield counter_of(cells)


def _measured_rows(
    measure: Callable[[_core.TextCounter], Any], cleaning: _core.Cleaning, batches: Iterator[Any]
) -> Iterator[Any]:
    total = None
    for counter in _counters(batches, cleaning):
        total = _sum_of(total, measure(counter))
    if total is not None:
        yield pa.RecordBatch.from_pydict({"part": [zlib.compress(pickle.dumps(total))]})


def _sum_of(total: Any, part: Any) -> Any:
    if total is None:
        return part
    if isinstance(total, list):
        return [one + other for one, other in zip(total, part, strict=True)]
    total.add(part)
    return total


def _learn_boilerplate(
    documents: DataFrame, analyzer: _core.Analyzer, cleaning: _core.Cleaning
) -> None:
    """Sets the analyzer's. Only a sample of bounded size reaches the driver, as hashes."""

    def total(method: str, *arguments: Any) -> Any:
        measure = methodcaller(method, *arguments, analyzer)
        parts = documents.mapInArrow(partial(_measured_rows, measure, cleaning), "part binary")
        packed = session.to_arrow(parts)["part"].to_pylist()
        return reduce(_sum_of, (pickle.loads(zlib.decompress(one)) for one in packed), None)

    census = total("census")
    if census is None:
        return
    passages = _core.learn_boilerplate(census, total("sample", census))
    analyzer.boilerplate = passages
    if passages:
        for passage, count in zip(passages, total("documents_with_boilerplate"), strict=True):
            passage.documents = count
        analyzer.boilerplate = passages


def _frequency_rows(
    rules: Callable[[], Any], cleaning: _core.Cleaning, batches: Iterator[Any]
) -> Iterator[Any]:
    """The word "" stands for all the documents, and its tokens make it the commonest."""
    arguments = rules()
    for counter in _counters(batches, cleaning):
        found = counter.word_frequencies(*arguments)
        if found.documents:
            yield pa.RecordBatch.from_pydict(
                {
                    "word": [*found.words, ""],
                    "tokens": [*found.tokens, np.inf],
                    "documents": [*found.document_frequencies, found.documents],
                }
            )


def _commonest_words(
    documents: DataFrame,
    rules: tuple[_core.Analyzer, list[str]] | tuple[_core.Vectorizer],
    cleaning: _core.Cleaning,
    most: int,
) -> _core.WordFrequencies:
    """The rules are an analyzer with the seeds, or the candidates for stems and phrases."""
    commonest = (
        documents.mapInArrow(
            partial(_frequency_rows, session.shipped(rules, documents.sparkSession), cleaning),
            "word string, tokens double, documents long",
        )
        .groupBy("word")
        .agg(functions.sum("tokens").alias("tokens"), functions.sum("documents").alias("documents"))
        .orderBy(functions.desc("tokens"), "word")
        .limit(1 + most)
    )
    totals = session.to_arrow(commonest).to_pydict()
    if not totals["word"]:
        raise KillickError("there are no words to learn from")
    return _core.WordFrequencies(
        words=totals["word"][1:],
        tokens=totals["tokens"][1:],
        document_frequencies=totals["documents"][1:],
        documents=totals["documents"][0],
    )


def _form_rows(
    analyzer: _core.Analyzer, cleaning: _core.Cleaning, seeds: list[str], batches: Iterator[Any]
) -> Iterator[Any]:
    for counter in _counters(batches, cleaning):
        found = counter.term_forms(analyzer, seeds)
        columns = {"form": found.forms, "stem": found.stems, "second_stem": found.second_stems}
        yield pa.RecordBatch.from_pydict(columns | {"tokens": found.tokens})


def _usage_rows(
    analyzer: _core.Analyzer,
    cleaning: _core.Cleaning,
    lists: list[_core.StopList],
    batches: Iterator[Any],
) -> Iterator[Any]:
    for counter in _counters(batches, cleaning):
        usage = counter.stop_list_usage(lists, analyzer)
        yield pa.RecordBatch.from_pydict({"place": np.arange(len(usage)), "tokens": usage})


def _stop_list_usage(
    documents: DataFrame,
    analyzer: _core.Analyzer,
    cleaning: _core.Cleaning,
    lists: list[_core.StopList],
) -> list[float]:
    totals = (
        documents.mapInArrow(
            partial(_usage_rows, analyzer, cleaning, lists), "place long, tokens double"
        )
        .groupBy("place")
        .agg(functions.sum("tokens").alias("tokens"))
        .orderBy("place")
    )
    return [*session.to_arrow(totals)["tokens"].to_pylist()]


def choose(
    documents: DataFrame, settings: Mapping[str, Any], of_tokens: bool, keep: session.Keeper
) -> _core.StoredCorpus:
    """A corpus with the words, and no documents. Only the commonest words reach the driver."""
    options, own = words.analyzer_options(settings), words.user_words(settings)
    most = _core.candidate_words(options)
    unprepared = _core.Analyzer()
    if options.cleaning.boilerplate and not of_tokens:
        _learn_boilerplate(documents, unprepared, options.cleaning)
    found = _commonest_words(documents, (unprepared, []), options.cleaning, most)

    def frequent_words(count: int) -> list[tuple[str, float]]:
        tokens = np.array(found.tokens)
        return [*zip(found.words[:count], tokens[:count] / tokens.sum(), strict=True)]

    analyzer = _core.prepare_analyzer(
        options,
        own,
        of_tokens=of_tokens,
        frequent_words=frequent_words,
        stop_list_usage=partial(_stop_list_usage, documents, unprepared, options.cleaning),
    )
    words.note_missing_extras(analyzer)
    if unprepared.boilerplate and analyzer.has_own_spelling:
        _learn_boilerplate(documents, analyzer, options.cleaning)
    else:
        analyzer.boilerplate = unprepared.boilerplate
    if options.stem or options.phrases:
        forms = documents.mapInArrow(
            partial(_form_rows, analyzer, options.cleaning, own.seeds), terms.SCHEMA
        )
        candidates = _core.Vectorizer(terms.candidates(forms, most, keep), analyzer)
        found = _commonest_words(documents, (candidates,), options.cleaning, most)
    elif analyzer.stop_lists or analyzer.has_own_spelling:
        # A document's words then depend on the languages, so they are counted again.
        found = _commonest_words(documents, (analyzer, own.seeds), options.cleaning, most)
    return _core.choose_vocabulary(found, analyzer, own)
