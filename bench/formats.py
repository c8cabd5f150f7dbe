"""Measures reading each format, starting the command, other languages, and imported models.

docs/benchmark.md lists what DATA holds.
"""

import argparse
import csv
import gzip
import lzma
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import killick
import numpy as np
from measures import Floats, l1_error, least_seconds, print_table

Rows = Iterator[list[object]]


def run(*arguments: object) -> None:
    subprocess.run([*map(str, arguments)], check=True, capture_output=True)


def reading(data: Path, scratch: Path) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    lines, table, columns = (scratch / f"imdb.{suffix}" for suffix in ("txt", "csv", "parquet"))
    lines.write_bytes(lzma.decompress((data / "text/imdb.txt.xz").read_bytes()))
    texts = [document.text for document in killick.read_documents(lines)]
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    pq.write_table(pa.table({"id": range(len(texts)), "text": texts}), columns)

    def count(path: Path) -> None:
        killick.count_words(document.text for document in killick.read_documents(path))

    # Taking turns spreads the machine's noise over all three.
    rounds = [[least_seconds(partial(count, p)) for p in (lines, table, columns)] for _ in range(5)]
    seconds = np.min(rounds, axis=0)
    for name, taken in zip(("lines", "CSV", "Parquet"), seconds, strict=True):
        yield [f"{name} to counts", f"{taken:.2f}", f"{taken / seconds[0]:.2f} of lines"]

    model = scratch / "imdb.killick"
    killick.TopicModel(100, refine=False).fit(texts).save(model)
    numpy = least_seconds(partial(run, sys.executable, "-c", "import numpy"), 10)
    ours = least_seconds(partial(run, sys.executable, "-m", "killick", "topics", model), 10)
    yield ["killick topics, k = 100", f"{ours:.2f}", f"{ours / numpy:.2f} of importing NumPy"]

    for name in ("docword.nips.txt.gz", "ap.dat.gz", "pbmc/matrix.mtx.gz"):
        plain = scratch / "counts"
        size = plain.write_bytes(gzip.decompress((data / "counts" / name).read_bytes()))
        rows = "words" if "mtx" in name else "documents"
        taken = least_seconds(partial(killick.read_counts, plain, rows=rows), 5)  # type: ignore[arg-type]
        yield [f"{name}, unpacked", f"{taken:.2f}", f"{size / taken / 1e6:.0f} MB a second"]


def languages(data: Path, _: Path) -> Rows:
    from sklearn.metrics import normalized_mutual_info_score

    for name, label in ("german-news.csv.gz", 1), ("chinese-headlines.tsv.gz", 2):
        labels, texts = zip(*killick.read_documents(data / "text" / name, id=label), strict=True)
        model = killick.TopicModel(len(set(labels)))
        main = model.fit_transform(texts).argmax(axis=1)
        yield [
            name,
            model.n_components,
            *model.languages_,
            normalized_mutual_info_score(labels, main),
        ]


def imports(data: Path, scratch: Path) -> Rows:
    from gensim.corpora import MmCorpus
    from gensim.models import LdaModel

    mallet, gensim = data / "peer-files/mallet", data / "peer-files/gensim"
    train, new, inferencer, result = (scratch / name for name in ("a", "b", "c", "d"))
    run(
        "mallet",
        "import-file",
        "--input",
        mallet / "input.txt",
        "--output",
        train,
        "--keep-sequence",
        "--remove-stopwords",
    )
    # The samples' own settings, which give their model again.
    run(
        *("mallet", "train-topics", "--input", train, "--inferencer-filename", inferencer),
        *("--num-topics", 5, "--num-iterations", 300, "--random-seed", 1),
        *("--optimize-interval", 10, "--optimize-burn-in", 50),
    )
    run(
        "mallet",
        "import-file",
        "--input",
        mallet / "new.txt",
        "--output",
        new,
        "--use-pipe-from",
        train,
    )

    def inferred(instances: Path, seed: int) -> Floats:
        run(
            *("mallet", "infer-topics", "--inferencer", inferencer, "--input", instances),
            *("--random-seed", seed, "--output-doc-topics", result),
        )
        return np.loadtxt(result, usecols=range(2, 7))

    models = {"state.gz": killick.import_model(mallet / "state.gz")} | {
        name: killick.import_model(mallet / name, alpha=mallet / "topic-keys.txt")
        for name in ("word-topic-counts.txt", "topic-word-weights.txt")
    }
    for text, instances in ("new.txt", new), ("input.txt", train):
        texts = [document.text for document in killick.read_documents(mallet / text)]
        runs = [inferred(instances, seed) for seed in range(1, 6)]
        itself = float(np.mean([l1_error(runs[i], runs[j]) for i in range(5) for j in range(i)]))
        for name, model in models.items():
            ours = model.transform(texts)
            yield [f"{name}, on {text}", float(np.mean([l1_error(ours, r) for r in runs])), itself]
    theirs = np.loadtxt(gensim / "lda-doc-topics.txt")
    lda = LdaModel(
        num_topics=5, id2word=dict(enumerate(killick.read_vocabulary(gensim / "dictionary.txt")))
    )
    lda.expElogbeta = np.load(gensim / "lda-expElogbeta.npy")
    lda.alpha = np.loadtxt(gensim / "lda-alpha.txt", np.float32)
    again = lda.inference([*MmCorpus(str(gensim / "corpus.mm"))])[0]
    itself = l1_error(again / again.sum(axis=1, keepdims=True), theirs)
    for name in ("lda-expElogbeta.npy", "lda-topics.npy"):
        model = killick.import_model(
            gensim / name, gensim / "dictionary.txt", alpha=gensim / "lda-alpha.txt"
        )
        yield [f"{name}, on input.txt", l1_error(model.transform(texts), theirs), itself]


PARTS = {
    "reading": (reading, ["work", "seconds", "ratio"]),
    "languages": (languages, ["corpus", "k", "language", "NMI"]),
    "imports": (imports, ["imported from", "ℓ1 from the tool", "the tool from itself"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    warnings.simplefilter("ignore", killick.KillickWarning)
    for name in args.parts:
        measure, header = PARTS[name]
        with tempfile.TemporaryDirectory() as scratch:
            print_table(name, header, measure(args.data, Path(scratch)))


if __name__ == "__main__":
    main()
