"""Writes a table of any kind back with more columns."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from killick import _core
from killick._core import KillickError
from killick._data.splitting import Split
from killick._data.stored import Corpus, is_corpus, open_corpus
from killick._io import output, output_kinds
from killick._io.derived import PartsOfRows
from killick._io.documents import open_input
from killick._io.metadata.chosen_rows import ChosenRows
from killick._io.metadata.describing import Metadata, describe_counts
from killick._io.options import ReadOptions
from killick._io.table import Annotator, Batch, Documents, Table
from killick._io.writers import conversion, new_workbook

_WRITERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), conversion.to_delimited),
    ".xlsx": new_workbook.to_workbook,
    ".parquet": conversion.to_parquet,
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), conversion.to_json),
}


class _StoredTable(Table):
    """Counts, which come back as their ids and the columns that were kept with them."""

    has_columns = True

    def __init__(self, counts: Corpus) -> None:
        self._counts, self.names = counts, ["id", *counts.kept]

    def documents(self) -> Documents:
        raise KillickError("a stored corpus holds counts, and no text")

    def annotated(self, annotator: Annotator) -> Iterator[Batch]:
        kept = [*map(self._counts.cells, self._counts.kept)]
        for ids, part in self._counts.batches():
            columns = [ids, *(itertools.islice(cells, len(ids)) for cells in kept)]
            yield zip(zip(*columns, strict=True), annotator.cells_for(part), strict=True)


def free_name(usual: str, taken: Sequence[str]) -> str:
    """A name that the table has already, in any case, gets killick_ in front."""
    used = {name.strip().casefold() for name in taken}
    numbered = (f"killick{number}_{usual}" for number in itertools.count(2))
    choices = itertools.chain([usual, f"killick_{usual}"], numbered)
    return next(choice for choice in choices if choice not in used)


@contextmanager
def _opened(
    path: Path, options: ReadOptions, metadata: Metadata, split: Split | None
) -> Iterator[Table]:
    if is_corpus(path):
        if split:
            raise KillickError("counts cannot be split")
        corpus = open_corpus(path)
        if metadata:
            rows = [one.source for one in describe_counts(corpus, metadata, (), options.note)]
            corpus = corpus._select(rows, _core.Storage())
        yield _StoredTable(corpus)
        return
    with open_input(path, replace(options, for_labelling=True)) as table:
        chosen = ChosenRows(table, path, metadata, options) if metadata else table
        yield PartsOfRows(chosen, split, free_name("part", chosen.names)) if split else chosen


def write_annotated(
    path: Path,
    destination: Path,
    options: ReadOptions,
    metadata: Metadata,
    split: Split | None,
    annotator: Annotator,
) -> None:
    """As a copy of the file where its reader can make one, and otherwise as a new table."""
    output.check_destination(destination, [path, metadata.metadata], output_kinds.LABELS)
    suffix = output.kind_of(destination, [*_WRITERS, ".xlsm"])
    with _opened(path, options, metadata, split) as table:
        names = [free_name(usual, table.names) for usual in annotator.names]
        for usual, name in zip(annotator.names, names, strict=True):
            if name != usual:
                options.note(f"{path} has a column {usual!r} already, so ours is {name!r}")
        if not table.has_columns:
            options.note(f"{path} has no columns, so id and text are written")
        annotator = annotator._replace(names=names)
        if table.copy_to(destination, annotator):
            return
        if suffix == ".xlsm":
            raise KillickError(
                f"only a .xlsm file can be written as one; name {destination.stem}.xlsx"
            )
        _WRITERS[suffix](table, destination, annotator)
