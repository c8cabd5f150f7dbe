"""From whatever the caller calls data to the core's counts, with a function for each purpose.

Each classifies the container once, converts it once, and leaves every choice of words to the core.
"""

from collections.abc import Iterator, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from killick import _core
from killick._base.surrogates import with_whole_characters
from killick._core import KillickError
from killick._data import containers, matrices, texts
from killick._data.containers import Matrices, Texts
from killick._data.stored import Corpus
from killick._results import warn
from killick._text import themes, words

_OWN_VOCABULARY = "the corpus has its own vocabulary, and lacks any word that it left out as rare"
_LEAST_SHARED_FEATURES = 0.25

# A model's words never change, since an update makes a new model.
_VECTORIZERS: WeakKeyDictionary[_core.Model, _core.Vectorizer] = WeakKeyDictionary()


def _classify(
    data: Any, vocabulary: Any, columns: int | None = None
) -> tuple[Texts | Matrices | Corpus, list[str]]:
    """The data, and the words that the caller gave for their columns."""
    given = matrices.words_by_column(vocabulary)
    source = containers.classify(data, len(given) or columns)
    if isinstance(source, Texts) and vocabulary is not None:
        raise KillickError("a vocabulary names the columns of a matrix; text makes its own")
    return source, given


def _store(
    source: Matrices | Corpus, given: list[str], storage: _core.Storage
) -> _core.StoredCorpus:
    """The counts with their own columns."""
    if isinstance(source, Corpus):
        if source._blocks is None and not given:
            return source._stored
        source = Matrices((part.counts() for part in source._parts()), source.vocabulary)
    stored = matrices.store(source.parts, storage)
    named = given or source.vocabulary or source.column_names
    if named and len(named) != stored.columns:
        raise KillickError(
            f"the vocabulary has {len(named)} words, but there are {stored.columns} columns"
        )
    stored.vocabulary = named
    return stored


def count_texts(
    documents: texts.Documents,
    settings: Mapping[str, Any],
    storage: _core.Storage,
    workers: _core.Workers,
    with_phrases: bool = True,
) -> _core.StoredCorpus:
    """The counts of the vocabulary that TopicModel's settings choose."""
    options, own = words.analyzer_options(settings), words.user_words(settings)
    counter = texts.counter_of(documents, options.cleaning, workers, storage)
    if not with_phrases:
        counter.skip_phrases()
    counts = counter.analyze(options, own)
    words.note_missing_extras(counts.analyzer)
    return counts


def for_fitting(
    data: Any,
    vocabulary: Any,
    settings: Mapping[str, Any],
    storage: _core.Storage,
    workers: _core.Workers,
) -> tuple[_core.StoredCorpus, dict[str, Any]]:
    """The counts, and the attributes that tell what the data were."""
    source, given = _classify(data, vocabulary)
    if isinstance(source, Texts):
        counts = count_texts(source.documents, settings, storage, workers)
        return counts, {"languages_": counts.analyzer.languages}
    counts = _store(source, given, storage)
    words.check_nothing_ignored(settings, counts)
    if counts.columns == 1:
        found = "1 feature(s)" if isinstance(source, Matrices) else "one"
        raise KillickError(f"topics need two words or more, but there is only {found}")
    attributes: dict[str, Any] = {"n_features_in_": counts.columns}
    if isinstance(source, Matrices) and source.column_names:
        attributes["feature_names_in_"] = np.array(source.column_names, dtype=object)
    return counts, attributes


def seed_words(seeded: Any, counts: _core.StoredCorpus) -> list[tuple[str, list[str]]]:
    """Each theme's name, and its seeds as the counts' vocabulary spells them."""
    checked = themes.checked(seeded)
    if not checked:
        return []
    vectorizer = _core.Vectorizer(counts)
    spelt = []
    for name, seeds in checked:
        found, warnings = vectorizer.seed_words(seeds)
        for message in warnings:
            warn(message)
        spelt.append((name, found))
    return spelt


def _check_has_words(model: _core.Model) -> None:
    if not model.has_words:
        raise KillickError(
            "this model's columns have no words, so it cannot read text; give it counts, "
            "or fit it again with a vocabulary"
        )


def _vectorizer_of(model: _core.Model) -> _core.Vectorizer:
    vectorizer = _VECTORIZERS.get(model)
    if vectorizer is None:
        _check_has_words(model)
        vectorizer = _VECTORIZERS[model] = _core.Vectorizer(model)
    return vectorizer


def _needs_matching(
    source: Matrices | Corpus, vocabulary: list[str], columns: int, model: _core.Model
) -> bool:
    """Whether the counts have other words than the model. If either has none, they must fit."""
    if vocabulary and model.has_words:
        if isinstance(source, Corpus):
            _core.check_comparable(source._stored.analyzer, model.analyzer)
        return vocabulary != model.vocabulary
    if columns == model.word_count:
        return False
    if isinstance(source, Corpus):
        raise KillickError(
            f"the counts have {columns} columns, but the model has {model.word_count} words"
        )
    raise KillickError(
        f"X has {columns} features, but TopicModel is expecting "
        f"{model.word_count} features as input: one column for each of its words"
    )


