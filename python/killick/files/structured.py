"""Tables whose cells have types: workbooks, JSON and Parquet. Cells become text as they look."""

import functools
import io
import itertools
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from killick._core import KillickError
from killick.files import layout, streams
from killick.files.layout import SAMPLE_ROWS, TableOptions, Texts
from killick.files.streams import Note, Source

_FREE_CELLS = 5_000_000


def cell_text(value: Any) -> str:
    """A list of words is joined; anything else that nests raises TypeError."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, list | dict):
        raise TypeError
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def sample_text(value: Any) -> str:
    try:
        return cell_text(value)
    except (TypeError, UnicodeError):
        return ""


def checked_text(value: Any, name: str, unit: str, number: int) -> str:
    try:
        return cell_text(value)
    except (TypeError, UnicodeError):
        raise KillickError(f"{name}, {unit} {number}: the value is not text") from None


def open_zip(source: Source, file: IO[bytes]) -> zipfile.ZipFile:
    """An archive cannot unpack to more than its index says, so that is checked first."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise KillickError(f"{source.name} is truncated or damaged: {error}") from None
    source.budget.spend(sum(member.file_size for member in archive.infolist()))
    return archive


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, which one stray cell can make enormous."""
    for member in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]+", member.filename):
            continue
        try:
            sheet = archive.read(member)
        except Exception as error:  # zipfile and zlib each have their own.
            raise KillickError(f"{name} is truncated or damaged: {error}") from None
        rows = columns = 0
        for cell in re.finditer(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>', sheet):
            rows = max(rows, int(cell[2]))
            columns = max(columns, functools.reduce(lambda n, c: 26 * n + c - 64, cell[1], 0))
        if rows * columns > max(_FREE_CELLS, len(sheet)):
            raise KillickError(
                f"{name} has a nearly empty sheet of {rows:,} rows and {columns:,} columns; "
                "delete the stray cells far from the table"
            )


def find_sheet(source: Source, file: IO[bytes], options: TableOptions, note: Note) -> Any:
    import python_calamine as calamine

    if source.head.startswith(b"PK"):
        _check_extent(open_zip(source, file), source.name)
        file.seek(0)
    try:
        book = calamine.load_workbook(file)
        every = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (options.sheet or sheet.visible == calamine.SheetVisibleEnum.Visible)
        ]
        wanted = [n for n in every if n.casefold() == (options.sheet or n).casefold()]
        sheets = [
            s for n in wanted if (s := book.get_sheet_by_name(n, load_merged_cells=False)).height
        ]
    except calamine.CalamineError as error:
        raise KillickError(f"{source.name} cannot be read as a workbook: {error}") from None
    sheets.sort(key=lambda sheet: -sheet.height * sheet.width)
    # A sheet of notes is far smaller than the table beside it.
    if (
        len(sheets) > 1
        and sheets[1].height <= 30
        and sheets[0].height * sheets[0].width >= 5 * sheets[1].height * sheets[1].width
    ):
        note(f"{source.name}: reading the sheet {sheets[0].name!r} alone; see --sheet")
    elif len(sheets) != 1:
        raise KillickError(
            f"{source.name} has {len(sheets)} sheets to read, among {', '.join(map(repr, every))}; "
            "choose one that holds a table with --sheet"
        )
    return sheets[0]


def sheet_grid(sheet: Any, name: str, options: TableOptions, note: Note) -> layout.Grid:
    """Its lines are the sheet's own row numbers."""
    rows = ([*map(cell_text, row)] for row in sheet.iter_rows(preserve_errors=True))
    return layout.Grid(enumerate(rows, 1), name, options, note)


def read_workbook(source: Source, options: TableOptions, note: Note) -> Texts:
    with source.seekable() as file:
        sheet = find_sheet(source, file, options, note)
    return sheet_grid(sheet, source.name, options, note).texts()


def _json_values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    """Each record with its line, or in an array its position. Numbers keep their spelling."""
    decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).decode
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(itertools.islice(numbered, 2))
    starts = "".join(line.lstrip()[0] for _, line in head)
    number = head[0][0] if head else 1
    try:
        if starts in ("{{", '""', "[[") and head[0][1].rstrip()[-1] in '}"]':
            for number, line in itertools.chain(head, numbered):
                yield number, decode(line)
            return
        whole = io.StringIO()
        for _, line in itertools.chain(head, numbered):
            whole.write(line + "\n")
            if whole.tell() > streams.MAX_CHARACTERS:
                raise KillickError(
                    f"{name} is over the limit of {streams.MAX_CHARACTERS:,} characters for one "
                    "JSON value; save it as JSON Lines"
                )
        value = decode(whole.getvalue()) if head else []
    except json.JSONDecodeError as error:
        line_number = number + error.lineno - 1
        raise KillickError(f"{name}, line {line_number}: this is not JSON: {error.msg}") from None
    except RecursionError:
        raise KillickError(f"{name}, line {number}: the JSON nests too deeply") from None
    yield from enumerate(_records_in(value, name), 1)


