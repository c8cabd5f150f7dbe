import enum
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

__version__: str
UNASSIGNED: str
FOLDS: int
MAX_TOPICS: int
DEFAULT_RESAMPLES: int
MAX_RESAMPLES: int
DEFAULT_MIN_EVIDENCE: float
DEFAULT_TOLERANCE: float
DEFAULT_MAX_PASSES: int
DEFAULT_MAX_WORDS: int

_ForEach = Callable[[list[str]], list[str]]

class KillickError(ValueError): ...

class Workers:
    def __init__(self, threads: int, progress: Callable[[str, float], None] | None) -> None: ...

class Storage:
    for_one_store: int
    def __init__(self, memory: int, reserved: int, folder: str, /) -> None: ...
    def left_after(self, size: float, /) -> int: ...

class StoredCorpus:
    documents: int
    columns: int
    entries: int
    blocks: int
    language: str
    stop_words: list[str]
    stemmer: str
    phrases: bool
    vocabulary: list[str]
    notes: str
    def __init__(self, columns: int, storage: Storage, /) -> None: ...
    def append(self, more: Corpus, /) -> None: ...
    def read(self, begin: int, end: int, /) -> Corpus: ...
    def to_csr(
        self, begin: int, end: int, workers: Workers, /
    ) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int64]]: ...
    def first_row(self, block: int, /) -> int: ...
    def save(self, folder: str | os.PathLike[str], workers: Workers, /) -> None: ...
    @staticmethod
    def open(folder: str | os.PathLike[str], /) -> StoredCorpus: ...
    def take_removed(self) -> RemovedWords: ...

class Corpus:
    documents: int
    columns: int
    vocabulary: list[str]
    blank: list[bool]
    @staticmethod
    def from_csr(
        offsets: NDArray[np.int64],
        words: NDArray[np.uint32],
        counts: NDArray[Any],
        columns: int,
        /,
    ) -> Corpus: ...
    def to_csr(self) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int64]]: ...

class RemovedWords:
    def rows(self) -> list[tuple[str, str, int, str]]: ...

class TextCounter:
    def __init__(self, workers: Workers, storage: Storage, /) -> None: ...
    def add(self, texts: Sequence[str], /) -> None: ...
    def add_tokens(self, documents: Sequence[Sequence[str]], /) -> None: ...
    def frequent_words(self, count: int, normalise: _ForEach, /) -> list[tuple[str, float]]: ...
    def store(
        self,
        stop_words: Sequence[str],
        min_documents: int,
        max_document_share: float,
        max_words: int,
        phrases: bool,
        stemmer: str,
        kept_words: Sequence[str],
        earlier: Model | None,
        normalise: _ForEach,
        stem: _ForEach | None,
    ) -> StoredCorpus: ...
    def count_known(
        self, like: Model | StoredCorpus, normalise: _ForEach, stem: _ForEach | None, /
    ) -> Corpus: ...

CountFormat = enum.Enum("CountFormat", "uci lda-c mtx")
Orientation = enum.Enum("Orientation", "unknown documents words")

class CountReader:
    def __init__(
        self, format: CountFormat, words: int, rows: Orientation, storage: Storage, /
    ) -> None: ...
    def feed(self, data: bytes, /) -> None: ...
    def finish(self) -> tuple[StoredCorpus, list[str]]: ...

class MalletStateReader:
    def feed(self, data: bytes, /) -> None: ...
    def finish(self) -> Model: ...

