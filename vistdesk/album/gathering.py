"""Turn the paths that a user gives into an ordered album."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from vistdesk.album.finding import VIDEO_SUFFIXES, find, shot_of
from vistdesk.album.parallel import Report, each_file, unreported
from vistdesk.album.photo import Photo, Skipped, UnreadableError, readable_path
from vistdesk.album.places import town_at
from vistdesk.album.raw import RAW_SUFFIXES
from vistdesk.album.reading import display_copy, read_photo
from vistdesk.atomic import write_atomically
from vistdesk.errors import VistdeskError

_NAMED_IN_SUMMARY = 5


@dataclass(frozen=True)
class Album:
    photos: tuple[Photo, ...]
    skipped: tuple[Skipped, ...]
    files: Mapping[str, Path]
    """Each photo's original, by its ID."""

    def only(self, photos: Sequence[Photo], skipped: Sequence[Skipped] = ()) -> "Album":
        return replace(self, photos=tuple(photos), skipped=tuple(dict.fromkeys([*self.skipped, *skipped])))


@contextmanager
def staging_folder() -> Iterator[Path]:
    """A private folder for the display copies of photos that are in no saved story yet."""
    with TemporaryDirectory(prefix="vistdesk-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def gather(paths: Sequence[Path], report: Report = unreported, *, by_time: bool = False) -> Album:
    """Read the facts of photos and folders, decoding next to nothing.

    Files named one by one keep their order, unless `by_time`. A folder is put in time order, and so are
    several folders together. A file that is not a usable photo is skipped with its reason.
    """
    skipped: list[Skipped] = []
    groups = find(paths, skipped, lambda: report("Finding the photos", 0, 0))
    read = _read([file for group in groups for file in group], skipped, report)
    if by_time or all(path.is_dir() for path in paths):
        groups = [[file for group in groups for file in group]]
    files: dict[str, Path] = {}
    shots: set[tuple[str, datetime]] = set()
    photos = []
    for group in groups:
        fresh = []
        for file in sorted(group, key=lambda file: file.suffix.lower() in RAW_SUFFIXES):
            photo = read.get(file)
            if not photo or photo.id in files:
                continue
            if photo.taken and photo.clock:  # the same shot in another folder or format
                if (shot := (shot_of(file)[1], photo.taken.replace(tzinfo=None))) in shots:
                    continue
                shots.add(shot)
            files[photo.id] = file
            fresh.append(_placed(photo))
        rank = {file: i for i, file in enumerate(group)}
        photos += _in_time_order(sorted(fresh, key=lambda photo: rank[files[photo.id]]))
    return Album(tuple(photos), tuple(skipped), files)


def copied(album: Album, copies: Path, report: Report = unreported) -> Album:
    """Write each photo's display copy into `copies`, and skip those that turn out to be damaged."""

    def copy(photo: Photo) -> None:
        content = display_copy(album.files[photo.id])
        try:
            write_atomically(copies / photo.copy, content)
        except OSError as error:
            raise VistdeskError(f"{photo.path} could not be copied to {copies}: {error.strerror}.") from error

    outcomes = list(each_file("Bringing the photos in", copy, album.photos, report))
    damaged = [Skipped(photo.path, str(reason)) for photo, reason in outcomes if reason]
    return album.only([photo for photo, reason in outcomes if not reason], damaged)


def require_photos(album: Album, paths: Sequence[Path]) -> Album:
    """Refuse an album without photos, saying what became of each file."""
    if album.photos:
        return album
    if not album.skipped:
        raise VistdeskError(f"There are no photos in {', '.join(map(readable_path, paths))}.")
    raise VistdeskError(f"There is no photo to use. {summary(album.skipped)}")


def summary(skipped: Sequence[Skipped], most: int | None = _NAMED_IN_SUMMARY) -> str:
    """Name the files by reason, at most `most` for each."""
    names: dict[str, list[str]] = {}
    for file in skipped:
        names.setdefault(file.reason, []).append(file.path if len(skipped) == 1 else Path(file.path).name)
    parts = [
        ", ".join(files[:most])
        + (f" and {len(files) - most} more" if most and len(files) > most else "")
        + f": {reason}"
        for reason, files in names.items()
    ]
    return "; ".join(parts[:most]) + ("; and more." if most and len(parts) > most else ".")


def _read(files: list[Path], skipped: list[Skipped], report: Report) -> dict[Path, Photo]:
    """A RAW file or a movie is opened only if its shot has no other photo."""
    read: dict[Path, Photo] = {}
    shots: set[tuple[Path, str]] = set()
    kinds: list[list[Path]] = [[], [], []]
    for file in dict.fromkeys(files):
        kinds[(file.suffix.lower() in RAW_SUFFIXES) + 2 * (file.suffix.lower() in VIDEO_SUFFIXES)].append(file)
    for kind, doing in zip(kinds, ("Reading the photos", "Reading the RAW files", "Reading the photos"), strict=True):
        wanted = [file for file in kind if shot_of(file) not in shots]
        for file, photo in each_file(doing, read_photo, wanted, report) if wanted else ():
            if isinstance(photo, UnreadableError):
                skipped.append(
                    Skipped(readable_path(file.absolute()), "it is a video" if kind is kinds[2] else str(photo))
                )
            else:
                read[file] = photo
                shots.add(shot_of(file))
    return read


def _placed(photo: Photo) -> Photo:
    return replace(photo, place=town_at(photo.position)) if photo.position else photo


def _in_time_order(photos: list[Photo]) -> list[Photo]:
    """Undated photos come last. Offsets count only if every dated photo has one, since UTC is never assumed."""
    times: dict[Photo, datetime] = {photo: photo.taken for photo in photos if photo.taken}
    if not all(taken.tzinfo for taken in times.values()):
        times = {photo: taken.replace(tzinfo=None) for photo, taken in times.items()}
    return sorted(times, key=times.__getitem__) + [photo for photo in photos if photo not in times]
