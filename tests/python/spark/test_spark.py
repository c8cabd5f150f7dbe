"""Real Spark, with two executor processes on loopback."""

import os
import sys
import time
import warnings
from pathlib import Path

import killick
import numpy as np
import psutil
import pyspark
import pytest
from bilingual import bilingual_texts
from form_letters import letters
from killick import KillickError, TopicModel, _core
from killick.spark import TopicEstimator, TopicTransformer
from killick.spark import _passes as passes
from planted import draw, planted_topics, speeches, themed_texts
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql import SparkSession, types

# PySpark warns of its own pandas version, and leaves its sockets to the collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::FutureWarning",
    "ignore::ResourceWarning",
    "ignore::pytest.PytestUnraisableExceptionWarning",
)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("spark"))
    home = Path(pyspark.__file__).parent
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", "2.12" if pyspark.__version__ < "4" else "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        settings = {
            "spark.python.daemon.module": "preloaded_daemon",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": folder,
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config(map=settings)
            .getOrCreate()
        )
        yield session
        session.stop()


def test_counts_give_the_reference_sums_and_local_bytes_though_an_executor_dies_in_a_pass(
    spark, monkeypatch, tmp_path
):
    counts, _ = draw(planted_topics(4, 120, 0.05), "dirichlet", 390, 40)
    counts = counts[[*range(390), *[0] * 9]]
    rows = [
        (Vectors.dense(row) if i % 2 else Vectors.sparse(120, row.nonzero()[0], row[row > 0]),)
        for i, row in enumerate(counts.toarray())
    ]
    schema = types.StructType([types.StructField("features", VectorUDT())])
    frame = spark.createDataFrame([*rows, (None,)], schema)
    run, mark, test_process = passes._run_task, tmp_path / "killed", os.getpid()

    def run_and_die_once(request, batches):
        for slice_ in run(request, batches):
            yield slice_
            if request()[0] == 2 and not mark.exists():  # A pass of refinement, half answered.
                executor = next(
                    p
                    for p in psutil.Process().parents()
                    if "ExecutorBackend" in " ".join(p.cmdline())
                )
                assert test_process in [p.pid for p in executor.parents()]
                mark.write_text(str(executor.pid))
                executor.kill()
                time.sleep(5)

    monkeypatch.setattr(passes, "_run_task", run_and_die_once)
    exchange, answered = passes.Exchange.__call__, []

    def exchange_and_record(self, request, folds):
        answered.append((request, tuple(folds), exchange(self, request, folds)))
        return answered[-1][2]

    monkeypatch.setattr(passes.Exchange, "__call__", exchange_and_record)
    settings = {"tolerance": 0.1}
    fitted = TopicEstimator(k=4, inputCol="features", settings=settings).fit(frame)
    assert not psutil.pid_exists(int(mark.read_text()))
    with_empty = np.vstack([counts.toarray(), np.zeros(120)])
    local = TopicModel(4, folds_per_round=4, **settings).fit(with_empty)
    assert fitted.model._model.to_bytes() == local._model.to_bytes()
    found = [row.topicDistribution.toArray() for row in fitted.transform(frame).collect()]
    np.testing.assert_array_equal(found, local.transform(with_empty))

    # Every pass of that fit is held to the reference runner, as in runners_test.cpp. The first
    # byte of a request is its kind.
    stored = local._fitted.store(with_empty)
    assert len({request[0] for request, _, _ in answered}) == 4
    assert len({folds for _, folds, _ in answered}) >= 3
    for request, _, sums in answered:
        assert sums == _core.reference_sums(stored, request)
    request, _, sums = answered[0]
    assert sums != _core.reference_sums(
        local._fitted.store(np.delete(with_empty, 1, axis=0)), request
    )


def test_a_pipeline_of_text_with_nulls_and_empty_partitions(spark, tmp_path):
    texts = [*themed_texts(450), None, "", "the"]
    frame = spark.createDataFrame([*enumerate(texts)], "id int, text string")
    frame = frame.repartition(4, frame.id % 2)
    settings = {"themes": {"Fruit": "Apple"}, "refine": False}
    pipeline = Pipeline(stages=[TopicEstimator(k=3, numPartitions=3, settings=settings)])
    pipeline.fit(frame).save(str(tmp_path / "p"))
    loaded = PipelineModel.load(str(tmp_path / "p"))
    loaded.stages[0].model.save(tmp_path / "m")
    model = killick.load(tmp_path / "m")
    local = TopicModel(3, folds_per_round=4, **settings).fit(texts)
    assert model.topics() == local.topics()
    rows = sorted(loaded.transform(frame).collect())
    np.testing.assert_array_equal([row.topicDistribution for row in rows], local.transform(texts))


