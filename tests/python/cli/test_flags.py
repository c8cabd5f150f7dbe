import click
import pytest
from killick import cli
from killick.cli.flags import COMMANDS, KEYWORDS, RENAMED, with_flags


@pytest.mark.parametrize(
    ("library", "command"),
    [
        ("raise `memory`, or", "raise --memory, or"),
        ("give it with `n_components`", "give it with -k"),
        ("a date (`date_order`)", "a date (--date-order)"),
        ("say `header=True` or `header=False`", "say --header or --no-header"),
        ("""`quote='"'` or `quote="none"`""", """--quote '"' or --quote none"""),
        ("merge them with `merge()`", "merge them with `killick edit`"),
    ],
)
def test_keywords_become_flags(library, command):
    assert with_flags(library) == command


@pytest.mark.parametrize("message", ["no column '`id`'", "topic 3 (`ls` `cd`)", "`pip install x`"])
def test_other_words_between_backticks_stay(message):
    assert with_flags(message) == message


def test_each_spelling_is_a_real_flag_or_command():
    context = click.Context(cli.killick)
    names = cli.killick.list_commands(context)
    commands = [cli.killick.get_command(context, name) for name in names]
    flags = {flag for command in commands for option in command.params for flag in option.opts}
    assert {with_flags(f"`{keyword}`") for keyword in [*KEYWORDS, *RENAMED]} <= flags
    assert {spelled.strip("`").split()[1] for spelled in COMMANDS.values()} <= {*names}
