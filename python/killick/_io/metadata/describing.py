"""Gives documents their columns from wherever those are, and keeps the ones that are wanted."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from killick._core import KillickError
from killick._data.stored import Corpus
from killick._io.documents import Record, read_records
from killick._io.metadata import conditions
from killick._io.metadata.name_patterns import NamePattern
from killick._io.metadata.side_tables import SideTable
from killick._io.options import ReadOptions
from killick._io.streams import Note, Source

Wanted = Sequence[tuple[str, str]]
"""Columns, each after the option that named it."""


@dataclass(frozen=True)
class Metadata:
    """The user's options."""

    name_pattern: str | None = None
    metadata: Path | None = None
    join: str | None = None
    where: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self != Metadata()


@dataclass
class _Failures:
    count: int = 0
    example: str = ""

    def add(self, name: str) -> None:
        self.count += 1
        self.example = self.example or name


class Describer:
    """A column is looked for in the pattern, then in the side table, and last in the input.

    `rows_of_counts` is given for counts that have no ids, which a table may describe row by row.
    With `every_column`, those of the pattern and the side table are wanted too.
    """

    def __init__(
        self,
        options: Metadata,
        wanted: Wanted,
        note: Note,
        rows_of_counts: int | None = None,
        every_column: bool = False,
    ) -> None:
        self._note = note
        self._file: str | None = None
        self._pattern = NamePattern(options.name_pattern) if options.name_pattern else None
        self._fields = self._pattern.names if self._pattern else []
        self._table = SideTable(options.metadata) if options.metadata else None
        self._join, self._is_by_row = options.join, False
        given = [*map(conditions.Condition, options.where)]
        self._conditions = conditions.in_groups(given)
        needed = [*wanted, *(("`where`", condition.column) for condition in given)]
        if self._table:
            columns = [column for _, column in needed]
            self._table.spell_as(["id", *self._fields, *columns, *filter(None, [self._join])])
            self._choose_key(self._table, rows_of_counts)
        elif options.join:
            raise KillickError("`join` names a column of the table that `metadata` gives")

        outside = [*self._fields, *(self._table.names if self._table else ())]
        self.columns = [column for _, column in wanted]
        """The names of the cells that each record gets."""
        if every_column:
            self.columns = [*dict.fromkeys([*outside, *self.columns])]
        own = {column: option for option, column in needed if column not in outside}
        if self._join and self._join not in self._fields:
            own[self._join] = "`join`"
        self.own: Wanted = [(option, column) for column, option in own.items()]
        """What the input itself must give, as each record's further cells."""

    def _choose_key(self, table: SideTable, rows_of_counts: int | None) -> None:
        key = self._join or table.usual_key(self._fields)
        if rows_of_counts is not None and not self._join and key != "id":
            if len(table.rows) != rows_of_counts:
                raise KillickError(
                    f"{table.path} has {len(table.rows):,} rows for {rows_of_counts:,} documents; "
                    "give it a row for each, or a column named id with their numbers from 1"
                )
            self._is_by_row = True
            return
        if key is None:
            raise KillickError(
                f"{table.path} has no column named id; use `join` to name a column that it shares "
                "with the documents"
            )
        table.index_by(key)
        if key in self._fields:
            self._join = key

    def check_row_numbers(self, has_columns: bool) -> None:
        """The input has no ids, so a table's would be matched to its rows' numbers."""
        if not self._table or self._join or self._is_by_row:
            return
        if has_columns:
            raise KillickError(
                f"the documents have no ids to match with those of {self._table.path}; name their "
                "column with `id`, or a column that both have with `join`"
            )
        if self._table.row_for("0"):
            raise KillickError(
                f"the documents have no ids but their numbers from 1, and {self._table.path} has "
                "an id 0; number its rows from 1"
            )

    def begin_input(self, given: Path | Source | None) -> None:
        """The name of a file of lines or rows can describe all its documents."""
        path = Path(given.name) if isinstance(given, Source) else given
        self._file = path.as_posix() if path and path.is_file() else None

    def _cells(self, record: Record, unmatched: _Failures, unjoined: _Failures) -> dict[str, str]:
        cells = {column: cell for (_, column), cell in zip(self.own, record.further, strict=True)}
        if self._pattern:
            # An id that only numbers a row is no name.
            names = [self._file, record.id] if record.id.isdecimal() else [record.id, self._file]
            found = next(filter(None, map(self._pattern.cells, filter(None, names))), None)
            if found is None:
                unmatched.add(next(filter(None, names), ""))
            cells.update(zip(self._fields, found or (), strict=False))
        if not self._table:
            return cells
        key = cells.get(self._join, "") if self._join else record.id
        if self._is_by_row:
            row: Sequence[str] | None = self._table.rows[record.source]
        else:
            row = self._table.row_for(key) if self._join else self._table.row_for_id(key)
        if row is None:
            unjoined.add(key)
        return dict(zip(self._table.names, row or (), strict=False)) | cells

    def _report(self, failures: _Failures, documents: int, problem: str, remedy: str) -> None:
        if failures.count == documents:
            raise KillickError(f"{problem} any document, such as {failures.example!r}; {remedy}")
        if failures.count:
            self._note(
                f"warning: {problem} {failures.count:,} of {documents:,} documents, such as "
                f"{failures.example!r}, so its columns are empty for them"
            )

    def read(self, inputs: Sequence[Path | Source], options: ReadOptions) -> Iterator[Record]:
        """The inputs' documents that meet the conditions, as if there were no others."""
        options = replace(options, further=tuple(self.own))
        records = read_records(inputs, options, self.check_row_numbers, self.begin_input)
        kept = self.described(records)
        return (record._replace(source=place) for place, record in enumerate(kept))

    def positions_kept(self, inputs: Sequence[Path], options: ReadOptions) -> tuple[list[int], int]:
        """The places of those that `read` gives among all the documents, and the number of all."""
        options = replace(options, further=tuple(self.own))
        records = read_records(inputs, options, self.check_row_numbers, self.begin_input)
        places = itertools.count()
        placed = (record._replace(source=next(places)) for record in records)
        return [record.source for record in self.described(placed)], next(places)

    def described(self, records: Iterable[Record]) -> Iterator[Record]:
        """Those that meet the conditions, with the wanted cells. They keep their `source`."""
        unmatched, unjoined = _Failures(), _Failures()
        documents = kept = 0
        for record in records:
            documents += 1
            cells = self._cells(record, unmatched, unjoined)
            # Lists, so that every condition sees every cell.
            met = [
                [condition.holds(cells.get(condition.column, "")) for condition in group]
                for group in self._conditions
            ]
            if all(map(any, met)):
                kept += 1
                yield record._replace(further=[cells.get(column, "") for column in self.columns])
        if self._pattern and documents:
            problem = f"the pattern {self._pattern.text} does not fit the name of"
            remedy = "correct `name_pattern`"
            self._report(unmatched, documents, problem, remedy)
        if self._table and documents:
            remedy = "use `join` to name a column that both have"
            self._report(unjoined, documents, f"{self._table.path} has no row for", remedy)
        if self._conditions:
            for condition in itertools.chain(*self._conditions):
                if condition.is_unmatched:
                    raise KillickError(
                        f"none of the {documents:,} documents has the value in {condition.text!r}; "
                        "check its spelling and case"
                    )
            if not kept:
                raise KillickError(f"none of the {documents:,} documents meets `where`")
            self._note(f"{kept:,} of {documents:,} documents meet the conditions.")


def describe_counts(
    corpus: Corpus, options: Metadata, wanted: Wanted, note: Note
) -> Iterator[Record]:
    """The rows that are kept, with the wanted cells. Each one's source is its row."""
    ids = [id_ for some, _ in corpus.batches() for id_ in some]
    sources = corpus.sources()
    rows_of: dict[int, list[int]] = {}
    for row, source in enumerate(sources or range(len(ids))):
        rows_of.setdefault(source, []).append(row)
    wholes = [*rows_of.values()]
    names = [ids[rows[0]].rpartition("#")[0] if sources else ids[rows[0]] for rows in wholes]
    has_ids = any(name != str(number) for number, name in enumerate(names, 1))
    describer = Describer(options, wanted, note, None if has_ids else len(names))
    if not has_ids:
        describer.check_row_numbers(has_columns=False)
    columns = [[*corpus.cells(column)] for _, column in describer.own]
    records = (
        Record(name, "", [cells[rows[0]] for cells in columns], place)
        for place, (name, rows) in enumerate(zip(names, wholes, strict=True))
    )
    return (
        Record(ids[row], "", whole.further, row)
        for whole in describer.described(records)
        for row in wholes[whole.source]
    )
