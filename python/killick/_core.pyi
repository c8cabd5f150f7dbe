import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

__version__: str
MAX_TOPICS: int
DEFAULT_TOLERANCE: float
DEFAULT_MAX_PASSES: int
DEFAULT_MAX_WORDS: int

_Normalise = Callable[[list[str]], list[str]]

class KillickError(ValueError): ...

class Workers:
    def __init__(self, threads: int, progress: Callable[[str, float], None] | None) -> None: ...

class Corpus:
    documents: int
    vocabulary: list[str]
    @staticmethod
    def from_csr(
        offsets: NDArray[np.int64],
        words: NDArray[np.uint32],
        counts: NDArray[np.float32],
        columns: int,
        vocabulary: Sequence[str],
        /,
    ) -> Corpus: ...
    def to_csr(self) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int64]]: ...

class TextCounter:
    def __init__(self, workers: Workers, /) -> None: ...
    def add(self, texts: Sequence[str], /) -> None: ...
    def count(
        self,
        stop_words: Sequence[str],
        min_documents: int,
        max_document_share: float,
        max_words: int,
        normalise: _Normalise,
        /,
    ) -> Corpus: ...
    def count_known(self, model: Model, normalise: _Normalise, /) -> Corpus: ...

class Model:
    word_count: int
    has_words: bool
    vocabulary: list[str]
    ids: list[int]
    names: list[str]
    anchors: list[int]
    prior: list[float]
    shares: list[float]
    @staticmethod
    def from_topics(
        components: NDArray[np.float32], vocabulary: Sequence[str], prior: Sequence[float], /
    ) -> Model: ...
    @staticmethod
    def load(path: str | os.PathLike[str], /) -> Model: ...
    def save(self, path: str | os.PathLike[str], /) -> None: ...
    def components(self) -> NDArray[np.float64]: ...
    def topic_cooccurrence(self) -> NDArray[np.float64]: ...
    def top_words(self, count: int, /) -> list[list[int]]: ...
    def word(self, column: int, /) -> str: ...
    def diagnostics(self) -> dict[str, Any]: ...

class Inference:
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

def english_stop_words() -> list[str]: ...
def usable_processors() -> int: ...
def simd_level() -> str: ...
def fit(
    corpus: Corpus,
    topics: int,
    refine: bool,
    algebraic: bool,
    tolerance: float,
    max_passes: int,
    workers: Workers,
    /,
) -> Model: ...
def infer(model: Model, corpus: Corpus, workers: Workers, /) -> Inference: ...
def evaluate(model: Model, corpus: Corpus, top_words: int, workers: Workers, /) -> Evaluation: ...
