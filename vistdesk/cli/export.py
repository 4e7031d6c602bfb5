"""The commands that take a story out of the library as a file, and bring one in."""

import sys
from pathlib import Path
from typing import Any

import click

from vistdesk.album.gathering import staging_folder
from vistdesk.cli.options import PATH, choice_option, json_option, length_option, story_id_argument
from vistdesk.cli.output import print_story, progress_bar
from vistdesk.export import saving
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.job import Job, Paper, Shape, ThemeName
from vistdesk.library.store import Library
from vistdesk.story.presentation import presented
from vistdesk.story.stretch import stretched


@click.command()
@story_id_argument
@click.argument("file", type=PATH)
@length_option
@choice_option("--paper", Paper, "Of a .pdf or .docx.")
@choice_option("--theme", ThemeName, "Of a .pdf, .mp4, .jpg or .png.")
@click.option("--cover", type=int, metavar="N", help="The photo for the cover, counting from 1.")
@click.option("--dedication", metavar="TEXT", help="Words for the page after the cover.")
@click.option("--date", metavar="TEXT", help="What to say in place of the photos' dates and times.")
@click.option("--full-page", type=int, metavar="N", multiple=True, help="A photo to fill a page. May be repeated.")
@click.option("--print", "for_print", is_flag=True, help="Give a .pdf bleed, and the originals' pixels.")
@choice_option("--shape", Shape, "Of a .mp4.")
@click.option("--narration/--no-narration", default=True, help="Whether a .mp4 is read aloud. Default: it is.")
@click.option("--music", type=PATH, metavar="FILE", help="Music for a .mp4.")
@click.option("--collage", is_flag=True, help="Make a .jpg one picture, in place of a card for each photo.")
@click.option("--everything", is_flag=True, help="Put paths, positions and notes in a .vistdesk or .json file too.")
@click.option("--yes", "-y", is_flag=True, help="Replace FILE without asking. Only a terminal is ever asked.")
def export(story_id: int, file: Path, length: int | None, yes: bool, **options: Any) -> None:
    """Write a saved story to FILE, in the format that its ending names.

    They are .html, .pdf, .mp4, .jpg, .png, .docx, .md, .txt, .vistdesk, .svg, .graphml and .json. No option changes
    the saved story.
    """
    library = Library()
    choices = {name: options.pop(name) for name in ("cover", "dedication", "date", "full_page")}
    story = presented(stretched(library.told(story_id), length), **choices)
    job = Job(story, library.copies, file, story_id, **options)
    saving.check_target(job)
    if file.exists() and not yes and _is_at_a_terminal():
        click.confirm(f"Replace {file}?", abort=True, err=True)
    with progress_bar(logged=False) as report:
        exported = saving.export(job, report)
    for line in (f"Exported story {story_id} to {exported.whereabouts}.", *(each.text for each in exported.cautions)):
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
