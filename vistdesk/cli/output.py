"""What several commands print: a story, JSON and the skipped files."""

import json

import click

from vistdesk.album.gathering import Album, summary
from vistdesk.album.pick.picks import Chosen
from vistdesk.export.formats.record import story_record
from vistdesk.export.formats.text import as_text
from vistdesk.story.value import Story


def warn_of_skipped(source: Album | Chosen | Story) -> None:
    if source.skipped:
        click.echo(f"Skipped {summary(source.skipped, most=None)}", err=True)


def print_story(story: Story, story_id: int | None, as_json: bool, **more: object) -> None:
    if as_json:
        echo_json(story_record(story, story_id) | more)
    else:
        click.echo(as_text(story))


def echo_json(value: object) -> None:
    # As bytes, so that it is UTF-8 whatever the terminal's encoding.
    click.echo(json.dumps(value, ensure_ascii=False).encode())
