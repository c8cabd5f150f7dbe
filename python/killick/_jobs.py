"""The jobs that take a model's settings but make no model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from killick import _learning
from killick._analysis.choice import Choice
from killick._base.resources import PathName
from killick._core import KillickError
from killick._data import corpus
from killick._data.stored import Corpus, open_corpus, writing
from killick._learning import Settings, Vocabulary
from killick._text import words


def choose_k(
    data: Any,
    values: Iterable[int] | None = None,
    *,
    vocabulary: Vocabulary = None,
    **settings: Any,
) -> Choice:
    """Scores each number of topics, and recommends one. The settings are those of TopicModel."""
    return _learning.choose(data, vocabulary, values, Settings(**settings))


def count_words(texts: Any, **settings: Any) -> tuple[Any, list[str]]:
    """The sparse counts and the vocabulary that `TopicModel(**settings)` makes of the texts."""
    chosen = Settings(**settings)
    storage, workers = chosen.resources.storage(), chosen.resources.workers()
    counted, _ = words.count_new(corpus.as_columns(texts), chosen.for_words(), storage, workers)
    return Corpus(counted)._matrix(workers), counted.vocabulary


def write_corpus(
    data: Any, path: PathName, *, vocabulary: Vocabulary = None, **settings: Any
) -> Corpus:
    """Counts the data once, as `TopicModel(**settings)` would, into a new folder of shards.

    The data may also be a series of sparse matrices, each with some of the documents.
    """
    chosen = Settings(**settings)
    if isinstance(data, Corpus) and data._folder:
        raise KillickError("that is a corpus already; copy its folder")
    chosen = replace(chosen, work_dir=chosen.work_dir or Path(path).parent)
    with writing(Path(path)) as writer:
        stored, _ = _learning.count(data, vocabulary, chosen)
        writer.finish(stored, chosen.resources.workers())
    return open_corpus(path)