class Model:
    word_count: int
    has_words: bool
    language: str
    stop_words: list[str]
    stemmer: str
    tokeniser: str
    vocabulary: list[str]
    ids: list[int]
    names: list[str]
    anchors: list[int]
    prior: list[float]
    shares: list[float]
    phrases: bool
    dropped_ids: list[int]
    seeds: dict[int, list[int]]
    edits: list[str]
    settings: dict[str, str]
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: bytes, /) -> Model: ...
    def copy(self) -> Model: ...
    def position_of(self, id: int, /) -> int: ...
    def rename(self, id: int, name: str, /) -> None: ...
    def merge(self, ids: Sequence[int], /) -> None: ...
    def drop(self, ids: Sequence[int], /) -> None: ...
    @staticmethod
    def from_topics(
        components: NDArray[np.float32], vocabulary: Sequence[str], prior: Sequence[float], /
    ) -> Model: ...
    @staticmethod
    def load(path: str | os.PathLike[str], /) -> Model: ...
    def save(self, path: str | os.PathLike[str], /) -> None: ...
    def components(self) -> NDArray[np.float64]: ...
    def topic_cooccurrence(self) -> NDArray[np.float64]: ...
    def top_words(self, count: int, distinctiveness: float = ...) -> list[list[int]]: ...
    def word(self, column: int, /) -> str: ...
    def diagnostics(self) -> dict[str, Any]: ...
    def with_source(
        self,
        tokeniser: str,
        stop_words: Sequence[str],
        variational: NDArray[np.float32],
        shares: Sequence[float],
        /,
    ) -> Model: ...
    def stored_inverse(self) -> Inverse | None: ...
    def with_inverse(self, inverse: Inverse, /) -> Model: ...

class InverseOptions:
    delta: float
    tolerance: float
    max_iterations: int

class Inverse:
    lower: list[float]
    upper: list[float]
    delta: float
    bias: float
    converged: bool
    def matrix(self) -> NDArray[np.float64]: ...
    def witnesses(self) -> NDArray[np.float64]: ...
    def meets(self, options: InverseOptions, /) -> bool: ...

Method = enum.Enum("Method", "auto tli linear pseudoinverse tli-mle mle map variational gibbs")
Threshold = enum.Enum("Threshold", "practical theorem none")
Proportions = enum.Enum(
    "Proportions", "sparse even dirichlet prior single logistic-normal pachinko"
)

class InferOptions:
    method: Method
    threshold: Threshold
    top: int
    normalise: bool
    inverse: InverseOptions
    tolerance: float
    max_iterations: int
    seed: int
    burn_in: int
    samples: int
    confidence: float
    standard_errors: bool
    def needs_inverse(self) -> bool: ...

class Inferrer:
    def __init__(
        self, model: Model, options: InferOptions, workers: Workers, inverse: Inverse | None
    ) -> None: ...
    def infer(self, corpus: Corpus, workers: Workers, /) -> Inference: ...

class Confusion:
    topic: int
    weight: float

class Conditioning:
    kappa: float
    restricted_kappa: float
    confusions: list[list[Confusion]]
    guaranteed_words: list[float]
    typical_words: float

class SimulateOptions:
    documents: int
    length: int
    proportions: Proportions
    topics_per_document: int
    groups: int
    correlation: float
    seed: int

class Inference:
    weighted: bool
    def low(self) -> NDArray[np.float64]: ...
    def high(self) -> NDArray[np.float64]: ...
    def standard_errors(self) -> NDArray[np.float64]: ...
    def dropped(self) -> NDArray[np.float64]: ...
    def misfit(self) -> NDArray[np.uint8]: ...
    def converged(self) -> NDArray[np.uint8]: ...
    def proportions(self) -> NDArray[np.float64]: ...
    def tokens(self) -> NDArray[np.float64]: ...
    def status(self) -> list[str]: ...

class Evaluation:
    perplexity: float
    unigram_perplexity: float
    scored_tokens: float
    coherence: list[float]
    absent_words: list[int]
    diversity: float

Recovery = enum.Enum("Recovery", "simplex algebraic")

class FitOptions:
    topics: int
    refine: bool
    recovery: Recovery
    tolerance: float
    max_passes: int
    folds_per_round: int
    storage: Storage
    checkpoints: os.PathLike[str]
    save_every_pass: bool
    keep_checkpoints: bool
    def add_theme(self, name: str, words: Sequence[str], /) -> None: ...

class Candidate:
    topics: int
    log_likelihood: float
    coherence: float
    distinctiveness: float
    stability: float

