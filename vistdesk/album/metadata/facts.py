"""What one source says of a photo, in the form that all sources share."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

Position = tuple[float, float]
Precision = Literal["time", "day", "month", "year"]
REJECTED, TOP_RATING = -1, 5

_FIRST_PHOTOGRAPH = 1826
_UNSET_CLOCKS = ((1970, 1, 1), (1980, 1, 1), (1904, 1, 1))
_PRECISIONS: dict[int, Precision] = {1: "year", 2: "month", 3: "day", 5: "time", 6: "time"}
_DATE = re.compile(r"\s*(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)(?:[T ]+(\d\d?):?(\d\d)(?::?(\d\d))?)?)?)?", re.ASCII)


@dataclass(frozen=True)
class Date:
    time: datetime
    """Without a time of day, the last second of its first day, so that it follows that day's other photos."""
    precision: Precision = "time"
    universal: bool = False
    """Whether it is in UTC, and so does not say what the clocks showed where the photo was taken."""

    @property
    def wall(self) -> datetime:
        return self.time.replace(tzinfo=None)

    def allows(self, other: "Date") -> bool:
        """Whether the other is this date, told as closely or more so."""
        fields = {"year": 1, "month": 2, "day": 3, "time": 5}[self.precision]
        return self.time.timetuple()[:fields] == other.time.timetuple()[:fields]


@dataclass(frozen=True)
class Facts:
    date: Date | None = None
    """When the photo was taken."""
    digitised: Date | None = None
    """When it became a file: for a scan, decades later."""
    changed: Date | None = None
    position: Position | None = None
    description: str = ""
    people: tuple[str, ...] = ()
    rating: int | None = None
    """Stars, or REJECTED."""
    camera: str = ""
    screenshot: bool = False
    trashed: bool = False


def date_of(numbers: Sequence[str | int]) -> Date | None:
    """From a year and what is known after it. None unless a photo could have been taken then."""
    try:
        known = [int(number) for number in numbers]
        if len(known) < 3 or not known[2]:  # IPTC writes an unknown day or month as 00
            known = known[: 2 if known[1:] and known[1] else 1]
        precision = _PRECISIONS[len(known)]
        if precision == "time":
            year, month, day, hour, minute, second = [*known, 0][:6]
        else:
            (year, month, day), (hour, minute, second) = [*known, 1, 1][:3], (23, 59, 59)
        time = datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError, KeyError):
        return None
    unset = precision == "time" and (year, month, day) in _UNSET_CLOCKS
    return Date(time, precision) if _FIRST_PHOTOGRAPH <= year <= datetime.now().year + 1 and not unset else None


def date_in(text: str) -> Date | None:
    """As EXIF, IPTC or XMP write one. An offset is left out: editors write their own computer's."""
    found = _DATE.match(text)
    return date_of([number for number in found.groups() if number]) if found else None


def instant(seconds: float) -> Date | None:
    """From seconds since 1970."""
    try:
        time = datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)
    except (ValueError, OverflowError):
        return None
    return Date(time, universal=True) if date_of(time.timetuple()[:6]) else None


def position_of(latitude: float, longitude: float) -> Position | None:
    """Cameras without a fix write 0, 0."""
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    return (round(latitude, 6), round(longitude, 6)) if on_earth and (latitude or longitude) else None


def degrees(parts: Iterable[float], hemisphere: str) -> float:
    """From degrees, minutes and seconds. Some cameras write the last two as 0/0 when they are not needed."""
    whole, *fractions = map(float, parts)
    size = abs(whole) + math.fsum(part / 60**i for i, part in enumerate(fractions, 1) if not math.isnan(part))
    return -size if whole < 0 or hemisphere[:1].upper() in ("S", "W") else size


def text_of(value: object) -> str:
    """On one line. Tags that should be ASCII hold UTF-8 or Windows-1252, which Pillow hands over as Latin-1."""
    if isinstance(value, str) and max(value, default="") <= "\xff":
        value = value.encode("latin-1")
    if isinstance(value, bytes):
        try:
            value = value.decode()
        except UnicodeDecodeError:
            value = bytes(value).decode("cp1252", errors="ignore")  # type: ignore[arg-type]
    return tidy(value.partition("\0")[0]) if isinstance(value, str) else ""


def tidy(text: str) -> str:
    visible = (letter for letter in " ".join(text.split()) if unicodedata.category(letter) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", "".join(visible))
