"""Read a photo's capture time and position from its EXIF tags."""

import math
from contextlib import suppress
from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

_DATE_TAGS = (
    (Base.DateTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.OffsetTimeDigitized),
)
_FIRST_PHOTOGRAPH = 1826


def capture_time(exif: Image.Exif) -> datetime | None:
    """The first plausible date. A time without an offset stays without one."""
    tags = exif.get_ifd(IFD.Exif)
    for date_tag, offset_tag in _DATE_TAGS:
        try:
            taken = datetime.strptime(_text(tags.get(date_tag)), "%Y:%m:%d %H:%M:%S")
        except ValueError:
            continue
        if _FIRST_PHOTOGRAPH <= taken.year <= datetime.now().year + 1:
            with suppress(ValueError):
                taken = taken.replace(tzinfo=datetime.strptime(_text(tags.get(offset_tag)), "%z").tzinfo)
            return taken
    return None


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
