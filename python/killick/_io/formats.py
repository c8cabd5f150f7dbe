"""The kinds of input, how each is recognised, and its reader.

To add one, write a `Table` in `readers/` and give it a line in `FORMATS`.
"""

import codecs
import pkgutil
import re
from typing import NamedTuple

from killick._core import KillickError
from killick._io.options import ReadOptions
from killick._io.streams import Source
from killick._io.table import Table


class Format(NamedTuple):
    reader: str | None
    """What makes a `Table` of a `Source` and `ReadOptions`, or None for a file of counts. It is
    imported when it is needed, since its libraries take time to load."""
    suffixes: tuple[str, ...] = ()
    start: bytes | None = None
    """A pattern for the first bytes, for a file whose name does not tell. The first match wins."""


_ZIP = rb"(?s)PK\x03\x04"
PARQUET_START = rb"PAR1\x15"
_NPZ_START = _ZIP + rb".{26}(indices|indptr|row|col|data|format|offsets|shape)\.npy"
_XLSX_START = _ZIP + rb".*?xl/(workbook|worksheets|_rels|theme)"
_UCI_START = rb"(\s*\d+[ \t\r]*\n){3}\s*(\d+[ \t]+\d+[ \t]+[-+.\deE]+\s*(\n|\Z)|\Z)"
_LDA_C_START = rb"(\s*0[ \t\r]*\n)*+\s*\d++([ \t]+\d+:[-+.\deE]+)++[ \t\r]*(\n|\Z|\d*:?\Z)"
PDF_START = rb"%PDF-\d\.\d"
# A line with a sender and a time such as Tue Mar 5 23:30, and then a header.
MBOX_START = rb"From .{1,200} \w{3} \w{3} [ \d]?\d \d\d:\d\d.{0,40}\n(?=[-\w]{1,60}:)"
_DOCX_START = _ZIP + rb".*?word/(document\d?\.xml|_rels)"
# One whole page. A file may also have a page on each line, or ask about one on its first.
_HTML_START = rb"(?is)\s*<!doctype html[^<>]*>\s*<(?!.*<!doctype html)(?!.*</html>\s*[^\s<])"
_TAR_START = rb"(?s).{257}ustar(\x0000|  \x00)"
# Such as `var posts = ` or `callback(`. It is passed over, and never run.
JAVASCRIPT_ASSIGNMENT = (
    rb"\s*(export default |((export )?(var|let|const) )?[A-Za-z_$][\w.$]{0,200}( ?= ?|\())"
)
_JSON_VALUE = rb'\s*+(\[\s*+){0,2}\{\s*"[^"\n]*"\s*:|\s*\[\s*"([^"\\\n]|\\.)*+"\s*[],]'
_JSON_START = rb"(%b)?(%b)" % (JAVASCRIPT_ASSIGNMENT, _JSON_VALUE)
_LINE_OF_JSON = re.compile(rb'\s*([][{}",)]|(-?[\d.]+|true|false|null),?\s*$)|.*?"\s?:')
# A string may hold bare line breaks, so not every line of JSON shows what it is.
_SHARE_OF_JSON_LINES = 0.2
_SEARCHED_BYTES = 100_000

FORMATS = {
    "lines": Format("readers.delimited:Lines"),
    "csv": Format("readers.delimited:open_text", (".csv", ".tsv", ".tab")),
    "json": Format("readers.json_records:open_json", (".json", ".jsonl", ".ndjson"), _JSON_START),
    "tagged": Format("readers.tagged:open_tagged", (".ris", ".nbib", ".ciw", ".enw")),
    "parquet": Format("readers.parquet:open_file", (".parquet", ".pq"), PARQUET_START),
    "npz": Format(None, (".npz",), _NPZ_START),
    "xlsx": Format("workbooks.table:SheetTable", (".xlsx", ".xlsm", ".xls", ".ods"), _XLSX_START),
    "docx": Format("readers.files:open_file", (".docx", ".docm"), _DOCX_START),
    "zip": Format("readers.archives:open_zip", (".zip",), _ZIP),
    "tar": Format("readers.archives:open_tar", (".tar", ".tgz", ".tbz2", ".txz"), _TAR_START),
    "pdf": Format("readers.files:open_file", (".pdf",), PDF_START),
    "html": Format("readers.files:open_file", (".html", ".htm", ".xhtml"), _HTML_START),
    "eml": Format("readers.files:open_file", (".eml",)),
    "mbox": Format("readers.files:open_file", (".mbox", ".mbx"), MBOX_START),
    "h5": Format(None, (".h5ad", ".h5"), rb"\x89HDF\r\n"),
    "mtx": Format(None, (".mtx", ".mm"), rb"(?i)%%MatrixMarket"),
    "uci": Format(None, (".uci",), _UCI_START),
    "lda-c": Format(None, (".lda-c", ".ldac"), _LDA_C_START),
}
COUNT_FORMATS = tuple(name for name, kind in FORMATS.items() if kind.reader is None)
DOCUMENT_FORMATS = ("pdf", "docx", "html", "eml", "mbox")
ARCHIVES = ("zip", "tar")
BY_SUFFIX = {suffix: name for name, kind in FORMATS.items() for suffix in kind.suffixes}
# Read as lines, these would give topics made of their markup.
UNREAD_DOCUMENTS = {
    *(".doc", ".rtf", ".odt", ".pages", ".wpd", ".ppt", ".pptx", ".odp", ".epub", ".mobi"),
    *(".djvu", ".ps", ".xps", ".mht", ".mhtml", ".msg", ".emlx", ".pst", ".ost", ".tif", ".tiff"),
}
UNREADABLE = {*UNREAD_DOCUMENTS, ".xml", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".svg"}


def _goes_on_as_prose(head: bytes) -> bool:
    """As questions about code do, of which the first may start like JSON."""
    lines = [line for line in head.splitlines()[1:] if line.strip()]
    of_json = sum(1 for _ in filter(_LINE_OF_JSON.match, lines))
    return of_json < _SHARE_OF_JSON_LINES * len(lines)


def format_of(source: Source) -> str | None:
    """By its name, and then by its first bytes. None for text that may be lines or a table."""
    if source.suffix in BY_SUFFIX:
        return BY_SUFFIX[source.suffix]
    if source.suffix in UNREADABLE:
        raise KillickError(
            f"{source.name}: killick cannot read {source.suffix} files; "
            "save it as text, CSV, docx, HTML, eml or a PDF with a text layer"
        )
    head = source.head[:_SEARCHED_BYTES].removeprefix(codecs.BOM_UTF8)
    for name, kind in FORMATS.items():
        if kind.start and re.match(kind.start, head):
            return None if name == "json" and _goes_on_as_prose(head) else name
    return None


def open_table(source: Source, options: ReadOptions) -> Table:
    """It can be read for as long as the source is open."""
    name = options.format or format_of(source) or "csv"
    if name not in FORMATS:
        raise KillickError(f"the format must be one of {', '.join(FORMATS)}, not {name!r}")
    if (reader := FORMATS[name].reader) is None:
        if options.for_labelling:
            raise KillickError(f"{source.name} holds counts and no table; use `infer()`")
        raise KillickError(f"{source.name} holds counts, which must be the only input, unzipped")
    table: Table = pkgutil.resolve_name(f"killick._io.{reader}")(source, options)
    return table
