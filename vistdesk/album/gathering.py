"""Turn the paths that a user gives into an ordered album."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from vistdesk.album.photo import Photo, Skipped
from vistdesk.album.reading import UnreadableError, display_copy, read_photo, readable_path
from vistdesk.atomic import write_atomically
from vistdesk.errors import VistdeskError

_SIDECAR_SUFFIXES = {".aae", ".db", ".ini", ".json", ".md", ".txt", ".xmp"}
_NAMED_IN_ERROR = 5


@dataclass(frozen=True)
class Album:
    photos: tuple[Photo, ...]
    skipped: tuple[Skipped, ...]


@contextmanager
def staging_folder() -> Iterator[Path]:
    """A private folder for the display copies of photos that are in no saved story yet."""
    with TemporaryDirectory(prefix="vistdesk-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def gather(paths: Sequence[Path], copies: Path | None = None, limit: int | None = None) -> Album:
    """Read photos and folders, and write each photo's display copy into `copies`.

    Files named one by one keep their order, and a folder is put in time order. A file that is not a
    usable photo is skipped with its reason. More than `limit` photos are refused before any is decoded.
    """
    for path in paths:
        if not os.path.exists(path):
            raise VistdeskError(f"{readable_path(path)}: there is no such file or folder.")
    skipped: list[Skipped] = []
    found: dict[str, tuple[Path, Photo]] = {}

    def skip(file: Path, reason: object) -> None:
        skipped.append(Skipped(readable_path(file.absolute()), str(reason)))

    ordered = []
    for path in paths:
        first = len(found)
        for file in _files_in(path, skipped) if path.is_dir() else [path]:
            try:
                photo = read_photo(file)
            except UnreadableError as reason:
                skip(file, reason)
                continue
            if photo.id in found:
                skip(file, f"it is the same photo as {readable_path(Path(found[photo.id][0].name))}")
                continue
            found[photo.id] = file, photo
            if limit is not None and len(found) > limit:
                raise too_many(readable_path(path), limit)
        ordered += _in_time_order([photo for _, photo in found.values()][first:])

    photos = []
    for photo in ordered:
        file = found[photo.id][0]
        try:
            copy = display_copy(file)
        except UnreadableError as reason:
            skip(file, reason)
            continue
        if copies:
            try:
                write_atomically(copies / photo.copy, copy)
            except OSError as error:
                raise VistdeskError(f"{photo.path} could not be copied to {copies}: {error.strerror}.") from error
        photos.append(photo)
    return Album(tuple(photos), tuple(skipped))


def too_many(name: str, limit: int) -> VistdeskError:
    return VistdeskError(f"{name}: that makes more than {limit} photos, the most that a story holds. Choose fewer.")


def require_photos(album: Album, paths: Sequence[Path]) -> Album:
    """Refuse an album without photos, saying what became of each file."""
    if album.photos:
        return album
    if not album.skipped:
        raise VistdeskError(f"There are no photos in {', '.join(map(readable_path, paths))}.")
    raise VistdeskError(f"There is no photo to use. {summary(album.skipped)}")


def summary(skipped: Sequence[Skipped]) -> str:
    more = len(skipped) - _NAMED_IN_ERROR
    return "; ".join(map(str, skipped[:_NAMED_IN_ERROR])) + (f"; and {more} more." if more > 0 else ".")


def _files_in(folder: Path, skipped: list[Skipped]) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        skipped.append(Skipped(readable_path(Path(error.filename)), str(error.strerror)))

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=_natural)
        for name in sorted(names, key=_natural):
            if not name.startswith(".") and Path(name).suffix.lower() not in _SIDECAR_SUFFIXES:
                yield Path(parent, name)


def _natural(name: str) -> list[tuple[str, int]]:
    """Sort IMG_9 before IMG_10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"([^0-9]*)([0-9]*)", name.casefold())]


def _in_time_order(photos: list[Photo]) -> list[Photo]:
    """Undated photos come last. Offsets count only if every dated photo has one, since UTC is never assumed."""
    times: dict[Photo, datetime] = {photo: photo.taken for photo in photos if photo.taken}
    if not all(taken.tzinfo for taken in times.values()):
        times = {photo: taken.replace(tzinfo=None) for photo, taken in times.items()}
    return sorted(times, key=times.__getitem__) + [photo for photo in photos if photo not in times]
