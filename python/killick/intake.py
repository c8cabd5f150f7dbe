"""Takes whatever the caller calls data, and gives the core's counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from killick import _core, corpus, words
from killick._core import KillickError
from killick.files.counts import CountFile


def for_fitting(
    data: Any, vocabulary: Any, settings: Mapping[str, Any], workers: _core.Workers
) -> tuple[_core.Corpus, dict[str, Any]]:
    """The counts, and the attributes that tell what the data were."""
    data = corpus.as_columns(data)
    if isinstance(data, CountFile):
        data, vocabulary = data.counts, data.vocabulary if vocabulary is None else vocabulary
    if not corpus.is_matrix(data):
        if vocabulary is not None:
            raise KillickError("a vocabulary names the columns of a matrix; text makes its own")
        documents, languages = words.count_new(data, settings, workers)
        return documents, {"languages_": languages}
    names = corpus.column_names(data)
    documents = corpus.from_matrix(data, corpus.words_by_column(vocabulary) or names)
    if documents.columns == 1:
        raise KillickError("topics need two words or more, but there is only 1 feature(s)")
    named = {"feature_names_in_": np.array(names, dtype=object)} if names else {}
    return documents, {"n_features_in_": documents.columns, **named}


def for_model(data: Any, model: _core.Model, workers: _core.Workers) -> _core.Corpus:
    """Counts with the model's columns."""
    if isinstance(data, _core.Corpus):
        return data
    data = corpus.from_bags(corpus.as_columns(data), model.word_count)
    if isinstance(data, CountFile):
        data, theirs = data.counts, data.vocabulary
        if theirs and model.has_words:
            data = corpus.aligned(data, theirs, model.vocabulary)
    if not corpus.is_matrix(data):
        if not model.has_words:
            raise KillickError(
                "this model's columns have no words, so it cannot read text; give it counts, "
                "or fit it again with a vocabulary. Reshape your data if it is a row of counts"
            )
        return words.count_known(data, model, workers)
    documents, names = corpus.from_matrix(data), corpus.column_names(data)
    if names and model.has_words and names != model.vocabulary:
        raise KillickError("the columns must be those of vocabulary_, in that order")
    if documents.columns != model.word_count:
        raise KillickError(
            f"X has {documents.columns} features, but TopicModel is expecting "
            f"{model.word_count} features as input: one column for each of its words"
        )
    return documents