def _records_in(value: Any, name: str) -> list[Any]:
    """An array, an object around one, or any of the forms of pandas' to_json."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = [*value.values()]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    arrays = [part for part in parts if isinstance(part, list)]
    tables = [array for array in arrays if array and isinstance(array[0], dict)]
    if any(
        isinstance(part, str) and TableOptions().names_text([key]) for key, part in value.items()
    ):
        return [value]
    if len(tables) == 1:
        return tables[0]
    if parts and len(arrays) == len(parts) and len({*map(len, arrays)}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*arrays, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for key in parts[0]) or TableOptions().names_text([*value]):
            return [{key: part.get(row) for key, part in value.items()} for row in parts[0]]
        return parts
    raise KillickError(f"{name} is not one array of records; save it as JSON Lines")


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """The keys of an inner object become such as data.text."""
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update((f"{key}.{inner}", cell) for inner, cell in value.items())
    return flat


def read_json(lines: Iterator[str], name: str, options: TableOptions, note: Note) -> Texts:
    values = _json_values(lines, name)
    first = list(itertools.islice(values, SAMPLE_ROWS))
    values = itertools.chain(first, values)
    # Arrays are rows of cells if they are regular and hold sentences, and otherwise tokens.
    arrays = [value for _, value in first if isinstance(value, list)]
    if (
        len(arrays) == len(first)
        and len({*map(len, arrays)}) == 1
        and (
            options.text
            or any(isinstance(cell, str) and cell.count(" ") > 1 for row in arrays for cell in row)
        )
    ):
        cells = (
            (n, [*map(sample_text, row if isinstance(row, list) else [row])]) for n, row in values
        )
        yield from layout.Grid(cells, name, options, note).texts()
        return
    rows = ((n, _flattened(v) if isinstance(v, dict) else {"text": v}) for n, v in values)
    head = list(itertools.islice(rows, 5 * SAMPLE_ROWS))
    if not (names := [*dict.fromkeys(key for _, row in head for key in row)]):
        raise KillickError(f"{name}: there are no documents")
    sample = [[sample_text(row.get(key)) for key in names] for _, row in head[:SAMPLE_ROWS]]
    columns = layout.choose_columns(names, sample, name, options, note)
    text, wanted = columns.text, columns.all
    lacking = []
    for number, row in itertools.chain(head, rows):
        if names[text] not in row:
            lacking.append(number)
        yield columns.pick(
            {place: checked_text(row.get(names[place]), name, "record", number) for place in wanted}
        )
    if lacking:
        note(
            f"{name}: {len(lacking):,} records lack {names[text]!r} and count as empty; "
            f"the first is record {lacking[0]}"
        )


@contextmanager
def open_parquet(
    source: Source, options: TableOptions, note: Note
) -> Iterator[tuple[Any, layout.Columns]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.seekable() as file:
        try:
            table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            # Asking a copy of the budget spends nothing; the batches are what is counted.
            streams.Budget(source.name, source.budget.packed).spend(
                sum(group.total_byte_size + group.num_rows for group in groups)
            )
            sample = []
            if options.text is None and (first := next(table.iter_batches(SAMPLE_ROWS), None)):
                source.budget.spend(first.nbytes)
                sample = [[*map(sample_text, row.values())] for row in first.to_pylist()]
            names = table.schema_arrow.names
            yield table, layout.choose_columns(names, sample, source.name, options, note)
        except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
            if isinstance(error, OSError) and error.filename:
                raise  # It is about some other file.
            raise KillickError(f"{source.name} cannot be read as Parquet: {error}") from None


def read_parquet(source: Source, options: TableOptions, note: Note) -> Texts:
    with open_parquet(source, options, note) as (table, columns):
        wanted = {place: table.schema_arrow.names[place] for place in columns.all}
        numbers = itertools.count(1)
        for batch in table.iter_batches(1024, columns=[*wanted.values()]):
            source.budget.spend(batch.nbytes)
            values = batch.to_pydict()
            for row, number in zip(range(len(batch)), numbers, strict=False):
                yield columns.pick(
                    {
                        place: checked_text(values[name][row], source.name, "row", number)
                        for place, name in wanted.items()
                    }
                )
