"""The text layer of a PDF. PDFium is given no forms, so it runs no script and opens no link."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
from pypdfium2 import raw

from killick._io.extraction import pages
from killick._io.extraction.content import DAMAGED, ENCRYPTED, Content, UnreadError, joined

MAX_PAGES = 20_000

# PDFium writes this in place of a hyphen that ends a line, and of the line break after it.
_BREAKING_HYPHEN = "\ufffe"
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
# What a font's codes become when the file does not say which letters they stand for.
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_MOST_WITHOUT_LETTERS = 0.25
_SAMPLED_CHARACTERS = 20


def _place_of(text_page: Any, index: int) -> tuple[float, float, float]:
    """A character's position along and across its own direction of writing, and its size."""
    index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, index)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    size = abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    return x.value * cos + y.value * sin, x.value * sin - y.value * cos, max(size, 1.0)


def _lines_of(text_page: Any) -> Iterator[pages.Line]:
    text = text_page.get_text_range(errors="replace")
    offset = index = 0  # PDFium counts in units of UTF-16.
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        first = index + len(text[offset : match.start()].encode("utf-16-le")) // 2
        index = first + len(line.encode("utf-16-le")) // 2
        offset = match.start() + len(line)
        start, first_depth, first_size = _place_of(text_page.raw, first)
        end, last_depth, last_size = _place_of(text_page.raw, index - 1)
        # Either end may be a raised mark of a footnote, which is smaller.
        size, depth = max((first_size, first_depth), (last_size, last_depth))
        line = line.replace(_BREAKING_HYPHEN, "-")
        yield pages.Line(line, min(start, end), max(start, end), depth, size)


def _upright_text(page: Any) -> Any:
    """PDFium puts words in order as the page is shown, so a page that lies sideways is turned."""
    text_page = page.get_textpage()
    count, turns = text_page.count_chars(), Counter[int]()
    for index in range(0, count, 1 + count // _SAMPLED_CHARACTERS):
        if not raw.FPDFText_IsGenerated(text_page, index):
            clockwise = math.degrees(raw.FPDFText_GetCharAngle(text_page, index))
            turns[-round(clockwise / 90) % 4 * 90] += 1
    if turns and (usual := turns.most_common(1)[0][0]) != page.get_rotation():
        page.set_rotation(usual)
        return page.get_textpage()
    return text_page


def extract(data: bytes, _encoding: str | None) -> Content:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadError(ENCRYPTED if is_locked else DAMAGED) from None
    read, scanned = [], 0
    with closing(document):
        if len(document) > MAX_PAGES:
            raise UnreadError(f"over the limit of {MAX_PAGES:,} pages")
        for page in document:
            with closing(page):
                read.append([*_lines_of(_upright_text(page))])
                scanned += not read[-1] and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    written = "".join(line.text for lines in read for line in lines)
    if len(_NO_LETTER.findall(written)) > _MOST_WITHOUT_LETTERS * len(written):
        raise UnreadError("whose fonts do not say which letters they draw (run OCR first)")
    if not (text := joined(pages.paragraphs_of(read))):
        raise UnreadError("scanned, or with no text layer (run OCR first)")
    # A few pages of pictures are usual in any book.
    problem = "with scanned pages (run OCR first)" if 4 * scanned >= len(read) else ""
    return Content(text, problem=problem)
