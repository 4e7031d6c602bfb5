"""What several commands print: a story and JSON and, on standard error, progress and warnings."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from tqdm import tqdm

from vistdesk.album.gathering import Album, summary
from vistdesk.album.pick.picks import Chosen
from vistdesk.export.formats.record import story_record
from vistdesk.export.formats.text import as_text
from vistdesk.story.value import Story
from vistdesk.system.progress import Progress, Report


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


def warn(message: str) -> None:
    tqdm.write(message, sys.stderr)


@contextmanager
def progress_bar(*, logged: bool = True) -> Iterator[Report]:
    """A bar on a terminal, for work that takes more than a moment. Elsewhere, if `logged`, a line now and then."""
    on_terminal, shown, announced = sys.stderr.isatty(), None, 0
    style = "{percentage:3.0f}%|{bar:24}| {desc}"
    with tqdm(total=100, bar_format=style, leave=False, disable=not on_terminal, delay=0 if logged else 0.5) as bar:

        def report(progress: Progress) -> None:
            nonlocal shown, announced
            if progress.stage == "download" and progress.total and progress.total != announced:
                from vistdesk.inference.hub.notice import download_notice

                tqdm.write(download_notice(announced := progress.total), sys.stderr)
            if on_terminal:
                bar.n = progress.percent
                bar.set_description_str(progress.label, refresh=logged)
                bar.update(0)
            elif logged and shown != (step := (progress.stage, progress.percent // 10)):
                shown = step
                print(f"{progress.percent:3}% {progress.label}", file=sys.stderr, flush=True)

        bar.miniters = 0
        yield report
