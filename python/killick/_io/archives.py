"""Opens a zip archive within the limit on unpacking."""

import zipfile
from typing import IO

from killick._core import KillickError
from killick._io.streams import Source


def open_zip(source: Source, file: IO[bytes]) -> zipfile.ZipFile:
    """An archive cannot unpack to more than its index says, so that is checked first."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise KillickError(f"{source.name} is truncated or damaged: {error}") from None
    source.budget.spend(sum(member.file_size for member in archive.infolist()))
    return archive
