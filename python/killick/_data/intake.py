"""Takes whatever the caller calls data, and gives the core's counts."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from killick import _core
from killick._core import KillickError
from killick._data import bags, corpus
from killick._data.stored import Corpus
from killick._io.counts import CountFile
from killick._results import warn
from killick._text import words

_OWN_VOCABULARY = "the corpus has its own vocabulary, and lacks any word that it left out as rare"


def _matrices(data: Any) -> tuple[Iterable[Any] | None, Any]:
    """A series of matrices if the data are counts, or else None; and the data, unspent."""
    if isinstance(data, Iterator):
        head = [*itertools.islice(data, 1)]
        data = itertools.chain(head, data)
        return (data if head and hasattr(head[0], "tocsr") else None), data
    if isinstance(data, list) and data and hasattr(data[0], "tocsr"):
        return data, data
    return ([data] if corpus.is_matrix(data) else None), data


def _own_counts(
    data: Any, vocabulary: Any, storage: _core.Storage, columns: int | None = None
) -> tuple[Any, Any]:
    """Stored counts with the data's own columns, or None; and the data.

    Bags of words have the vocabulary's columns, or else as many as `columns`.
    """
    data = corpus.as_columns(data)
    if isinstance(data, Corpus):
        if data._blocks is None and vocabulary is None:
            return data._stored, data
        vocabulary = data.vocabulary if vocabulary is None else vocabulary
        data = (part.counts() for part in data._parts())
    if isinstance(data, CountFile):
        data, vocabulary = data.counts, data.vocabulary if vocabulary is None else vocabulary
    words_given = corpus.words_by_column(vocabulary)
    matrices, data = _matrices(bags.as_counts(data, len(words_given) or columns))
    if matrices is None:
        if vocabulary is not None:
            raise KillickError("a vocabulary names the columns of a matrix; text makes its own")
        return None, data
    stored = corpus.store(matrices, storage)
    named = words_given or corpus.column_names(data)
    if named and len(named) != stored.columns:
        raise KillickError(
            f"the vocabulary has {len(named)} words, but there are {stored.columns} columns"
        )
    stored.vocabulary = named
    return stored, data


def for_fitting(
    data: Any,
    vocabulary: Any,
    settings: Mapping[str, Any],
    storage: _core.Storage,
    workers: _core.Workers,
) -> tuple[_core.StoredCorpus, dict[str, Any]]:
    """The counts, and the attributes that tell what the data were."""
    documents, data = _own_counts(data, vocabulary, storage)
    if documents is None:
        documents, languages = words.count_new(data, settings, storage, workers)
        return documents, {"languages_": languages}
    words.check_nothing_ignored(settings, documents)
    if documents.columns == 1:
        raise KillickError("topics need two words or more, but there is only 1 feature(s)")
    names = corpus.column_names(data)
    named = {"feature_names_in_": np.array(names, dtype=object)} if names else {}
    return documents, {"n_features_in_": documents.columns, **named}


def _check_has_words(model: _core.Model) -> None:
    if not model.has_words:
        raise KillickError(
            "this model's columns have no words, so it cannot read text; give it counts, "
            "or fit it again with a vocabulary. Reshape your data if it is a row of counts"
        )


def _check_columns(columns: int, model: _core.Model) -> None:
    if columns != model.word_count:
        raise KillickError(
            f"X has {columns} features, but TopicModel is expecting "
            f"{model.word_count} features as input: one column for each of its words"
        )


def _needs_aligning(stored: _core.StoredCorpus, model: _core.Model) -> bool:
    theirs = stored.vocabulary
    if not theirs or not model.has_words:
        _check_columns(stored.columns, model)
        return False
    if (
        stored.language
        and model.language
        and (stored.stemmer, stored.phrases) != (model.stemmer, model.phrases)
    ):
        raise KillickError(
            "the corpus and the model differ in --stem or --phrases; give the text itself"
        )
    return theirs != model.vocabulary


def for_model(data: Any, model: _core.Model, workers: _core.Workers) -> _core.Corpus:
    """Counts with the model's columns, in memory."""
    if isinstance(data, _core.Corpus):
        return data
    if isinstance(data, Corpus):
        documents = data._read()
        if not _needs_aligning(data._stored, model):
            return documents
        if data._stored.language and data._span[0] == 0:
            warn(_OWN_VOCABULARY)
        moved = corpus.from_matrix(corpus.aligned(data.counts(), data.vocabulary, model.vocabulary))
        moved.blank = documents.blank
        return moved
    data = bags.as_counts(corpus.as_columns(data), model.word_count)
    if isinstance(data, CountFile):
        data, theirs = data.counts, data.vocabulary
        if theirs and model.has_words:
            data = corpus.aligned(data, theirs, model.vocabulary)
    if not corpus.is_matrix(data):
        _check_has_words(model)
        return words.count_known(data, model, workers)
    documents, names = corpus.from_matrix(data), corpus.column_names(data)
    if names and model.has_words and names != model.vocabulary:
        raise KillickError("the columns must be those of vocabulary_, in that order")
    _check_columns(documents.columns, model)
    return documents


def stored_for_model(
    data: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus:
    """The same within the storage's memory."""
    if (
        isinstance(data, Corpus)
        and data._blocks is None
        and not _needs_aligning(data._stored, model)
    ):
        return data._stored
    batches: Iterable[Any] = [data]
    if isinstance(data, Corpus):
        batches = data._parts()
    elif isinstance(data, Iterator):
        data = bags.as_counts(data, model.word_count)
        batches = [data]
        if isinstance(data, Iterator):
            batches = corpus.in_batches(corpus.each_document(data), lambda text: len(text or ""))
    stored = _core.StoredCorpus(model.word_count, storage)
    for batch in batches:
        stored.append(for_model(batch, model, workers))
    return stored


def _of_one_kind(documents: _core.StoredCorpus, model: _core.Model) -> _core.StoredCorpus:
    """Text is lowered and tokens are not, so one word would enter twice."""
    kinds = {documents.language, model.language}
    if len(kinds - {""}) > 1 and "tokens" in kinds:
        given = "lists of tokens" if model.language == "tokens" else "text"
        raise KillickError(f"this model learned from {given}, so give it {given}")
    return documents


def for_update(
    data: Any, vocabulary: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus:
    """Counts whose first columns are the model's, and whose others are new words."""
    documents, data = _own_counts(data, vocabulary, storage, model.word_count)
    if documents is None:
        _check_has_words(model)
        return _of_one_kind(words.count_more(data, model, storage, workers), model)
    theirs = _of_one_kind(documents, model).vocabulary
    admitted = documents
    if _needs_aligning(documents, model):
        if documents.language:
            warn(_OWN_VOCABULARY)
        known = set(model.vocabulary)
        if model.language:
            admitted = words.admit(documents, model)
        new = [word for word in dict.fromkeys(admitted.vocabulary) if word not in known]
        union = model.vocabulary + new
    elif theirs or not model.has_words:
        return documents  # type: ignore[no-any-return]
    else:
        theirs = union = model.vocabulary
    parts = (part.counts() for part in Corpus(documents)._parts())
    grown = corpus.store((corpus.aligned(part, theirs, union) for part in parts), storage)
    grown.vocabulary = union
    grown.take_rare_words_of(admitted)
    return grown
