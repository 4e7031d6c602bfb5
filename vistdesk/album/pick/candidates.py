"""What is known of an album's photos as candidates for a story: how good each is, and how alike any two are."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import pairwise
from math import exp, sqrt, tanh
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from vistdesk.album.gathering import Album
from vistdesk.album.metadata.facts import REJECTED
from vistdesk.album.parallel import each_file
from vistdesk.album.photo import Photo, Skipped, UnreadableError
from vistdesk.album.pick.looks import Look, close_sharpness, look_at
from vistdesk.album.pick.meaning import Meaning
from vistdesk.system.progress import Report

T = TypeVar("T")
Table = NDArray[np.floating[Any]]

_BURST = timedelta(seconds=4)
_TWINS = 0.72
"""From this likeness on, two photos are near-duplicates."""
_BLURRED, _SHARP = 0.25, 0.6
_FAVOURITE_STARS = 4
_FLAT = 0.35
_APPEAL = 0.025
"""A lead in the model's appeal that about doubles a photo's merit."""


class Candidates:
    """Photos are named by their places in the album. Each is decoded only when it is asked for, and once."""

    def __init__(self, album: Album) -> None:
        self.album = album
        self.looks: dict[int, Look] = {}
        self.meanings: dict[int, Meaning] = {}
        self.close: dict[int, float] = {}
        """Sharpness at a size that tells the shots of a burst apart."""
        self.damaged: dict[int, Skipped] = {}
        self.course = _course(album.photos)
        self.ratings = [album.ratings.get(photo.id, 0) for photo in album.photos]
        best = min(max(self.ratings, default=0), _FAVOURITE_STARS)
        self.favourites = {i for i, stars in enumerate(self.ratings) if stars >= best > 0}
        """Those with four stars or more or, if none has, the most that the owner gave."""
        self._appearances = Counter(name for photo in album.photos for name in photo.people)
        self._mostly_png = 2 * sum(map(_is_png, album.photos)) > len(album.photos)
        self._usual_appeal = 0.0

    def look_at(self, places: Iterable[int], report: Report) -> list[int]:
        """Look at those not yet seen, and give all that could be decoded, in order."""
        places = sorted(places)
        new = [i for i in places if i not in self.looks and i not in self.damaged]
        for i, look in each_file("choose", lambda i: self._read(i, look_at), new, report):
            if isinstance(look, UnreadableError):
                self.damaged[i] = Skipped(self.album.photos[i].path, str(look))
            else:
                self.looks[i] = look
        return [i for i in places if i in self.looks]

    def look_closely(self, places: Iterable[int], report: Report) -> None:
        new = sorted(i for i in places if i not in self.close)
        for i, sharpness in each_file("choose", lambda i: self._read(i, close_sharpness), new, report):
            self.close[i] = 0 if isinstance(sharpness, UnreadableError) else sharpness

    def learn(self, meanings: Mapping[int, Meaning]) -> None:
        self.meanings = self.meanings | dict(meanings)
        self._usual_appeal = float(np.median([meaning.appeal for meaning in self.meanings.values()] or [0]))

    def understands(self, places: Iterable[int]) -> bool:
        return all(i in self.meanings for i in places)

    def is_unfit(self, i: int) -> bool:
        """A reject, a screenshot, a document or a receipt, as far as is known yet."""
        photo, look, meaning = self.album.photos[i], self.looks.get(i), self.meanings.get(i)
        drawn = look and look.flat > _FLAT and _is_png(photo) and not (photo.camera or self._mostly_png)
        guessed = (drawn or (meaning and meaning.paper)) and self.ratings[i] <= 0
        return bool(self.ratings[i] == REJECTED or photo.id in self.album.screenshots or guessed)

    def merit(self, i: int) -> float:
        """About 1 for a good photo."""
        sharpness = min(max((self.looks[i].sharpness - _BLURRED) / (_SHARP - _BLURRED), 0.05), 1)
        # The model sees blur and gloom too, and does not take a soft portrait or a dark stage for them.
        return (sqrt(sharpness) if i in self.meanings else sharpness) * self.appeal(i)

    def appeal(self, i: int) -> float:
        """Its merit, sharpness aside."""
        look, photo, meaning = self.looks[i], self.album.photos[i], self.meanings.get(i)
        size = 0.3 if max(photo.width, photo.height) < 200 else 1
        recurring = max((self._appearances[name] - 1 for name in photo.people), default=0)
        owners = (1 + 0.15 * max(self.ratings[i], 0)) * (
            1 + 0.5 * recurring / max(self._appearances.values(), default=1)
        )
        faces = 0.8 + 0.2 * sqrt(min(look.faces, 2) / 2)
        exposure = max(look.exposure, 0.05)
        if meaning:
            return sqrt(exposure) * faces * size * owners * exp(tanh((meaning.appeal - self._usual_appeal) / _APPEAL))
        return exposure * faces * size * owners

    def twins(self, first: Sequence[int], second: Sequence[int]) -> NDArray[np.bool_]:
        """Whether each of `first` repeats each of `second`. The shots of a burst do, whatever moves in them."""
        colours, layout = (self.cosines(name, first, second) for name in ("colours", "layout"))
        likeness = np.clip((colours - 0.8) / 0.2, 0, 1) * (0.5 + 0.5 * layout)
        likeness = np.maximum(likeness, self.cosines("outline", first, second))
        times = [np.array([self.seconds(i) for i in some]) for some in (first, second)]
        burst = np.abs(times[0][:, None] - times[1]) <= _BURST.total_seconds()
        return np.asarray((likeness >= _TWINS) | burst & (colours > 0.85))

    def differences(self, first: Sequence[int], second: Sequence[int], *, by_meaning: bool) -> Table:
        return 1 - self.cosines("vector" if by_meaning else "colours", first, second)

    def kinship(self, first: Sequence[int], second: Sequence[int], scale: float, *, by_meaning: bool) -> Table:
        """How well each of `first` could stand for each of `second`: it is alike, and was taken near it.

        `scale` is the difference at which two photos of this album begin to show different things.
        """
        alike = np.exp(-self.differences(first, second, by_meaning=by_meaning) / scale)
        if not by_meaning:
            alike *= 0.7 + 0.3 * self.cosines("layout", first, second)
        near = np.exp(-np.abs(self.course[list(first), None] - self.course[list(second)]) / 0.1)
        days = [
            np.array([(day.toordinal() if (day := self.album.photos[i].day) else 0) for i in some])
            for some in (first, second)
        ]
        return np.asarray(
            (0.55 * alike + 0.35 * alike * near + 0.1 * near) * np.where(days[0][:, None] == days[1], 1, 0.1)
        )

    def cosines(self, name: str, first: Sequence[int], second: Sequence[int]) -> Table:
        known = self.meanings if name == "vector" else self.looks
        left, right = (np.array([getattr(known[i], name) for i in some]) for some in (first, second))
        return left @ right.T if len(first) and len(second) else np.empty((len(first), len(second)), np.float32)

    def seconds(self, i: int) -> float:
        photo = self.album.photos[i]
        if not (photo.taken and photo.clock):
            return np.nan
        return photo.taken.toordinal() * 86400 + photo.taken.hour * 3600 + photo.taken.minute * 60 + photo.taken.second

    def _read(self, i: int, work: Callable[[Path], T]) -> T:
        return self.album.read(self.album.photos[i], work)


def _is_png(photo: Photo) -> bool:
    return photo.path.lower().endswith(".png")


def _course(photos: Sequence[Photo]) -> NDArray[np.float64]:
    """How far through the event each photo is, from 0 to 1. A step grows with its pause, but ever more slowly."""
    steps = [0.0]
    for earlier, later in pairwise(photos):
        pause = later.since(earlier)
        steps.append(1.0 if pause is None else 0.1 + float(np.sqrt(min(abs(pause.total_seconds()), 3 * 3600) / 60)))
    course = np.cumsum(steps)
    return np.asarray(course / max(course[-1], 1e-9))
