"""The paragraphs that say how a report's figures were made."""

from __future__ import annotations

import hashlib
import re

from killick import _core
from killick._analysis import statements
from killick._analysis.fitted import FittedModel
from killick._report.disclosure import Disclosure
from killick._results import LabelSummary

FOREIGN_MODEL = (
    "The model may have learned from other documents too. Its words are shown only if these "
    "documents hold them, but their weights, the map and the names that people gave are the"
    " model's."
)
# As in "merged 2 (bus tram) into 1 (train)".
_NAME_IN_EDIT = re.compile(r"(?<=\d) \(.*?\)(?=, \d+ \(| into \d+|$)")
# Other settings describe the documents that the model learned from, as their languages do.
_PLAIN_SETTING = re.compile(r"[-+.\de]+|true|false|auto|none|list")


def _fit_options(core: _core.Model) -> dict[str, str]:
    """With any tuned number that differs from its default."""
    options = core.options().keywords()
    tuning = options.pop("tuning") or {}
    return {name: str(value).lower() for name, value in (options | tuning).items()}


def _word_settings(analyzer: _core.Analyzer) -> dict[str, str]:
    if analyzer.from_counts:
        return {}
    options = analyzer.options
    stop_words = {
        _core.StopListChoice.of_languages: "auto",
        _core.StopListChoice.named: options.named_stop_list,
        _core.StopListChoice.own_words_only: "list",
        _core.StopListChoice.none: "none",
    }
    return {
        "language": "given" if options.languages else "auto",
        "languages": ", ".join(analyzer.languages),
        "stop_words": stop_words[options.stop_lists],
        "min_documents": str(options.min_documents or "auto"),
        "max_document_share": str(options.max_document_share or "auto"),
        "max_words": str(options.max_words),
    }


def _learning(core: _core.Model, shown: Disclosure) -> str:
    found, settings = core.diagnostics(), _word_settings(core.analyzer)
    if not found["documents"]:
        return "The topics were learned by another tool."
    text, warnings = "The topics were learned", found["warnings"]
    if shown.has_foreign_model:
        settings = {name: v for name, v in settings.items() if _PLAIN_SETTING.fullmatch(v)}
        warnings = [warning.partition(":")[0] for warning in warnings]
    else:
        text += f" from {found['documents']:,} documents and {core.word_count:,} words"
    text += " by anchor words (Arora, Ge and Moitra, 2012)"
    text += f", then refined in {found['passes']} passes." if found["refined"] else "."
    if found["passages"] > found["documents"]:
        text += " Long documents were learned from in passages of a few sentences."
    text += " The method has no random seed: the same documents and settings give the same topics."
    if core.parents:
        text += (
            " Topics were grouped under parents by their words and by coarser fits, and a parent's "
            "share is the sum of its topics' shares."
        )
    if core.choice and not shown.has_foreign_model:
        text += f" Their number was chosen by a sweep: {core.choice}."
    settings = _fit_options(core) | settings
    if not core.analyzer.from_counts:
        if core.analyzer.hidden_words:
            settings["further stop words"] = "yes (not listed, since they may be private)"
        settings["clean"] = str(core.analyzer.options.clean).lower()
        settings["stemmer"] = core.analyzer.stemmer or "none"
        settings["phrases"] = str(core.analyzer.options.phrases).lower()
    text += f" Settings: {'; '.join(f'{name} = {value}' for name, value in settings.items())}."
    return text + "".join(f" The fit warned that {warning}." for warning in warnings)


def _edits(core: _core.Model, shown: Disclosure) -> str:
    """They quote earlier names, which may be made of words that the page must not show."""
    edits = core.edits
    if not shown.shows_every_word:
        edits = [
            edit.partition(" (")[0] if edit.startswith("renamed") else _NAME_IN_EDIT.sub("", edit)
            for edit in edits
        ]
    return f" After the fit, someone {'; '.join(edits)}." if edits else ""


def _hashes(shown: Disclosure) -> str:
    if hashes := shown.documents.hashes:
        return " ".join(
            f"{shown.masked(name)} has the SHA-256 hash {digest}."
            for name, digest in hashes.items()
        )
    digest = hashlib.sha256()
    for row in range(len(shown.documents.ids)):
        digest.update(shown.original_text(row).encode(errors="backslashreplace") + b"\n")
    return f"The texts, each followed by a line break, have the SHA-256 hash {digest.hexdigest()}."


def holdings(shown: Disclosure, held: int) -> str:
    """What whoever gets the page can read in it."""
    size = len(shown.documents.ids)
    if held == 0:
        text = "It holds no document's text, only figures, the topics' words and any groups' names."
    elif held == size:
        text = f"It holds the text of {size:,} document{'' if size == 1 else 's'}."
    else:
        text = f"It holds the text of {held:,} of the {size:,} documents."
    if not shown.masks:
        return f"{text} Nothing in it is masked."
    return (
        f"{text} What looks like an e-mail address or a phone, card or account number is masked; "
        "names and postal addresses are not."
    )


def off_topic(statuses: LabelSummary) -> str:
    """What becomes of the documents that `label` calls off-topic."""
    return (
        f"Off-topic documents ({statuses['off_topic']:,} of {statuses.total():,}) are Unassigned "
        "and never quoted as examples, but their known words count in the shares."
    )


def of_findings(level: float) -> str:
    """What a change or a difference must pass to be stated."""
    return (
        "A change or a difference is called clear if its p-value, adjusted for all the topics and "
        f"groups by Benjamini and Hochberg's method, is under {level:.3g}. A change is "
        "tested by the slope of the straight line that fits best. If there are "
        "both dates and groups, a finding must pass again with the group or the period held fixed."
    )


def paragraphs(
    model: FittedModel, shown: Disclosure, statuses: LabelSummary, weight: str, has_stability: bool
) -> list[str]:
    """On the documents, the model and the measures."""
    core, documents = (model.children or model).core, shown.documents
    size = len(documents.ids)
    parts = f", which are parts of {len(set(documents.sources)):,}" if documents.sources else ""
    described = (
        f"This report was made with killick {_core.__version__} from {size:,} documents{parts}. "
    )
    if unread := statuses["empty"] + statuses["no_known_words"]:
        described += f"Of them, {unread:,} have no known word and count for no topic. "
    if statuses["off_topic"]:
        described += f"{off_topic(statuses)} "
    described += _hashes(shown)
    # The overview knows no clusters but whole documents.
    weighting = statements.WEIGHTS["documents" if weight == "clusters" else weight]
    quality = (
        f"{statements.ESTIMATOR}. {weighting} in the overview. "
        "A topic's coherence is the mean normalised "
        "pointwise mutual information of its ten most frequent words, from −1 to 1."
    )
    if has_stability:
        quality += (
            f" For stability, {_core.DEFAULT_RESAMPLES} halves of the documents were fitted "
            "afresh. A topic is stable if it returned in three refits of four, and fragile if it "
            "returned in at most 40%."
        )
    learning = shown.masked(_learning(core, shown) + _edits(core, shown))
    if core.has_landmarks:
        learning += " The topics were learned from sentence embeddings as well as from words."
    if shown.has_foreign_model:
        learning += f" {FOREIGN_MODEL}"
    return [described, learning, quality]
