"""How well a model fits documents, and how reliably its topics return."""

from typing import Any

import numpy as np

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._base import checks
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


def stability(
    model: FittedModel, data: Any, resamples: int = _core.DEFAULT_RESAMPLES
) -> list[TopicStability]:
    resamples = checks.whole("resamples", resamples, 2, _core.MAX_RESAMPLES)
    core, documents = model.core, model.store(data)
    if not can_judge_stability(core, documents.documents):
        warn("the fit had more documents than these, so sound topics may look fragile")
    found = _core.stability(core, documents, resamples, model.resources.storage(), model.workers())
    return list(map(TopicStability, core.ids, core.names, found.returned, found.similarity))
