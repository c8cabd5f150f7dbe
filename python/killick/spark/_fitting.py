"""A fit to the words of a DataFrame's documents, as the engine's `killick/remote.h` lays it out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from pyspark.sql import DataFrame

from killick import _core
from killick.spark import _columns as columns
from killick.spark import _passes as passes
from killick.spark import _phrases as phrases
from killick.spark import _preparation as preparation
from killick.spark import _session as session


@dataclass
class Job:
    """What every step of one fit shares."""

    documents: DataFrame
    """Its one column is "document"."""
    words: _core.StoredCorpus
    vectorizer: _core.Vectorizer | None
    """None if the documents are vectors of counts."""
    options: _core.FitOptions
    is_calibrated: bool
    partitions: int
    keep: session.Keeper
    workers: _core.Workers
    rounds: int = 0

    @property
    def reader(self) -> _core.Vectorizer | int:
        return self.vectorizer or self.words.columns

    def phrases(self) -> _core.PhraseSample | None:
        return phrases.sample(self.documents, self.vectorizer) if self.vectorizer else None

    def fit(
        self, prepared: preparation.Prepared, words: _core.StoredCorpus, options: _core.FitOptions
    ) -> _core.Model:
        exchange = passes.Exchange(prepared.blocks, self.partitions)
        model = _core.fit_remote(prepared.corpus, exchange, words, options, self.workers)
        self.rounds += exchange.rounds
        return model

    def calibrate(self, model: _core.Model, sample: preparation.Sample | None) -> None:
        if sample:
            _core.calibrate(model, sample["document"], sample["unknown"], self.workers)


def by_words(job: Job) -> _core.Model:
    prepare = partial(
        preparation.prepare,
        size=job.words.columns,
        partitions=job.partitions,
        keep=job.keep,
        merge_near_copies=_core.merges_near_copies(job.words.analyzer),
    )
    rows = preparation.packed(job.documents, partial(columns.counts_of, reader=job.reader))
    with prepare(rows, with_sample=job.is_calibrated) as whole:
        if _core.choose_passages(whole.corpus, job.words):
            cut = partial(columns.passages_of, reader=_core.Vectorizer(job.words))
            with prepare(preparation.packed(job.documents, cut)) as passages:
                model = job.fit(passages, job.words, job.options)
            exchange = passes.Exchange(whole.blocks, job.partitions)
            _core.suit_whole_documents(whole.corpus, exchange, model)
            job.rounds += exchange.rounds
        else:
            model = job.fit(whole, job.words, job.options)
    job.calibrate(model, whole.sample)
    if sample := job.phrases():
        _core.name_by_phrases(model, sample, job.workers)
    return model
