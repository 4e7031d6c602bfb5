"""The commands that take a story out of the library as a file, and bring one in."""

import sys
from pathlib import Path
from typing import get_args

import click

from vistdesk.album.gathering import staging_folder
from vistdesk.cli.options import PATH, json_option, length_option, story_id_argument
from vistdesk.cli.output import print_story
from vistdesk.cli.progress_bar import progress_bar
from vistdesk.export import saving
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.job import Job, Paper
from vistdesk.library.store import Library
from vistdesk.story.stretch import stretched


@click.command()
@story_id_argument
@click.argument("file", type=PATH)
@length_option
@click.option(
    "--paper",
    type=click.Choice(get_args(Paper), case_sensitive=False),
    default="a4",
    help="Of a .pdf or .docx. Default: a4.",
)
@click.option("--everything", is_flag=True, help="Put paths, positions and notes in a .vistdesk or .json file too.")
@click.option("--yes", "-y", is_flag=True, help="Replace FILE without asking. Only a terminal is ever asked.")
def export(story_id: int, file: Path, length: int | None, paper: Paper, everything: bool, yes: bool) -> None:
    """Write a saved story to FILE: .html, .pdf, .png, .docx, .md, .txt, .vistdesk, .svg, .graphml or .json."""
    library = Library()
    job = Job(stretched(library.told(story_id), length), library.copies, file, story_id, paper, everything=everything)
    saving.check_target(job)
    if file.exists() and not yes and _is_at_a_terminal():
        click.confirm(f"Replace {file}?", abort=True, err=True)
    with progress_bar(logged=False) as report:
        exported = saving.export(job, report)
    for line in (f"Exported story {story_id} to {exported.whereabouts}.", *exported.cautions):
        click.echo(line, err=True)


def _is_at_a_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


@click.command("import")
@click.argument("file", type=PATH)
@json_option
def import_story(file: Path, as_json: bool) -> None:
    """Add a .vistdesk file to the library, and print its story."""
    with staging_folder() as copies:
        story = read_archive(file, copies)
        story_id = Library().add(story, copies)
    print_story(story, story_id, as_json)
    click.echo(f"Saved as story {story_id}.", err=True)
