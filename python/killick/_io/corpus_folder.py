"""Writes a stored corpus, with its documents' ids and kept columns, into a new folder."""

from __future__ import annotations

import gzip
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from killick import _core
from killick._core import KillickError
from killick._data.stored import ROWS, sha256_of
from killick._io import output

if TYPE_CHECKING:
    from killick._io.documents import Record

# Each line is parsed whole, so this bounds the memory that reading takes.
_ROWS_ON_A_LINE = 16_384


class Writer:
    """Fills a folder with a corpus."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._notes: dict[str, Any] = {}

    def texts_of(
        self, records: Iterable[Record], kept: Sequence[str], split: bool
    ) -> Iterator[Any]:
        """Stores each record's id and cells as its text goes by."""
        names = ["id", "source", *(f"kept_{place}" for place in range(len(kept)))]
        records = iter(records)
        with gzip.GzipFile(self._folder / ROWS, "wb", compresslevel=1, mtime=0) as file:
            while True:
                rows = []
                for record in itertools.islice(records, _ROWS_ON_A_LINE):
                    rows.append((record.id, record.source, *record.further))
                    yield record.text
                if not rows:
                    break
                file.write(json.dumps(output.columns_of(names, rows)).encode() + b"\n")
        self._notes = {"rows": sha256_of(self._folder / ROWS), "kept": kept, "split": split}

    def finish(self, stored: _core.StoredCorpus, workers: _core.Workers) -> None:
        earlier = stored.notes
        stored.notes = json.dumps(self._notes)
        try:
            stored.save(self._folder, workers)
        finally:
            stored.notes = earlier


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The corpus appears at the path only if the block ends well."""
    output.check_destination(path, [])
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise KillickError(f"{path} exists already; delete it, or choose another name")
    with output.new_folder(path) as folder:
        yield Writer(folder)
