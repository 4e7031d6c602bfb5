"""Which of an album's photos go into a story, and how the user changes that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from vistdesk.album.gathering import Album, copied
from vistdesk.album.photo import Photo, Skipped
from vistdesk.system.progress import Report, unreported

FEW = 12
"""Of more photos than this, some are proposed."""
MAX_COMPANIONS = 3


@dataclass(frozen=True)
class Selection:
    """Photos are named by their places in the album."""

    picks: frozenset[int]
    musts: frozenset[int] = frozenset()
    """Picks that a new proposal keeps."""
    unwanted: frozenset[int] = frozenset()
    """Photos that a new proposal leaves out."""
    companions: Mapping[int, int] = field(default_factory=dict)
    """Each companion, with the pick that it is shown beside."""
    between: Mapping[int, int] = field(default_factory=dict)
    """By pick, a photo from before the next pick. It becomes the last companion, from which a bridge can be made."""

    def beside(self, pick: int) -> list[int]:
        return sorted(photo for photo, host in self.companions.items() if host == pick)

    def group(self, pick: int) -> list[int]:
        return [pick, *self.beside(pick), *([self.between[pick]] if pick in self.between else [])]

    @property
    def shown(self) -> set[int]:
        return {photo for pick in self.picks for photo in self.group(pick)}

    def kept(self, photo: int) -> "Selection":
        """With the photo as a must-have."""
        return Selection(self.picks | {photo}, self.musts | {photo}, self.unwanted - {photo}, self._without(photo))

    def freed(self, photo: int) -> "Selection":
        return replace(self, musts=self.musts - {photo})

    def left_out(self, photo: int) -> "Selection":
        companions = {other: host for other, host in self._without(photo).items() if host != photo}
        return Selection(self.picks - {photo}, self.musts - {photo}, self.unwanted | {photo}, companions)

    def swapped(self, pick: int, photo: int) -> "Selection":
        """The photo takes the pick's place and its companions."""
        companions = {other: photo if host == pick else host for other, host in self._without(photo).items()}
        return replace(self.left_out(pick).kept(photo), companions=companions)

    def accompanied(self, pick: int, photo: int) -> "Selection":
        if photo in self.picks or len(self.beside(pick)) >= MAX_COMPANIONS:
            return self
        return replace(self.kept(pick), companions={**self.companions, photo: pick})

    def proposed(self, picks: Sequence[int]) -> "Selection":
        companions = {photo: host for photo, host in self.companions.items() if host in picks and photo not in picks}
        return replace(self, picks=frozenset(picks), companions=companions)

    def _without(self, photo: int) -> dict[int, int]:
        return {other: host for other, host in self.companions.items() if other != photo}


@dataclass(frozen=True)
class Chosen:
    photos: tuple[Photo, ...]
    companions: Mapping[str, tuple[Photo, ...]] = field(default_factory=dict)
    """By the ID of their pick."""
    skipped: tuple[Skipped, ...] = ()
    among: int = 0
    """How many photos the album has, if these were picked from more."""


def everything(album: Album) -> Selection:
    return Selection(frozenset(range(len(album.photos))))


def chosen(album: Album, selection: Selection, copies: Path | None = None, report: Report = unreported) -> Chosen:
    """The selected photos, with their display copies written into `copies`.

    A pick that is damaged gives its place to its first companion.
    """
    damaged = {file.path for file in album.skipped}
    selected = [album.photos[i] for i in sorted(selection.shown)]
    wanted = album.only([photo for photo in selected if photo.path not in damaged])
    wanted = copied(wanted, copies, report) if copies else wanted
    sound = set(wanted.photos)
    groups = [[i for i in selection.group(pick) if album.photos[i] in sound] for pick in selection.picks]
    shown = [tuple(album.photos[i] for i in group) for group in sorted(filter(None, groups))]
    return Chosen(
        tuple(group[0] for group in shown),
        {group[0].id: group[1:] for group in shown if group[1:]},
        wanted.skipped,
        len(album.photos) if len(selection.picks) < len(album.photos) else 0,
    )
