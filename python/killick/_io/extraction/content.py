"""What every extractor gives, and the few steps that they share."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from killick._io.streams import encoding_of

DAMAGED = "damaged, or not what the name says"
ENCRYPTED = "encrypted"
NO_TEXT = "with no text"

# A terminal's colour codes, as in mail from scripts, and single control characters.
_CONTROL = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)


class Content(NamedTuple):
    text: str = ""
    """A blank line stands between paragraphs."""
    date: str = ""
    sender: str = ""
    subject: str = ""
    problem: str = ""
    """Why the file was not read or, if there is text, what is missing from it."""


class UnreadError(Exception):
    """Says why, in words that can follow "3 files"."""


def printable(text: str) -> str:
    """With LF for each line break, and no other control character but the tab."""
    return _CONTROL.sub("", re.sub(r"\r\n?|[\v\f]", "\n", text))


def joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, (printable(paragraph).strip() for paragraph in paragraphs)))


def _python_name(charset: str) -> str:
    """Python lacks such names as windows-874, x-gbk and iso-8859-8-i."""
    return re.sub(r"^windows-(?=\d+$)", "cp", re.sub(r"^x-|-i$", "", charset.lower()))


def decoded(data: bytes, declared: str | None, chosen: str | None) -> str:
    """By the declared encoding if the bytes bear it out, and otherwise as a text file is."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if not data.isascii():  # Other encodings are next to never valid UTF-8.
        with suppress(UnicodeError):
            return data.decode("utf-8-sig")
    with suppress(LookupError, ValueError):
        name = codecs.lookup(_python_name(declared or "ascii")).name
        if not name.startswith("utf-16") or b"\0" in data:
            # As in browsers, Latin-1 stands for the Windows code page that extends it.
            return data.decode("cp1252" if name == "iso8859-1" else name)
    return data.decode(chosen or ("ascii" if data.isascii() else encoding_of(data)), "replace")
