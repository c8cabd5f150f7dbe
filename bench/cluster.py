"""Fits IMDB on Spark, with two executor processes on loopback, beside MLlib's online LDA."""

import argparse
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import killick
import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import scipy.sparse as sp
from killick.spark import TopicEstimator
from measures import print_table
from pyspark.ml.clustering import LDA
from pyspark.ml.linalg import SparseVector, VectorUDT
from pyspark.sql import SparkSession, functions
from quality import best_perplexity


def start_spark(folder: str) -> Any:
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_SCALA_VERSION="2.13",
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "6g",
        "spark.executor.memory": "4g",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": folder,
    }
    return SparkSession.builder.master("local-cluster[2,1,4096]").config(map=settings).getOrCreate()


def vectors_of(spark: Any, counts: sp.csr_matrix, folder: str) -> Any:
    """Cached on the executors before any clock starts."""
    lists = {
        name: pa.ListArray.from_arrays(counts.indptr, values)
        for name, values in [("words", counts.indices), ("counts", counts.data.astype(float))]
    }
    pq.write_table(pa.table(lists), f"{folder}/counts.parquet")
    size = counts.shape[1]
    as_vector = functions.udf(lambda w, c: SparseVector(size, w, c), VectorUDT(), useArrow=False)
    rows = spark.read.parquet(f"{folder}/counts.parquet").repartition(2)
    vectors = rows.select(as_vector("words", "counts").alias("features")).cache()
    vectors.count()
    return vectors


def fits(corpus: Path, k: int, folds: list[int], iterations: list[int]) -> Iterator[list[object]]:
    train, test = (sp.load_npz(corpus / f"{name}.npz").tocsr() for name in ("train", "test"))
    train.sort_indices()

    def row(name: str, start: float, rounds: object, topics: Any) -> list[object]:
        seconds = time.perf_counter() - start
        perplexity = best_perplexity(killick.TopicModel.from_topics(topics), train, test)
        return [name, rounds, f"{seconds:.1f}", f"{perplexity:.0f}"]

    start = time.perf_counter()
    yield row("killick, local", start, "", killick.TopicModel(k).fit(train).components_)
    with tempfile.TemporaryDirectory() as folder:
        spark = start_spark(folder)
        vectors = vectors_of(spark, train, folder)
        for count in folds:
            start = time.perf_counter()
            fitted = TopicEstimator(k=k, inputCol="features", foldsPerRound=count).fit(vectors)
            yield row(
                f"killick, {count} folds a round", start, fitted.rounds, fitted.model.components_
            )
        for count in iterations:
            start = time.perf_counter()
            model = LDA(k=k, maxIter=count, seed=1).fit(vectors)
            yield row("MLlib, online", start, count, model.topicsMatrix().toArray().T)
        spark.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.npz and test.npz")
    parser.add_argument("-k", type=int, default=100)
    parser.add_argument("--folds", type=int, nargs="*", default=[4, 2, 1])
    parser.add_argument("--iterations", type=int, nargs="*", default=[20, 60], help="MLlib's")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = fits(given.corpus, given.k, given.folds, given.iterations)
    print_table(given.corpus.name, ["tool", "rounds", "seconds", "perplexity"], rows)


if __name__ == "__main__":
    main()
