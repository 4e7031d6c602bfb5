"""The command that tells a story."""

import sys
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

import click

from vistdesk.album.gathering import staging_folder
from vistdesk.app.photos import PhotoOptions, require_paths
from vistdesk.cli.options import companions_option, json_option, keep_option, length_option, paths_argument, pick_option
from vistdesk.cli.output import print_story, warn_of_skipped
from vistdesk.inference.chat.lineup import DEVICES, Lineup
from vistdesk.library.store import Library
from vistdesk.story.graph import DEFAULT_WEIGHTS, Weights
from vistdesk.story.value import Settings, Tone, Voice
from vistdesk.system.errors import VistdeskError


@click.command()
@paths_argument
@length_option
@pick_option
@keep_option
@companions_option
@click.option(
    "--voice", type=click.Choice(get_args(Voice), case_sensitive=False), default="we", help="Who tells it. Default: we."
)
@click.option("--tone", type=click.Choice(get_args(Tone), case_sensitive=False), default="warm", help="Default: warm.")
@click.option("--people", default="", help='Who was there, such as "my sister Maya".')
@click.option("--place", default="", help="Where it was.")
@click.option("--occasion", default="", help="What it was. Default: the writer names it.")
@click.option("--title", default="", help="Default: the writer gives one.")
@click.option(
    "--weights",
    type=click.Choice(get_args(Weights), case_sensitive=False),
    default=DEFAULT_WEIGHTS,
    help=f"How the graph's edges are weighed. Default: {DEFAULT_WEIGHTS}.",
)
@click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**63 - 1),
    metavar="N",
    default=0,
    help="Another seed gives another story. Default: 0.",
)
@click.option("--device", type=click.Choice(DEVICES), default="auto", help="Default: auto.")
@click.option("--captioner", default="", metavar="MODEL", help="Another model, by Hugging Face name or folder.")
@click.option("--writer", default="", metavar="MODEL", help="As --captioner.")
@click.option("--embedder", default="", metavar="MODEL", help="As --captioner.")
@click.option("--captioner-server", default="", metavar="URL", help="Send the photos to this OpenAI-protocol server.")
@click.option("--writer-server", default="", metavar="URL", help="Have this OpenAI-protocol server write.")
@json_option
@click.option("--captions", is_flag=True, help="Each PATH is a text file with one caption on each line.")
@click.option("--each", is_flag=True, help="Tell one story for each PATH, and print JSON Lines.")
@click.option("--no-save", is_flag=True, help="Leave the library as it is.")
def tell(
    paths: tuple[Path, ...],
    length: int | None,
    pick: int | None,
    keep: tuple[Path, ...],
    companions: int,
    title: str,
    weights: Weights,
    as_json: bool,
    captions: bool,
    each: bool,
    no_save: bool,
    **settings: Any,
) -> None:
    """Tell the story of these photos or folders, and save it."""
    from vistdesk.telling import Teller, warn

    options = PhotoOptions(pick, keep, companions)
    if captions and (options != PhotoOptions() or not paths):
        raise VistdeskError("--captions needs a text file, and cannot go with --pick, --keep or --companions.")
    require_paths(paths)
    lineup = Lineup(**{field.name: settings.pop(field.name).strip() for field in fields(Lineup)})
    if lineup.warning:
        warn(lineup.warning)
    library = None if no_save else Library()
    teller = Teller(lineup, Settings(**settings), title, length, weights)
    failed = False
    for album_paths in [(path,) for path in paths] if each else [paths]:
        with staging_folder() as copies:
            try:
                if captions:
                    draft = teller.prepare_captions(album_paths, copies)
                else:
                    draft = teller.prepare(album_paths, copies, options)
            except VistdeskError as error:
                click.ClickException(str(error)).show()
                failed = True
                continue
            warn_of_skipped(draft)
            story, timings = teller.tell(draft, copies)
            story_id = None
            try:
                story_id = library.add(story, copies) if library else None
            finally:  # a story that cannot be saved is still shown
                print_story(story, story_id, as_json or each, timings=timings, device=teller.engine.device)
        if story_id:
            click.echo(f"Saved as story {story_id}.", err=True)
    if failed:
        sys.exit(1)
