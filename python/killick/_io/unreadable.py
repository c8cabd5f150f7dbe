"""Recognises records and markup that have no reader. Their lines would give topics of tags."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from killick._core import KillickError

# Only the two ends of a line are looked at, so no pattern can be slow.
_CHARACTERS_AT_EACH_END = 150
_OPENING_LINES = 10
_AS_TABLE = "Convert it to CSV or JSON Lines, with one document in each row"
_AS_TEXT = "Save it as plain text"
_AS_RIS = "Export the references as RIS or CSV"
_AS_PUBMED = "Save the search again in the format named PubMed"
_AS_ARTICLES = "Export the articles as a spreadsheet, or save each as its own file in one folder"


class _Kind(NamedTuple):
    name: str
    advice: str
    suffixes: tuple[str, ...]
    opening: str
    """A pattern for the first lines that are not blank."""
    mark: str = ""
    """A pattern for the start of a line, which at least two lines must have as well."""
    share: float = 0
    """The share of lines that must have the mark."""


_ANYWHERE = r"(.*\n)*?"
_COMMENTS = r"(#.*\n|%.*\n)*"
_KINDS = (
    _Kind("RTF", _AS_TEXT, (), r"\{\\rtf\d"),
    _Kind("a vCard file", _AS_TABLE, (".vcf",), r"(?i)BEGIN:VCARD *\n"),
    _Kind("an iCalendar file", _AS_TABLE, (".ics",), r"(?i)BEGIN:VCALENDAR *\n"),
    _Kind("a web archive", _AS_TABLE, (".warc", ".wet"), r"WARC/\d\.\d+\n"),
    _Kind("an ARFF file", _AS_TABLE, (".arff",), rf"(?i){_COMMENTS}@relation .*\n(%.*\n)*@attrib"),
    _Kind(
        "BibTeX",
        _AS_RIS,
        (".bib", ".bibtex"),
        _ANYWHERE + r" *@[A-Za-z]+ ?\{ ?[^,\s]*,\s*[\w-]+\s*=",
        r" *@[A-Za-z]+ ?\{|\s*,?\s*[\w-]+\s*=",
        0.2,
    ),
    _Kind(
        "LaTeX",
        "Convert it to plain text, as pandoc does",
        (".tex",),
        _COMMENTS + r"\\(documentclass|documentstyle|RequirePackage|input|chapter|section)\b",
        r"\s*\\(usepackage|begin|end|newcommand|title|author|label|(sub)*section)\b",
    ),
    _Kind(
        "XML",
        _AS_TABLE,
        (".sgm", ".sgml", ".rss", ".atom", ".rdf"),
        r"\s*<\?xml\b(?!.*\n\s*<\?xml)(?![^>]*>\s*[^<\s])|\s*<!DOCTYPE [^>]*>\s*\n",
    ),
    _Kind(
        "XML or HTML",
        _AS_TABLE,
        (),
        r"\s*<(?!br|hr|img|p>)[A-Za-z][\w:.-]*( [^<>]*=[^<>]*)?(?<!/)> *\n",
        r"\s*</[\w:.-]+> *$|\s+<[\w:.-]+[ >]|<[\w:.-]+ .*/> *$|<([\w:.-]+)[ >].*</\1> *$",
    ),
    _Kind(
        "an SQL dump",
        "Load it into a database, and export the table as CSV",
        (".sql",),
        r"(--.*\n)*-- .*(SQL|MariaDB).* [Dd]ump|PRAGMA foreign_keys|BEGIN TRANSACTION;"
        r"|(?i:(--.*\n|/\*.*\n|(SET|USE|DROP) .*;\n)*(CREATE TABLE|INSERT INTO) \S+ ?(\(|VALUES))",
        r"(?i)(CREATE|DROP|LOCK) TABLE|INSERT INTO|COPY .* FROM stdin|SET .*;|\(.*\)[,;] *$",
    ),
    _Kind(
        "YAML",
        _AS_TABLE,
        (".yaml", ".yml"),
        _COMMENTS + r"(---.*\n)?(#.*\n|[\w-]+: .*\n)*(- [\w-]+:( .*)?|[\w-]+: *)\n(- | +\S)",
        r"( *- | +)[a-z_][\w-]*:( |$)",
        0.25,
    ),
    _Kind("TOML or INI", _AS_TABLE, (".toml", ".ini"), _ANYWHERE + r"\[.*\]\n", r"[\w.-]+ ?=", 0.5),
    _Kind(
        "a file of subtitles",
        _AS_TEXT + ", without the times",
        (".srt", ".vtt"),
        "",
        r"[\d:]{5,8}[.,]\d{3} --> [\d:]{5,8}[.,]\d{3}",
        0.15,
    ),
    _Kind(
        "a download from LexisNexis, Factiva or ProQuest",
        _AS_ARTICLES,
        (),
        "",
        r"\s*(\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (of|von|de) \d+|End of Document"
        r"|(LENGTH|Length):\s\d+ words|(LOAD-DATE|Load-Date):\s.{6,30}|ProQuest document ID: \d+"
        r"|(AN\s+)?Do[ck]ument (?=\w*\d{8})\w{20,26}|WC\s+[\d,]+ words)\s*$",
    ),
    _Kind(
        "references with unknown tags",
        _AS_RIS,
        (),
        _ANYWHERE + "(TY|TI|T1|AU|A1|AN|DB|ID|VN)  - ",
        r"[A-Z][A-Z\d]  - ",
        0.4,
    ),
    _Kind(
        "PubMed's display of abstracts",
        _AS_PUBMED,
        (),
        r"1[.:] ",
        r"PMID: \d+( +\[.*\])? *$|Author information: *$",
    ),
    _Kind("PubMed's summary", _AS_PUBMED, (), r"1: .*\n(?!2: )", r".*\bPMID: \d+[.;]", 0.1),
    _Kind(
        "records in the notation of JavaScript or Python",
        "Save them as JSON",
        (".js",),
        r"\s*[\[{]|" + _ANYWHERE + r".*[=(] ?[\[{] *\n",
        r"""\s*([\[\]{}]+[,;]?|["']?\w+["']? ?: .*[,\[{])\s*$|\s*\[?\{ ?('\w+'|\w+): .*\},?\]?$""",
        0.6,
    ),
)

