"""Read files, and count each press of the shutter once, however many files it left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from vistdesk.album.parallel import each_file
from vistdesk.album.photo import Photo, Skipped, UnreadableError, readable_path
from vistdesk.album.read.files import VIDEO_SUFFIXES, is_edit, shot_of
from vistdesk.album.read.images import raw_time, read_photo
from vistdesk.album.read.raw import RAW_SUFFIXES
from vistdesk.system.progress import Report


@dataclass
class Shot:
    photo: Photo
    twins: list[Path] = field(default_factory=list)
    """Its other files."""


def read_shots(files: Sequence[Path], skipped: list[Skipped], report: Report) -> dict[Path, Shot]:
    """Each shot, by its best file: an edit before its original, a JPEG before its RAW, and else the largest."""
    read = _read(list(dict.fromkeys(files)), skipped, report)

    def merit(file: Path) -> tuple[bool, bool, int]:
        return not _is_raw(file), is_edit(file), read[file].photo.width * read[file].photo.height

    best: dict[Path, Shot] = {}
    known: dict[object, Shot] = {}
    for file in sorted(read, key=merit, reverse=True):
        shot, photo = read[file], read[file].photo
        marks = [photo.id, *([(shot_of(file)[1], _second(photo.taken))] if photo.taken and photo.clock else [])]
        if better := next((known[mark] for mark in marks if mark in known), None):
            better.twins += [file, *shot.twins]
        else:
            best[file] = shot
        known |= dict.fromkeys(marks, better or shot)
    return best


def _read(files: list[Path], skipped: list[Skipped], report: Report) -> dict[Path, Shot]:
    """Beside a photo of its name, a movie is not opened, and a RAW file is read no further than its date."""
    read: dict[Path, Shot] = {}
    namesakes: dict[tuple[Path, str], Shot] = {}

    def read_raw(file: Path) -> Photo | None:
        namesake = namesakes.get(shot_of(file))
        if not namesake:
            return read_photo(file)
        taken = namesake.photo.clock and namesake.photo.taken
        return read_photo(file) if taken and _second(raw_time(file) or taken) != _second(taken) else None

    def take(file: Path, photo: Photo | UnreadableError | None) -> None:
        if isinstance(photo, UnreadableError):
            skipped.append(Skipped(readable_path(file.absolute()), "it is a video" if _is_video(file) else str(photo)))
        elif photo:
            namesakes.setdefault(shot_of(file), read.setdefault(file, Shot(photo)))
        else:
            namesakes[shot_of(file)].twins.append(file)

    stills = [file for file in files if not (_is_raw(file) or _is_video(file))]
    for file, photo in each_file("read", read_photo, stills, report):
        take(file, photo)
    # All are read before any is taken, since the threads look at the namesakes.
    for file, raw in list(each_file("read", read_raw, list(filter(_is_raw, files)), report)):
        take(file, raw)
    videos = [file for file in files if _is_video(file) and shot_of(file) not in namesakes]
    for file, photo in each_file("read", read_photo, videos, report):
        take(file, photo)
    return read


def _is_raw(file: Path) -> bool:
    return file.suffix.lower() in RAW_SUFFIXES


def _is_video(file: Path) -> bool:
    return file.suffix.lower() in VIDEO_SUFFIXES


def _second(taken: datetime) -> datetime:
    return taken.replace(microsecond=0, tzinfo=None)
