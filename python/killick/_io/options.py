"""How inputs are to be read."""

from collections.abc import Callable
from dataclasses import dataclass, field

from killick._core import KillickError
from killick._io.streams import Note, ignore


@dataclass(frozen=True)
class ReadOptions:
    """The first fields are the user's, as in `read_documents`. What is None is found out."""

    text: str | None = None
    id: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    quote: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    format: str | None = None
    further: tuple[tuple[str, str], ...] = ()
    """More columns to read, each after the option that named it."""
    skip_hidden_rows: bool = False
    """For an output that would show what a sheet hides or filters out."""
    for_labelling: bool = False
    """The cells will be written back, so line breaks and the spelling of numbers are kept."""
    several_inputs: bool = False
    """If so, the id of a file in a folder starts with the folder's name."""
    text_of_parts: dict[tuple[str, ...], str] | None = None
    """In a folder, the text column that was chosen for each set of columns so far."""
    processes: int = field(default=-1, compare=False)
    """How many may extract text at once, as `n_jobs` counts them."""
    note: Note = ignore
    on_read: Callable[[int], None] = ignore
    """Is told each number of bytes that are read."""

    def __post_init__(self) -> None:
        marks = [mark for mark in (self.delimiter, self.quote) if mark not in (None, "none")]
        are_single = all(len(str(mark)) == 1 and str(mark) not in "\r\n " for mark in marks)
        if not are_single or len(set(marks)) < len(marks) or self.delimiter in ('"', "'"):
            raise KillickError("the delimiter and the quote must be two different single marks")

    @property
    def named_columns(self) -> list[str]:
        wanted = [self.text, self.id, *(column for _, column in self.further)]
        return [column for column in wanted if column is not None]

    @property
    def describe_a_table(self) -> bool:
        layout = (self.header, self.delimiter, self.quote, self.sheet)
        return bool(self.named_columns) or any(option is not None for option in layout)

    @property
    def text_name(self) -> str | None:
        """The text column, if it was given by name and not by number."""
        return None if self.text is None or self.text.isdecimal() else self.text
