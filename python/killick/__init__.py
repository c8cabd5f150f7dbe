"""Fast, repeatable topic models by anchor words."""

from killick._core import KillickError, __version__, english_stop_words, simd_level
from killick.estimator import TopicModel, count_words, load
from killick.results import Evaluation, Inference, KillickWarning, Topic

__all__ = [
    "Evaluation",
    "Inference",
    "KillickError",
    "KillickWarning",
    "Topic",
    "TopicModel",
    "__version__",
    "count_words",
    "english_stop_words",
    "load",
    "simd_level",
]