def test_two_languages_addresses_stop_words_and_long_documents_are_treated_as_locally(spark):
    texts = [f"{text} Zorblat-Smith ann@example.com" for text in bilingual_texts(150)]
    texts += speeches(20, sections=5)[0] + letters(30, reordered=True)
    texts[::7] = [f"Beware: this came from outside our own network. {text}" for text in texts[::7]]
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    settings = {"extra_stop_words": ["Zorblat"], "refine": False}
    fitted = TopicEstimator(k=3, settings=settings).fit(frame).model
    local = TopicModel(3, folds_per_round=4, **settings).fit(texts)
    assert "war" in fitted.vocabulary_
    assert fitted.diagnostics_["near_copies"] >= 25
    assert fitted.diagnostics_["passages"] > fitted.diagnostics_["documents"] == len(texts)
    assert [passage.documents for passage in fitted.boilerplate_] == [len(texts[::7])]
    assert fitted._model.to_bytes() == local._model.to_bytes()


def test_a_detected_languages_spelling_is_treated_as_locally(spark):
    texts = [f"KAPI Ankara'da kırık{i % 7} SICAK{i % 5} paket{i % 3}" for i in range(40)]
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    fitted = TopicEstimator(k=1, settings={"refine": False}).fit(frame).model
    assert {"kapı", "ankara", "sıcak0"} <= {*fitted.vocabulary_}
    assert fitted.vocabulary_ == TopicModel(1, refine=False).fit(texts).vocabulary_


def test_tokens_and_mistakes(spark, themed):
    frame = spark.createDataFrame(
        [(1, ["apple", None, "pear"]), (2, None)], "n int, words array<string>"
    )
    rows = TopicTransformer(themed, "words", "topics").transform(frame).collect()
    np.testing.assert_array_equal(
        [row.topics for row in rows], themed.transform(["apple pear", ""])
    )
    for estimator, message in [
        (TopicEstimator(inputCol="n"), "holds int"),
        (TopicEstimator(inputCol="words", settings={"memory": "1G"}), "a setting on Spark"),
        (TopicEstimator(inputCol="words", workSchema="sales--old"), "must name a schema"),
    ]:
        with pytest.raises(KillickError, match=message):
            estimator.fit(frame)
    with pytest.raises(KillickError, match="no words"):
        TopicEstimator(inputCol="words").fit(frame.where("n = 2"))


def test_a_column_of_embeddings_gives_the_local_model_and_proportions(spark):
    texts = [*themed_texts(300), "", "apple", "apple", "zzz", "qqq"]
    random = np.random.default_rng(0)
    vectors = np.eye(8)[np.arange(305) % 3] + random.normal(0, 0.2, (305, 8))
    vectors = vectors.astype(np.float32)
    vectors[5] = 0
    texts[9] = texts[6]
    rows = [
        (text, own if any(own) else None, Vectors.dense(own) if any(own) else None, noise)
        for text, own, noise in zip(
            texts, vectors.tolist(), random.normal(size=(305, 8)).tolist(), strict=True
        )
    ]
    schema = types.StructType().add("text", "string")
    schema.add("meaning", types.ArrayType(types.DoubleType())).add("vector", VectorUDT())
    frame = spark.createDataFrame(rows, schema.add("noise", types.ArrayType(types.DoubleType())))
    settings = {"tolerance": 0.1}
    local = TopicModel(3, folds_per_round=4, **settings).fit(texts, embeddings=vectors)
    assert local._model.has_landmarks
    fitted = TopicEstimator(k=3, embeddingsCol="vector", settings=settings).fit(frame)
    assert fitted.model._model.to_bytes() == local._model.to_bytes()
    found = fitted.setParams(embeddingsCol="meaning").transform(frame).collect()
    expected = local.transform(texts, embeddings=vectors)
    assert np.array_equal([row.topicDistribution.toArray() for row in found], expected)

    with pytest.warns(killick.KillickWarning, match="words alone"):
        TopicTransformer(local).transform(frame)
    with pytest.warns(killick.KillickWarning, match="words alone, because .* than chance"):
        plain = TopicEstimator(k=3, embeddingsCol="noise", settings={"refine": False}).fit(frame)
    assert plain.transform(frame).first().topicDistribution.size == 3
    with pytest.raises(KillickError, match="holds string, and not embeddings"):
        TopicTransformer(local, embeddingsCol="text").transform(frame)
