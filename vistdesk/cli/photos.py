"""The command that shows what is read from photos, and which are picked."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from vistdesk.album.gathering import require_photos
from vistdesk.app.photos import PhotoOptions, require_paths, select
from vistdesk.cli.options import companions_option, json_option, keep_option, paths_argument, pick_option
from vistdesk.cli.output import echo_json, warn_of_skipped
from vistdesk.cli.progress_bar import progress_bar
from vistdesk.export.formats.record import photo_record


@click.command()
@paths_argument
@pick_option
@keep_option
@companions_option
@json_option
def photos(paths: tuple[Path, ...], pick: int | None, keep: tuple[Path, ...], companions: int, as_json: bool) -> None:
    """Show what vistdesk reads from these photos or folders or, with --pick, the picks."""
    require_paths(paths)
    with progress_bar(logged=False) as report:
        album = select(paths, PhotoOptions(pick, keep, companions), report=report)
    records = [photo_record(photo, album.companions.get(photo.id, ())) for photo in album.photos]
    if as_json:
        echo_json({"photos": records, "skipped": [asdict(skipped) for skipped in album.skipped]})
    else:
        for record in records:
            click.echo("\n  + ".join(map(_facts, [record, *record.get("companions", ())])))
    require_photos(album.photos, album.skipped, paths)
    warn_of_skipped(album)


def _facts(photo: dict[str, Any]) -> str:
    position = photo["position"] and "{:.5f}, {:.5f}".format(*photo["position"])
    return "  ".join(
        filter(None, [photo["path"], "{width}x{height}".format(**photo), photo["taken"], position, photo["place"]])
    )
