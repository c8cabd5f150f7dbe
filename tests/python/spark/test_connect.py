"""A real Spark Connect server on loopback, in a process of its own."""

import os
import socket
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import psutil
import pyspark
import pytest
from killick import KillickWarning, TopicModel
from killick.spark import TopicEstimator, TopicTransformer, _session
from planted import inflected_texts
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

pytestmark = [
    pytest.mark.skipif(pyspark.__version__ < "4", reason="PySpark 3.5 comes without the server"),
    pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::ResourceWarning"),
]

# It is lowered from 128 MB, so that a small model needs the way round it.
MOST_BYTES_IN_MESSAGE = 6_000_000
TEXTS = inflected_texts(240)


def wait_for(port, server):
    while True:
        assert server.poll() is None
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("connect"), Path(pyspark.__file__).parent
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.connect.grpc.maxInboundMessageSize": MOST_BYTES_IN_MESSAGE,
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.python.daemon.module": "preloaded_daemon",
        "spark.sql.shuffle.partitions": 2,
        "spark.ui.enabled": "false",
        "spark.log.level": "WARN",
    }
    command = [home / "bin/spark-submit", "--master", "local[2]"]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path[1:]]),
    }
    with (
        subprocess.Popen(command, cwd=folder, env=environment) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        try:
            wait_for(port, server)
            patch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
            with warnings.catch_warnings(action="ignore"):
                session = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
            yield session
            session.stop()
        finally:
            for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                process.kill()


def test_stems_phrases_and_cleaning_give_the_local_model(spark, tmp_path):
    frame = spark.createDataFrame([(text,) for text in TEXTS], "text string")
    settings = {"stem": True, "phrases": True, "refine": False, "themes": {"Post": "arriving"}}
    fitted = TopicEstimator(k=3, settings=settings).fit(frame)
    local = TopicModel(3, folds_per_round=4, **settings).fit(TEXTS)
    assert {"credit card", "arrived"} <= {*local.vocabulary_}
    assert not {"arriving", "span"} & {*local.vocabulary_}
    assert fitted.model._model.to_bytes() == local._model.to_bytes()
    fitted.save(str(tmp_path / "saved"))
    found = TopicTransformer.load(str(tmp_path / "saved")).transform(frame).collect()
    np.testing.assert_array_equal([row.topicDistribution for row in found], local.transform(TEXTS))


def test_a_model_that_is_larger_than_a_message(spark, monkeypatch):
    words = [f"word{n}" for n in range(40_000)]
    model = TopicModel.from_topics(np.random.default_rng(0).random((50, len(words))), words)
    frame = spark.createDataFrame([(words[:9],)], "text array<string>")
    with pytest.raises(Exception, match="exceeds maximum size"):
        TopicTransformer(model).transform(frame).collect()
    monkeypatch.setattr(_session, "MOST_BYTES_IN_PLAN", MOST_BYTES_IN_MESSAGE // 2)
    (row,) = TopicTransformer(model).transform(frame).collect()
    np.testing.assert_array_equal([row.topicDistribution], model.transform([words[:9]]))


def test_a_spark_with_no_cache(spark, monkeypatch):
    def refuse(*_):
        raise AnalysisException("PERSIST TABLE is not supported")

    tokens = [text.split()[:12] for text in TEXTS[:90]]
    frame = spark.createDataFrame([(own,) for own in tokens], "text array<string>")
    monkeypatch.setattr(type(frame), "persist", refuse)
    monkeypatch.setattr(_session, "MOST_BYTES_IN_PLAN", 0)
    settings = {"refine": False, "clean": False}
    expected = TopicModel(2, folds_per_round=4, **settings).fit(tokens)._model.to_bytes()
    estimator = TopicEstimator(k=2, numPartitions=1, settings=settings)
    with pytest.warns(KillickWarning, match="workSchema"):
        assert estimator.fit(frame).model._model.to_bytes() == expected
    assert estimator.setParams(workSchema="default").fit(frame).model._model.to_bytes() == expected
    assert spark.catalog.listTables() == []