_FIELD = re.compile(r"\s*(?:\w+/)?([A-Za-z][\w -]{0,24}?) ?:(?:\s|$)|(%\w|[A-Z][A-Z\d])(?:\s|$)")
# The speakers of a chat or an interview also start lines, but they do not have such names.
_NAMES_OF_TEXTS = frozenset({"text", "full text", "body", "content", "review", "comment"})
_FIELD_NAMES = _NAMES_OF_TEXTS.union(
    (
        *("title", "headline", "subject", "abstract", "summary"),
        *("description", "date", "time", "year", "id", "url"),
        *("author", "authors", "source", "journal", "keywords", "rating", "score", "category"),
        *("ti", "t1", "ab", "au", "a1", "py", "yr", "%t", "%a", "%x"),
    )
)
_FEWEST_RECORDS = 3
_SHARE_OF_FIELDS = 0.25


def _has_named_fields(lines: Sequence[str]) -> bool:
    """Whether lines start with such as Title: and Date:, over and over."""
    fields = Counter((m[1] or m[2]).casefold() for m in map(_FIELD.match, lines) if m)
    repeated = {name: times for name, times in fields.items() if times >= _FEWEST_RECORDS}
    are_many = sum(repeated.values()) >= _SHARE_OF_FIELDS * len(lines)
    known = _FIELD_NAMES.intersection(repeated)
    return are_many and len(known) > 1 and not known <= _NAMES_OF_TEXTS


def _is_of_kind(lines: Sequence[str], kind: _Kind) -> bool:
    if not re.match(kind.opening, "\n".join([*lines[:_OPENING_LINES], ""])):
        return False
    marked = sum(1 for _ in filter(re.compile(kind.mark).match, lines))
    return not kind.mark or marked >= max(2, kind.share * len(lines))


def _ends_of(line: str) -> str:
    end = _CHARACTERS_AT_EACH_END
    return line if len(line) <= 2 * end else line[:end] + line[-end:]


# Each group is a line that a record has once. One article or reference alone is a document.
_ONCE_IN_A_RECORD = re.compile(
    r"\n(?=[ \t\d@DEPT])[ \t]{0,80}+(?:(\d{1,6} of \d{1,6} DOCUMENTS)|(End of Document)"
    r"|(Do[ck]ument \d{1,6} (?:of|von|de) \d{1,6})|(Do[ck]ument (?=\w{0,18}\d{8})\w{20,26})"
    r"|(ProQuest document ID: \d{1,20})|(?P<reference>TY  - \w{1,10}|PMID- \d{1,10}|PT [A-Z])"
    r"|(?P<bibtex>@[A-Za-z]{1,20}\{[^,\s]{0,100},))[ \t\r]{0,80}$",
    re.MULTILINE,
)
_CHARACTERS_SEARCHED = 1_000_000
# A paper may quote a few records, but a file of them has one in at most so many characters.
_LONGEST_REFERENCE, _LONGEST_ARTICLE = 10_000, 50_000


def collection_in(text: str) -> str | None:
    """For a text that would be one document but holds many, words that can follow "3 files"."""
    text = "\n" + text[:_CHARACTERS_SEARCHED]
    if not _ONCE_IN_A_RECORD.search(text):  # As for nearly every file, which is spared the count.
        return None
    found = Counter((mark.lastindex, mark.lastgroup) for mark in _ONCE_IN_A_RECORD.finditer(text))
    for (_, kind), times in found.items():
        if kind is None and times > 1 and times * _LONGEST_ARTICLE >= len(text):
            return "with many articles in one file (export a spreadsheet, or a file for each)"
        starts_so = kind != "bibtex" or text.lstrip().startswith(("@", "%"))
        if starts_so and times >= _FEWEST_RECORDS and times * _LONGEST_REFERENCE >= len(text):
            return "with many references in one file (export them as RIS or CSV, on their own)"
    return None


def check(name: str, suffix: str, head: Sequence[str], is_table: bool) -> None:
    """Raises an error if a file's suffix or first lines show it to be of such a kind."""
    lines = [_ends_of(line.rstrip("\r\n")) for line in head if line.strip()]
    if is_table:  # Its cells may hold anything.
        lines = []
    by_suffix = [kind for kind in _KINDS if suffix in kind.suffixes]
    if kinds := by_suffix or [kind for kind in _KINDS if _is_of_kind(lines, kind)]:
        seems, advice = kinds[0].name, kinds[0].advice
    elif _has_named_fields(lines):
        seems, advice = "records with a field on each line", _AS_TABLE
    else:
        return
    raise KillickError(
        f"{name} seems to be {seems}, which killick cannot read. {advice}. "
        'If each line really is a document, pass `format="lines"`'
    )
