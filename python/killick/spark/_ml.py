"""The estimator and the transformer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyspark.ml import Estimator, Model
from pyspark.ml.functions import array_to_vector
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
    MLReadable,
    MLReader,
    MLWritable,
    MLWriter,
)
from pyspark.sql import DataFrame, functions

from killick import _core, _learning
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._base.resources import Resources
from killick._core import KillickError
from killick._learning import Settings
from killick._model import TopicModel
from killick._results import warn
from killick._text import words
from killick.spark import _columns as columns
from killick.spark import _fitting as fitting
from killick.spark import _meaning as meaning
from killick.spark import _session as session
from killick.spark import _vocabulary as vocabulary

_SETTINGS = (
    *("themes", "refine", "recovery", "tolerance", "max_passes", "language", "stop_words"),
    *("extra_stop_words", "clean", "stem", "phrases", "n_parents", *words.LIMITS),
)


def _param(name: str, purpose: str, converter: Any = None) -> Any:
    return Param(Params._dummy(), name, purpose, converter)


class _Columns(HasInputCol, HasOutputCol):
    embeddingsCol = _param("embeddingsCol", "the column of embeddings", TypeConverters.toString)

    def __init__(self) -> None:
        super().__init__()
        self._setDefault(inputCol="text", outputCol="topicDistribution", embeddingsCol="")

    def setParams(self, **params: Any) -> Self:
        """Set any of the parameters by keyword, and return this stage."""
        for name in params:
            checks.one_of("a parameter", name, [param.name for param in self.params])
        return self._set(**params)

    def setInputCol(self, value: str) -> Self:
        """Set the column of documents, and return this stage."""
        return self._set(inputCol=value)

    def setOutputCol(self, value: str) -> Self:
        """Set the column for the topic proportions, and return this stage."""
        return self._set(outputCol=value)


class TopicEstimator(
    _Columns,
    Estimator["TopicTransformer"],
    DefaultParamsReadable["TopicEstimator"],
    DefaultParamsWritable,
):
    """Learn topics from a column of a Spark DataFrame, as a stage of a Spark ML pipeline.

    The documents stay on the executors, and the driver holds only tables of words by topics. From
    the same counts, the model is the one that `killick.TopicModel` gives with the same settings.

    Parameters
    ----------
    k : int, default 20
        The number of topics.
    inputCol : str, default "text"
        The column of documents. It holds strings, arrays of tokens, or Spark ML vectors of counts.
        A null is an empty document.
    outputCol : str, default "topicDistribution"
        The column to which the fitted transformer writes each document's topic proportions.
    embeddingsCol : str, optional
        A column with each document's embedding, as an array of numbers or a Spark ML vector. The
        topics then come from words and meaning together. A null means that a document has none.
    foldsPerRound : {1, 2, 4}, default 4
        How many of the eight folds of documents one Spark job updates. More make a fit faster. On
        a few thousand documents, 1 gives better topics.
    numPartitions : int, default 0
        The number of tasks in each job; one for each core is best. With 0, it is Spark's default
        parallelism or, under Spark Connect, the number of the input's partitions.
    vocabulary : list of str, optional
        The word that each entry of the count vectors stands for. Without it, topics from vectors
        are named by numbers. It cannot be given with text or tokens.
    settings : dict, optional
        Any of these parameters of `killick.TopicModel`: ``themes``, ``refine``, ``recovery``,
        ``tolerance``, ``max_passes``, ``language``, ``stop_words``, ``extra_stop_words``,
        ``clean``, ``stem``, ``phrases``, ``n_parents``, ``min_documents``, ``max_document_share``
        and ``max_words``.
    workSchema : str, optional
        For a Spark that has no cache, such as a serverless one: a schema in which the fit may keep
        the documents' counts in tables, which it drops when it ends.

    See Also
    --------
    TopicTransformer : What `fit` returns.

    Examples
    --------
    >>> fitted = TopicEstimator(k=100, inputCol="text").fit(frame)  # doctest: +SKIP
    >>> fitted.transform(frame).select("topicDistribution").show()  # doctest: +SKIP
    >>> fitted.model.save("topics.killick")  # doctest: +SKIP
    """

    k = _param("k", "the number of topics", TypeConverters.toInt)
    foldsPerRound = _param(
        "foldsPerRound", "1, 2 or 4; more take fewer rounds", TypeConverters.toInt
    )
    numPartitions = _param(
        "numPartitions", "tasks in a round; 0 is Spark's default parallelism", TypeConverters.toInt
    )
    vocabulary = _param("vocabulary", "the words of count vectors", TypeConverters.toListString)
    workSchema = _param("workSchema", "a schema for temporary tables", TypeConverters.toString)
    settings = _param("settings", f"a dict of TopicModel's {', '.join(_SETTINGS)}")

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._setDefault(
            k=20, foldsPerRound=4, numPartitions=0, vocabulary=[], settings={}, workSchema=""
        )
        self.setParams(**params)

    def setK(self, value: int) -> Self:
        """Set the number of topics, and return this estimator."""
        return self._set(k=value)

    def getK(self) -> int:
        """Return the number of topics."""
        return self.getOrDefault(self.k)

    def _partitions(self, documents: DataFrame) -> int:
        if asked := checks.whole("numPartitions", self.getOrDefault(self.numPartitions), 0):
            return asked
        if context := session.context_of(documents.sparkSession):
            return int(context.defaultParallelism)
        return max(1, documents.select(functions.spark_partition_id()).distinct().count())

    def _words_of(
        self, documents: DataFrame, kind: str, local: Settings, keep: session.Keeper
    ) -> tuple[_core.StoredCorpus, _core.Vectorizer | None]:
        """A corpus that holds just the words, and what counts them in text or tokens."""
        named = self.getOrDefault(self.vocabulary)
        if kind != "counts":
            if named:
                raise KillickError("a vocabulary names the entries of vectors; text makes its own")
            chosen = vocabulary.choose(documents, local.for_words(), kind == "tokens", keep)
            return chosen, _core.Vectorizer(chosen)
        first = documents.dropna().select(columns.size_of(documents["document"])).first()
        if first is None:
            raise KillickError("there are no documents to learn from")
        if named and len(named) != first[0]:
            raise KillickError(f"the vocabulary has {len(named)} words for vectors of {first[0]}")
        given = _core.StoredCorpus(first[0], local.resources.storage())
        given.vocabulary = named
        return given, None

    def _fit(self, dataset: DataFrame) -> TopicTransformer:
        settings = self.getOrDefault(self.settings)
        for name in settings:
            checks.one_of("a setting on Spark", name, _SETTINGS)
        local = Settings(folds_per_round=self.getOrDefault(self.foldsPerRound), **settings)
        options = local.fit_options()
        options.topics, options.parents = self.getK(), _learning.parents_asked_for(local.n_parents)
        column, kind = columns.documents_in(dataset, self.getInputCol())
        documents = dataset.select(column.alias("document"))
        keep = session.Keeper(self.getOrDefault(self.workSchema))
        named, vectorizer = self._words_of(documents, kind, local, keep)
        _learning.add_themes(options, local.themes, named)
        job = fitting.Job(
            documents,
            named,
            vectorizer,
            options,
            is_calibrated=kind != "counts" and local.clean,
            partitions=self._partitions(documents),
            keep=keep,
            workers=local.resources.workers(),
        )
        if name := self.getOrDefault(self.embeddingsCol):
            embedding = columns.embeddings_in(dataset, name).alias("embedding")
            model = meaning.by_meaning(job, dataset.select(column.alias("document"), embedding))
        else:
            model = fitting.by_words(job)
        fitted = TopicModel._wrapping(model)
        _learning.give_warnings(model)
        transformer = TopicTransformer(
            fitted, self.getInputCol(), self.getOutputCol(), name if model.has_landmarks else ""
        )
        transformer.rounds = job.rounds
        return transformer


class TopicTransformer(_Columns, Model, MLReadable["TopicTransformer"], MLWritable):
    """Add each document's topic proportions to a Spark DataFrame, as a vector.

    Parameters
    ----------
    model : killick.TopicModel
        A fitted model, whether it was fitted on Spark, fitted locally or loaded from a file.
    inputCol : str, default "text"
        The column of documents. It holds strings, arrays of tokens, or Spark ML vectors of counts
        that follow the model's ``vocabulary_``. A null gets the corpus's shares of the topics.
    outputCol : str, default "topicDistribution"
        The column to add. The DataFrame must not have it already.
    embeddingsCol : str, optional
        For a model that was fitted with embeddings, the column that has them.

    Attributes
    ----------
    model : killick.TopicModel
        The model, which can be read, edited and saved like any other.
    rounds : int
        The number of passes that `TopicEstimator` took to fit it, each of them one Spark job. It
        is 0 for a transformer that was made or loaded in another way.

    Examples
    --------
    >>> transformer = TopicTransformer(killick.load("topics.killick"))  # doctest: +SKIP
    >>> transformer.transform(frame).select("topicDistribution").show()  # doctest: +SKIP
    """

    rounds = 0

    def __init__(
        self,
        model: TopicModel,
        inputCol: str = "text",
        outputCol: str = "topicDistribution",
        embeddingsCol: str = "",
    ) -> None:
        super().__init__()
        self.model = model
        self._set(inputCol=inputCol, outputCol=outputCol, embeddingsCol=embeddingsCol)

    def _transform(self, dataset: DataFrame) -> DataFrame:
        if self.getOutputCol() in dataset.columns:
            raise KillickError(f"there is a column {self.getOutputCol()!r} already; set outputCol")
        column, _ = columns.documents_in(dataset, self.getInputCol())
        core = self.model._model
        given = [column.alias("document")]
        if name := self.getOrDefault(self.embeddingsCol):
            given.append(columns.embeddings_in(dataset, name).alias("embedding"))
        elif core.has_landmarks:
            warn("with no embeddingsCol, this model answers from the documents' words alone")
        shipped = session.shipped(core, dataset.sparkSession)

        def proportions(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
            core = shipped()
            model = FittedModel(core, Resources(n_jobs=1))
            for batch in batches:
                documents, *lists = batch.flatten()
                counted = columns.counts_of(documents, core)
                if lists and (array := columns.embeddings_of(lists[0], 0)).size:
                    _core.place(core, _core.Embeddings(array), counted, model.workers())
                found = model.infer(counted).proportions
                starts = np.arange(0, found.size + 1, found.shape[1], dtype=np.int32)
                yield pa.ListArray.from_arrays(starts, found.ravel())

        inferred = session.mapped(proportions, dataset, functions.struct(*given), "array<double>")
        return dataset.withColumn(self.getOutputCol(), array_to_vector(inferred))

    def write(self) -> MLWriter:
        """Return a writer that saves the transformer, with its model, to any path Spark can use."""
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[TopicTransformer]:
        """Return a reader for a transformer that `write` or `save` stored."""
        return _Reader()


class _Writer(MLWriter):
    """The model file's bytes go through Spark, so that they reach any file system that it can."""

    def __init__(self, transformer: TopicTransformer) -> None:
        super().__init__()
        self._transformer = transformer

    def saveImpl(self, path: str) -> None:
        DefaultParamsWriter.saveMetadata(
            self._transformer, path, session.for_storage(self.sparkSession)
        )
        whole, step = self._transformer.model._model.to_bytes(), 1 << 22
        parts = [(start, whole[start : start + step]) for start in range(0, len(whole), step)]
        self.sparkSession.createDataFrame(parts, "start long, bytes binary").write.parquet(
            f"{path}/data"
        )


class _Reader(MLReader[TopicTransformer]):
    def load(self, path: str) -> TopicTransformer:
        metadata = DefaultParamsReader.loadMetadata(path, session.for_storage(self.sparkSession))
        parts = sorted(self.sparkSession.read.parquet(f"{path}/data").collect())
        model = _core.Model.from_bytes(b"".join(part.bytes for part in parts))
        transformer = TopicTransformer(TopicModel._wrapping(model))
        transformer._resetUid(metadata["uid"])
        DefaultParamsReader.getAndSetParams(transformer, metadata)
        return transformer
