"""Reads the topics that MALLET and gensim save, and plain matrices."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from killick import _core
from killick._core import KillickError
from killick._interop.imported import learned_prior, with_source, wrap_topics
from killick._io.counts import read_vocabulary
from killick._io.streams import Note, Source, open_source, read_lines, without_compression
from killick._text.tokeniser import MALLET_PATTERN, USUAL_PATTERNS, Tokeniser

Floats = NDArray[np.float64]

_MALLET_BETA = 0.01
_MALLET_ALPHA_SUM = 5
_KEYS_ROUNDING = 5e-6  # The topic keys give alpha to five decimals.
_WORD_COUNTS = re.compile(r"\d+ (.+?)((?: \d{1,9}:\d{1,12})*) *")
_WEIGHT = re.compile(r"(\d{1,9})\t(.+)\t(\d[\d.]*(?:[eE][-+]?\d+)?)")
_TOPIC_NAME = re.compile(r"(?i)(topic|v|x)?[ _]?\d+")
_MOST_ENTRIES = 1_000_000_000


def read_alpha(given: str) -> Floats:
    """One number, a file with one a line, or MALLET's topic keys, in any locale."""
    try:
        return np.array(float(given))
    except ValueError:
        lines = [line for line in read_lines(Path(given)) if line.strip()]
    keys = [re.fullmatch(r"\d+\t([^\t]+)(?:\t.*)?", line) for line in lines]
    cells = [key[1] for key in keys if key] if all(keys) else " ".join(lines).split()
    try:
        return np.array([float(cell.replace(",", ".")) for cell in cells])
    except ValueError as error:
        raise KillickError(f"{given} is not a list of values of alpha: {error}") from None


def _matches(source: Source, pattern: re.Pattern[str], form: str) -> Iterator[re.Match[str]]:
    for number, line in enumerate(source.lines(), 1):
        if match := pattern.fullmatch(line):
            yield match
        elif line.strip():
            raise KillickError(f"{source.name}, line {number}: expected {form}")


def _table(
    name: str, topics: list[int], columns: list[int], values: list[float], words: int, least: int
) -> Floats:
    k = max(least, max(topics, default=0) + 1)
    if k > _core.MAX_TOPICS or k * words > _MOST_ENTRIES:
        raise KillickError(f"{name} has {k} topics and {words} words, which is over the limit")
    table = np.zeros((k, words))
    np.add.at(table, (topics, columns), values)
    return table


def _word_topic_counts(source: Source, least: int) -> tuple[Floats, list[str]]:
    words: list[str] = []
    topics, columns, values = [], [], []
    for match in _matches(source, _WORD_COUNTS, "an index, a word and pairs of topic:count"):
        for pair in match[2].split():
            topic, count = pair.split(":")
            topics.append(int(topic))
            columns.append(len(words))
            values.append(float(count))
        words.append(match[1])
    return _table(source.name, topics, columns, values, len(words), least), words


def _topic_word_weights(source: Source) -> tuple[Floats, list[str]]:
    words: dict[str, int] = {}
    topics, columns, values = [], [], []
    for match in _matches(source, _WEIGHT, "a topic, a word and a weight, between tabs"):
        topics.append(int(match[1]))
        columns.append(words.setdefault(match[2], len(words)))
        values.append(float(match[3]))
    if (max(topics) + 1) * len(words) != len(values):
        raise KillickError(f"{source.name} lacks a weight for some topic and word; it is truncated")
    return _table(source.name, topics, columns, values, len(words), 0), [*words]


def _was_set_by_hand(alpha: Floats | None, k: int) -> bool:
    """MALLET optimises both priors or neither, and may keep alpha even while it does.

    Its own option for alpha is the sum, which people leave at 5 or set to another whole number.
    """
    if alpha is None or np.ptp(alpha) > 0:
        return False
    total = k * float(alpha.mean())
    return bool(total > 0.5 and abs(total - np.round(total)) <= k * _KEYS_ROUNDING)


