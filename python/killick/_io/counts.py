"""Files of counts, and the vocabularies that go with them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from killick import _core
from killick._base import budget, checks
from killick._core import KillickError
from killick._data import matrices
from killick._data.containers import CountFile
from killick._data.stored import Corpus
from killick._io import cell_files, formats
from killick._io.streams import (
    Note,
    Source,
    log,
    open_source,
    read_lines,
    suffix_of,
    without_compression,
)

_GENSIM_ENTRY = re.compile(r"(\d{1,9})\t(.*)\t\d+")
_HEADERS = ("word", "words", "term", "terms", "token", "tokens", "vocab", "vocabulary", "gene")
_COMPRESSIONS = ("", ".gz", ".bz2", ".xz", ".zst")


def _are_ids_and_symbols(rows: list[list[str]]) -> bool:
    """As in a 10x list of features, where a few symbols may be numbers, or all of them."""
    if any(len(row) < 2 for row in rows):
        return False
    if any(row[2:3] == [cell_files.GENES] for row in rows):
        return True
    if all(len(row) == 2 and row[0].isdecimal() for row in rows):
        return False  # The numbers give the words' order.
    return 2 * sum(row[1].isdecimal() for row in rows) < len(rows)


def read_vocabulary(path: str | os.PathLike[str]) -> list[str]:
    """Read the words that name the columns of a matrix.

    Parameters
    ----------
    path : path
        A text file with one word on each line, perhaps beside its id or its count. It may also be
        from gensim's ``Dictionary.save_as_text``, or the ``features.tsv`` of a 10x matrix, and it
        may be compressed.

    Returns
    -------
    list of str
        The words in the order of their ids, or else of their lines. Genes are named by symbol.
    """
    lines = read_lines(Path(path))
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise KillickError(f"{path} holds no words")
    body = lines[1:] if lines[0].strip().isdecimal() else lines
    entries = [entry for entry in map(_GENSIM_ENTRY.fullmatch, body) if entry]
    if entries and len(entries) == len(body):
        by_id = {int(entry[1]): entry[2] for entry in entries}
        if len(by_id) < len(entries) or max(by_id) > 10 * len(entries) + 1_000_000:
            raise KillickError(f"{path}: the ids repeat, or are far larger than their number")
        return [by_id.get(id_, "---") for id_ in range(max(by_id) + 1)]
    if (
        len(lines) > 1
        and lines[0].strip().lower() in _HEADERS
        and suffix_of(str(path)) in (".csv", ".tsv")
    ):
        del lines[0]
    rows = [line.strip().split("\t") for line in lines]
    if _are_ids_and_symbols(rows):
        return [row[1] or row[0] for row in rows]
    # A number beside every word is its id or its count.
    for form in (
        r"(?P<number>\d{1,9})[ \t,](?P<word>.+)",
        r"(?P<word>.+)[ \t,](?P<number>\d{1,12})",
    ):
        pairs = [pair for line in lines if (pair := re.fullmatch(form, line.strip()))]
        if len(pairs) == len(lines) > 1:
            numbers = [int(pair["number"]) for pair in pairs]
            if sorted(numbers) in ([*range(start, start + len(pairs))] for start in (0, 1)):
                pairs.sort(key=lambda pair: int(pair["number"]))
            return [pair["word"] for pair in pairs]
    return [line.strip() for line in lines]


def _beside(path: Path, names: Sequence[str]) -> Path | None:
    files = (path.parent / (name + suffix) for name in names for suffix in _COMPRESSIONS)
    return next((file for file in files if file != path and file.is_file()), None)


def matrix_in(folder: Path) -> Path | None:
    """The matrix of a folder that Cell Ranger wrote."""
    return _beside(folder / "any", ["matrix.mtx"])


def _find_vocabulary(path: Path, kind: str) -> Path | None:
    name = without_compression(path.name)
    names = [f"{name}.vocab", f"{name.stem}.vocab", f"{name.stem}.vocab.txt"]
    for part, others in ("docword", ["vocab"]), ("matrix.mtx", ["features.tsv", "genes.tsv"]):
        names += [name.name.replace(part, other) for other in others if part in name.name]
    return _beside(path, [*names, *(["dictionary.txt"] if kind == "mtx" else []), "vocab.txt"])


def _read_npz(source: Source, words: int, rows: str | None, storage: _core.Storage | None) -> Any:
    import scipy.sparse as sp

    file = source.seekable()
    unpacked = sum(member.file_size for member in source.archive(file).infolist())
    if storage:  # SciPy reads it whole.
        storage.left_after(unpacked)
    try:
        matrix = sp.load_npz(file)
        if hasattr(matrix, "check_format"):
            matrix.check_format()
    except Exception as error:  # NumPy, zipfile and zlib each have their own.
        raise KillickError(
            f"{source.name} is truncated, or is not from scipy.sparse.save_npz ({error})"
        ) from None
    if matrix.ndim == 2 and (
        rows == "words" or (not rows and matrix.shape[0] == words != matrix.shape[1])
    ):
        matrix = matrix.T
    if matrix.shape[0] > matrix.nnz + 10_000_000:
        raise KillickError(f"{source.name} has more than the limit of 10 million empty documents")
    return matrix


def _parse(
    source: Source, kind: str, words: int, rows: str | None, note: Note, storage: _core.Storage
) -> _core.StoredCorpus:
    orientation = _core.Orientation[rows or "unknown"]
    reader = _core.CountReader(_core.CountFormat[kind], words, orientation, storage)
    source.feed(reader.feed)
    with source.located():
        counted, notes = reader.finish()
    for message in notes:
        note(f"{source.name}: {message}")
    return counted


def _genes_alone(
    counts: _core.StoredCorpus, features: Path, note: Note, storage: _core.Storage
) -> _core.StoredCorpus:
    rows = [line.strip().split("\t") for line in read_lines(features) if line.strip()]
    kinds = [row[2] for row in rows if len(row) > 2]
    genes = cell_files.genes_among(kinds, features, note) if len(kinds) == counts.columns else None
    if genes is None:
        return counts
    kept = matrices.store((part.counts()[:, genes] for part in Corpus(counts)._parts()), storage)
    words = counts.vocabulary
    kept.vocabulary = [words[column] for column in genes]
    return kept


def read_count_source(
    source: Source,
    kind: str,
    vocabulary: Path | None,
    rows: str | None,
    note: Note,
    columns: int = 0,
    storage: _core.Storage | None = None,
    layer: str | None = None,
) -> Corpus:
    """`columns` is a model's, for when the file has no vocabulary."""
    if kind == "h5":
        if vocabulary or rows:
            raise KillickError(f"{source.name} names its own rows and columns")
        return cell_files.read_cells(source, layer, note, storage or budget.for_streaming())
    if layer is not None:
        raise KillickError(f"{source.name} is no .h5ad file, so it has no `layer`")
    path = Path(source.name)
    found = vocabulary or _find_vocabulary(path, kind)
    words = read_vocabulary(found) if found else None
    barcodes = None
    if "matrix.mtx" in path.name:
        barcodes = _beside(
            path, [without_compression(path.name).name.replace("matrix.mtx", "barcodes.tsv")]
        )
        rows = rows or ("words" if barcodes else None)
    size = len(words) if words else columns
    if kind == "npz":
        counts = matrices.store(
            [_read_npz(source, size, rows, storage)], storage or budget.for_streaming()
        )
    else:
        counts = _parse(source, kind, size, rows, note, storage or budget.for_streaming())
    if words and not vocabulary:
        if counts.columns == len(words):
            note(f"{source.name}: its words are in {found}; if not, pass `vocabulary`")
        else:
            words = None  # That neighbour belongs to another matrix.
    if words and counts.columns != len(words):
        raise KillickError(
            f"{source.name} has {counts.columns} columns, but {found} has {len(words)} words; "
            "name the right vocabulary with `vocabulary`"
        )
    if (
        words
        and words[0].lower() in _HEADERS
        and not any(part.counts()[:, -1:].nnz for part in Corpus(counts)._parts())
    ):
        raise KillickError(
            f"{found}, line 1: {words[0]!r} looks like a header, since the last word is never "
            "used; delete that line, or the last one"
        )
    ids = read_lines(barcodes) if barcodes else None
    if ids is not None and len(ids) != counts.documents:
        raise KillickError(f"{barcodes} has {len(ids)} lines for {counts.documents} cells")
    counts.vocabulary = words or []
    if found and words:
        counts = _genes_alone(counts, found, note, storage or budget.for_streaming())
    return Corpus(counts, _ids=ids)


