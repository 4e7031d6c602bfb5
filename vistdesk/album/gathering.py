"""Turn the paths that a user gives into an ordered album."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from vistdesk.album.clocks import in_local_time, in_time_order, shifted
from vistdesk.album.copies import display_copy
from vistdesk.album.parallel import each_file
from vistdesk.album.photo import Photo, Skipped, UnreadableError, readable_path
from vistdesk.album.places.towns import town_at
from vistdesk.album.read.files import find
from vistdesk.album.read.shots import read_shots
from vistdesk.album.read.twins import without_twins
from vistdesk.album.read.zips import Zips, is_zip
from vistdesk.system.atomic import write_atomically
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report, unreported

T = TypeVar("T")

_NAMED_IN_SUMMARY = 5


@dataclass(frozen=True)
class Album:
    photos: tuple[Photo, ...]
    skipped: tuple[Skipped, ...]
    files: Mapping[str, Path]
    """Each photo's original, by its ID."""
    twins: Mapping[str, Sequence[Path]] = field(default_factory=dict)
    """Other files of a photo's shot, by its ID."""
    ratings: Mapping[str, int] = field(default_factory=dict)
    """The stars that the owner gave, or REJECTED, by its ID."""
    screenshots: frozenset[str] = frozenset()
    zips: Zips | None = field(default=None, compare=False)
    """Keeps the files that were unpacked."""

    def read(self, photo: Photo, work: Callable[[Path], T]) -> T:
        """The result of `work` on the photo's file or, if that is damaged, on a twin."""
        try:
            return work(self.files[photo.id])
        except UnreadableError:
            for twin in self.twins.get(photo.id, ()):
                with suppress(UnreadableError):
                    return work(twin)
            raise

    def shifted(self, camera: str, shift: timedelta) -> "Album":
        """With that camera's clock put forward, and in time order again."""
        return replace(self, photos=tuple(in_time_order(shifted(self.photos, {camera: shift}))))

    def with_ids(self, ids: Mapping[str, str]) -> "Album":
        """Each photo whose ID is a key takes that key's value."""

        def rekeyed(by_id: Mapping[str, T]) -> dict[str, T]:
            return {ids.get(key, key): value for key, value in by_id.items()}

        return replace(
            self,
            photos=tuple(replace(photo, id=ids[photo.id]) if photo.id in ids else photo for photo in self.photos),
            files=rekeyed(self.files),
            twins=rekeyed(self.twins),
            ratings=rekeyed(self.ratings),
            screenshots=frozenset(ids.get(key, key) for key in self.screenshots),
        )

    def only(self, photos: Sequence[Photo], skipped: Sequence[Skipped] = ()) -> "Album":
        return replace(self, photos=tuple(photos), skipped=tuple(dict.fromkeys([*self.skipped, *skipped])))


@contextmanager
def staging_folder() -> Iterator[Path]:
    """A private folder for the display copies of photos that are in no saved story yet."""
    with temporary_folder() as folder:
        yield Path(folder)


def temporary_folder() -> TemporaryDirectory[str]:
    try:
        return TemporaryDirectory(prefix="vistdesk-", ignore_cleanup_errors=True)
    except OSError as error:
        raise VistdeskError(f"No temporary folder can be made: {error.strerror}. The disk may be full.") from error


def gather(
    paths: Sequence[Path],
    report: Report = unreported,
    *,
    by_time: bool = False,
    shifts: Mapping[str, timedelta] | None = None,
) -> Album:
    """Read the facts of photos, folders and ZIPs, decoding next to nothing. `shifts` put cameras' clocks forward.

    Files named one by one keep their order, unless `by_time`. A folder is put in time order, and so are
    several folders together. A file that is not a usable photo is skipped with its reason.
    """
    skipped: list[Skipped] = []
    zips = Zips()
    groups = find(paths, zips, skipped, lambda: report(Progress("find", 0, 0)))
    shots = without_twins(read_shots([file for group in groups for file in group], zips, skipped, report), report)
    timed = shifted(in_local_time([shot.photo for shot in shots.values()]), shifts or {}) if shots else []
    settled = dict(zip(shots, map(_placed, timed), strict=True))
    if by_time or all(map(is_collection, paths)):
        groups = [[file for group in groups for file in group]]
    photos: dict[Photo, None] = {}
    for group in groups:
        photos |= dict.fromkeys(in_time_order([settled[file] for file in group if file in settled]))
    return Album(
        tuple(photos),
        tuple(skipped),
        {shot.photo.id: file for file, shot in shots.items()},
        {shot.photo.id: shot.twins for shot in shots.values()},
        {shot.photo.id: shot.rating for shot in shots.values() if shot.rating},
        frozenset(shot.photo.id for shot in shots.values() if shot.screenshot),
        zips,
    )


def is_collection(path: Path) -> bool:
    return path.is_dir() or is_zip(path)


def copied(album: Album, copies: Path, report: Report = unreported) -> Album:
    """Write each photo's display copy into `copies`, and skip those that turn out to be damaged."""

    def copy(photo: Photo) -> None:
        content = album.read(photo, display_copy)
        try:
            write_atomically(copies / photo.copy, content)
        except OSError as error:
            raise VistdeskError(f"{photo.path} could not be copied to {copies}: {error.strerror}.") from error

    outcomes = list(each_file("copy", copy, album.photos, report))
    damaged = [Skipped(photo.path, str(reason)) for photo, reason in outcomes if reason]
    return album.only([photo for photo, reason in outcomes if not reason], damaged)


def require_photos(photos: Sized, skipped: Sequence[Skipped], paths: Sequence[Path]) -> None:
    """Refuse to go on without photos, saying what became of each file."""
    if photos:
        return
    if not skipped:
        raise VistdeskError(f"There are no photos in {', '.join(map(readable_path, paths))}.")
    raise VistdeskError(f"There is no photo to use. {summary(skipped)}")


def summary(skipped: Sequence[Skipped], most: int | None = _NAMED_IN_SUMMARY) -> str:
    """Name the files by reason, at most `most` for each."""
    names: dict[str, list[str]] = {}
    uses = Counter(Path(file.path).name for file in skipped)
    for file in skipped:
        name = Path(file.path).name
        names.setdefault(file.reason, []).append(name if len(skipped) > uses[name] == 1 else file.path)
    parts = [
        ", ".join(files[:most])
        + (f" and {len(files) - most} more" if most and len(files) > most else "")
        + f": {reason}"
        for reason, files in names.items()
    ]
    return "; ".join(parts[:most]) + ("; and more." if most and len(parts) > most else ".")


def _placed(photo: Photo) -> Photo:
    return replace(photo, place=town_at(photo.position)) if photo.position else photo
