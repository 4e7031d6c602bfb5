from pathlib import Path

import click

from vistdesk.cli import commands
from vistdesk.cli.reference import reference


def test_the_command_reference_is_up_to_date():
    written = (Path(__file__).parents[1] / "docs" / "commands.md").read_text(encoding="utf-8")
    assert written == reference(), "Run `python -m vistdesk.cli.reference docs/commands.md`."


def test_every_command_and_option_has_help():
    options = [option for c in commands.commands.values() for option in c.params if isinstance(option, click.Option)]
    assert [each.name for each in (*commands.commands.values(), *options) if not each.help] == []
