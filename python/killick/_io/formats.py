"""Tells what kind of file an input is, by its first bytes and then by its name."""

import re

from killick._core import KillickError
from killick._io.streams import Source

COUNT_FORMATS = ("uci", "lda-c", "mtx", "npz")
FORMATS = ("lines", "csv", "xlsx", "json", "parquet", "zip", *COUNT_FORMATS)

BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "xlsx"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".mtx", ".mm"), "mtx"),
    **dict.fromkeys((".lda-c", ".ldac"), "lda-c"),
    ".uci": "uci",
    ".npz": "npz",
    ".zip": "zip",
}
# Read as lines, these would give topics made of their markup.
_UNREADABLE = {".xml", ".html", ".htm", ".rtf", ".pdf", ".doc", ".docx", ".odt", ".tar", ".tgz"}
_BY_CONTENT = {
    "parquet": rb"PAR1\x15",
    "npz": rb"(?s)PK\x03\x04.{26}(indices|indptr|row|col|data|format|offsets|shape)\.npy",
    "xlsx": rb"(?s)PK\x03\x04.*?xl/(workbook|worksheets|_rels|theme)",
    "zip": rb"PK\x03\x04",
    "mtx": rb"(?i)%%MatrixMarket",
    "uci": rb"(\s*\d+[ \t\r]*\n){3}\s*(\d+[ \t]+\d+[ \t]+[-+.\deE]+\s*(\n|\Z)|\Z)",
    "lda-c": rb"(\s*0[ \t\r]*\n)*+\s*\d++([ \t]+\d+:[-+.\deE]+)++[ \t\r]*(\n|\Z|\d*:?\Z)",
    "json": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"([^"\\\n]|\\.)*+"\s*[],]',
}


def format_of(source: Source) -> str | None:
    """None for text that may be lines or a table."""
    if source.suffix in _UNREADABLE:
        raise KillickError(
            f"{source.name}: killick cannot read {source.suffix} files; "
            "save it as text or CSV, or pack several in a zip archive"
        )
    if source.suffix in BY_SUFFIX:
        return BY_SUFFIX[source.suffix]
    head = source.head[:100_000].removeprefix(b"\xef\xbb\xbf")
    return next((name for name, start in _BY_CONTENT.items() if re.match(start, head)), None)


def starts_like_parquet(start: bytes) -> bool:
    return bool(re.match(_BY_CONTENT["parquet"], start))
