"""The commands that back the whole library up, and restore it."""

from pathlib import Path

import click

from vistdesk.album.photo import readable_path
from vistdesk.cli.options import PATH
from vistdesk.cli.progress_bar import progress_bar
from vistdesk.library import backups
from vistdesk.library.store import Library
from vistdesk.system.folders import library_folder


@click.command()
@click.argument("file", type=PATH)
def backup(file: Path) -> None:
    """Write the whole library to FILE: the stories, their photos, the people and your relations."""
    with progress_bar(logged=False) as report:
        contents = backups.back_up(Library(), file, report)
    click.echo(f"Backed up {contents} to {readable_path(file)}. {contents.caution}".strip(), err=True)


@click.command()
@click.argument("file", type=PATH)
def restore(file: Path) -> None:
    """Put the backup FILE in the library's place. What it replaces is set aside, and can be restored in turn."""
    click.echo(backups.restore(file, library_folder()).restored, err=True)
