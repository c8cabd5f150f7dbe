"""The options that say how to learn, which `fit`, `choose-k` and `corpus` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from killick import _core
from killick._base import budget
from killick._core import KillickError
from killick._data.stored import Corpus
from killick._io.streams import read_lines
from killick._learning import Settings
from killick._text import themes
from killick.cli import arguments, terminal
from killick.cli.inputs import Inputs, Opened

takes_word_settings = arguments.together(
    click.option(
        "--theme",
        multiple=True,
        metavar="NAME=WORD,...",
        help="Name a topic and seed it with words, as in Login=login,password. With --encoder, "
        "a description such as 'Late delivery' needs no words. Repeat it for each theme.",
    ),
    click.option(
        "--language",
        multiple=True,
        help="A language of the text, such as german or de, which decides the stop words and "
        "the stemmer. It may be repeated. By default the languages are detected.",
    ),
    click.option(
        "--stop-words",
        type=arguments.FILE,
        help="A file of further words to leave out, such as people's names, one on each line.",
    ),
    click.option(
        "--keep-stop-words",
        is_flag=True,
        help="Keep the language's function words, such as 'the' and 'of', which are usually "
        "left out.",
    ),
    click.option(
        "--clean/--no-clean",
        default=True,
        help="Whether to leave out markup, links, @handles, mail headers, quoted replies, "
        "signatures, the times and senders of a chat log, and boilerplate. It also joins "
        "spellings, counts near copies once, cuts long documents and finds off-topic rows.",
    ),
    click.option(
        "--stem",
        is_flag=True,
        help="Count the forms of a word, such as 'army' and 'armies', as its commonest form.",
    ),
    click.option(
        "--phrases",
        is_flag=True,
        help="Count two words that often stand together, such as 'social security', as one word.",
    ),
    click.option(
        "--min-documents",
        type=arguments.COUNT,
        help="Leave out words that are in fewer documents than this. The default is 5, and "
        "is lower for a small corpus.",
    ),
    click.option(
        "--max-document-share",
        type=float,
        help="Leave out words that are in more than this share of the documents, such as "
        "0.3. By default, common words stay, but for the function words of a language that has "
        "no stop list.",
    ),
    click.option(
        "--max-words",
        type=arguments.COUNT,
        default=_core.DEFAULT_MAX_WORDS,
        help="The largest size of the vocabulary. The most frequent words are kept.",
    ),
    arguments.memory,
    arguments.work_dir,
    arguments.threads,
)
takes_settings = arguments.together(
    click.option(
        "--refine/--no-refine",
        default=True,
        help="Whether to refine the first topics, which come from anchor words. Leaving that "
        "out is faster, and worse on real text.",
    ),
    click.option(
        "--recovery",
        type=click.Choice(["simplex", "algebraic"]),
        default="simplex",
        help="How topics are worked out from their anchor words. simplex suits any data, and "
        "algebraic only very large or noiseless data.",
    ),
    takes_word_settings,
)
_FOR_TEXT = (
    "keep_stop_words",
    "stem",
    "phrases",
    "language",
    "stop_words",
    "min_documents",
    "max_document_share",
)


def _settings_of(
    theme: tuple[str, ...],
    language: tuple[str, ...],
    stop_words: Path | None,
    keep_stop_words: bool,
    **same: Any,
) -> Settings:
    return Settings(
        themes=themes.parse(theme) or None,
        language=language or "auto",
        stop_words=None if keep_stop_words else "auto",
        extra_stop_words=" ".join(read_lines(stop_words)).split() if stop_words else None,
        **same,
    )


@contextmanager
def with_documents(
    given: dict[str, Any], inputs: Inputs, destination: Path | None = None
) -> Iterator[tuple[Settings, Opened]]:
    """The settings and the open inputs. Temporary files go beside any destination by default."""
    work_dir = given["work_dir"]
    if work_dir is None and destination:
        work_dir = destination.resolve().parent
    storage = budget.storage(given["memory"], work_dir)
    with terminal.progress_bar() as progress, inputs.open(progress, storage=storage) as opened:
        changed = given["max_words"] != _core.DEFAULT_MAX_WORDS or not given["clean"]
        if isinstance(opened, Corpus) and (changed or any(given[name] for name in _FOR_TEXT)):
            raise KillickError("the columns of counts are kept as given; word options are for text")
        yield replace(_settings_of(**given), work_dir=work_dir, progress=progress), opened
