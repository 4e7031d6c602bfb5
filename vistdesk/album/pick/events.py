"""Find the days out and the trips in a camera roll, from when and where its photos were taken. Nothing is decoded."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
from pathlib import PurePath
from statistics import median
from typing import Literal

from vistdesk.album.gathering import Album
from vistdesk.album.metadata.facts import Position
from vistdesk.album.photo import Photo
from vistdesk.album.places.earth import kilometres

Where = Literal["home", "away", "unknown"]

FEWEST = 5
"""Photos in an event."""
_PAUSE = timedelta(hours=3)
_AWAY_KILOMETRES = 40
_HOME_WEEKS, _HOME_REACH = 4, 26
"""Home is where photos were taken in the most weeks, and at least so many, of so many before and after."""
_LONGEST_GAP, _LONG_ROLL = 2, 28
"""In days."""
_NAMED = re.compile(
    r"\b(wedding|birthday|graduation|anniversary|christening|funeral|reunion|concert|festival|party|picnic|barbecue"
    r"|hike|camping|christmas|halloween|easter|thanksgiving|diwali|eid|hanukkah)\b"
)
_FEASTS = {"christmas", "halloween", "easter", "thanksgiving", "diwali", "eid", "hanukkah"}
_DATES = {(12, 24): "Christmas", (12, 25): "Christmas", (12, 26): "Christmas"}
_EVENINGS = {(12, 31): "New Year's Eve", (10, 31): "Halloween"}


@dataclass(frozen=True)
class Event:
    photos: tuple[Photo, ...]
    cover: Photo
    first: date
    last: date
    place: str
    occasion: str
    """A guess from the owner's captions and folders, the calendar, and the distance from home."""


@dataclass
class _Run:
    photos: list[Photo]
    where: Where

    @property
    def days(self) -> tuple[date, date]:
        return _day(self.photos[0]), _day(self.photos[-1])


def events_in(album: Album) -> list[Event]:
    """The oldest first. The album is in time order. Screenshots, rejects and everyday snaps are in none."""
    photos = [
        photo
        for photo in album.photos
        if photo.taken and photo.precision == "day" and photo.id not in album.screenshots
        if album.ratings.get(photo.id, 0) >= 0
    ]
    if not photos:
        return []
    daily = Counter(map(_day, photos))
    span = (max(daily) - min(daily)).days + 1
    # Someone who takes twenty photos on any day needs more for an event.
    usual = median([*daily.values(), *[0] * (span - len(daily))]) if span >= _LONG_ROLL else 0
    busy = max(FEWEST, 2 * usual)
    runs = _joined(list(_outings(photos)), {day for day, count in daily.items() if count >= busy})
    return [_event(run, album) for run in runs if len(run.photos) >= (FEWEST if run.where == "away" else busy)]


def is_a_roll(events: Sequence[Event]) -> bool:
    """Whether they are too far apart to be meant for one story."""
    return len(events) > 1 and (events[-1].first - events[0].last).days >= 7


def _day(photo: Photo) -> date:
    return photo.day or date.min


