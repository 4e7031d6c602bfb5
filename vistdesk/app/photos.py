"""From the paths that a user gives to the photos of a story."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from vistdesk.album.gathering import Album, gather, is_collection, require_photos
from vistdesk.album.photo import readable_path
from vistdesk.album.pick.events import events_in
from vistdesk.album.pick.meaning import Reader, read_meanings, read_turns
from vistdesk.album.pick.picks import FEW, Chosen, Selection, chosen, everything
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Report, unreported

Look = Callable[[Reader[Any], Mapping[int, Path], Report], dict[int, Any]]
"""Such as `Engine.look`. Without a model it gives nothing, and picking goes by looks."""


@dataclass(frozen=True)
class PhotoOptions:
    pick: int | None = None
    keep: tuple[Path, ...] = ()
    companions: int | None = None
    """The most beside a pick. With None, a story gets only the photo between two picks."""
    shifts: Mapping[str, timedelta] = field(default_factory=dict)
    event: int | None = None
    """Its number among the album's events, from 1."""
    named: tuple[Path, ...] = ()
    """Kept too, if there is any picking. They do not ask for it."""

    def __post_init__(self) -> None:
        if self.pick is not None and not 1 <= self.pick <= MAX_PHOTOS:
            raise VistdeskError(f"A pick of {self.pick} is out of range: a story holds 1 to {MAX_PHOTOS} photos.")
        if (kept := len({*self.keep, *self.named})) > (most := self.pick or MAX_PHOTOS):
            raise VistdeskError(f"There are {kept} photos to keep, more than the {most} to pick.")


def require_paths(paths: Sequence[Path]) -> None:
    if not paths:
        raise VistdeskError("No photos were given. Name some photos, or a folder of them.")


def select(
    paths: Sequence[Path],
    options: PhotoOptions,
    copies: Path | None = None,
    report: Report = unreported,
    look: Look = lambda *_: {},
) -> Chosen:
    """The photos of a story, with their display copies in `copies`; or, without it, those to list.

    Unasked, a story picks only from folders: files named one by one have been chosen already.
    """
    album = gather(paths, report, by_time=options.event is not None, shifts=options.shifts)
    if options.event is not None:
        album = _event(album, options.event)
    unasked = copies is not None and len(album.photos) > FEW and any(map(is_collection, paths))
    selection = everything(album)
    if album.photos and (options.pick or options.keep or options.companions or unasked):
        # Unless it is told otherwise, a list shows the picks alone.
        most = int(copies is not None) if options.companions is None else options.companions
        album, selection = _pick(album, options, most, look, report)
    if copies and len(selection.picks) > MAX_PHOTOS:
        raise VistdeskError(
            f"{album.photos[MAX_PHOTOS].path}: that makes more than {MAX_PHOTOS} photos, the most that a story "
            "holds. Name fewer, or say how many to pick."
        )
    found = chosen(album, selection, copies, report)
    if copies:
        require_photos(found.photos, found.skipped, paths)
    return found


def _event(album: Album, number: int) -> Album:
    events = events_in(album)
    if not 1 <= number <= len(events):
        raise VistdeskError(f"There is no event {number}: these photos make {len(events) or 'none'}.")
    return album.only(events[number - 1].photos)


def _pick(album: Album, options: PhotoOptions, most: int, look: Look, report: Report) -> tuple[Album, Selection]:
    """`most` is the number of companions that a pick may have."""
    from vistdesk.album.pick.propose import Picker

    musts = _places_of(kept, album) if (kept := options.keep + options.named) else set()
    picker = Picker(album)
    picker.learn(look(read_meanings, picker.unread(options.pick, musts), report))
    picks = picker.pick(options.pick, musts, report=report)
    selection = picker.bridged(Selection(frozenset(picks)), most)
    companions = picker.companions(selection, options.companions or 0, report)
    selection = replace(selection, companions=companions)
    picker.turns |= look(read_turns, picker.files(selection.shown), report)
    return picker.examined, selection


def _places_of(kept: Sequence[Path], album: Album) -> set[int]:
    places = {
        os.path.realpath(file): i
        for i, photo in enumerate(album.photos)
        for file in (album.files[photo.id], *album.twins[photo.id], Path(photo.path))
    }
    found = set()
    for path in kept:
        if (file := os.path.realpath(path)) not in places:
            raise VistdeskError(f"{readable_path(path)}: a photo to keep must be one of those that were read.")
        found.add(places[file])
    return found
