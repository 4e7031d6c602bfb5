"""Read and pick photos for the command line, with progress on standard error."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from vistdesk.album.gathering import Album, gather, require_photos
from vistdesk.album.parallel import Report, described
from vistdesk.album.photo import readable_path
from vistdesk.album.pick.picks import FEW, Chosen, Selection, chosen, everything
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.system.errors import VistdeskError


@dataclass(frozen=True)
class PhotoOptions:
    pick: int | None = None
    keep: tuple[Path, ...] = ()
    companions: int = 0

    def __post_init__(self) -> None:
        if self.pick is not None and not 1 <= self.pick <= MAX_PHOTOS:
            raise VistdeskError(f"--pick {self.pick} is out of range: a story holds 1 to {MAX_PHOTOS} photos.")
        if len(self.keep) > (self.pick or MAX_PHOTOS):
            raise VistdeskError(
                f"--keep names {len(self.keep)} photos, more than the {self.pick or MAX_PHOTOS} to pick."
            )


def require_paths(paths: Sequence[Path]) -> None:
    if not paths:
        raise VistdeskError("No photos were given. Name some photos, or a folder of them.")


def select(paths: Sequence[Path], options: PhotoOptions, copies: Path | None = None) -> Chosen:
    """The photos of a story, with their display copies in `copies`; or, without it, those to list.

    Unasked, a story picks only from folders: files named one by one have been chosen already.
    """
    with _reported() as report:
        album = gather(paths, report)
        unasked = copies is not None and len(album.photos) > FEW and any(path.is_dir() for path in paths)
        selection = everything(album)
        if album.photos and (options != PhotoOptions() or unasked):
            album, selection = _pick(album, options, report)
        if copies and len(selection.picks) > MAX_PHOTOS:
            raise VistdeskError(
                f"{album.photos[MAX_PHOTOS].path}: that makes more than {MAX_PHOTOS} photos, the most that a story "
                "holds. Name fewer, or let --pick N choose."
            )
        found = chosen(album, selection, copies, report)
    if copies:
        require_photos(found.photos, found.skipped, paths)
        if len(selection.picks) < len(album.photos):
            print(
                f"Picked {len(found.photos)} of {len(album.photos):,} photos. --pick N says how many.", file=sys.stderr
            )
    return found


def _pick(album: Album, options: PhotoOptions, report: Report) -> tuple[Album, Selection]:
    from vistdesk.album.pick.propose import Picker

    musts = _places_of(options.keep, album) if options.keep else set()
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
            raise VistdeskError(f"{readable_path(path)}: --keep must name one of the photos that were read.")
        found.add(places[file])
    return found


@contextmanager
def _reported() -> Iterator[Report]:
    """A bar, on a terminal, for work that takes more than a moment."""
    with tqdm(bar_format="{percentage:3.0f}%|{bar:24}| {desc}", total=1, leave=False, disable=None, delay=0.5) as bar:

        def report(doing: str, done: int, total: int) -> None:
            bar.set_description_str(described(doing, done, total), refresh=False)
            bar.n = done / (total or 1)
            bar.update(0)

        bar.miniters = 0
        yield report
