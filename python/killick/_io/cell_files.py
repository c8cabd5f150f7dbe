"""Counts of single cells in HDF5: AnnData's .h5ad and Cell Ranger's .h5."""

from __future__ import annotations

import functools
import importlib.util
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from killick import _core
from killick._core import KillickError
from killick._data import matrices, single_cells
from killick._data.stored import Corpus
from killick._io.streams import Note, Source

GENES = "Gene Expression"


def genes_among(kinds: Sequence[str], name: object, note: Note) -> list[int] | None:
    """Cell Ranger puts antibodies, guides, cell tags and peaks in the same matrix as the genes.

    None if all the columns are to be read.
    """
    if GENES not in kinds or set(kinds) == {GENES}:
        return None
    others = Counter(kind for kind in kinds if kind != GENES)
    listed = ", ".join(f"{number:,} {kind}" for kind, number in others.items())
    note(f"{name}: only the genes are read; these features are left out: {listed}")
    return [column for column, kind in enumerate(kinds) if kind == GENES]


def _from_anndata(file: Any, name: str, layer: str | None, storage: _core.Storage) -> Corpus:
    from anndata.io import read_elem, sparse_dataset

    layers = [*file.get("layers", ())]
    is_raw = layer == "raw" and "raw" not in layers
    place = "raw/X" if is_raw else "X" if layer is None else f"layers/{layer}"
    others = (other for other in layers if other != layer)
    remedy = single_cells.where_counts_may_be(others, "raw/X" in file and not is_raw)
    if place not in file:
        raise KillickError(f"{name} lacks {place}; {remedy}")
    matrix = file[place] if hasattr(file[place], "shape") else sparse_dataset(file[place])
    counts = matrices.store(single_cells.in_parts(matrix, f"{place} of {name}", remedy), storage)
    counts.vocabulary = [*map(str, read_elem(file["raw/var" if is_raw else "var"]).index)]
    described = read_elem(file["obs"])
    return Corpus(counts, _ids=[*map(str, described.index)], _described=described)


def _from_cell_ranger(file: Any, name: str, note: Note, storage: _core.Storage) -> Corpus:
    import scipy.sparse as sp

    groups = [file[key] for key in file if f"{key}/barcodes" in file and f"{key}/indptr" in file]
    if len(groups) != 1:
        held = "a matrix for each of several genomes" if groups else "no matrix of AnnData or 10x"
        raise KillickError(f"{name} holds {held}; save the counts that you want as .h5ad")
    [group] = groups

    def texts(*keys: str) -> list[str]:
        found = next((group[key] for key in keys if key in group), None)
        return [] if found is None else [*found.asstr("utf-8")[:]]

    words, starts = texts("features/name", "gene_names"), group["indptr"][:]
    genes = genes_among(texts("features/feature_type"), name, note)

    def parts(cells_at_once: int = 1024) -> Iterator[Any]:
        for first in range(0, len(starts) - 1, cells_at_once):
            own = starts[first : first + cells_at_once + 1]
            entries = slice(own[0], own[-1])
            arrays = group["data"][entries], group["indices"][entries], own - own[0]
            part = sp.csr_array(arrays, shape=(len(own) - 1, len(words)))
            part.check_format()
            yield part if genes is None else part[:, genes]

    counts = matrices.store(parts(), storage)
    counts.vocabulary = words if genes is None else [*np.array(words, object)[genes]]
    return Corpus(counts, _ids=texts("barcodes"))


def read_cells(source: Source, layer: str | None, note: Note, storage: _core.Storage) -> Corpus:
    if not all(map(importlib.util.find_spec, ("anndata", "h5py"))):
        raise KillickError(f'{source.name} needs an extra; run pip install "killick[anndata]"')
    import h5py

    try:
        with h5py.File(source.seekable(), "r") as file:
            is_anndata = "obs" in file and "var" in file
            if layer is not None and not is_anndata:
                raise KillickError(f"{source.name} is no AnnData, so it has no `layer`")
            read = (
                functools.partial(_from_anndata, file, source.name, layer)
                if is_anndata
                else functools.partial(_from_cell_ranger, file, source.name, note)
            )
            corpus = read(storage)
    except KillickError:
        raise
    except (OSError, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
        raise KillickError(f"{source.name} is truncated or damaged ({error})") from None
    if len(corpus._ids or ()) != len(corpus) or len(corpus.vocabulary) != corpus._stored.columns:
        raise KillickError(f"{source.name} is damaged: its names do not fit its matrix")
    return corpus
