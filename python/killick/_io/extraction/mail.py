"""One message: its subject and body as the text, without attachments."""

import email
import email.errors
import email.header
import email.policy
import email.utils
import re
from email.message import Message
from typing import Any

from killick._io.extraction import web
from killick._io.extraction.content import (
    DAMAGED,
    ENCRYPTED,
    Content,
    UnreadError,
    decoded,
    joined,
    printable,
)

MAX_DEPTH = 50

_LONGEST_HEADER = 4000
_ENCRYPTED_TYPES = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
# The marks of replies and forwards in several languages, and a mailing list's tag.
_SUBJECT_PREFIXES = re.compile(r"(?i)^(\s*((re|fwd?|aw|wg|sv|tr|rv)\s?:|\[[^\]\s]{1,30}\]))+")
# A plain part this short may only say that the message is in HTML.
_LONGEST_STAND_IN = 200


class _RawHeaders(email.policy.Compat32):
    """Gives headers as they were written. The modern policy takes ten times as long."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:_LONGEST_HEADER]


def _header(message: Message, name: str, encoding: str | None) -> str:
    written = " ".join(message.get(name, "").split()).encode("ascii", "surrogateescape")
    if not written.isascii():
        return printable(decoded(written, message.get_content_charset(), encoding))
    try:
        words = email.header.decode_header(written.decode())
    except email.errors.HeaderParseError:
        words = [(written, None)]
    text = "".join(
        word if isinstance(word, str) else decoded(word, charset, None) for word, charset in words
    )
    return " ".join(printable(text).split())


def _date(message: Message) -> str:
    """By the sender's clock, or nothing if it is no date."""
    try:
        return f"{email.utils.parsedate_to_datetime(message.get('date', '')):%Y-%m-%d %H:%M:%S}"
    except (ValueError, OverflowError):
        return ""


def _sender(message: Message, encoding: str | None) -> str:
    """The address, which varies less than the name."""
    written = _header(message, "from", encoding)
    address = email.utils.parseaddr(written[max(0, written.rfind("<")) :])[1]
    return address.lower() if "@" in address else written


def _is_attached(part: Message, place: int) -> bool:
    """Some programs give a name to the body too, which comes first."""
    if part.get_content_disposition() == "attachment" or part.get_content_maintype() == "message":
        return True
    return place > 0 and part.get_filename() is not None


def _body(part: Any, encoding: str | None, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        raise RecursionError
    kind = part.get_content_type()
    if kind in _ENCRYPTED_TYPES and depth == 0:
        raise UnreadError(ENCRYPTED)
    if part.is_multipart():
        texts = []
        for place, inner in enumerate(part.get_payload()):
            if kind != "multipart/digest" and _is_attached(inner, place):
                continue
            texts.append(text := _body(inner, encoding, depth + 1))
            if kind == "multipart/alternative" and len(text) > _LONGEST_STAND_IN:
                break
        if kind == "multipart/alternative":
            longest = max(map(len, texts), default=0)
            return next((text for text in texts if 3 * len(text) >= longest), "")
        return joined(texts)
    # A multipart message whose boundary is missing has only its text.
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/"):
        return ""
    data, declared = part.get_payload(decode=True), part.get_content_charset()
    if kind == "text/html":
        return web.text_of_message(decoded(data, declared or web.declared_encoding(data), encoding))
    text = printable(decoded(data, declared, encoding)).strip()
    if text.startswith("-----BEGIN PGP MESSAGE-----"):
        raise UnreadError(ENCRYPTED)
    return text.replace(" \n", "") if part.get_param("delsp") in ("yes", "Yes") else text


def extract(data: bytes, encoding: str | None) -> Content:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        message = email.message_from_bytes(data, policy=_RawHeaders())
        if not message.keys():
            raise UnreadError(DAMAGED)
        body = _body(message, encoding)
    except RecursionError:
        raise UnreadError(f"nested deeper than the limit of {MAX_DEPTH} levels") from None
    subject = _header(message, "subject", encoding)
    text = joined([_SUBJECT_PREFIXES.sub("", subject), body])
    return Content(text, _date(message), _sender(message, encoding), subject)
