"""Keep the picker's choices with a story, and bring them back."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from vistdesk.album.gathering import Album
from vistdesk.album.photo import readable_path
from vistdesk.album.pick.picks import Selection
from vistdesk.story.value import Picking, Story

_MOST_PATHS = 200
"""Of more files than this, their folders are kept."""


def picking_of(paths: Sequence[Path], album: Album, selection: Selection) -> Picking:
    def ids(places: Iterable[int]) -> tuple[str, ...]:
        return tuple(album.photos[place].id for place in sorted(places))

    if len(paths) > _MOST_PATHS:
        paths = [path if path.is_dir() else path.parent for path in paths]
    names = dict.fromkeys(readable_path(path.absolute()) for path in paths)
    return Picking(tuple(names), ids(selection.musts), ids(selection.unwanted))


def album_paths(story: Story) -> list[Path]:
    """What the story was picked from or else, if it was not picked in the window, the folders of its photos."""
    folders = [str(Path(photo.path).parent) for photo in story.photos if still_there(photo.path)]
    return [*filter(None, map(still_there, story.picking.paths))] or [*map(Path, dict.fromkeys(folders))]


def still_there(stored: str) -> Path | None:
    """A story may have come from someone else, so a path in it never leads to another computer."""
    path = Path(stored)
    return path if path.is_absolute() and not path.drive.startswith("\\\\") and os.path.exists(path) else None


def as_in_story(album: Album, story: Story) -> Album:
    """Its photos, turned as the story has them. One whose file has changed since keeps the ID that the story knows."""
    ids = {photo.id for photo in album.photos}
    by_id, by_path = {p.id: p for p in story.photos}, {p.path: p for p in story.photos if p.id not in ids}
    album = album.with_ids({p.id: by_path[p.path].id for p in album.photos if p.id not in by_id and p.path in by_path})
    photos = [photo.turned(by_id.get(photo.id, photo).turns - photo.turns) for photo in album.photos]
    album = replace(album, photos=tuple(photos))
    # The user may have shifted a camera's clock.
    shifts = {p.camera: by_id[p.id].since(p) for p in photos if p.camera and p.id in by_id and by_id[p.id].camera}
    for camera, shift in shifts.items():
        album = album.shifted(camera, shift) if shift else album
    return album


def selection_of(story: Story, album: Album) -> Selection:
    places = {photo.id: place for place, photo in enumerate(album.photos)}

    def among(ids: Iterable[str]) -> frozenset[int]:
        return frozenset(places[photo] for photo in ids if photo in places)

    picks = among(moment.photo.id for moment in story.moments)
    companions = {
        place: places[moment.photo.id]
        for moment in story.moments
        if moment.photo.id in places
        for place in among(photo.id for photo in moment.companions)
    }
    return Selection(picks, among(story.picking.musts) & picks, among(story.picking.unwanted) - picks, companions)