def _likeliest_beta(counts: Floats) -> float:
    """The maximum of the Dirichlet-multinomial likelihood, which MALLET's optimiser also seeks."""
    from scipy.optimize import minimize_scalar
    from scipy.special import gammaln

    values, times = np.unique(counts, return_counts=True)
    totals, words = counts.sum(axis=1), counts.shape[1]

    def loss(log_beta: float) -> float:
        beta = np.exp(log_beta)
        of_topics = (gammaln(totals + words * beta) - gammaln(words * beta)).sum()
        return float(of_topics - times @ (gammaln(values + beta) - gammaln(beta)))

    return float(np.exp(minimize_scalar(loss, bounds=(-10, 2)).x))


def _state(source: Source) -> _core.Model:
    reader = _core.MalletStateReader()
    source.feed(reader.feed)
    with source.located():
        model = reader.finish()
    try:
        _ = model.vocabulary
    except UnicodeError:
        raise KillickError(
            f"{source.name} is not in UTF-8; run MALLET with -Dfile.encoding=UTF-8"
        ) from None
    return model


def _from_mallet(
    source: Source, kind: str, alpha: Floats | None, beta: float | None, note: Note
) -> _core.Model:
    if kind == "state":
        if alpha is not None:
            raise KillickError(f"{source.name} has its own alpha")
        return _state(source)
    if kind == "counts":
        weights, words = _word_topic_counts(source, 0 if alpha is None else alpha.size)
        if beta is None:
            beta = (
                _MALLET_BETA if _was_set_by_hand(alpha, len(weights)) else _likeliest_beta(weights)
            )
            note(f"{source.name} has no beta, so it is taken to be {beta:.3g}; see `beta`")
        sizes, weights = weights.sum(axis=1), weights + beta
    else:
        weights, words = _topic_word_weights(source)
        sizes = (weights - weights.min()).sum(axis=1)
    if alpha is None:
        note(f"{source.name} has no alpha, so it sums to 5; pass the topic keys as `alpha`")
        alpha = np.array(_MALLET_ALPHA_SUM / len(weights))
    return with_source(wrap_topics(weights, words, alpha), None, sizes=sizes)


def _are_labels(cells: NDArray[np.str_]) -> bool:
    """Names, or the numbering that pandas and R add."""
    try:
        numbers = cells.astype(float)
    except ValueError:
        return True
    return len(cells) > 1 and cells[0] in ("0", "1") and bool((np.diff(numbers) == 1).all())


def _without_labels(cells: NDArray[np.str_]) -> tuple[Floats, list[str] | None]:
    """Labels that are neither numbers nor names of topics are the words."""
    corner_is_label = _are_labels(cells[0, :1])
    first_row = cells[0, 1:] if corner_is_label and cells.shape[1] > 2 else cells[0]
    top = int(_are_labels(first_row) or cells[0, 0] in ("", "word"))
    left = int(_are_labels(cells[top:, 0]))
    matrix = cells[top:, left:].astype(float)
    if not matrix.size:
        raise ValueError("it has no numbers")
    sides = [(left, cells[top:, 0], matrix.T), (top, cells[0, left:], matrix)]
    for is_labelled, labels, oriented in sides:
        if is_labelled and not all(map(_TOPIC_NAME.fullmatch, labels)):
            return oriented, [re.sub(r"^'(?=[-+=@])", "", label) for label in labels]
    return matrix, None