def _outings(photos: Sequence[Photo]) -> Iterator[_Run]:
    """Runs of photos of one day, without a long pause. Those with no time of day go with the run before."""
    weeks: dict[int, dict[Position, Position]] = defaultdict(dict)
    for photo in photos:
        if photo.position:
            cell = round(photo.position[0] * 4), round(photo.position[1] * 4)
            weeks[_day(photo).toordinal() // 7].setdefault(cell, photo.position)

    @cache
    def home(week: int) -> Position | None:
        near = [weeks.get(other, {}) for other in range(week - _HOME_REACH, week + _HOME_REACH + 1)]
        for cell, count in Counter(cell for cells in near for cell in cells).most_common(1):
            if count >= _HOME_WEEKS:
                return next(cells[cell] for cells in near if cell in cells)
        return None

    def where(photo: Photo) -> Where:
        if not (photo.position and (base := home(_day(photo).toordinal() // 7))):
            return "unknown"
        return "away" if kilometres(base, *photo.position) > _AWAY_KILOMETRES else "home"

    run = _Run([photos[0]], where(photos[0]))
    for photo in photos[1:]:
        last, here = run.photos[-1], where(photo)
        crossed = {here, run.where} == {"home", "away"}
        if photo.day != last.day or crossed or (photo.since(last) or timedelta()) > _PAUSE:
            yield run
            run = _Run([], here)
        run.photos.append(photo)
        run.where = run.where if here == "unknown" else here
    yield run


def _joined(outings: list[_Run], busy_days: set[date]) -> list[_Run]:
    """A trip lasts until a photo is taken at home. Without positions, it lasts while every day is busy."""
    runs: list[_Run] = []
    for outing in outings:
        day = outing.days[0]
        # Photos with no position may lie between two parts of a trip.
        start = len(runs) - 1
        while outing.where == "away" and start > 0 and runs[start].where == "unknown":
            start -= 1
        if runs and runs[start].where == outing.where == "away":
            days = sorted({runs[start].days[1], *(_day(p) for run in runs[start + 1 :] for p in run.photos), day})
            if all((b - a).days <= _LONGEST_GAP for a, b in pairwise(days)) and (day - days[0]).days <= 7:
                runs[start:] = [_Run([photo for run in (*runs[start:], outing) for photo in run.photos], "away")]
                continue
        if runs and _goes_on(runs[-1], outing, busy_days):
            runs[-1].photos += outing.photos
            runs[-1].where = outing.where if runs[-1].where == "unknown" else runs[-1].where
        else:
            runs.append(outing)
    return runs


def _goes_on(run: _Run, outing: _Run, busy_days: set[date]) -> bool:
    last, day, wheres = run.days[1], outing.days[0], {run.where, outing.where}
    if "home" in wheres:
        return last == day and wheres != {"home", "away"} and min(len(run.photos), len(outing.photos)) >= FEWEST
    return last == day or ((day - last).days == 1 and day in busy_days and (last in busy_days or run.where == "away"))


def _event(run: _Run, album: Album) -> Event:
    towns = Counter(photo.place for photo in run.photos if photo.place)
    main = [town for town, count in towns.most_common(2) if 4 * count >= towns.total()] or [*towns][:1]
    place = " and ".join(town for town in towns if town in main)
    return Event(tuple(run.photos), _cover(run.photos, album), *run.days, place, _occasion(run))


def _cover(photos: Sequence[Photo], album: Album) -> Photo:
    """The best rated, from a camera, and from where the owner took the most photos in the least time."""

    def merit(i: int) -> tuple[int, bool, bool, float]:
        photo, around = photos[i], photos[max(i - 2, 0) : i + 3]
        spell = around[-1].since(around[0]) if len(around) == FEWEST else None
        haste = -abs(spell.total_seconds()) if spell is not None else -1e9
        return album.ratings.get(photo.id, 0), bool(photo.camera), bool(photo.people), haste

    return photos[max(range(len(photos)), key=merit)]


def _occasion(run: _Run) -> str:
    words = Counter[str](
        word
        for photo in run.photos
        for word in set(
            _NAMED.findall(f"{photo.description} {PurePath(photo.path).parent.name}".lower().replace("_", " "))
        )
    )
    first, last = run.days
    nights = (last - first).days
    for word, count in words.most_common(1):
        if nights <= 1 or 2 * count >= len(run.photos):
            return word.capitalize() if word in _FEASTS else word
    hours = [(photo.taken.hour - 4) % 24 + 4 for photo in run.photos if photo.taken and photo.clock]
    evening = bool(hours) and median(hours) >= 18
    if nights <= 2 and (feast := _DATES.get((first.month, first.day)) or _DATES.get((last.month, last.day))):
        return feast
    if not nights:
        return (evening and _EVENINGS.get((first.month, first.day), "evening out")) or (
            "day trip" if run.where == "away" else "day out"
        )
    weekend = nights <= 2 and first.weekday() >= 4 and last.weekday() in (6, 0)
    return ("weekend away" if run.where == "away" else "weekend") if weekend else "trip"
