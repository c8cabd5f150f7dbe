"""How each kind of output is recognised, so that it replaces only an earlier one of its kind.

`killick fit -o *.csv` would otherwise write a model over the first of the user's tables.
"""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from killick._core import KillickError

# A report's own words come after its charting library, and it has at most 15 MB.
_SEARCHED_BYTES = 16 << 20
_SEARCHED_BYTES_OF_A_SHEET = 1 << 20


def _searchable(path: Path) -> bytes:
    """The start of the file or, for a packed table, of what holds the names of its columns."""
    with path.open("rb") as file:
        start = file.read(_SEARCHED_BYTES)
    if start.startswith(b"PAR1"):
        import pyarrow.parquet as pq

        return ",".join(pq.read_schema(path).names).encode() + b"\n"
    if start.startswith(b"PK"):
        with zipfile.ZipFile(path) as workbook:
            sheets = [name for name in workbook.namelist() if "worksheets/" in name.lower()]
            return b"".join(workbook.open(name).read(_SEARCHED_BYTES_OF_A_SHEET) for name in sheets)
    return start


class Kind(NamedTuple):
    """A kind of output, and a pattern that only files of that kind hold."""

    description: str
    signature: bytes

    def check_replaceable(self, path: Path) -> None:
        """Raises an error unless the existing file is empty or of this kind."""
        try:
            content = _searchable(path)
        except (zipfile.BadZipFile, RuntimeError, ValueError):  # We write no damaged file.
            content = b"?"
        if content and not re.search(self.signature, content):
            raise KillickError(
                f"{path} exists and is not {self.description}, so it was left as it is; "
                "choose another name, or delete it first"
            )


def _header(*names: str) -> bytes:
    """A first line that holds these columns side by side."""
    return rb"\A(?:[^\n]*[,\t])?" + rb"[,\t]".join(name.encode() for name in names) + rb"\b"


def _figure(title: str) -> bytes:
    return rb"<dc:source>killick %b<|tEXtSource\0killick %b" % (title.encode(), title.encode())


def _comparison(command: str, title: str, *columns: str) -> Kind:
    latex = rb"\A% Needs \\usepackage\{booktabs,longtable\}(?:.*\n){3}\\caption\{" + title.encode()
    signature = b"|".join([_header(*columns), latex, _figure(command)])
    return Kind(f"a table or figure from {command}", signature)


MODEL = Kind("a killick model", rb'(?s)\A.{8}\{"__metadata__":\{"content":"killick model"')
REPORT = Kind("a killick report", rb"This report was made with killick")
PROPORTIONS = Kind("a table of proportions", _header("tokens", "status", r"topic_\d+"))
LABELS = Kind(
    "a table that killick labelled",
    # The names of the added columns or, with no header, their cells at the end of a row.
    rb"(?s)theme_2.{1,2000}?evidence.{1,2000}?status"
    rb"|\A[^\n]*(?:\b[01]\.\d{4}[,;|\t][^\n]*[,;|\t]ok|Unassigned[,;|\t]{4}\w+)[\r\n,;|\t]"
    rb"|</v></c>(?:<c [^>]*><is><t[^>]*>[^<]*</t></is></c>|<c [^>]*/>){1,2}"
    rb"<c [^>]*><is><t[^>]*>ok<",
)
EFFECTS = _comparison("effects", "Topic shares", "documents", "clusters", "share")
TRENDS = _comparison("trends", "Changes in topic shares", "topic", "name", "slope")
REGRESSION = _comparison("regress", "Regressions of topic shares", "topic", "name", "term")
WORDING = _comparison("wording", "Wording of the topic", "word", "group", "log_ratio")
MARKERS = _comparison("markers", "Markers of each topic", "word", "column", "log_ratio")
CHOICE = Kind(
    "a table or figure from choose-k", _header("k", "log_likelihood") + b"|" + _figure("choose-k")
)
REMOVED_WORDS = Kind("a list of removed words", _header("word", "reason", "tokens"))
ADDRESSES = Kind("the table of addresses", _header("speech", "year", "president", "party", "text"))
TOPICS = Kind("a table of topics", _header("word", r"topic_\d+"))
MALLET_KEYS = Kind("a file of topic keys", rb"\A\d+\t\d+\.\d{5}\t[^\t\n]* \n")
MALLET_PROPORTIONS = Kind("a file of doc-topics", rb"\A0\t\S*(?:\t[01]\.\d+|\t[\d.]+e-\d+)+\n")
PYLDAVIS = Kind("an export for pyLDAvis", rb'\A\{"topic_term_dists"')
