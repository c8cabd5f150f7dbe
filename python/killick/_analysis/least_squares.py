"""Designs and contrasts for the engine. include/killick/regression.h states the statistics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from killick import _core
from killick._analysis.fitted import FittedModel
from killick._analysis.shares import DocumentShares, Floats, Integers

Contrast = tuple[Floats, _core.Purpose]


class Design(NamedTuple):
    """A sparse matrix with a row for each usable entry, in SciPy's CSR layout."""

    starts: Integers
    columns: Integers
    values: Floats
    averaged: Sequence[bool]
    """For each column, whether an adjusted share takes it at its mean."""


class Block(NamedTuple):
    """Some columns of a design, in which every row has equally many values."""

    columns: Integers
    values: Floats
    width: int


def dense(values: Floats) -> Block:
    values = values.reshape(len(values), -1)
    return Block(np.broadcast_to(np.arange(values.shape[1]), values.shape), values, values.shape[1])


def indicators(codes: Integers, width: int) -> Block:
    """A row whose code is negative has only zeros."""
    return Block(codes[:, None], (codes >= 0).astype(float)[:, None], width)


def side_by_side(own: Sequence[Block], averaged: Sequence[Block]) -> Design:
    blocks = [*own, *averaged]
    offsets = np.cumsum([0, *(block.width for block in blocks)])
    columns = np.hstack([block.columns + at for block, at in zip(blocks, offsets, strict=False)])
    values = np.hstack([block.values for block in blocks])
    kept = values != 0
    starts = np.concatenate([[0], np.cumsum(kept.sum(axis=1))])
    marks = (np.arange(offsets[-1]) >= offsets[len(own)]).tolist()
    return Design(starts, columns[kept], values[kept], marks)


class Problem(NamedTuple):
    """All that a regression needs but its design."""

    model: FittedModel
    estimates: DocumentShares
    observed: _core.Observations
    places: list[int]
    """Of the topics that are wanted."""
    confidence: float

    def solve(self, design: Design, contrasts: Sequence[Contrast]) -> list[_core.ContrastEstimate]:
        """A contrast's weights may leave out the last columns, for which they are then zero."""
        width = len(design.averaged)
        return _core.regress(
            self.estimates.core,
            self.observed,
            starts=design.starts.astype(np.int64),
            columns=design.columns.astype(np.uint32),
            values=np.ascontiguousarray(design.values, float),
            averaged=design.averaged,
            contrasts=[
                (np.pad(weights, (0, width - len(weights))).tolist(), purpose)
                for weights, purpose in contrasts
            ],
            topics=self.places,
            confidence=self.confidence,
            workers=self.model.workers(),
        )
