"""Read a photo's capture time and position from its tags, or its time from its name."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

_DATE_TAGS = (
    (Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
)
_XMP_DATES = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate")
_FIRST_PHOTOGRAPH = 1826
_UNSET_CLOCKS = ((1970, 1, 1), (1980, 1, 1), (1904, 1, 1))
_IN_NAME = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)([-_.]?)(?P<month>\d\d)\2(?P<day>\d\d)"
    r"(?:(?P<compact>[-_T ]?\d{6})(?:\d{3})?|\D{1,10}(?P<spaced>\d\d?[-_.:h ]\d\d[-_.:m ]\d\d))?(?!\d)"
    r"(?P<half>\s?(?i:[ap]\.?\s?m)(?![^\W\d_]))?"
)
_AFTERNOON, _FORENOON = re.compile(r"(?i)p\.?\s?m$|오후|下午|午後"), re.compile(r"(?i)a\.?\s?m$|오전|上午|午前")
_RANDOM_NAME = re.compile(r"(?i)(?=.*[a-f])[0-9a-f-]{16,}")


def capture_time(exif: Image.Exif, xmp: bytes | str | None = None) -> datetime | None:
    """The first plausible date. A time without an offset stays without one."""
    tags = exif.get_ifd(IFD.Exif)
    for date_tag, fraction_tag, offset_tag in _DATE_TAGS:
        if taken := _plausible(re.findall("[0-9]+", _text(tags.get(date_tag)))[:6]):
            if re.fullmatch("[0-9]+", fraction := _text(tags.get(fraction_tag))):
                taken = taken.replace(microsecond=int(fraction[:6].ljust(6, "0")))
            with suppress(ValueError):
                taken = taken.replace(tzinfo=datetime.strptime(_text(tags.get(offset_tag)), "%z").tzinfo)
            return taken
    packet = xmp.decode(errors="replace") if isinstance(xmp, bytes) else str(xmp)
    for name in _XMP_DATES:
        # Its offset is left out: editors write their own computer's.
        found = re.search(name + r"""(?:>|=["'])(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d)(?::(\d\d))?""", packet)
        if found and (taken := _plausible(found.groups("0"))):
            return taken
    return None


def time_in_name(name: str) -> tuple[datetime | None, bool]:
    """The date that phones and messengers put in a file's name, and whether it has the local time of day.

    A day alone counts as its last second, so that it follows that day's other photos.
    """
    for found in () if _RANDOM_NAME.fullmatch(name) else _IN_NAME.finditer(name):
        day = found.group("year", "month", "day")
        if taken := _plausible([*day, *re.findall(r"\d\d?", found["compact"] or found["spaced"] or "")]):
            if (afternoon := _AFTERNOON.search(found[0])) or _FORENOON.search(found[0]):
                taken = taken.replace(hour=taken.hour % 12 + 12 * bool(afternoon))
            return taken, not name.startswith("PXL_")  # a Pixel names its photos in UTC
        if taken := _plausible([*day, "23", "59", "59"]):
            return taken, False
    return None, True


def _plausible(numbers: Sequence[str]) -> datetime | None:
    try:
        year, month, day, hour, minute, second = map(int, numbers)
        taken = datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError):
        return None
    sound = _FIRST_PHOTOGRAPH <= year <= datetime.now().year + 1 and (year, month, day) not in _UNSET_CLOCKS
    return taken if sound else None


def position(exif: Image.Exif) -> tuple[float, float] | None:
    """Latitude and longitude in degrees. Cameras without a fix write 0, 0."""
    tags = exif.get_ifd(IFD.GPSInfo)
    try:
        latitude = _degrees(tags[GPS.GPSLatitude], _text(tags.get(GPS.GPSLatitudeRef)))
        longitude = _degrees(tags[GPS.GPSLongitude], _text(tags.get(GPS.GPSLongitudeRef)))
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if on_earth and (latitude or longitude) else None


def _degrees(parts: tuple[float, ...], hemisphere: str) -> float:
    degrees = math.fsum(float(part) / 60**i for i, part in enumerate(parts))
    return round(-degrees if hemisphere in ("S", "W") else degrees, 6)


def _text(value: object) -> str:
    return str(value).strip("\0 ")
