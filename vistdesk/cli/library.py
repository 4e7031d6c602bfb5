"""The commands that show, list and delete saved stories and their people, and back the library up."""

from pathlib import Path

import click

from vistdesk.album.photo import readable_path
from vistdesk.cli.options import PATH, json_option, length_option, story_id_argument
from vistdesk.cli.output import echo_json, print_story, progress_bar
from vistdesk.library import backups
from vistdesk.library.erasing import BEYOND_ERASING, beyond_erasing
from vistdesk.library.search import Marked
from vistdesk.library.store import Library
from vistdesk.story.cast import spelled
from vistdesk.story.stretch import stretched
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import library_folder


@click.command()
@story_id_argument
@length_option
@json_option
def show(story_id: int, length: int | None, as_json: bool) -> None:
    """Print a saved story."""
    print_story(stretched(Library().told(story_id), length), story_id, as_json)


@click.command("list", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1)
@json_option
def list_stories(words: tuple[str, ...], as_json: bool) -> None:
    """List the saved stories, the newest first: all, or those with that ID or all these words."""
    query = " ".join(words)
    entries = Library().entries(query=query)
    if as_json:
        keys = "id", "title", "created", "photos", "snippet"
        rows = ((e.id, e.title.text, e.created.isoformat(), e.photos, e.snippet.text) for e in entries)
        echo_json([dict(zip(keys, row, strict=True)) for row in rows])
        return
    for entry in entries:
        click.echo(f"{entry.id:>4}  {entry.day}  {_highlighted(entry.title)}")
        if entry.snippet.text:
            click.echo(f"{'':18}{_highlighted(entry.snippet)}")
    if not entries:
        click.echo(
            "No story matches." if words else "There are no saved stories yet. `vistdesk tell PATH...` makes one.",
            err=True,
        )


@click.command()
@story_id_argument
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(story_id: int, yes: bool) -> None:
    """Delete a story, with the library's copies of its photos."""
    library = Library()
    title = library.get(story_id).title.text
    left = beyond_erasing(library.folder)
    if not yes:
        click.confirm(f"Delete story {story_id}, “{title}”{'' if left else ', for good'}?", abort=True, err=True)
    library.set_deleted(story_id, True)
    try:
        later = "" if library.erase() else " Its words and photos are erased when the last window closes."
    except VistdeskError as error:
        later = f" Not all of it could be erased, which the next deletion tries again. {error}"
    click.echo(f"Deleted story {story_id}.{later}", err=True)
    if left:
        click.echo(BEYOND_ERASING, err=True)
        for path in left:
            click.echo(f"  {click.format_filename(path)}", err=True)


@click.command()
@click.option("--forget", metavar="NAME", multiple=True, help="Forget this person. May be repeated.")
def people(forget: tuple[str, ...]) -> None:
    """List the people whom the library remembers, the last remembered first."""
    library = Library()
    if strangers := [name for name in forget if not library.forget(name)]:
        raise VistdeskError(f"The library remembers nobody called {' or '.join(strangers)}.")
    for person in library.people():
        click.echo(spelled([person]))


def _highlighted(marked: Marked) -> str:
    text = marked.text
    for start, end in reversed(marked.hits):
        text = text[:start] + click.style(text[start:end], bold=True) + text[end:]
    return text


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