def _read_matrix(source: Source) -> tuple[Floats, list[str] | None]:
    """And its words, if it is a table that has them."""
    try:
        if source.head.startswith((b"\x93NUMPY", b"PK\x03\x04")):
            file = source.seekable()
            if source.head.startswith(b"PK"):
                source.archive(file)  # It checks the limit on unpacking.
            loaded: Any = np.load(file)
            if not isinstance(loaded, np.ndarray):
                (name,) = ["components"] if "components" in loaded else loaded.files
                loaded = loaded[name]
            return np.asarray(loaded, float), None
        if source.head.startswith(b"PAR1"):
            import pyarrow.parquet as pq

            columns = pq.read_table(source.seekable()).to_pydict()
            with_names = [[name, *cells] for name, cells in columns.items()]
            return _without_labels(np.array(with_names, str).T)
        lines = [line for line in source.lines() if line.strip()] or [""]
        mark = next((mark for mark in "\t;," if mark in lines[0]), None)
        rows = csv.reader(lines, delimiter=mark) if mark else map(str.split, lines)
        return _without_labels(np.array([*rows], str))
    except KillickError:
        raise
    except Exception as error:  # NumPy, zipfile and zlib each have their own.
        raise KillickError(
            f"{source.name} is not MALLET's state, word-topic counts or topic-word weights, nor "
            f"one matrix of numbers ({str(error)[:200]})"
        ) from None


def _is_gensims(source: Source) -> bool:
    return without_compression(source.name).name.endswith("expElogbeta.npy")


def _from_matrix(
    source: Source, vocabulary: Path | None, alpha: Floats | None, beta: float | None, note: Note
) -> _core.Model:
    matrix, words = _read_matrix(source)
    words = read_vocabulary(vocabulary) if vocabulary else words
    if words is None:
        note(f"{source.name} has no words, so the model can take only counts; see `vocabulary`")
    elif matrix.ndim == 2 and len(words) not in matrix.shape:
        raise KillickError(
            f"{source.name} has shape {matrix.shape}, but there are {len(words)} words"
        )
    elif matrix.ndim == 2 and matrix.shape[1] != len(words):
        matrix = matrix.T
    if alpha is None:
        note(f"{source.name} has no alpha, so it is 1/k; see `alpha`")
    if matrix.ndim != 2 or not _is_gensims(source):
        return wrap_topics(matrix, words or [], alpha)
    parameters = _core.gensim_parameters(matrix, beta=beta, name=source.name)
    sizes = (parameters - parameters.min(axis=1, keepdims=True)).sum(axis=1)
    return with_source(wrap_topics(parameters, words or [], alpha), None, (), matrix, sizes)


def _mallet_kind(head: bytes) -> str | None:
    if head.startswith((b"\xac\xed", b"\x80")):
        raise KillickError(
            "this is a Java object or a pickle, which killick does not open; give it MALLET's "
            "--output-state, or gensim's NAME.expElogbeta.npy"
        )
    starts = {
        "state": rb"#doc source",
        "counts": rb"\d+ \S+( \d+:\d+)+\s",
        "weights": rb"0\t[^\t\n]+\t[\d.E-]+\r?\n0\t",
    }
    return next((kind for kind, start in starts.items() if re.match(start, head)), None)


def read_model(
    path: Path,
    vocabulary: Path | None,
    alpha: Floats | None,
    beta: float | None,
    pattern: str | None,
    note: Note,
) -> _core.Model:
    with open_source(path) as source:
        if not source.head.strip():
            raise KillickError(f"{source.name} is empty")
        kind = _mallet_kind(source.head)
        if kind and vocabulary:
            raise KillickError(f"{source.name} has its own words, so it needs no vocabulary")
        if beta is not None and kind != "counts" and not _is_gensims(source):
            raise KillickError("beta is only for MALLET's word-topic counts and gensim's matrix")
        if alpha is not None and alpha.ndim > 0:
            alpha = learned_prior(alpha)
        model = (
            _from_mallet(source, kind, alpha, beta, note)
            if kind
            else _from_matrix(source, vocabulary, alpha, beta, note)
        )
    if not model.has_words:
        return model
    words = model.vocabulary
    usual = (MALLET_PATTERN, r"\p{L}+") if kind else USUAL_PATTERNS
    tokeniser = (
        Tokeniser(pattern, all(word == word.lower() for word in words))
        if pattern
        else Tokeniser.fitting(words, usual)
    )
    if not pattern:
        rules = f"the pattern {tokeniser.pattern}" if tokeniser else "killick's own rules"
        note(f"Text will be split by {rules}; if the source did otherwise, pass `token_pattern`")
    return with_source(model, tokeniser)
