"""Divide a long run of photos into chapters, and say when and where each took place."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from math import cos, hypot, radians

from vistdesk.album.photo import Photo

LONGEST = 12
"""The most photos in a chapter, which is as many as the writer was trained to keep in mind."""
_SHORTEST = 3
_LONG_PAUSE = timedelta(hours=2)
_ELSEWHERE_DEGREES = 0.05
"""About 5 km. Nearer than that, another town's name may only mean that a boundary was crossed."""
_TIMES = ((4, "night"), (11, "morning"), (14, "midday"), (18, "afternoon"), (21, "evening"), (24, "night"))


def divide(photos: Sequence[Photo]) -> list[range]:
    """Cut at new days, then at new places, then at long pauses, then wherever a chapter is still too long."""
    if len(photos) <= LONGEST:
        return [range(len(photos))]
    breaks = {i: _break(photos[:i], photos[i]) for i in range(1, len(photos))}
    # A photo a day is a series, not a row of chapters.
    few_days = 1 + sum(kind == 3 for kind, _ in breaks.values()) <= len(photos) / _SHORTEST

    def parts(whole: range) -> list[range]:
        cuts = [
            i
            for i in whole[1:]
            if min(i - whole.start, whole.stop - i) >= _SHORTEST or (few_days and breaks[i][0] == 3)
        ]
        # Among equal breaks, prefer chapters of even length.
        even = whole.start + len(whole) / -(-len(whole) // LONGEST)
        cut = max(cuts, key=lambda i: (breaks[i], -abs(i - even)), default=None)
        if cut is None or (len(whole) <= LONGEST and not (breaks[cut][0] and few_days)):
            return [whole]
        return parts(range(whole.start, cut)) + parts(range(cut, whole.stop))

    return parts(range(len(photos)))


def place_of(photos: Sequence[Photo]) -> str:
    places = Counter(photo.place for photo in photos if photo.place)
    return places.most_common(1)[0][0] if places else ""


def dateline(photos: Sequence[Photo], *, town: bool = True) -> str:
    """Such as "Saturday 10 August 2024 · Rome"."""
    dated = sorted((photo for photo in photos if photo.day), key=lambda photo: (photo.day, photo.precision))
    ends = list(dict.fromkeys(photo.when for photo in dated[:1] + dated[-1:]))
    when = f"{dated[0].day:%A} {ends[0]}" if len(ends) == 1 and dated[0].precision == "day" else " – ".join(ends)
    return " · ".join(filter(None, [when, place_of(photos) * town]))


def times_of_day(photos: Sequence[Photo]) -> list[str]:
    """For each photo, as the writer's corpus words it: "evening", "next morning", or "" if unknown."""
    times = []
    for earlier, photo in pairwise([None, *photos]):
        assert photo
        time = next(name for hour, name in _TIMES if photo.taken.hour < hour) if photo.taken and photo.clock else ""
        next_day = earlier and earlier.day and photo.day == earlier.day + timedelta(days=1)
        times.append(f"next {time}" if time and next_day else time)
    return times


def _break(before: Sequence[Photo], photo: Photo) -> tuple[int, int]:
    """How much ends before this photo: 3 a day, 2 a place, 1 a long pause, 0 nothing; and the pause's minutes."""
    pause = abs(photo.since(before[-1]) or timedelta())
    day = next((other.day for other in reversed(before) if other.day), None)
    last = next((other for other in reversed(before) if other.position), None)
    moved = False
    if last and last.position and photo.position and last.place != photo.place:
        (north, east), (new_north, new_east) = last.position, photo.position
        moved = hypot(new_north - north, (new_east - east) * cos(radians(north))) > _ELSEWHERE_DEGREES
    kind = 3 if day and photo.day and day != photo.day else 2 if moved else int(pause >= _LONG_PAUSE)
    return kind, pause // timedelta(minutes=1)
