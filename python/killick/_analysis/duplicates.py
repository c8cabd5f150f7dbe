"""Tells duplicates of a document, which are one observation, from texts alike by chance.

Documents are alike if they have the same counts of known words. They are duplicates if there are
far more of them than the model's chance of those counts explains. A stock phrase such as "thanks"
never is, since many people write it on their own.

Texts that may be alike by chance can have been copied too. That shows in the other texts: if those
usually come m times each, then m alike texts are taken for one observation.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from killick._analysis.intervals import Integers
from killick._analysis.shares import DocumentShares

# The most distinct words of a stock phrase. Learning draws the line at the same place.
_STOCK_PHRASE_WORDS = 3
# A text is improbable if chance would give it fewer repeats than this, which rounds to none.
_IMPROBABLE_REPEATS = 0.5
# So many improbable texts show how often texts are usually copied.
_LEAST_IMPROBABLE = 10
# A few texts that come very often say nothing of the rest, so the numbers of repeats are capped at
# twice this quantile.
_USUAL_QUANTILE = 0.9
# Real words go together more than the model knows, so chance is allowed this many times its
# expected repeats, and this many standard deviations on top.
_CHANCE_MARGIN = 3
# The odds against chance at which a factor common to all numbers of repeats is believed.
_COMMON_FACTOR_ODDS = 100


class Observations(NamedTuple):
    """For each entry. The entries of an observation are alike, and lie in one cell."""

    numbers: Integers
    clusters: Integers
    """Duplicates have the same, even in different cells."""


def _numbered(first: Integers, second: Integers) -> Integers:
    """A number for each distinct pair, in the order of the pairs."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def _first_clusters(numbers: Integers, clusters: Integers) -> Integers:
    """For each entry, the first cluster among the entries that have its number."""
    firsts = np.full(numbers.max() + 1, clusters.max())
    np.minimum.at(firsts, numbers, clusters)
    return firsts[numbers]


def _common_factor(repeats: Integers) -> int:
    """By chance, g divides each of n numbers about once in g ** n times."""
    factor = int(np.gcd.reduce(repeats))
    return factor if len(repeats) * math.log(factor) >= math.log(_COMMON_FACTOR_ODDS) else 1


def _originals(repeats: NDArray[np.float64], improbable: NDArray[np.bool_]) -> Integers:
    """How many originals lie behind so many alike texts, by how the improbable ones repeat."""
    if np.count_nonzero(improbable) >= _LEAST_IMPROBABLE:
        cap = 2 * np.quantile(repeats[improbable], _USUAL_QUANTILE)
        capped = np.minimum(repeats[improbable], cap)
        # The factor by which such copying multiplies the variance of a mean.
        usual = round(float(np.sum(capped**2) / np.sum(capped)))
        if usual > 1:
            repeats = np.where(improbable & (repeats <= cap), 1, repeats / usual)
    return np.maximum(repeats.astype(np.intp), 1)


def observations(
    estimates: DocumentShares, entries: Integers, cells: Integers, clusters: Integers, named: bool
) -> Observations:
    """Each of the entries has a cell, which is its group and period, and a cluster.

    Duplicates go to the first of their clusters. Joining those clusters instead would let a few
    form letters chain them all into one. The clusters are `named` unless each is a document.
    """
    _, example, texts = np.unique(
        estimates.fingerprints[entries], return_index=True, return_inverse=True
    )
    chances = estimates.chances[entries[example]]

    # A set is the alike entries of one cell.
    sets = _numbered(cells, texts)
    order = np.lexsort((clusters, sets))
    sizes = np.bincount(sets)
    starts = np.cumsum(sizes) - sizes
    set_texts, set_cells = texts[order[starts]], cells[order[starts]]

    factor = _common_factor(np.bincount(_numbered(sets, clusters)) if named else sizes)
    repeats = sizes / factor
    improbable = chances[set_texts] * len(chances) < _IMPROBABLE_REPEATS
    by_cell = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(set_cells)) + 1)
    originals = np.concatenate([_originals(repeats[own], improbable[own]) for own in by_cell])

    expected = chances * originals.sum()
    copied = np.bincount(set_texts, originals) - 1 > _CHANCE_MARGIN * (expected + np.sqrt(expected))
    copied &= estimates.distinct_words[entries[example]] > _STOCK_PHRASE_WORDS
    originals[copied[set_texts]] = 1

    # Each set is dealt evenly among its originals.
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - starts[sets[order]]
    numbers = (np.cumsum(originals) - originals)[sets] + places * originals[sets] // sizes[sets]
    own_clusters = _first_clusters(numbers, clusters)
    return Observations(
        numbers, np.where(copied[texts], _first_clusters(texts, clusters), own_clusters)
    )
