"""Fast, repeatable topic models by anchor words."""

from typing import TYPE_CHECKING, Any

from killick._core import KillickError, __version__, english_stop_words, simd_level

if TYPE_CHECKING:
    from killick.answers.choice import Candidate, Choice
    from killick.answers.effects import Effect, Effects
    from killick.diagnosis import Diagnosis, TopicCondition
    from killick.estimator import TopicModel, import_model, load
    from killick.files.counts import CountFile, read_counts, read_vocabulary
    from killick.files.documents import Document, read_documents
    from killick.jobs import choose_k, count_words, write_corpus
    from killick.languages import stop_words
    from killick.results import (
        Evaluation,
        Inference,
        Inverse,
        KillickWarning,
        Label,
        RemovedWord,
        Topic,
        TopicChange,
        TopicStability,
        Update,
    )
    from killick.simulation import Simulation, hard_model, planted_model, simulate
    from killick.splitting import Part, split_documents
    from killick.stored import Corpus, open_corpus

__all__ = [
    "Candidate",
    "Choice",
    "Corpus",
    "CountFile",
    "Diagnosis",
    "Document",
    "Effect",
    "Effects",
    "Evaluation",
    "Inference",
    "Inverse",
    "KillickError",
    "KillickWarning",
    "Label",
    "Part",
    "RemovedWord",
    "Simulation",
    "Topic",
    "TopicChange",
    "TopicCondition",
    "TopicModel",
    "TopicStability",
    "Update",
    "__version__",
    "choose_k",
    "count_words",
    "english_stop_words",
    "hard_model",
    "import_model",
    "load",
    "open_corpus",
    "planted_model",
    "read_counts",
    "read_documents",
    "read_vocabulary",
    "simd_level",
    "simulate",
    "split_documents",
    "stop_words",
    "write_corpus",
]

# Searched in order when a name is first used, so that a quick command never imports NumPy.
_HOMES = (
    *(
        "results",
        "stored",
        "estimator",
        "jobs",
        "diagnosis",
        "simulation",
        "languages",
        "splitting",
    ),
    *("files.documents", "files.counts", "answers.choice", "answers.effects"),
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        from importlib import import_module

        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"killick.{home}"), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'killick' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
