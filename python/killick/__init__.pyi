# The public names, for type checkers and the reference. __init__.py imports each on first use.

from killick._analysis.choice import Candidate, Choice
from killick._analysis.curves import CurvePoint
from killick._analysis.diagnosis import Diagnosis, TopicCondition
from killick._analysis.effects import Effect, Effects
from killick._analysis.markers import Marker, Markers
from killick._analysis.regression import Coefficient, Regression
from killick._analysis.trends import Trend, Trends
from killick._analysis.wording import Quote, WordContrast, Wording
from killick._core import KillickError, __version__, english_stop_words, simd_level
from killick._data.containers import CountFile
from killick._data.splitting import Part, split_documents
from killick._data.stored import Corpus, open_corpus
from killick._io.counts import read_counts, read_vocabulary
from killick._io.documents import Document, read_documents
from killick._io.metadata.frames import read_table
from killick._jobs import choose_k, count_words, write_corpus
from killick._model import TopicModel, import_model, load
from killick._results import (
    Boilerplate,
    Evaluation,
    Example,
    Inference,
    Inverse,
    KillickWarning,
    Label,
    Labels,
    LabelSummary,
    RemovedWord,
    Rows,
    Topic,
    TopicChange,
    TopicStability,
    Update,
)
from killick._simulation import Simulation, hard_model, planted_model, simulate
from killick._text.libraries import stop_words

__all__ = [
    "Boilerplate",
    "Candidate",
    "Choice",
    "Coefficient",
    "Corpus",
    "CountFile",
    "CurvePoint",
    "Diagnosis",
    "Document",
    "Effect",
    "Effects",
    "Evaluation",
    "Example",
    "Inference",
    "Inverse",
    "KillickError",
    "KillickWarning",
    "Label",
    "LabelSummary",
    "Labels",
    "Marker",
    "Markers",
    "Part",
    "Quote",
    "Regression",
    "RemovedWord",
    "Rows",
    "Simulation",
    "Topic",
    "TopicChange",
    "TopicCondition",
    "TopicModel",
    "TopicStability",
    "Trend",
    "Trends",
    "Update",
    "WordContrast",
    "Wording",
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
    "read_table",
    "read_vocabulary",
    "simd_level",
    "simulate",
    "split_documents",
    "stop_words",
    "write_corpus",
]
