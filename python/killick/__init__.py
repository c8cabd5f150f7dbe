"""Fast, repeatable topic models by anchor words."""

from importlib import import_module
from typing import Any

from killick._core import KillickError, __version__, english_stop_words, simd_level

KillickError.__module__ = __name__

# Each name is imported when it is first used, so that a quick command never imports NumPy.
# __init__.pyi lists the same names for type checkers.
_NAMES_BY_MODULE = {
    "_analysis.choice": ["Candidate", "Choice"],
    "_analysis.curves": ["CurvePoint"],
    "_analysis.diagnosis": ["Diagnosis", "TopicCondition"],
    "_analysis.effects": ["Effect", "Effects"],
    "_analysis.markers": ["Marker", "Markers"],
    "_analysis.regression": ["Coefficient", "Regression"],
    "_analysis.trends": ["Trend", "Trends"],
    "_analysis.wording": ["Quote", "WordContrast", "Wording"],
    "_data.containers": ["CountFile"],
    "_data.splitting": ["Part", "split_documents"],
    "_data.stored": ["Corpus", "open_corpus"],
    "_io.counts": ["read_counts", "read_vocabulary"],
    "_io.documents": ["Document", "read_documents"],
    "_io.metadata.frames": ["read_table"],
    "_jobs": ["choose_k", "count_words", "write_corpus"],
    "_model": ["TopicModel", "import_model", "load"],
    "_results": [
        "Boilerplate",
        "Evaluation",
        "Example",
        "Inference",
        "Inverse",
        "KillickWarning",
        "Label",
        "LabelSummary",
        "Labels",
        "RemovedWord",
        "Rows",
        "Topic",
        "TopicChange",
        "TopicStability",
        "Update",
    ],
    "_simulation": ["Simulation", "hard_model", "planted_model", "simulate"],
    "_text.libraries": ["stop_words"],
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

__all__ = ["KillickError", "__version__", "english_stop_words", "simd_level", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'killick' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"killick.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
