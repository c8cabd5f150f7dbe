"""The options that say how to learn, which `fit`, `choose-k` and `corpus` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from killick import _core
from killick._core import KillickError
from killick._data.stored import Corpus
from killick._io.streams import read_lines
from killick._text import themes
from killick.cli import arguments

_OPTIONS = [
    click.option("--theme", multiple=True, metavar="NAME=WORD,...", help="Seed a topic."),
    click.option("--language", multiple=True, help="Such as german or de; found out unless given."),
    click.option("--stop-words", type=arguments.FILE, help="More words to leave out, one a line."),
    click.option("--keep-stop-words", is_flag=True, help="Keep the language's function words."),
    click.option("--stem", is_flag=True, help="Count a word's forms as its commonest one."),
    click.option("--phrases", is_flag=True, help="Join pairs such as 'social security'."),
    click.option("--min-documents", type=arguments.COUNT, help="Drop words in fewer documents."),
    click.option("--max-document-share", type=float, help="Drop words in more of the documents."),
    click.option(
        "--max-words",
        type=arguments.COUNT,
        default=_core.DEFAULT_MAX_WORDS,
        help="Keep the most frequent.",
    ),
    arguments.memory,
    arguments.work_dir,
    arguments.threads,
]
_FOR_LEARNING = [
    click.option("--refine/--no-refine", default=True, help="Go on from the anchor topics."),
    click.option("--recovery", type=click.Choice(["simplex", "algebraic"]), default="simplex"),
]
_FOR_TEXT = (
    "keep_stop_words",
    "stem",
    "phrases",
    "language",
    "stop_words",
    "min_documents",
    "max_document_share",
)


def takes_word_settings(command: Callable[..., None]) -> Any:
    for add in reversed(_OPTIONS):
        add(command)
    return command


def takes_settings(command: Callable[..., None]) -> Any:
    for add in reversed(_FOR_LEARNING):
        add(command)
    return takes_word_settings(command)


def for_model(given: dict[str, Any], opened: object) -> dict[str, Any]:
    """The same as TopicModel's settings."""
    capped = given["max_words"] != _core.DEFAULT_MAX_WORDS
    if isinstance(opened, Corpus) and (capped or any(given[name] for name in _FOR_TEXT)):
        raise KillickError("the columns of counts are kept as given; word options are for text")
    rest = dict(given)
    listed: Path | None = rest.pop("stop_words")
    renamed = {
        "themes": themes.parse(rest.pop("theme")) or None,
        "language": rest.pop("language") or "auto",
        "stop_words": None if rest.pop("keep_stop_words") else "auto",
        "extra_stop_words": " ".join(read_lines(listed)).split() if listed else None,
        "n_jobs": rest.pop("threads") or -1,
    }
    return rest | renamed
