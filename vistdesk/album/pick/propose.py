"""Propose the photos that tell an album's story: spread over it, varied, sharp, well lit, and with people."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import timedelta
from itertools import pairwise
from math import isqrt, sqrt
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from vistdesk.album.gathering import Album
from vistdesk.album.parallel import each_file
from vistdesk.album.photo import Photo, Skipped, UnreadableError
from vistdesk.album.pick.looks import Look, close_sharpness, look_at
from vistdesk.album.pick.picks import FEW
from vistdesk.system.progress import Report, unreported

T = TypeVar("T")

_LOOKED_AT, _LOOKED_AT_FOR_A_PICK = 80, 4
"""A larger album is sampled, so that picking takes about as long for thousands of photos as for hundreds."""
_BURST, _BURST_REACH, _CLOSE_LOOKS = timedelta(seconds=4), 6, 3
_TWINS = 0.72
"""From this likeness on, two photos are near-duplicates."""
_BLURRED, _SHARP = 0.25, 0.6


def usual_count(photos: Sequence[Photo]) -> int:
    """Eight to twelve for a day, and four a day for a trip."""
    days = len({photo.day for photo in photos if photo.day})
    return (
        len(photos) if len(photos) <= FEW else min(max(8, min(isqrt(len(photos)), FEW), min(4 * days, 48)), len(photos))
    )


class Picker:
    """Photos are named by their places in the album. It remembers what it has looked at, so asking again is quick."""

    def __init__(self, album: Album) -> None:
        self.album = album
        self._looks: dict[int, Look] = {}
        self._close: dict[int, float] = {}
        self._damaged: dict[int, Skipped] = {}
        self._course = _course(album.photos)
        self._scale = 0.1
        """How unlike in colour two photos of this album are when they begin to show different things."""

    @property
    def skipped(self) -> list[Skipped]:
        """Files whose damage showed only when they were decoded."""
        return list(self._damaged.values())

    @property
    def examined(self) -> Album:
        """The album, with those files among its skipped."""
        return self.album.only(self.album.photos, self.skipped)

    def pick(
        self,
        count: int | None,
        musts: Collection[int] = (),
        unwanted: Collection[int] = (),
        report: Report = unreported,
    ) -> list[int]:
        """`count` photos with all of `musts` and none of `unwanted`, in order. Fewer if there are no more.

        Without a count, the usual number, or fewer if the rest are near-duplicates.
        """
        allowed = [i for i in range(len(self.album.photos)) if i not in unwanted and i not in self._damaged]
        most = count or usual_count(self.album.photos)
        if most >= len(allowed):
            return sorted({*allowed, *musts})
        wanted = self._spread(allowed, max(_LOOKED_AT, _LOOKED_AT_FOR_A_PICK * most))
        sample = self._looked_at({*wanted, *musts}, report)
        if len(sample) < most:  # a few pauses hold most of its course, or many files are damaged
            sample = self._looked_at({*sample, *allowed[:: max(len(allowed) // (2 * most), 1)]}, report)
        picks = self._cover(sample, most, musts, fill=count is not None) if sample else []
        bursts = {i: self._around(i, unwanted) for i in picks if i not in musts}
        self._looked_at({j for burst in bursts.values() for j in burst}, report)
        rivals = {i: self._rivals(i, picks, unwanted) for i in bursts}
        self._look_closely({j for some in rivals.values() if len(some) > 1 for j in some}, report)
        for i, some in rivals.items():
            others = [j for j in picks if j != i]
            free = [
                j for j in some if j == i or (j not in others and not (self._likeness([j], others) >= _TWINS).any())
            ]
            picks[picks.index(i)] = max(free, key=lambda j: self._close.get(j, 0) * (1 + self._appeal(j)))
        return sorted(picks)

    def companions(self, picks: Sequence[int], most: int, report: Report = unreported) -> dict[int, int]:
        """Good photos that repeat no other, each with the pick that it goes best beside. A pick has at most `most`."""
        seen = self._looked_at({*self._looks, *picks}, report) if most else []
        found: dict[int, list[int]] = {pick: [] for pick in picks if pick in seen}
        shown = list(found)
        for i in sorted(set(seen) - set(picks), key=lambda i: (-self._merit(i), i)):
            pick = shown[int(self._kinship([i], list(found)).argmax())]
            if len(found[pick]) < most and self._merit(i) > 0.4 and not (self._likeness([i], shown) >= _TWINS).any():
                found[pick].append(i)
                shown.append(i)
        return {i: pick for pick, some in found.items() for i in some}

    def _cover(self, sample: list[int], count: int, musts: Collection[int], *, fill: bool) -> list[int]:
        """Add, one by one, the photo that best stands for those that no pick stands for yet."""
        twins = self._likeness(sample, sample) >= _TWINS
        colours = self._cosines("colours", sample, sample)
        self._scale = max(float(np.median(1 - colours)) / 2, 0.02)
        # Capped, or an odd photo that stands only for itself would beat one that stands for a scene.
        kinship = self._kinship(sample, sample).clip(max=0.5)
        merit = np.array([self._merit(i) for i in sample])
        # Twenty shots of one thing count for more than one, but not for twenty.
        weights = np.sqrt(merit) / np.cbrt(kinship.sum(axis=1))
        chosen = [sample.index(i) for i in musts if i in sample]
        while len(chosen) < min(count, len(sample)):
            covered = kinship[chosen].max(axis=0, initial=0)
            novelty = np.clip((1 - colours[chosen].max(axis=0, initial=0)) / self._scale, 0.05, 1)
            gains = np.maximum(kinship - covered, 0) @ weights * merit * novelty
            gains[twins[chosen].any(axis=0)] -= len(sample)
            gains[chosen] = -np.inf
            if gains.max() < 0 and not fill:
                break
            chosen.append(int(gains.argmax()))
        return [sample[place] for place in chosen]

    def _likeness(self, first: Sequence[int], second: Sequence[int]) -> NDArray[np.float64]:
        """How nearly each of `first` repeats each of `second`. The shots of a burst do, whatever moves in them."""
        colours, layout = (self._cosines(name, first, second) for name in ("colours", "layout"))
        likeness = np.clip((colours - 0.8) / 0.2, 0, 1) * (0.5 + 0.5 * layout)
        likeness = np.maximum(likeness, self._cosines("outline", first, second))
        times = [np.array([self._seconds(i) for i in some]) for some in (first, second)]
        burst = np.abs(times[0][:, None] - times[1]) <= _BURST.total_seconds()
        return np.where(burst & (colours > 0.85), 1.0, likeness)

    def _kinship(self, first: Sequence[int], second: Sequence[int]) -> NDArray[np.float64]:
        """How well each of `first` could stand for each of `second`: it looks alike, and was taken near it."""
        colours, layout = (self._cosines(name, first, second) for name in ("colours", "layout"))
        alike = np.exp((colours - 1) / self._scale) * (0.7 + 0.3 * layout)
        near = np.exp(-np.abs(self._course[list(first), None] - self._course[list(second)]) / 0.1)
        days = [
            np.array([(day.toordinal() if (day := self.album.photos[i].day) else 0) for i in some])
            for some in (first, second)
        ]
        return np.asarray(
            (0.55 * alike + 0.35 * alike * near + 0.1 * near) * np.where(days[0][:, None] == days[1], 1, 0.1)
        )

    def _cosines(self, name: str, first: Sequence[int], second: Sequence[int]) -> NDArray[np.float32]:
        left, right = (np.array([getattr(self._looks[i], name) for i in some]) for some in (first, second))
        return left @ right.T if len(second) else np.empty((len(first), 0), np.float32)

    def _merit(self, i: int) -> float:
        return min(max((self._looks[i].sharpness - _BLURRED) / (_SHARP - _BLURRED), 0.05), 1) * self._appeal(i)

    def _appeal(self, i: int) -> float:
        look, photo = self._looks[i], self.album.photos[i]
        tiny = max(photo.width, photo.height) < 200
        return max(look.exposure, 0.05) * (0.8 + 0.2 * sqrt(min(look.faces, 2) / 2)) * (0.3 if tiny else 1)

    def _rivals(self, pick: int, picks: Sequence[int], unwanted: Collection[int]) -> list[int]:
        """The pick and the best of its near-duplicates."""
        others = [i for i in self._looks if i not in picks and i not in unwanted]
        twins = [i for i, likeness in zip(others, self._likeness([pick], others)[0], strict=True) if likeness >= _TWINS]
        return [pick, *sorted(twins, key=lambda i: -self._looks[i].sharpness * self._appeal(i))[: _CLOSE_LOOKS - 1]]

    def _around(self, pick: int, unwanted: Collection[int]) -> list[int]:
        """The neighbours that may be of its burst."""
        reach = range(max(pick - _BURST_REACH, 0), min(pick + _BURST_REACH + 1, len(self.album.photos)))
        undated = np.isnan(self._seconds(pick))
        return [
            i
            for i in reach
            if i not in unwanted
            and (abs(i - pick) <= 2 if undated else abs(self._seconds(i) - self._seconds(pick)) <= 15)
        ]

    def _seconds(self, i: int) -> float:
        photo = self.album.photos[i]
        if not (photo.taken and photo.clock):
            return np.nan
        return photo.taken.toordinal() * 86400 + photo.taken.hour * 3600 + photo.taken.minute * 60 + photo.taken.second

    def _spread(self, allowed: list[int], count: int) -> list[int]:
        """That many photos, evenly along the album's course."""
        if len(allowed) <= 1.5 * count:
            return allowed
        course = self._course[allowed]
        places = set(
            np.searchsorted(course, np.linspace(course[0], course[-1], count)).clip(0, len(allowed) - 1).tolist()
        )
        return [allowed[place] for place in places]

    def _looked_at(self, places: Iterable[int], report: Report) -> list[int]:
        """Look at those not yet seen, and give all that could be decoded, in order."""
        places = sorted(places)
        new = [i for i in places if i not in self._looks and i not in self._damaged]
        for i, look in each_file("choose", lambda i: self._read(i, look_at), new, report):
            if isinstance(look, UnreadableError):
                self._damaged[i] = Skipped(self.album.photos[i].path, str(look))
            else:
                self._looks[i] = look
        return [i for i in places if i in self._looks]

    def _look_closely(self, places: Iterable[int], report: Report) -> None:
        new = sorted(i for i in places if i not in self._close)
        for i, sharpness in each_file("choose", lambda i: self._read(i, close_sharpness), new, report):
            self._close[i] = 0 if isinstance(sharpness, UnreadableError) else sharpness

    def _read(self, i: int, work: Callable[[Path], T]) -> T:
        return self.album.read(self.album.photos[i], work)


def _course(photos: Sequence[Photo]) -> NDArray[np.float64]:
    """How far through the event each photo is, from 0 to 1. A step grows with its pause, but ever more slowly."""
    steps = [0.0]
    for earlier, later in pairwise(photos):
        pause = later.since(earlier)
        steps.append(1.0 if pause is None else 0.1 + float(np.sqrt(min(abs(pause.total_seconds()), 3 * 3600) / 60)))
    course = np.cumsum(steps)
    return np.asarray(course / max(course[-1], 1e-9))
