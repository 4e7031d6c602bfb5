"""Bring an album's clocks to the local time of where it was taken, and put its photos in order."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from vistdesk.album.photo import Photo
from vistdesk.album.places.earth import zone_at
from vistdesk.system.errors import VistdeskError

_SAME_OUTING, _SAME_TRIP = timedelta(hours=3), timedelta(days=2)
_PHONES = (
    "apple",
    "google",
    "samsung sm-",
    "samsung galaxy",
    "xiaomi",
    "huawei",
    "oneplus",
    "motorola",
    "oppo",
    "vivo",
)
"""They set their own clocks."""
_MAX_SHIFT = timedelta(days=36_600)


def in_local_time(photos: Sequence[Photo]) -> list[Photo]:
    """Where a photo's instant is known, give it the offset of its position, or of a surer camera's photo near it."""
    counts = Counter(photo.camera for photo in photos if photo.taken and photo.taken.tzinfo and photo.clock)

    def trust(photo: Photo) -> tuple[bool, bool, int]:
        if photo.position:
            return True, True, 0
        return False, photo.camera.casefold().startswith(_PHONES), counts[photo.camera]

    local = [
        _in_zone(photo, zone_at(photo.position)) if _is_instant(photo) and photo.position else photo for photo in photos
    ]
    instants = {i: photo.taken for i, photo in enumerate(local) if photo.taken and photo.taken.tzinfo}
    # A position gives the zone even where the clock has no offset, and so tells the instant.
    for i, photo in enumerate(local):
        if i not in instants and photo.taken and photo.clock and photo.position and (zone := zone_at(photo.position)):
            instants[i] = photo.taken.replace(tzinfo=zone)
    witnesses: dict[tuple[bool, bool, int], list[datetime]] = {}
    for i in sorted(instants, key=instants.__getitem__):
        if local[i].clock:
            witnesses.setdefault(trust(local[i]), []).append(instants[i])
    ranks = sorted(witnesses, reverse=True)

    def settled(photo: Photo) -> Photo:
        if not (photo.taken and photo.taken.tzinfo) or (photo.clock and photo.position):
            return photo
        surer = [rank for rank in ranks if rank > trust(photo) or not photo.clock]
        reach = _SAME_OUTING if photo.clock else _SAME_TRIP
        for rank in surer:
            if witness := _nearest(witnesses[rank], photo.taken, reach):
                return _in_zone(photo, witness.tzinfo)
        # With nothing to go by, this computer's zone is likelier than UTC to give the right day.
        return photo if photo.clock else replace(photo, taken=_on_this_computer(photo.taken))

    return [settled(photo) for photo in local]


def shifted(photos: Sequence[Photo], shifts: Mapping[str, timedelta]) -> list[Photo]:
    """With each of these cameras' clocks put forward. A camera is named by any part of its name that no other has."""
    cameras = {_camera(part, photos): shift for part, shift in shifts.items()}
    if any(abs(shift) > _MAX_SHIFT for shift in shifts.values()):
        raise VistdeskError("A clock can be shifted by a hundred years at most.")
    return [
        replace(photo, taken=photo.taken.replace(tzinfo=None) + shift)
        if photo.taken and photo.clock and (shift := cameras.get(photo.camera))
        else photo
        for photo in photos
    ]


def in_time_order(photos: Sequence[Photo]) -> list[Photo]:
    """By the wall clocks, since UTC is never assumed, with undated photos last.

    Those with an offset then change places among themselves, into their true order.
    """
    times: dict[Photo, datetime] = {photo: photo.taken for photo in photos if photo.taken}
    dated = sorted(times, key=lambda photo: times[photo].replace(tzinfo=None))
    absolute = iter(sorted((photo for photo in dated if times[photo].tzinfo), key=times.__getitem__))
    return [next(absolute) if times[p].tzinfo else p for p in dated] + [p for p in photos if p not in times]


def _is_instant(photo: Photo) -> bool:
    return bool(photo.taken and photo.taken.tzinfo)


def _in_zone(photo: Photo, zone: tzinfo | None) -> Photo:
    """With a plain offset, as stories store it."""
    if not (zone and photo.taken):
        return photo
    offset = photo.taken.astimezone(zone).utcoffset() or timedelta()
    return replace(
        photo, taken=photo.taken.astimezone(timezone(timedelta(minutes=offset // timedelta(minutes=1)))), clock=True
    )


def _on_this_computer(taken: datetime) -> datetime:
    try:
        return taken.astimezone().replace(tzinfo=None)
    except (OSError, OverflowError):  # Windows knows no time before 1970
        return taken.astimezone(UTC).replace(tzinfo=None)


def _nearest(times: list[datetime], time: datetime, reach: timedelta) -> datetime | None:
    place = bisect(times, time)
    nearest = min(times[max(place - 1, 0) : place + 1], key=lambda other: abs(other - time))
    return nearest if abs(nearest - time) <= reach else None


def _camera(part: str, photos: Sequence[Photo]) -> str:
    cameras = sorted({photo.camera for photo in photos if photo.camera})
    found = [c for c in cameras if c.casefold() == part.casefold()] or [
        c for c in cameras if part.casefold() in c.casefold()
    ]
    if len(found) != 1:
        known = f"The photos are from: {', '.join(cameras)}." if cameras else "The photos name no camera."
        raise VistdeskError(f"“{part}” names {'several cameras' if found else 'no camera'}. {known}")
    return found[0]
