"""Fits one tool to one count matrix in a process of its own, so that its memory can be measured.

    tools.py TOOL TRAIN.npz K THREADS SWEEPS TOPICS.npy

Saves the k x V topics and prints the seconds spent fitting. The time that a tool needs to take in
the counts is left out for the peers and included for killick.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from measures import least_seconds
from numpy.typing import NDArray

SWEEPS = 1000
SEED = 1
TOPICA_SAMPLERS = ("sparse", "warp", "lightlda", "cvb0")
# On several threads MALLET sleeps in every sweep, which costs a small corpus more than they save.
LEAST_TOKENS_FOR_MALLETS_THREADS = 500_000

Fitted = tuple[NDArray[np.floating], float]


def token_lists(counts: sp.csr_matrix) -> Iterator[list[str]]:
    """Each document as tokens, with a word's column number as its spelling."""
    for start, end in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
        columns = np.repeat(counts.indices[start:end], counts.data[start:end].astype(int))
        yield [*map(str, columns.tolist())]


def fit_killick(counts: sp.csr_matrix, k: int, threads: int, refine: bool = True) -> Fitted:
    import killick

    model = killick.TopicModel(n_components=k, n_jobs=threads, refine=refine)
    seconds = least_seconds(lambda: model.fit(counts))
    return model.components_, seconds


def fit_tomotopy(counts: sp.csr_matrix, k: int, threads: int, sweeps: int) -> Fitted:
    import tomotopy

    model = tomotopy.LDAModel(k=k, seed=SEED)
    for tokens in token_lists(counts):
        if tokens:
            model.add_doc(tokens)
    seconds = least_seconds(lambda: model.train(sweeps, workers=threads))
    topics = np.zeros((k, counts.shape[1]))
    columns = [int(word) for word in model.used_vocabs]
    topics[:, columns] = [model.get_topic_word_dist(topic) for topic in range(k)]
    return topics, seconds


def fit_topica(counts: sp.csr_matrix, k: int, threads: int, sweeps: int, sampler: str) -> Fitted:
    """With priors that were tuned for it, and the mean of ten states from the later sweeps."""
    import topica

    corpus = topica.Corpus.from_documents([*filter(None, token_lists(counts))])
    is_short = counts.sum() < 20 * counts.shape[0]
    model = topica.LDA(
        k, sampler=sampler, num_threads=threads, alpha_sum=1 if is_short else 5, beta=0.1, seed=SEED
    )
    states, apart = 10, max(1, sweeps // 20)
    # CVB0 draws no states.
    first = sweeps if sampler == "cvb0" else max(1, sweeps - states * apart)
    fit = partial(model.fit, corpus, iters=first, num_samples=states, sample_interval=apart)
    seconds = least_seconds(lambda: fit(keep_theta_draws=False, progress=False))
    topics = np.zeros((k, counts.shape[1]))
    topics[:, [int(word) for word in model.vocabulary]] = model.topic_word
    return topics, seconds


def mallet(*arguments: object) -> Iterator[str]:
    """Runs it as its log is read."""
    command = ["mallet", *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        yield from run.stdout or ()
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)


def mallet_instances(counts: sp.csr_matrix, folder: Path) -> Path:
    text, instances = folder / "text", folder / "instances"
    with text.open("w") as lines:
        for row, tokens in enumerate(token_lists(counts)):
            lines.write(f"{row} x {' '.join(tokens)}\n")
    options = "--keep-sequence", "--token-regex", "[0-9]+"
    list(mallet("import-file", "--input", text, "--output", instances, *options))
    return instances


def fit_mallet(counts: sp.csr_matrix, k: int, threads: int, sweeps: int) -> Fitted:
    threads = threads if counts.sum() >= LEAST_TOKENS_FOR_MALLETS_THREADS else 1
    with tempfile.TemporaryDirectory() as folder:
        instances, result = mallet_instances(counts, Path(folder)), Path(folder, "result")
        training = mallet(
            *("train-topics", "--input", instances, "--word-topic-counts-file", result),
            *("--num-topics", k, "--num-threads", threads, "--num-iterations", sweeps),
            *("--optimize-interval", 10, "--random-seed", SEED, "--show-topics-interval", 0),
        )
        seconds = least_seconds(lambda: list(training))
        topics = np.full((k, counts.shape[1]), 0.01)  # MALLET's default smoothing
        for line in result.read_text().splitlines():
            _, word, *assignments = line.split()
            for assignment in assignments:
                topic, count = assignment.split(":")
                topics[int(topic), int(word)] += int(count)
    return topics, seconds


def fit_gensim(counts: sp.csr_matrix, k: int, threads: int) -> Fitted:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaMulticore

    corpus = list(Sparse2Corpus(counts, documents_columns=False))
    model = LdaMulticore(
        id2word={column: str(column) for column in range(counts.shape[1])},
        num_topics=k,
        workers=threads,
        passes=10,
        eval_every=None,
        random_state=SEED,
    )
    seconds = least_seconds(lambda: model.update(corpus))
    return model.get_topics(), seconds


def fit_sklearn(counts: sp.csr_matrix, k: int, threads: int) -> Fitted:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(k, max_iter=20, n_jobs=threads, random_state=SEED)
    seconds = least_seconds(lambda: model.fit(counts))
    return model.components_, seconds


def main(tool: str, train: str, k: str, threads: str, sweeps: str, output: str) -> None:
    tools: dict[str, Callable[[sp.csr_matrix, int, int], Fitted]] = {
        "killick": fit_killick,
        "anchors": partial(fit_killick, refine=False),
        "mallet": partial(fit_mallet, sweeps=int(sweeps)),
        "tomotopy": partial(fit_tomotopy, sweeps=int(sweeps)),
        "gensim": fit_gensim,
        "sklearn": fit_sklearn,
    }
    for sampler in TOPICA_SAMPLERS:
        tools[f"topica-{sampler}"] = partial(fit_topica, sweeps=int(sweeps), sampler=sampler)
    # Each tool gets its threads through its own setting, and none through BLAS on top.
    assert os.environ.get("OPENBLAS_NUM_THREADS") == "1", "run this through compare.py"
    topics, seconds = tools[tool](sp.load_npz(train).tocsr(), int(k), int(threads))
    np.save(output, topics)
    print(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
