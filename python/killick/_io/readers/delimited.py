"""Text, as lines or as CSV and TSV. A labelled copy keeps each line's quoting and line break."""

from __future__ import annotations

import codecs
import itertools
from collections.abc import Iterator
from pathlib import Path

from killick._io import formats, output, unreadable
from killick._io.layout import Grid, Row
from killick._io.options import ReadOptions
from killick._io.readers import chats, csv_parsing, tagged, wrapped
from killick._io.streams import Source, without_breaks
from killick._io.table import Added, Annotator, Documents, Table


class Lines(Table):
    """A document on each line. `lines` is for a source whose reading has begun."""

    def __init__(
        self, source: Source, options: ReadOptions, lines: Iterator[str] | None = None
    ) -> None:
        self._lines = lines or source.ended_lines(options.encoding, options.note)

    def documents(self) -> Documents:
        return zip(itertools.repeat(None), without_breaks(self._lines), itertools.repeat(()))


def open_text(source: Source, options: ReadOptions) -> Table:
    """A table if its name, the options or its first lines say so, and otherwise mostly lines."""
    newline = "" if options.for_labelling else None
    lines = source.ended_lines(options.encoding, options.note, newline)
    head = csv_parsing.take_head(lines)
    lines = itertools.chain(head, lines)
    if not (options.format or options.delimiter or formats.format_of(source)):
        if style := tagged.style_of(head):
            return tagged.table_of(lines, style, source.name, options)
        is_table = csv_parsing.is_table(head)
        unreadable.check(source.name, source.suffix, head, is_table)
        if not options.describe_a_table:
            if chats.is_log(head) and not is_table:
                return chats.Messages(lines, source.name, options)
            if not is_table:
                paragraphs, lines = wrapped.as_paragraphs(source, options, lines)
                return paragraphs or Lines(source, options, lines)
            options.note(f'{source.name}: reading it as a table; if not, pass `format="lines"`')
    dialect = csv_parsing.find_dialect(head, options)
    header = csv_parsing.short_header(head, dialect.delimiter)
    if header is not None and options.header is not False:
        lines = _with_longer_header(lines, header, dialect.delimiter)
    return DelimitedTable(source, options, lines, dialect)


def _with_longer_header(lines: Iterator[str], place: int, delimiter: str) -> Iterator[str]:
    """It gets the empty last cell that the rows have, so that added columns line up."""
    *titles, header = itertools.islice(lines, place + 1)
    names = header.rstrip("\r\n")
    yield from titles
    yield names + delimiter + header[len(names) :]
    yield from lines


class DelimitedTable(Grid):
    cells_are_typed = False

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        lines: Iterator[str],
        dialect: csv_parsing.Dialect,
    ) -> None:
        self._source, self._dialect, self._next_line = source, dialect, 1
        if options.for_labelling:
            lines, self._unparsed = itertools.tee(lines)
        parser = csv_parsing.Parser(lines, dialect, source.name, options.note)
        super().__init__(iter(parser), source.name, options)
        self.has_header = self.header_line is not None

    def rows(self) -> Iterator[tuple[str, Row]]:
        self._unparsed = iter(())  # Or every line would be kept for a copy.
        return super().rows()

    def _lines_through(self, line: int, row: Row) -> str:
        """The file's own text from where the last call stopped to the end of that row."""
        cells = ",".join(row)
        end = line + 1 + cells.count("\n") + cells.count("\r") - cells.count("\r\n")
        count, self._next_line = end - self._next_line, end
        return "".join(itertools.islice(self._unparsed, count))

    def _extended(self, lines: str, added: Added) -> str:
        delimiter, quote, spaced, _ = self._dialect
        parts = [content := lines.rstrip("\r\n")]
        for text in map(output.as_cell, added):
            if delimiter in text or quote in text:
                text = quote + text.replace(quote, 2 * quote) + quote
            parts.append(text)
        return (delimiter + " " if spaced else delimiter).join(parts) + lines[len(content) :]

    def copy_to(self, path: Path, annotator: Annotator) -> bool:
        suffix, source = path.suffix.lower(), self._source
        other_kind = ".csv" if self._dialect.delimiter == "\t" else ".tsv"
        if suffix not in (".csv", ".tsv", ".txt") or not self._dialect.can_hold_any_cell:
            return False
        if suffix == other_kind and suffix != source.suffix:
            return False
        with output.replacing(path) as file:
            # The mark makes Excel read UTF-8, as it could read what the file was in before.
            recoded = codecs.lookup(source.encoding or "utf-8").name != "utf-8"
            if recoded or source.head.startswith(codecs.BOM_UTF8):
                file.write("\ufeff")
            if self.header_line is not None:
                names = self.header_rows[0] if self.header_rows else self.names
                header = self._lines_through(self.header_line, names)
                file.write(self._extended(header, annotator.names))
            for line, row in self.subheader_lines:
                blanks = [None] * len(annotator.names)
                file.write(self._extended(self._lines_through(line, row), blanks))
            rows = (
                (self.text_of(row), [self._lines_through(line, row)])
                for line, row in self.numbered_rows(keep_blank=True)
            )
            for batch in annotator.annotate(rows):
                file.writelines(self._extended(lines, added) for (lines,), added in batch)
            file.writelines(self._unparsed)
        return True
