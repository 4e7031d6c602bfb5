"""From the paths that a user gives to the photos of a story."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vistdesk.album.gathering import Album, gather, is_collection, require_photos
from vistdesk.album.photo import readable_path
from vistdesk.album.pick.picks import FEW, Chosen, Selection, chosen, everything
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Report, unreported


@dataclass(frozen=True)
class PhotoOptions:
    pick: int | None = None
    keep: tuple[Path, ...] = ()
    companions: int = 0
    named: tuple[Path, ...] = field(default=(), compare=False)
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
    paths: Sequence[Path], options: PhotoOptions, copies: Path | None = None, report: Report = unreported
) -> Chosen:
    """The photos of a story, with their display copies in `copies`; or, without it, those to list.

    Unasked, a story picks only from folders: files named one by one have been chosen already.
    """
    album = gather(paths, report)
    unasked = copies is not None and len(album.photos) > FEW and any(map(is_collection, paths))
    selection = everything(album)
    if album.photos and (options != PhotoOptions() or unasked):
        album, selection = _pick(album, options, report)
    if copies and len(selection.picks) > MAX_PHOTOS:
        raise VistdeskError(
            f"{album.photos[MAX_PHOTOS].path}: that makes more than {MAX_PHOTOS} photos, the most that a story "
            "holds. Name fewer, or say how many to pick."
        )
    found = chosen(album, selection, copies, report)
    if copies:
        require_photos(found.photos, found.skipped, paths)
    return found


def _pick(album: Album, options: PhotoOptions, report: Report) -> tuple[Album, Selection]:
    from vistdesk.album.pick.propose import Picker

    musts = _places_of(kept, album) if (kept := options.keep + options.named) else set()
    picker = Picker(album)
    picks = picker.pick(options.pick, musts, report=report)
    companions = picker.companions(picks, options.companions, report)
    return picker.examined, Selection(frozenset(picks), companions=companions)


def _places_of(kept: Sequence[Path], album: Album) -> set[int]:
    places = {
        os.path.realpath(file): i
        for i, photo in enumerate(album.photos)
        for file in (album.files[photo.id], *album.twins[photo.id])
    }
    found = set()
    for path in kept:
        if (file := os.path.realpath(path)) not in places:
            raise VistdeskError(f"{readable_path(path)}: a photo to keep must be one of those that were read.")
        found.add(places[file])
    return found
