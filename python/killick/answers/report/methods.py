"""The paragraphs that say how a report's figures were made."""

from __future__ import annotations

import hashlib
from collections.abc import Callable

from killick import _core
from killick.answers.collection import Collection
from killick.fitted import FittedModel


def _learning(core: _core.Model) -> str:
    found, settings = core.diagnostics(), core.settings
    if not found["documents"]:
        return f"The topics, over {core.word_count:,} words, were learned by another tool."
    text = (
        f"The topics were learned from {found['documents']:,} documents and {core.word_count:,} "
        "words by anchor words (Arora, Ge and Moitra, 2012)"
    )
    text += f", then refined in {found['passes']} passes." if found["refined"] else "."
    text += " The method has no random seed: the same documents and settings give the same topics."
    if "choice" in settings:
        text += f" Their number was chosen by a sweep: {settings.pop('choice')}."
    if core.language:
        settings["stop words"] = f"{len(core.stop_words):,}"
        settings["stemmer"] = core.stemmer or "none"
        settings["phrases"] = str(core.phrases).lower()
    if settings:
        text += f" Settings: {'; '.join(f'{name} = {value}' for name, value in settings.items())}."
    return text + "".join(f" The fit warned that {warning}." for warning in found["warnings"])


def _hashes(documents: Collection, text_of: Callable[[int], str]) -> str:
    if documents.hashes:
        return " ".join(f"{name} has the SHA-256 hash {h}." for name, h in documents.hashes.items())
    digest = hashlib.sha256()
    for row in range(len(documents.ids)):
        digest.update(text_of(row).encode(errors="backslashreplace") + b"\n")
    return f"The texts, each followed by a line break, have the SHA-256 hash {digest.hexdigest()}."


def paragraphs(
    model: FittedModel,
    documents: Collection,
    text_of: Callable[[int], str],
    unread: int,
    has_stability: bool,
) -> list[str]:
    core, size = model._model, len(documents.ids)
    parts = f", which are parts of {len(set(documents.sources)):,}" if documents.sources else ""
    described = (
        f"This report was made with killick {_core.__version__} from {size:,} documents{parts}. "
        + (f"Of them, {unread:,} have no known word and count for no topic. " if unread else "")
        + _hashes(documents, text_of)
    )
    quality = (
        "A topic's share is of these documents' known words. Coherence is the mean normalised "
        "pointwise mutual information of its ten most frequent words, from −1 to 1."
    )
    if has_stability:
        quality += (
            f" For stability, {_core.DEFAULT_RESAMPLES} halves of the documents were fitted "
            "afresh. A topic is stable if it returned in three refits of four, and fragile if it "
            "returned in under half."
        )
    edits = f" After the fit, someone {'; '.join(core.edits)}." if core.edits else ""
    return [described, _learning(core) + edits, quality]
