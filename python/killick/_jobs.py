"""The jobs that take a model's settings but make no model."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from killick._analysis.choice import Choice, sweep
from killick._core import KillickError
from killick._data import corpus, intake
from killick._data.stored import Corpus, open_corpus, writing
from killick._fitted import PathName
from killick._model import TopicModel, Vocabulary
from killick._text import words


def choose_k(
    data: Any,
    values: Iterable[int] | None = None,
    *,
    vocabulary: Vocabulary = None,
    **settings: Any,
) -> Choice:
    """Scores each number of topics, and recommends one. The settings are those of TopicModel."""
    model = TopicModel(**settings)
    workers = model._workers()
    documents, options, _ = model._prepare(data, vocabulary, workers)
    return sweep(documents, values, options, workers)


def count_words(texts: Any, **settings: Any) -> tuple[Any, list[str]]:
    """The sparse counts and the vocabulary that `TopicModel(**settings)` makes of the texts."""
    model = TopicModel(**settings)
    workers = model._workers()
    counted, _ = words.count_new(corpus.as_columns(texts), vars(model), model._storage(), workers)
    return Corpus(counted)._matrix(workers), counted.vocabulary


def write_corpus(
    data: Any, path: PathName, *, vocabulary: Vocabulary = None, **settings: Any
) -> Corpus:
    """Counts the data once, as `TopicModel(**settings)` would, into a new folder of shards.

    The data may also be a series of sparse matrices, each with some of the documents.
    """
    model = TopicModel(**settings)
    if isinstance(data, Corpus) and data._folder:
        raise KillickError("that is a corpus already; copy its folder")
    model.work_dir, workers = model.work_dir or Path(path).parent, model._workers()
    with writing(Path(path)) as writer:
        stored, _ = intake.for_fitting(data, vocabulary, vars(model), model._storage(), workers)
        writer.finish(stored, workers)
    return open_corpus(path)
