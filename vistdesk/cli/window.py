"""The command that opens the window."""

import sys
from pathlib import Path

import click

from vistdesk.cli.options import paths_argument


@click.command("open")
@paths_argument
def open_window(paths: tuple[Path, ...]) -> None:
    """Open the window, with these photos, folders or .vistdesk files in it."""
    from vistdesk.ui.display import check_display

    check_display()
    from vistdesk.ui.application import run_window

    sys.exit(run_window(paths))
