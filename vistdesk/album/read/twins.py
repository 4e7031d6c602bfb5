"""Count each press of the shutter once, however many files it left, and two presses twice.

Names and times say which files may be twins. Unless they leave no doubt, the pictures decide.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from vistdesk.album.metadata.names import folded, is_edit, shot_name
from vistdesk.album.photo import Photo
from vistdesk.album.read.likeness import Likeness
from vistdesk.album.read.raw import has_raw_suffix
from vistdesk.album.read.shots import Shot
from vistdesk.system.progress import Progress, Report

_SMALL_ALBUM = 60
"""Up to this many files, there is time to compare a messenger's copy, with no name or time to go by, with them all."""
_MOST_RIVALS = 24
_A_WORD_MORE = re.compile(
    r"(.*\d)(?:[-_ .]+\(?[^\W\d_]\D*(?:\d{1,2}\)?)?|[-_ ]\d)|(?:copy of )?(.+?)(?: ?\(\d+\)|~\d|( -)? copy)?"
)
"""What is added to a name for an edit or a copy, in any language."""


def without_twins(shots: Mapping[Path, Shot], report: Report) -> dict[Path, Shot]:
    """Each shot, by its best file: an edit before its original, a JPEG before its RAW, and else the largest."""
    judge = _Judge({file: shot.photo for file, shot in shots.items()})
    best: dict[Path, Shot] = {}
    owners: dict[Path, Path] = {}
    earlier: dict[Hashable, list[Path]] = defaultdict(list)
    for done, file in enumerate(sorted(shots, key=judge.merit, reverse=True)):
        report(Progress("read", done, len(shots)))
        marks = list(judge.marks(file))
        rivals = dict.fromkeys(other for mark in marks for other in earlier[mark][-judge.reach :])
        twin = next((other for other in rivals if judge.are_twins(other, file)), None)
        owners[file] = owners[twin] if twin else file
        if twin:
            best[owners[file]].absorb(file, shots[file])
        else:
            best[file] = shots[file]
        for mark in marks:
            earlier[mark].append(file)
    _tell_apart(list(best.values()))
    return best


class _Judge:
    def __init__(self, photos: Mapping[Path, Photo]) -> None:
        self._photos, self._likeness = photos, Likeness()
        self._names = {file: shot_name(file) for file in photos}
        self._roots = {file: _root(name) for file, name in self._names.items()}
        self._small = len(photos) <= _SMALL_ALBUM
        self.reach = _SMALL_ALBUM if self._small else _MOST_RIVALS
        self._places = {(file.parent, name) for file, name in self._names.items()}
        self._names_at: dict[datetime | None, set[str]] = defaultdict(set)
        for file, root in self._roots.items():
            self._names_at[_second(photos[file])].add(root)

    def merit(self, file: Path) -> tuple[bool, bool, int, int]:
        photo, name, root = self._photos[file], self._names[file], self._roots[file]
        # A word after the name of the file beside it marks an edit, unless it marks a small copy.
        worded = (file.parent, root) in self._places and name[len(root) :].strip("-_ .(")[:1].isalpha()
        edited = is_edit(file) or (
            worded and not re.search(r"copy|small|thumb|web|orig|preview|low", name[len(root) :])
        )
        return not has_raw_suffix(file), edited, photo.width * photo.height, -len(folded(file.stem))

    def marks(self, file: Path) -> Iterator[Hashable]:
        """Files that share none are never compared."""
        photo = self._photos[file]
        yield photo.id, self._roots[file]
        yield photo.id, _second(photo)
        yield photo.id
        yield file.parent, self._roots[file]
        yield "name", self._roots[file]
        if second := _second(photo):
            yield second
        if self._small:
            yield "any"

    def are_twins(self, first: Path, second: Path) -> bool:
        one, other = self._photos[first], self._photos[second]
        name, root = self._names[first] == self._names[second], self._roots[first] == self._roots[second]
        pause = one.since(other)
        timed, together = pause is not None, pause is not None and _at_once(one, other)
        if one.id == other.id:
            return root or together or not timed
        beside = first.parent == second.parent
        if name and beside and is_edit(first) != is_edit(second) and (together or not timed):
            return True
        if name and together and one.camera and one.camera == other.camera and len(self._names_at[_second(one)]) == 1:
            return True  # scans that were dated in a batch have many names to one time
        if timed and not together and not (name and beside):
            return False
        added = self._names[first].removeprefix(self._roots[first]) + self._names[second].removeprefix(
            self._roots[second]
        )
        plain = self._roots[first] in (self._names[first], self._names[second])
        if name or (root and plain and any(map(str.isalpha, added))):
            worth_it = beside or together or self._small or (one.width, one.height) != (other.width, other.height)
            return worth_it and self._likeness.is_edit(first, second)
        # The frames of a burst can look the same, but all have one size and one format.
        resized = (one.width, one.height) != (
            other.width,
            other.height,
        ) or first.suffix.lower() != second.suffix.lower()
        shaped = abs(one.width * other.height / (one.height * other.width) - 1) < 0.02
        return (resized or (root and plain and not one.camera)) and shaped and self._likeness.is_copy(first, second)


def _root(name: str) -> str:
    found = _A_WORD_MORE.fullmatch(name)
    return (found[1] or found[2]) if found else name


def _second(photo: Photo) -> datetime | None:
    return photo.taken.replace(microsecond=0, tzinfo=None) if photo.taken and photo.clock else None


def _at_once(one: Photo, other: Photo) -> bool:
    """Exports drop the fractions of a second."""
    exact = all(photo.taken and photo.taken.microsecond for photo in (one, other))
    return one.since(other) == timedelta() if exact else _second(one) == _second(other)


def _tell_apart(shots: list[Shot]) -> None:
    """One picture under two names and two times is kept twice, since dropping a photo is the worse mistake."""
    known = set()
    for shot in shots:
        if shot.photo.id in known:
            digest = hashlib.sha256(f"{shot.photo.id} {shot.photo.taken} {shot.photo.path}".encode()).hexdigest()[:32]
            shot.photo = replace(shot.photo, id=digest)
        known.add(shot.photo.id)
