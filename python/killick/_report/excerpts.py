"""Each topic's best documents, cut down to where their evidence is, with that evidence marked."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Sequence
from typing import Any

import regex

from killick import _core
from killick._analysis.examples import Examples
from killick._analysis.fitted import FittedModel
from killick._report import masking
from killick._text import counted_text, libraries

_LENGTH = 520
# An excerpt begins a little before its first mark, and its marks are counted short of its end.
_LEAD, _MARKED_LENGTH = 70, _LENGTH - 100
# An excerpt ends at a space if there is one this near its end.
_LONGEST_CUT_WORD = 30
_SEARCHED = 50_000
_EVIDENCE_WORDS = 12
# Quotations for each topic; fewer where five each would crowd the search out of the page.
_PER_TOPIC, _PER_TOPIC_OF_MANY, _MANY_TOPICS = 5, 2, 300
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{masking.UNSPACED}]]"
_SPACES = regex.compile(r"[\s\x1c-\x1f]+")
_RUN = regex.compile(rf"(?V1){_LETTER}+")
# Such as U.S.A, or a word with a soft hyphen in it.
_JOINED_RUNS = regex.compile(rf"(?V1){_LETTER}+(?:['’‘\"״׳.·\-\p{{Cf}}]+{_LETTER}+)*")


def _written_as(wanted: set[str], text: str, stemmer: str, analyzer: _core.Analyzer) -> set[str]:
    """The stretches of the text that are counted as one of the wanted words."""

    def stems(words: Sequence[str]) -> set[str]:
        return {*(libraries.stem([*words], stemmer) if stemmer else words)}

    own = [*wanted]
    if not analyzer.from_text:
        own += [words.strip() for words in analyzer.words_of(own)]
    wanted_stems = stems(own)

    def counted(runs: set[str]) -> set[str]:
        answers = zip(runs, analyzer.words_of([*runs]), strict=True)
        return {run for run, words in answers if stems(words.split()) & wanted_stems}

    runs = counted({*_RUN.findall(text)})
    joined = counted(
        {run for run in _JOINED_RUNS.findall(text) if runs.isdisjoint(_RUN.findall(run))}
    )
    inflected: set[str] = set()
    if japanese := dict(analyzer.splitters).get("japanese"):
        from killick._text import splitters

        inflected = {
            form for form, word in splitters.written_forms(text, japanese) if word in wanted
        }
    return runs | joined | inflected


def _spans(
    text: str, evidence: Sequence[str], stemmer: str, analyzer: _core.Analyzer
) -> list[tuple[int, int]]:
    """A word of the text is evidence if it comes to the same form as a word of the evidence."""
    wanted = {part for word in evidence for part in word.split()}
    wanted |= _written_as(wanted, text, stemmer, analyzer)
    edge = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    # A mask's own words are no evidence.
    pattern = rf"(?V1i)\L<masks>(*SKIP)(*FAIL)|{edge}\L<words>{edge}"
    masks = masking.ADDRESS, masking.NUMBER
    found = regex.finditer(pattern, text, words=wanted, masks=masks) if wanted else ()
    unread = {at for span in counted_text.boilerplate_in(text, analyzer) for at in range(*span)}
    return [match.span() for match in found if match.start() not in unread]


def _marked_text(
    text: str, evidence: Sequence[str], stemmer: str, analyzer: _core.Analyzer
) -> tuple[str, list[tuple[int, int]]]:
    """The text with single spaces, and where the evidence is in the part that was counted."""
    cleaned, origins = _core.clean_text_with_origins(text, analyzer.cleaning)
    whole, spans, done = "", [], 0
    for start, end in _spans(cleaned, evidence, stemmer, analyzer):
        first, last = max(done, origins[start]), origins[end - 1]
        # The last letter may have been written as an entity.
        after = origins[end] if text[last] == "&" else last + 1
        whole += _SPACES.sub(" ", text[done:first])
        marked = _SPACES.sub(" ", text[first:after])
        spans.append((len(whole), len(whole) + len(marked)))
        whole += marked
        done = after
    return whole + _SPACES.sub(" ", text[done:]), spans


def excerpt(
    text: str, evidence: Sequence[str], stemmer: str, analyzer: _core.Analyzer | None = None
) -> list[str]:
    """Plain and marked pieces in turn, from the stretch with the most marks."""
    searched = text[:_SEARCHED].strip()
    whole, spans = _marked_text(searched, evidence, stemmer, analyzer or _core.Analyzer())
    starts = [start for start, _ in spans]
    begin = 0
    if spans and len(whole) > _LENGTH:
        marks = [bisect.bisect(starts, at + _MARKED_LENGTH) - i for i, at in enumerate(starts)]
        first_mark = starts[marks.index(max(marks))]
        begin = max(0, min(first_mark - _LEAD, len(whole) - _LENGTH))
        if begin > 0:
            begin = max(begin, whole.find(" ", begin, first_mark) + 1)
    end = begin + _LENGTH
    if end < len(whole) and (space := whole.rfind(" ", end - _LONGEST_CUT_WORD, end)) > 0:
        end = space
    inside = [edge for span in spans if begin <= span[0] and span[1] <= end for edge in span]
    pieces = [whole[a:b] for a, b in zip([begin, *inside], [*inside, end], strict=True)]
    if begin > 0:
        pieces[0] = "… " + pieces[0]
    if end < len(whole):
        pieces[-1] += " …"
    return pieces


def _of_at_most(
    best: list[dict[str, int]], shares: Sequence[float], most: int | None
) -> list[tuple[int, int, str]]:
    """Topics, rows and texts. Every topic gets one before any gets two, the largest first."""
    offered = [
        (rank, -shares[topic], topic, row, text)
        for topic, rows in enumerate(best)
        for rank, (text, row) in enumerate(rows.items())
    ]
    offered.sort()
    allowed = set([*dict.fromkeys(row for *_, row, _ in offered)][:most])
    return [(topic, row, text) for *_, topic, row, text in offered if row in allowed]


def best_documents(
    model: FittedModel,
    examples: Examples,
    text_of: Callable[[int], str],
    shares: Sequence[float],
    most: int | None,
) -> list[list[dict[str, Any]]]:
    """For each topic: `row`, `share` and `pieces`. Duplicates and near copies appear once.

    At `most` so many documents are quoted in all. `shares` says which topics are the largest.
    """
    count = _PER_TOPIC if len(shares) <= _MANY_TOPICS else _PER_TOPIC_OF_MANY
    core, workers, inference = model.core, model.workers(), examples.inference
    candidates = [
        {text_of(row): row for row in examples.rows(place, count)} for place in range(len(shares))
    ]
    chosen = _of_at_most(candidates, shares, most)
    evidence: list[list[int]] = [[] for _ in chosen]
    if chosen and core.has_words:
        counted = model.count_words([text for *_, text in chosen])
        ids = [core.ids[topic] for topic, *_ in chosen]
        evidence = _core.evidence_for(core, counted, ids, _EVIDENCE_WORDS, workers)
    analyzer = core.analyzer
    best: list[list[dict[str, Any]]] = [[] for _ in core.ids]
    for (topic, row, text), columns in zip(chosen, evidence, strict=True):
        best[topic].append(
            {
                "row": row,
                "share": round(inference.proportions[row, topic], 3),
                "pieces": excerpt(text, [*map(core.word, columns)], analyzer.stemmer, analyzer),
            }
        )
    return best
