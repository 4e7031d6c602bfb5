"""Read a photo's EXIF tags."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from vistdesk.album.metadata.facts import Date, Facts, Position, date_in, degrees, position_of, text_of, tidy

_EDITORS = re.compile(r"(?i)photoshop|lightroom|gimp|picasa|darktable|affinity|paint|acdsee|digikam|shotwell|windows")


def read_exif(exif: Image.Exif) -> Facts:
    tags = exif.get_ifd(IFD.Exif)
    make, model = text_of(exif.get(Base.Make)), text_of(exif.get(Base.Model))
    brand = make.partition(" ")[0]
    camera = model if model.casefold().startswith(brand.casefold()) else f"{brand} {model}".strip()
    # An editor puts the time of its saving in the plain DateTime.
    untouched = camera and not _EDITORS.search(text_of(exif.get(Base.Software)))
    original = {Base.DateTimeOriginal: exif.get(Base.DateTimeOriginal), **tags}  # a TIFF may have it at the top
    rating = exif.get(Base.Rating)
    return Facts(
        date=_date(original, Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
        digitised=_date(tags, Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
        changed=date_in(text_of(exif.get(Base.DateTime))) if untouched else None,
        position=_position(exif.get_ifd(IFD.GPSInfo)),
        description=_wide(exif.get(Base.XPComment))
        or _wide(exif.get(Base.XPTitle))
        or text_of(exif.get(Base.ImageDescription)),
        rating=rating if isinstance(rating, int) else None,
        camera=camera,
        screenshot=isinstance(comment := tags.get(Base.UserComment), bytes) and comment[8:18] == b"Screenshot",
    )


def _date(tags: Mapping[int, Any], date_tag: int, fraction_tag: int, offset_tag: int) -> Date | None:
    date = date_in(text_of(tags.get(date_tag)))
    if not date or date.precision != "time":
        return date
    time = date.time
    if re.fullmatch("[0-9]+", fraction := text_of(tags.get(fraction_tag))):
        time = time.replace(microsecond=int(fraction[:6].ljust(6, "0")))
    with suppress(ValueError):
        time = time.replace(tzinfo=datetime.strptime(text_of(tags.get(offset_tag)), "%z").tzinfo)
    return replace(date, time=time)


def _position(tags: Mapping[int, Any]) -> Position | None:
    def angle(tag: int, hemisphere: int) -> float:
        parts = tags[tag]
        return degrees(parts if isinstance(parts, tuple) else [parts], text_of(tags.get(hemisphere)))

    if text_of(tags.get(GPS.GPSStatus)) == "V":  # void: what follows is where the receiver last had a fix
        return None
    try:
        return position_of(angle(GPS.GPSLatitude, GPS.GPSLatitudeRef), angle(GPS.GPSLongitude, GPS.GPSLongitudeRef))
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None


def _wide(value: object) -> str:
    """Windows writes its own tags in UTF-16."""
    return tidy(value.decode("utf-16-le", errors="ignore")) if isinstance(value, bytes) else ""
