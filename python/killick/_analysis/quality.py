"""How well a model fits documents, and how reliably its topics return."""

from typing import Any

import numpy as np

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base import checks
from killick._core import KillickError
from killick._data import embedded, intake
from killick._results import Evaluation, TopicStability, warn

# Refits on a smaller share of the training documents than this make sound topics look fragile.
_LEAST_SHARE_FOR_STABILITY = 0.8


def evaluate(model: FittedModel, data: Any, top: int = 10) -> Evaluation:
    top = checks.whole("top", top, 2)
    documents = model.store(data)
    result = _core.evaluate(model.core, documents, top, model.workers())
    return Evaluation(
        documents=documents.documents,
        scored_tokens=result.scored_tokens,
        perplexity=result.perplexity,
        unigram_perplexity=result.unigram_perplexity,
        coherence=float(np.mean(result.coherence)),
        topic_coherence=result.coherence,
        diversity=result.diversity,
        absent_words=[model.core.word(column) for column in result.absent_words],
    )


def can_judge_stability(core: _core.Model, documents: int) -> bool:
    return bool(documents >= _LEAST_SHARE_FOR_STABILITY * core.diagnostics()["documents"])


def _passages_of(data: Any, model: FittedModel) -> _core.StoredCorpus:
    storage, workers = model.resources.storage(), model.workers()
    passages = intake.passages_for_model(data, model.core, storage, workers)
    if passages is None:
        raise KillickError(
            "this model learned from passages of long documents, and these counts have none; "
            "give the text, or the corpus that it was fitted to"
        )
    return passages


def to_refit(model: FittedModel, data: Any) -> tuple[_core.Model, _core.StoredCorpus]:
    """The model and the data as the fit saw its own, with any landmarks among the words."""
    core, found_in_fit = model.core, model.core.diagnostics()
    if core.has_landmarks:
        data = model.count(data)
        if both := _core.joint_counts(data):
            core, data = _core.joint_model(core), both
    if found_in_fit["passages"]:
        documents = _passages_of(embedded.detach(data)[0], model)
    else:
        documents = FittedModel(core, model.resources).store(data)
    learned_from = found_in_fit["passages"] or found_in_fit["documents"]
    if documents.documents < _LEAST_SHARE_FOR_STABILITY * learned_from:
        warn("the fit had more documents than these, so sound topics may look fragile")
    return core, documents


def stability(
    model: FittedModel, data: Any, resamples: int = _core.DEFAULT_RESAMPLES
) -> list[TopicStability]:
    resamples = checks.whole("resamples", resamples, 2, _core.MAX_RESAMPLES)
    core, documents = to_refit(model, data)
    found = _core.stability(core, documents, resamples, model.resources.storage(), model.workers())
    return list(map(TopicStability, core.ids, core.names, found.returned, found.similarity))
