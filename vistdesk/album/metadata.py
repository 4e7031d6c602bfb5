"""Read a photo's capture time and position from its tags, or its time from its name."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

_DATE_TAGS = (
    (Base.DateTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.OffsetTimeDigitized),
)
_XMP_DATES = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate")
_FIRST_PHOTOGRAPH = 1826
_UNSET_CLOCKS = ((1970, 1, 1), (1980, 1, 1), (1904, 1, 1))
_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)"
    r"(?:(?:[-_T ]| [^\W\d]{1,3} |_at_)?(\d\d?)[-_.:h]?(\d\d)[-_.:m]?(\d\d)(?:\d{3})?(?:\s([AP])M)?)?(?!\d)"
)


def capture_time(exif: Image.Exif, xmp: bytes | str | None = None) -> datetime | None:
    """The first plausible date. A time without an offset stays without one."""
    tags = exif.get_ifd(IFD.Exif)
    for date_tag, offset_tag in _DATE_TAGS:
        if taken := _plausible(re.findall("[0-9]+", _text(tags.get(date_tag)))[:6]):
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
    for found in _IN_NAME.finditer(name):
        year, _, month, day, hour, minute, second, half = found.groups()
        if hour and (taken := _plausible([year, month, day, hour, minute, second])):
            if half:
                taken = taken.replace(hour=taken.hour % 12 + 12 * (half == "P"))
            return taken, not name.startswith("PXL_")  # a Pixel names its photos in UTC
        if taken := _plausible([year, month, day, "23", "59", "59"]):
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