def read_counts(
    path: str | os.PathLike[str],
    vocabulary: str | os.PathLike[str] | None = None,
    *,
    rows: Literal["documents", "words"] | None = None,
    format: str | None = None,
    layer: str | None = None,
) -> CountFile:
    """Read a file of counts: UCI, LDA-C, Matrix Market, SciPy's npz, AnnData's h5ad or 10x's h5.

    The choices that are made for you are logged to the logger ``killick`` at level INFO.

    Parameters
    ----------
    path : path
        The file, which may be compressed, or a folder that Cell Ranger wrote.
    vocabulary : path, optional
        A file with the word of each column; see `read_vocabulary`. By default one is looked for
        beside the counts, under a name such as ``NAME.vocab`` or ``vocab.txt``.
    rows : {"documents", "words"}, optional
        What the rows of a Matrix Market or npz file stand for, if the size of the vocabulary does
        not tell.
    format : {"uci", "lda-c", "mtx", "npz", "h5"}, optional
        What kind of file it is, if its name and first bytes do not tell.
    layer : str, optional
        The layer of an .h5ad file that has the raw counts, or "raw". The default is X.

    Returns
    -------
    CountFile
        The counts, with a row for each document, and their vocabulary.

    Raises
    ------
    KillickError
        If the file is damaged, or does not match its vocabulary.
    """
    file = Path(path)
    with open_source((matrix_in(file) if file.is_dir() else None) or file) as source:
        kind = checks.one_of(
            "the format", format or formats.format_of(source), formats.COUNT_FORMATS
        )
        if rows is not None:
            checks.one_of("rows", rows, ("documents", "words"))
        words = None if vocabulary is None else Path(vocabulary)
        found = read_count_source(source, kind, words, rows, log, layer=layer)
    ids = [*found._ids] if found._ids else None
    return CountFile(found.counts(), found.vocabulary or None, ids, found._described)
