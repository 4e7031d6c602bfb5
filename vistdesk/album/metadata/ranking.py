"""Decide whom to believe, where a photo's tags, sidecars and name disagree. A new source is added here."""

import re
from dataclasses import dataclass, field, replace
from datetime import timedelta, timezone
from pathlib import Path

from vistdesk.album.metadata.facts import REJECTED, TOP_RATING, Date, Facts
from vistdesk.album.metadata.names import folded, read_name
from vistdesk.album.metadata.sidecars import Sidecars

MAX_DESCRIPTION, MAX_NAME, MAX_PEOPLE = 2000, 60, 20
_DAY, _QUARTER, _SLACK = timedelta(days=1), timedelta(minutes=15), timedelta(minutes=1)
_FARTHEST_ZONE = timedelta(hours=14)
_BY_A_MACHINE = re.compile(
    r"(?i).*(digital (still )?(camera|image)|\bdsc\b|dcim|(created|processed) with|\w=\w|\{|\.jpe?g$).*|<[^<>]*>"
    r"|default|untitled|screenshot|image|picture|photo|exif_?jpeg.*|[\W\d_]*|[a-z]{2,5}[-_ ]?\d{4,}\S*"
    r"(?<! (19|20)\d\d)|(?-i:[a-z]{3}|[A-Z ]* CAMERA)"
)
"""What cameras and programs leave where a caption should be. Huawei's write their mode, such as "dav" or "cof"."""
_NOBODY = {"unknown", "unnamed", "ignored", "unconfirmed", "_unknown_", "face"}


@dataclass(frozen=True)
class Embedded:
    """The sources inside a photo's file."""

    exif: Facts = field(default_factory=Facts)
    xmp: Facts = field(default_factory=Facts)
    iptc: Facts = field(default_factory=Facts)


def facts_of(path: Path, inside: Embedded, sidecars: Sidecars) -> Facts:
    """What owners set comes first: in a sidecar, in Google Photos, in XMP, in IPTC. Then EXIF, then the name."""
    sidecar, takeout, name = sidecars.xmp(path), sidecars.takeout(path), read_name(path.stem)
    ranked = (sidecar, takeout, inside.xmp, inside.iptc, inside.exif, name)
    camera = inside.exif.camera
    unsaid = {folded(word) for word in (path.stem, path.name, camera, camera.partition(" ")[0])}
    descriptions = (
        text
        for source in ranked
        if folded(text := source.description) not in unsaid and not _BY_A_MACHINE.fullmatch(text)
    )
    people = (
        person
        for source in ranked
        for person in source.people
        if len(person) <= MAX_NAME and folded(person) not in _NOBODY
    )
    rating = next((source.rating for source in ranked if source.rating is not None), 0)
    return Facts(
        date=_date(sidecar, [takeout, inside.xmp, inside.iptc], inside.exif, name.date),
        position=next((source.position for source in ranked if source.position), None),
        description=next(descriptions, "")[:MAX_DESCRIPTION],
        people=tuple(dict.fromkeys(people))[:MAX_PEOPLE],
        rating=max(REJECTED, min(rating, TOP_RATING)),
        camera=camera[:MAX_NAME],
        screenshot=any(source.screenshot for source in ranked),
        trashed=takeout.trashed,
    )


def _date(sidecar: Facts, others: list[Facts], exif: Facts, named: Date | None) -> Date | None:
    stamps = [source.digitised for source in (exif, sidecar, *reversed(others)) if source.digitised]
    # Within a day of the camera's date, another is a copy of it, in some time zone.
    typed = [other.date for other in others if other.date and not (exif.date and _same_day(other.date, exif.date))]
    claims = [date for date in (*typed, exif.date) if date]
    # Programs copy a scanner's stamp from tag to tag. A date that differs from it is one that the owner set.
    claims.sort(key=lambda date: any(_same_day(date, stamp) for stamp in stamps[:1] if not stamp.universal))
    stamp = next((date for date in (*stamps, exif.changed) if date), None)
    stale = stamp and named and (stamp.universal or stamp.wall - named.wall > _DAY)
    dates = [date for date in (sidecar.date, *claims, *((named, stamp) if stale else (stamp, named))) if date]
    if not dates:
        return None
    best = next((date for date in dates[1:] if _is_closer(date, dates[0], date is exif.date)), dates[0])
    if best.precision == "time" and not best.time.tzinfo:
        for witness in (*(other.date for other in others), named):
            if witness and witness.universal and (offset := _offset(best, witness)) is not None:
                return replace(best, time=best.time.replace(tzinfo=timezone(offset)))
    return best


def _is_closer(date: Date, best: Date, by_the_camera: bool) -> bool:
    """Whether it is the same date with a time of day, by the local clock, or with the camera's offset."""
    if date.precision != "time" or date.universal:
        return False
    if best.universal:
        return _offset(date, best) is not None
    return best.allows(date) and (by_the_camera or best.precision == "day")


def _same_day(first: Date, second: Date) -> bool:
    return first.precision == second.precision == "time" and abs(first.wall - second.wall) < _DAY


def _offset(local: Date, universal: Date) -> timedelta | None:
    """The UTC offset at which both tell the same instant, if a time zone could have it."""
    gap = local.wall - universal.wall
    offset = round(gap / _QUARTER) * _QUARTER
    return offset if abs(gap - offset) <= _SLACK and abs(offset) <= _FARTHEST_ZONE else None
