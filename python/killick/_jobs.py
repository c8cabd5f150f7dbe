"""The jobs that take a model's settings but make no model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from killick import _learning
from killick._analysis.choice import Choice
from killick._base.resources import PathName
from killick._core import KillickError
from killick._data import containers, intake
from killick._data.stored import Corpus, open_corpus
from killick._io.corpus_folder import writing
from killick._learning import Settings, Vocabulary


def choose_k(
    data: Any,
    values: Iterable[int] | None = None,
    *,
    vocabulary: Vocabulary = None,
    **settings: Any,
) -> Choice:
    """Score several numbers of topics, and recommend one.

    If the documents really have some number of topics, that number is recommended. Most text has
    none, and the recommendation is then the fewest topics that predict nearly as well as any stable
    number does. The whole sweep costs a few fits.

    Parameters
    ----------
    data : texts, lists of tokens or counts
        The documents, in any form that `TopicModel.fit` takes.
    values : iterable of int, optional
        The numbers of topics to try. The default is up to ten values from 2 to 100, and at most a
        tenth of the number of documents.
    vocabulary : sequence of str or mapping, optional
        The word of each column, when the data are counts. A mapping may lead from words to columns,
        as scikit-learn's `vocabulary_` does, or from columns to words.
    **settings
        Any parameters of `TopicModel`, such as `stem` or `n_jobs`.

    Returns
    -------
    Choice
        The recommendation, its reason and the scores.

    Examples
    --------
    >>> import killick
    >>> truth = killick.planted_model(topics=4, words=100)
    >>> counts = killick.simulate(truth, 500, topics_per_document=2).counts
    >>> killick.choose_k(counts, range(2, 7)).recommended
    4
    """
    return _learning.choose(data, vocabulary, values, Settings(**settings))


def count_words(texts: Any, **settings: Any) -> tuple[Any, list[str]]:
    """Count the words of texts as `TopicModel.fit` would.

    Parameters
    ----------
    texts : iterable of str or of lists of str
        The documents.
    **settings
        Any parameters of `TopicModel`, such as `stop_words` or `min_documents`.

    Returns
    -------
    counts : scipy.sparse.csr_matrix of shape (documents, words)
        How often each word is in each document.
    vocabulary : list of str
        The word of each column.

    Examples
    --------
    >>> import killick
    >>> counts, vocabulary = killick.count_words(["The cat saw a cat.", "The dog"], language="en")
    >>> int(counts[0, vocabulary.index("cat")]), "the" in vocabulary
    (2, False)
    """
    chosen = Settings(**settings)
    storage, workers = chosen.resources.storage(), chosen.resources.workers()
    documents = containers.each_document(containers.as_columns(texts))
    counted = intake.count_texts(
        documents, chosen.for_words(), storage, workers, with_phrases=False
    )
    return Corpus(counted)._matrix(workers), counted.vocabulary


def write_corpus(
    data: Any, path: PathName, *, vocabulary: Vocabulary = None, **settings: Any
) -> Corpus:
    """Count documents once, into a folder that any later job can use in bounded memory.

    Parameters
    ----------
    data : texts, lists of tokens or counts
        The documents, in any form that `TopicModel.fit` takes. They may also be a series of sparse
        matrices, each with some of the documents.
    path : str or path
        A new or empty folder. The corpus appears there only when it is whole.
    vocabulary : sequence of str or mapping, optional
        The word of each column, when the data are counts. A mapping may lead from words to columns,
        as scikit-learn's `vocabulary_` does, or from columns to words.
    **settings
        Any parameters of `TopicModel`, such as `stem` or `memory`.

    Returns
    -------
    Corpus
        The stored counts, which every method takes as its data.

    Examples
    --------
    >>> import killick
    >>> len(killick.write_corpus(["apples and pears", "buses and trains"], "example.corpus"))
    2
    """
    chosen = Settings(**settings)
    if isinstance(data, Corpus) and data._folder:
        raise KillickError("that is a corpus already; copy its folder")
    chosen = replace(chosen, work_dir=chosen.work_dir or Path(path).parent)
    with writing(Path(path)) as writer:
        stored, _ = _learning.count(data, vocabulary, chosen)
        writer.finish(stored, chosen.resources.workers())
    return open_corpus(path)
