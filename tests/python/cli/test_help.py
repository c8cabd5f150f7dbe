"""Every command and option explains itself."""

import shlex

import click
import pytest
from killick.cli import killick

CONTEXT = click.Context(killick)
COMMANDS = {name: killick.get_command(CONTEXT, name) for name in killick.list_commands(CONTEXT)}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_has_a_sentence_of_help(name):
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option):
            assert len((option.help or "").split()) >= 5, option.opts
            assert option.help.endswith("."), option.opts


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_has_an_example_whose_options_exist(name):
    command = COMMANDS[name]
    lines = [line.strip() for line in command.help.partition("Example")[2].splitlines()]
    examples = [line for line in lines if line.startswith(f"killick {name}")]
    assert examples
    for example in examples:
        parser = command.make_parser(click.Context(command))
        _, left_over, _ = parser.parse_args(shlex.split(example)[2:])
        assert not left_over
