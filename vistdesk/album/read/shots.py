"""Read each file as a shot: a photo with all that its tags, sidecars and name say of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

from vistdesk.album.metadata.facts import Facts
from vistdesk.album.metadata.names import folded, shot_name
from vistdesk.album.metadata.ranking import facts_of
from vistdesk.album.metadata.sidecars import Sidecars
from vistdesk.album.parallel import each_file
from vistdesk.album.photo import Photo, Skipped, UnreadableError, is_video
from vistdesk.album.read.images import raw_tags, read_header
from vistdesk.album.read.raw import has_raw_suffix
from vistdesk.album.read.zips import Zips, is_zip
from vistdesk.system.progress import Report

_ONE_PRESS = timedelta(seconds=10)
"""A phone stamps a shot's RAW file and its JPEG when each is ready."""
_BINS, _TAKEOUT = {"trash", "bin"}, {"takeout", "google photos"}


@dataclass
class Shot:
    photo: Photo
    """If it has an offset but no clock, its time is in UTC."""
    rating: int = 0
    screenshot: bool = False
    twins: list[Path] = field(default_factory=list)
    """Its other files."""

    def absorb(self, file: Path, twin: "Shot") -> None:
        """Take over what only the twin knows: an edit may have lost its tags, and stars are kept with a RAW file."""
        ours, theirs = self.photo, twin.photo
        same_day = ours.taken and theirs.taken and ours.taken.date() == theirs.taken.date()
        dated = theirs if not ours.taken or (same_day and theirs.clock and not ours.clock) else ours
        self.photo = replace(
            ours,
            taken=dated.taken,
            clock=dated.clock,
            precision=dated.precision,
            position=ours.position or theirs.position,
            camera=ours.camera or theirs.camera,
            description=ours.description or theirs.description,
            people=ours.people or theirs.people,
        )
        self.rating = self.rating or twin.rating
        self.screenshot |= twin.screenshot
        self.twins += [file, *twin.twins]


def read_shot(file: Path, sidecars: Sidecars | None = None, zips: Zips | None = None) -> Shot:
    if is_zip(file):
        raise UnreadableError("it is a ZIP, which is opened only if it is given by itself")
    header = read_header(file)
    photo = Photo(header.digest, (zips or Zips()).shown(file), *header.size)
    return _shot(file, photo, facts_of(file, header.tags, sidecars or Sidecars()))


def read_shots(files: Sequence[Path], zips: Zips, skipped: list[Skipped], report: Report) -> dict[Path, Shot]:
    """Beside a photo of its name, a movie is not opened, and a RAW file is read no further than its tags."""
    files, sidecars = list(dict.fromkeys(files)), Sidecars()
    shots: dict[Path, Shot] = {}
    namesakes: dict[tuple[Path, str], Shot] = {}

    def read(file: Path) -> tuple[Shot, Shot | None]:
        """The file's shot, and the one that it is a twin of."""
        if has_raw_suffix(file) and (namesake := namesakes.get((file.parent, shot_name(file)))):
            raw = _shot(file, namesake.photo, facts_of(file, raw_tags(file), sidecars))
            if abs(raw.photo.since(namesake.photo) or timedelta()) <= _ONE_PRESS:
                return raw, namesake
        return read_shot(file, sidecars, zips), None

    def take(some: list[Path]) -> None:
        # All are read before any is taken, since the threads look at the namesakes.
        for file, outcome in list(each_file("read", read, some, report)):
            if isinstance(outcome, UnreadableError):
                skipped.append(Skipped(zips.shown(file), "it is a video" if is_video(file) else str(outcome)))
            elif outcome[1]:
                outcome[1].absorb(file, outcome[0])
            else:
                namesakes.setdefault((file.parent, shot_name(file)), shots.setdefault(file, outcome[0]))

    take([file for file in files if not (has_raw_suffix(file) or is_video(file))])
    take([file for file in files if has_raw_suffix(file)])
    take([file for file in files if is_video(file) and (file.parent, shot_name(file)) not in namesakes])
    return shots


def _shot(file: Path, photo: Photo, facts: Facts) -> Shot:
    folders = [folded(name) for name in file.absolute().parts[-3:-1]]
    if facts.trashed or (folders[-1] in _BINS and folders[0] in _TAKEOUT):
        raise UnreadableError("it is in Google Photos' trash")
    date = facts.date
    photo = replace(
        photo,
        taken=date.time if date else None,
        clock=not date or (date.precision == "time" and not date.universal),
        precision=date.precision if date and date.precision != "time" else "day",
        position=facts.position,
        camera=facts.camera,
        description=facts.description,
        people=facts.people,
    )
    return Shot(photo, facts.rating or 0, facts.screenshot)
