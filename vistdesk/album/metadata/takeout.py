"""Read the JSON that Google Takeout puts beside each photo."""

from contextlib import suppress

import msgspec

from vistdesk.album.metadata.facts import TOP_RATING, Date, Facts, instant, position_of, tidy


class _Time(msgspec.Struct):
    timestamp: float = 0


class _Place(msgspec.Struct):
    latitude: float = 0
    longitude: float = 0


class _Person(msgspec.Struct):
    name: str = ""


class _Record(msgspec.Struct, rename="camel"):
    photo_taken_time: _Time | None = None
    creation_time: _Time | None = None
    """Of the upload."""
    geo_data: _Place | None = None
    geo_data_exif: _Place | None = None
    description: str | None = None
    people: list[_Person] | None = None
    favorited: bool = False
    trashed: bool = False


def read_takeout(content: bytes) -> Facts:
    """Any other JSON says nothing."""
    record = _Record()
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        record = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_Record, strict=False)
    if not (record.photo_taken_time or record.creation_time or record.trashed):
        return Facts()
    taken, uploaded = _date(record.photo_taken_time), _date(record.creation_time)
    places = (position_of(p.latitude, p.longitude) for p in (record.geo_data, record.geo_data_exif) if p)
    return Facts(
        date=None if taken == uploaded else taken,  # Google dates a photo that has no date by its upload
        digitised=taken,
        position=next(filter(None, places), None),
        description=tidy(record.description or ""),
        people=tuple(filter(None, (tidy(person.name) for person in record.people or ()))),
        rating=TOP_RATING if record.favorited else None,
        trashed=record.trashed,
    )


def _date(time: _Time | None) -> Date | None:
    return instant(time.timestamp) if time else None
