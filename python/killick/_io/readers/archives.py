"""Zip and tar archives, which are read as the folders that they would unpack to."""

import posixpath
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from killick._core import KillickError
from killick._io import formats
from killick._io.options import ReadOptions
from killick._io.readers import folders
from killick._io.streams import Source, suffix_of
from killick._io.table import Table


def _open(
    source: Source,
    entries: list[tuple[str, int, Any]],
    unpack: Callable[[Any], Any],
    options: ReadOptions,
) -> Table:
    """Each entry is a file's name, its size, and what `unpack` takes to open it."""
    options = replace(options, format=None)
    files = [posixpath.normpath(name) for name, _, _ in entries]
    by_name = dict(zip(files, entries, strict=True))
    # Progress starts again, and follows the files.
    options.on_read(-source.bytes_read)
    scale = source.budget.packed / max(1, sum(size for _, size, _ in entries))

    @contextmanager
    def open_member(member: str) -> Iterator[Source]:
        name, (_, _, entry) = f"{source.name}/{member}", by_name[member]
        try:
            file = unpack(entry)
        except (OSError, RuntimeError, zipfile.BadZipFile, ValueError) as error:
            raise KillickError(f"{name} cannot be unpacked: {error}") from None

        def on_read(size: int) -> None:
            options.on_read(round(size * scale))

        with file, (inner := Source(name, file, source.budget, on_read)).resources:
            yield inner

    visible = [*filter(folders.is_visible, files)]
    if twice := [member for member, times in Counter(visible).items() if times > 1]:
        raise KillickError(f"{source.name} holds {twice[0]} twice")
    is_nested = any(formats.BY_SUFFIX.get(suffix_of(m)) in formats.ARCHIVES for m in visible[:1])
    if len(visible) == 1 and not is_nested:  # It was packed to make it small.
        inner = source.resources.enter_context(open_member(visible[0]))
        if formats.format_of(inner) in formats.ARCHIVES:
            raise KillickError(f"{inner.name} is an archive inside an archive; unpack it first")
        return formats.open_table(inner, options)
    return folders.open_members(source.name, files, open_member, options, source.budget)


def open_zip(source: Source, options: ReadOptions) -> Table:
    archive = source.archive(source.seekable())
    entries = [(one.filename, one.file_size, one) for one in archive.infolist() if not one.is_dir()]
    return _open(source, entries, archive.open, options)


def open_tar(source: Source, options: ReadOptions) -> Table:
    """A compressed one waits in a temporary file, so that its files can be read in name order."""
    try:
        archive = source.resources.enter_context(tarfile.TarFile(fileobj=source.seekable()))
        members = archive.getmembers()
    except (tarfile.TarError, ValueError, OverflowError, RecursionError) as error:
        raise KillickError(f"{source.name} is truncated or damaged: {error}") from None
    source.budget.spend(sum(member.size for member in members if member.issparse()))
    if links := sum(member.issym() or member.islnk() for member in members):
        options.note(f"{source.name}: left out {links} links")
    entries = [(member.name, member.size, member) for member in members if member.isfile()]
    return _open(source, entries, archive.extractfile, options)