def _matched(
    batch: _core.CountBatch, source: Matrices | Corpus, model: _core.Model
) -> _core.CountBatch:
    names = source.column_names if isinstance(source, Matrices) else []
    if names and model.has_words and names != model.vocabulary:
        raise KillickError("the columns must be those of vocabulary_, in that order")
    vocabulary = source.vocabulary
    if not _needs_matching(source, vocabulary, batch.columns, model):
        return batch
    if isinstance(source, Corpus) and source._is_start_of_text():
        warn(_OWN_VOCABULARY)
    if isinstance(source, Matrices) and source.of_cells:
        shared = len({*vocabulary} & {*model.vocabulary})
        if 0 < shared < _LEAST_SHARED_FEATURES * model.word_count:
            warn(
                f"these cells have only {shared:,} of the model's {model.word_count:,} features; "
                "check that both are named in the same way"
            )
    return _core.match_columns(batch, vocabulary, model)


def _batches(
    source: Texts | Matrices | Corpus, model: _core.Model, workers: _core.Workers
) -> Iterator[_core.CountBatch]:
    """Counts with the model's columns, in parts that fit in memory."""
    if isinstance(source, Texts):
        vectorizer = _vectorizer_of(model)
        for some in containers.in_batches(source.documents, lambda text: len(text or "")):
            yield texts.count_known(some, vectorizer, workers)
    elif isinstance(source, Corpus):
        for part in source._parts():
            yield _matched(part._read(), part, model)
    else:
        for matrix in source.parts:
            yield _matched(matrices.from_matrix(matrix), source, model)


def batches_for_model(
    data: Any, model: _core.Model, workers: _core.Workers
) -> Iterator[_core.CountBatch]:
    return _batches(containers.classify(data, model.word_count), model, workers)


def for_model(data: Any, model: _core.Model, workers: _core.Workers) -> _core.CountBatch:
    """Counts with the model's columns, in memory."""
    if isinstance(data, _core.CountBatch):
        return data
    if type(data) is list and len(data) == 1 and type(data[0]) is str:
        vectorizer = _vectorizer_of(model)
        if not vectorizer.analyzer.tokeniser:
            return _core.count_texts(vectorizer, [with_whole_characters(data[0])], workers)
    source = containers.classify(data, model.word_count)
    if isinstance(source, Texts):
        return texts.count_known(source.documents, _vectorizer_of(model), workers)
    if isinstance(source, Corpus):
        return _matched(source._read(), source, model)
    matrix, *more = source.parts
    if more:
        matrix = Corpus(matrices.store([matrix, *more], _core.Storage())).counts()
    return _matched(matrices.from_matrix(matrix), source, model)


def stored_for_model(
    data: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus:
    """The same within the storage's memory."""
    stored = _core.StoredCorpus(model.word_count, storage)
    if isinstance(data, _core.CountBatch):
        stored.append(data)
        return stored
    source = containers.classify(data, model.word_count)
    is_whole_corpus = isinstance(source, Corpus) and source._blocks is None
    if is_whole_corpus and not _needs_matching(data, data.vocabulary, data._stored.columns, model):
        return _store(data, [], storage)
    for batch in _batches(source, model, workers):
        stored.append(batch)
    return stored


def passages_for_model(
    data: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus | None:
    """The same with long documents cut as the model's were, or None if the data cannot be cut."""
    source = containers.classify(data, model.word_count)
    if isinstance(source, Corpus) and source._blocks is None and source._stored.passages:
        return stored_for_model(Corpus(source._stored.passages), model, storage, workers)
    if not isinstance(source, Texts):
        return None
    stored, vectorizer = _core.StoredCorpus(model.word_count, storage), _vectorizer_of(model)
    for some in containers.in_batches(source.documents, lambda text: len(text or "")):
        stored.append(texts.count_passages(some, vectorizer, workers))
    return stored


def for_update(
    data: Any, vocabulary: Any, model: _core.Model, storage: _core.Storage, workers: _core.Workers
) -> _core.StoredCorpus:
    """Counts whose first columns are the model's, and whose others are new words."""
    source, given = _classify(data, vocabulary, model.word_count)
    if isinstance(source, Texts):
        _check_has_words(model)
        documents = texts.as_read_by(model.analyzer, source.documents)
        cleaning = model.analyzer.cleaning_for_update
        return texts.counter_of(documents, cleaning, workers, storage).count_for_update(model)
    counts = _store(source, given, storage)
    has_other_words = _needs_matching(source, counts.vocabulary, counts.columns, model)
    matched = _core.match_for_update(counts, model, storage)
    if has_other_words and not counts.analyzer.from_counts:
        warn(_OWN_VOCABULARY)
    return matched or counts