class Choice:
    candidates: list[Candidate]
    unigram_log_likelihood: float
    recommended: int
    reason: str

class Stability:
    returned: list[float]
    similarity: list[float]

class Label:
    status: str
    theme: int
    second: int
    share: float
    evidence: list[int]

class Update:
    moved: list[float]
    new_shares: list[float]
    unexplained: float
    unexplained_words: list[int]
    def take_model(self) -> Model: ...

class Census:
    documents: int
    tokens: float
    holders: list[int]
    used: list[int]
    def __init__(self, columns: int, /) -> None: ...
    def add(self, more: Corpus, /) -> None: ...

class Preparation:
    words: int
    counted: int
    too_short: int
    documents_of_length: dict[int, int]
    def __init__(self, census: Census, /) -> None: ...
    def make_blocks(
        self, census: Census, distinct: Corpus, alike: NDArray[np.int64], /
    ) -> list[tuple[int, bytes]]: ...
    def giant_length(self) -> float: ...

class PassTask:
    def __init__(self, request: bytes, words: int, giant_length: float, /) -> None: ...
    def add(self, fold: int, block: bytes, /) -> None: ...
    def result(self) -> tuple[bytes, NDArray[np.int64], NDArray[np.uint64]]: ...

def vocabulary_of(
    words: Sequence[str],
    tokens: NDArray[np.float64],
    holders: NDArray[np.int64],
    documents: int,
    stop_words: Sequence[str],
    min_documents: int,
    max_document_share: float,
    max_words: int,
    kept_words: Sequence[str],
    earlier_documents: int,
    of_tokens: bool,
    normalise: _ForEach,
    /,
) -> StoredCorpus: ...
def reader_of(words: StoredCorpus, /) -> Model: ...
def fingerprints(corpus: Corpus, /) -> NDArray[np.uint64]: ...
def fit_by_passes(
    run: Callable[[bytes, int], tuple[bytes, NDArray[np.int64]] | None],
    preparation: Preparation,
    words: StoredCorpus,
    options: FitOptions,
    workers: Workers,
    /,
) -> Model: ...
def update(
    model: Model, corpus: StoredCorpus, options: FitOptions, workers: Workers, /
) -> Update: ...
def inherit(model: Model, earlier: Model, workers: Workers, /) -> list[int]: ...
def english_stop_words() -> list[str]: ...
def usable_processors() -> int: ...
def simd_level() -> str: ...
def fit(corpus: StoredCorpus, options: FitOptions, workers: Workers, /) -> Model: ...
def choose_k(
    corpus: StoredCorpus, values: Sequence[int], options: FitOptions, workers: Workers, /
) -> Choice: ...
def stability(
    model: Model, corpus: StoredCorpus, resamples: int, storage: Storage, workers: Workers, /
) -> Stability: ...
def label(
    model: Model, corpus: Corpus, min_evidence: float, workers: Workers, /
) -> list[Label]: ...
def evidence_for(
    model: Model, corpus: Corpus, ids: Sequence[int], count: int, workers: Workers, /
) -> list[list[int]]: ...
def invert(model: Model, options: InverseOptions, workers: Workers, /) -> Inverse: ...
def diagnose(
    model: Model,
    inverse: Inverse,
    accuracy: float,
    confidence: float,
    topics_per_document: int,
    workers: Workers,
    /,
) -> Conditioning: ...
def plant_topics(
    topics: int, words: int, anchor_probability: float, concentration: float, seed: int, /
) -> Model: ...
def plant_hard_topics(topics: int, words: int, seed: int, /) -> Model: ...
def simulate(
    model: Model, options: SimulateOptions, workers: Workers, /
) -> tuple[Corpus, NDArray[np.float64]]: ...
def draw_documents(
    model: Model, proportions: NDArray[np.float64], length: int, seed: int, workers: Workers, /
) -> Corpus: ...
def evaluate(
    model: Model, corpus: StoredCorpus, top_words: int, workers: Workers, /
) -> Evaluation: ...
