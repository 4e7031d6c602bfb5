"""The commands that show what is read from photos, which are picked, and what events they make."""

from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from vistdesk.album.gathering import gather, require_photos
from vistdesk.album.photo import Photo
from vistdesk.album.pick.events import Event, events_in
from vistdesk.app.photos import Look, PhotoOptions, require_paths, select
from vistdesk.cli.options import (
    json_option,
    paths_argument,
    picking_options,
    shift_option,
)
from vistdesk.cli.output import echo_json, progress_bar, warn, warn_of_skipped
from vistdesk.export.formats.record import photo_record
from vistdesk.story.chapters import dateline


@click.command()
@paths_argument
@picking_options
@json_option
def photos(paths: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Show what vistdesk reads from these photos, folders or ZIPs or, with --pick, the picks."""
    require_paths(paths)
    with progress_bar(logged=False) as report:
        album = select(paths, PhotoOptions(**options), None, report, _look() if options["pick"] else lambda *_: {})
    records = [photo_record(photo, album.companions.get(photo.id, ())) | _typed(photo) for photo in album.photos]
    if as_json:
        echo_json({"photos": records, "skipped": [asdict(skipped) for skipped in album.skipped]})
    else:
        for record in records:
            click.echo("\n  + ".join(map(_facts, [record, *record.get("companions", ())])))
    require_photos(album.photos, album.skipped, paths)
    warn_of_skipped(album)


@click.command()
@paths_argument
@shift_option
@json_option
def events(paths: tuple[Path, ...], shifts: dict[str, timedelta], as_json: bool) -> None:
    """List the days out and trips in a camera roll. `tell --event N` tells one."""
    require_paths(paths)
    with progress_bar(logged=False) as report:
        album = gather(paths, report, by_time=True, shifts=shifts)
    require_photos(album.photos, album.skipped, paths)
    found = list(enumerate(events_in(album), 1))
    if as_json:
        skipped = [asdict(file) for file in album.skipped]
        echo_json({"events": [_event_record(number, event) for number, event in found], "skipped": skipped})
    else:
        for number, event in found:
            about = filter(None, [dateline(event.photos, town=False), event.place, event.occasion])
            click.echo(f"{number:>4}  {' · '.join(about)} · {len(event.photos):,} photos\n      {event.cover.path}")
    if not found:
        warn("No event was found: each needs five photos or more with their dates.")
    warn_of_skipped(album)


def _look() -> Look:
    from vistdesk.app.engine import Engine
    from vistdesk.inference.chat.lineup import Lineup
    from vistdesk.inference.loading import load_image_text, load_models

    return Engine(Lineup(), load_models, warn, load_image_text=load_image_text).look


def _typed(photo: Photo) -> dict[str, Any]:
    return {"camera": photo.camera or None, "description": photo.description or None, "people": list(photo.people)}


def _event_record(number: int, event: Event) -> dict[str, Any]:
    return {
        "number": number,
        "first": str(event.first),
        "last": str(event.last),
        "place": event.place or None,
        "occasion": event.occasion,
        "cover": event.cover.path,
        "photos": [photo.path for photo in event.photos],
    }


def _facts(photo: dict[str, Any]) -> str:
    position = photo["position"] and "{:.5f}, {:.5f}".format(*photo["position"])
    return "  ".join(
        filter(None, [photo["path"], "{width}x{height}".format(**photo), photo["taken"], position, photo["place"]])
    )
