"""Fast, repeatable topic models by anchor words."""

from killick._core import KillickError, __version__, english_stop_words, simd_level
from killick.diagnosis import Diagnosis, TopicCondition
from killick.estimator import TopicModel, count_words, load
from killick.results import Evaluation, Inference, Inverse, KillickWarning, Topic
from killick.simulation import Simulation, hard_model, planted_model, simulate

__all__ = [
    "Diagnosis",
    "Evaluation",
    "Inference",
    "Inverse",
    "KillickError",
    "KillickWarning",
    "Simulation",
    "Topic",
    "TopicCondition",
    "TopicModel",
    "__version__",
    "count_words",
    "english_stop_words",
    "hard_model",
    "load",
    "planted_model",
    "simd_level",
    "simulate",
]
