"""Hands texts or lists of tokens to the core's counter."""

from collections.abc import Iterable
from typing import Any

from killick import _core
from killick._core import KillickError
from killick._data.containers import BATCH_CHARACTERS, Document
from killick._text.tokeniser import Tokeniser

Documents = Iterable[Document | None]

# What a token, and a document besides its words, add to a batch.
_TOKEN_CHARACTERS = 8
_DOCUMENT_OVERHEAD = 64


def _add(counter: _core.TextCounter, batch: list[Any], of_tokens: bool) -> None:
    if of_tokens:
        counter.add_tokens([document or [] for document in batch])
    else:
        counter.add([document or "" for document in batch])


def counter_of(
    documents: Documents,
    cleaning: _core.Cleaning,
    workers: _core.Workers,
    storage: _core.Storage | None = None,
) -> _core.TextCounter:
    """An empty or missing document is of the same kind as the others."""
    storage = storage or _core.Storage()
    counter = _core.TextCounter(workers, storage, cleaning)
    largest_batch = min(BATCH_CHARACTERS, storage.for_one_store // 4)
    batch: list[Document | None] = []
    of_tokens: bool | None = None
    size = 0
    for document in documents:
        batch.append(document)
        if document:
            if of_tokens is None:
                of_tokens = isinstance(document, list)
            elif isinstance(document, list) != of_tokens:
                raise KillickError(
                    "some documents are texts and some are lists of tokens; give one kind"
                )
            size += len(document) * _TOKEN_CHARACTERS if of_tokens else len(document)
        size += _DOCUMENT_OVERHEAD
        if size >= largest_batch and of_tokens is not None:
            _add(counter, batch, of_tokens)
            batch, size = [], 0
    if of_tokens is None:
        of_tokens = [] in batch
    _add(counter, batch, of_tokens)
    return counter


def as_read_by(analyzer: _core.Analyzer, documents: Documents) -> Documents:
    """Tokens are joined for a model of text, and text is split by an imported model's tokeniser."""
    if analyzer.from_text:
        return (" ".join(one) if isinstance(one, list) else one for one in documents)
    if analyzer.tokeniser:
        stop_words = analyzer.hidden_words | _core.HiddenWords.of(analyzer.stop_words)
        tokenise = Tokeniser.from_json(analyzer.tokeniser).compile(stop_words)
        return (one if isinstance(one, list) else tokenise(one or "") for one in documents)
    return documents


def _counter_for(
    analyzer: _core.Analyzer, documents: Documents, workers: _core.Workers
) -> _core.TextCounter:
    return counter_of(as_read_by(analyzer, documents), analyzer.cleaning, workers)


def count_known(
    documents: Documents, vectorizer: _core.Vectorizer, workers: _core.Workers
) -> _core.CountBatch:
    return _counter_for(vectorizer.analyzer, documents, workers).count_known(vectorizer)


def count_passages(
    documents: Documents, vectorizer: _core.Vectorizer, workers: _core.Workers
) -> _core.CountBatch:
    """As `count_known`, with a row for each passage of a long document."""
    return _counter_for(vectorizer.analyzer, documents, workers).count_passages(vectorizer)
