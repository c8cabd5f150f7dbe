"""A comparison of wording, with passages that show it."""

from __future__ import annotations

from killick._analysis import effects, refits, wording
from killick._analysis.collection import Collection, keep_groups
from killick._analysis.fitted import FittedModel
from killick._analysis.wording import Quote, Wording
from killick._report import excerpts, masking

_QUOTES_FOR_A_GROUP = 3


def _masked(documents: Collection, row: int) -> str:
    """With its neighbours, since a cut may fall inside a phone number."""
    sources = documents.sources
    near = range(max(row - 1, 0), min(row + 2, len(documents.ids)))
    rows = [other for other in near if other == row or (sources and sources[other] == sources[row])]
    return masking.mask_parts([documents.data[other] for other in rows])[rows.index(row)]


def of_model(
    model: FittedModel,
    given: Collection,
    settings: effects.Settings,
    topic: int | str,
    refit_count: int = 0,
) -> Wording:
    def analyse(own: FittedModel, counted: Collection) -> Wording:
        return wording.compare(own, counted, settings, topic)

    documents = wording.in_windows(keep_groups(given, settings.only, model))
    result = refits.with_refits(analyse, model, documents, refit_count, given.embedded)
    if not isinstance(documents.data, list):
        return result
    analyzer = model.core.analyzer
    for favoured in result.favoured(_QUOTES_FOR_A_GROUP):
        row = result._examples.get((favoured.group, favoured.word))
        if row is None or not isinstance(documents.data[row], str):
            continue
        pieces = excerpts.excerpt(
            _masked(documents, row), [favoured.word], analyzer.stemmer, analyzer
        )
        id_ = masking.mask(documents.ids[row])
        result.quotes.append(Quote(favoured.group, favoured.word, id_, "".join(pieces)))
    return result
