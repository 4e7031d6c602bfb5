"""The command that tells a story."""

import sys
import time
from dataclasses import replace
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

import click

from vistdesk.album.cards import read_captions
from vistdesk.album.gathering import staging_folder
from vistdesk.album.pick.picks import Chosen
from vistdesk.app.begin import StoryOptions, begin_from_captions, begin_story
from vistdesk.app.photos import Look, PhotoOptions, require_paths, select
from vistdesk.cli.options import (
    PATH,
    choice_option,
    files_option,
    json_option,
    length_option,
    paths_argument,
    picking_options,
)
from vistdesk.cli.output import print_story, progress_bar, warn, warn_of_skipped
from vistdesk.inference.chat.lineup import DEVICES, Lineup
from vistdesk.library.store import Library
from vistdesk.story.cast import cast_of
from vistdesk.story.graph import DEFAULT_WEIGHTS, Weights
from vistdesk.story.limits import MAX_ABOUT, MAX_DETAIL, MAX_PEOPLE
from vistdesk.story.value import Settings, Tone, Voice
from vistdesk.system.errors import VistdeskError

T = TypeVar("T")
_text_option = partial(click.option, default="")
_MODEL = "by Hugging Face name or folder."
_WHO = '"our daughter Emma, her dad Tom, Lina (me)"'


@click.command()
@paths_argument
@length_option
@picking_options
@choice_option("--voice", Voice, "Who tells it.")
@choice_option("--tone", Tone, "A solemn day is never told playfully.")
@_text_option("--people", help=f"Who was there, in up to {MAX_PEOPLE} characters: {_WHO}.")
@_text_option("--about", help=f"A few sentences about the day, of up to {MAX_ABOUT} characters.")
@files_option("--who", "FILE NAMES", 'Which of the people are in this photo: "Emma, Tom".')
@files_option("--note", "FILE TEXT", f"What to tell of this photo, in up to {MAX_DETAIL} characters.")
@click.option("--cover", type=PATH, metavar="FILE", help="The photo for the cover. Default: the best.")
@_text_option("--place", help=f"Where it was, in up to {MAX_DETAIL} characters.")
@_text_option("--occasion", help=f"What it was, in up to {MAX_DETAIL} characters. Default: a guess from the photos.")
@_text_option("--title", help=f"Of up to {MAX_DETAIL} characters. Default: the writer gives one.")
@choice_option("--weights", Weights, "How the graph's edges are weighed.", DEFAULT_WEIGHTS)
@click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**63 - 1),
    metavar="N",
    default=0,
    help="Another seed gives another story. Default: 0.",
)
@click.option(
    "--device",
    type=click.Choice(DEVICES),
    default="auto",
    help="Default: auto, the first of CUDA, MPS and the CPU that passes a test calculation.",
)
@_text_option("--captioner", metavar="MODEL", help=f"Another model to caption with, {_MODEL}")
@_text_option("--writer", metavar="MODEL", help=f"Another model to write with, {_MODEL}")
@_text_option("--embedder", metavar="MODEL", help=f"Another model to compare meanings with, {_MODEL}")
@_text_option("--captioner-server", metavar="URL", help="Send the photos to this OpenAI-protocol server.")
@_text_option("--writer-server", metavar="URL", help="Have this OpenAI-protocol server write.")
@click.option("--send-photos-to-writer", is_flag=True, help="Show them to a writer on another computer too.")
@json_option
@click.option("--captions", is_flag=True, help="Each PATH is a text file with one caption on each line.")
@click.option("--each", is_flag=True, help="Tell one story for each PATH, and print JSON Lines.")
@click.option("--no-save", is_flag=True, help="Leave the library as it is.")
def tell(paths: tuple[Path, ...], as_json: bool, captions: bool, each: bool, no_save: bool, **given: Any) -> None:
    """Tell the story of these photos or folders, and save it."""
    from vistdesk.app.engine import Engine
    from vistdesk.inference.loading import load_image_text, load_models

    def filled(kind: type[T], **more: object) -> T:
        """From the options that have its fields' names."""
        return kind(**{name: given[name] for name in signature(kind).parameters if name in given} | more)

    ticked = {file: [person.name for person in cast_of(names)] for file, names in given["who"]}
    wanted = filled(StoryOptions, settings=filled(Settings), notes=dict(given["note"]), who=ticked)
    options = filled(PhotoOptions, named=wanted.named)
    if wanted.named and (each or captions):
        raise VistdeskError("--who, --note and --cover are for one story’s photos, not for --each or --captions.")
    if captions and (replace(options, companions=options.companions or None) != PhotoOptions() or not paths):
        raise VistdeskError("--captions needs a text file, and cannot go with --pick or other options for photos.")
    require_paths(paths)
    given |= {name: value.strip() for name, value in given.items() if isinstance(value, str)}
    lineup = filled(Lineup)
    if lineup.warning:
        warn(lineup.warning)
    library = None if no_save else Library()
    engine = Engine(lineup, load_models, warn, load_image_text=load_image_text)
    failed = False
    for album_paths in [(path,) for path in paths] if each else [paths]:
        with staging_folder() as copies:
            started = time.perf_counter()
            try:
                if captions:
                    lines = {place: line for path in album_paths for place, line in read_captions(path).items()}
                    draft = begin_from_captions(lines, copies, wanted)
                else:
                    draft = begin_story(
                        _photos(album_paths, options, copies, partial(engine.look, download=True)), wanted
                    )
            except VistdeskError as error:
                click.ClickException(str(error)).show()
                failed = True
                continue
            warn_of_skipped(draft)
            seconds = {"load": 0.0, "read": time.perf_counter() - started}
            with progress_bar() as report:
                story, stages = engine.update(draft, copies, report)
            timings = {stage: round(taken, 3) for stage, taken in (seconds | stages).items()}
            story_id = None
            try:
                story_id = library.add(story, copies) if library else None
                if library:
                    library.remember(*cast_of(story.settings.people))
            finally:  # a story that cannot be saved is still shown
                print_story(story, story_id, as_json or each, timings=timings, device=engine.device)
        if story_id:
            click.echo(f"Saved as story {story_id}.", err=True)
    if failed:
        sys.exit(1)


def _photos(paths: tuple[Path, ...], options: PhotoOptions, copies: Path, look: Look) -> Chosen:
    with progress_bar(logged=False) as report:
        found = select(paths, options, copies, report, look)
    if found.among:
        click.echo(f"Picked {len(found.photos)} of {found.among:,} photos. --pick N says how many.", err=True)
    return found
