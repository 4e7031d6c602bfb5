"""What is known about a photo from its file."""

import os
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal

MAX_MEGAPIXELS = 250
VIDEO_SUFFIXES = {
    ".3gp", ".avi", ".lrv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp", ".mp4", ".mpg", ".mts", ".webm", ".wmv",
}  # fmt: skip
_DAWN = timedelta(hours=4)


class UnreadableError(Exception):
    """A file is not a usable photo. The message is the reason."""


Box = tuple[float, float, float, float]
"""A part of a picture: its left, top, right and bottom, as shares of the width and the height."""
WHOLE: Box = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Crop:
    box: Box
    whole: tuple[int, int]
    """The size without the crop. Both are of the photo as the user turned it."""


@dataclass(frozen=True)
class Photo:
    id: str
    """A digest of its picture. It also names the display copy."""
    path: str
    """Where the original was, for people to read. Only printing opens it again."""
    width: int
    height: int
    taken: datetime | None = None
    """Local wall-clock time, with a UTC offset only if that is known."""
    position: tuple[float, float] | None = None
    place: str | None = None
    turns: int = 0
    """Quarter turns clockwise that the user gave it. The size counts them, and the display copy does not."""
    clock: bool = True
    """False if `taken` tells only the day. Its hour then serves for nothing but the order."""
    precision: Literal["day", "month", "year"] = "day"
    """Without a clock, how much of the date is known. The owner of a scan may have typed only "1966"."""
    camera: str = ""
    """Its make and model. Photos from one camera share a clock."""
    description: str = ""
    """A caption that the owner typed in another program."""
    people: tuple[str, ...] = ()
    """The names that the owner gave its faces in another program."""
    landmark: str = ""
    """The well-known sight that it shows. The user can change it."""
    crop: Crop | None = None
    """The size counts it, and the display copy does not."""
    brightened: bool = False

    @property
    def day(self) -> date | None:
        """The small hours belong to the evening before."""
        return self.taken and (self.taken - _DAWN if self.clock else self.taken).date()

    @property
    def when(self) -> str:
        """As much of its date as is known, as in "10 August 2024", "June 1971" or "1966"."""
        if not (day := self.day):
            return ""
        return {"day": f"{day.day} {day:%B %Y}", "month": f"{day:%B %Y}", "year": str(day.year)}[self.precision]

    @property
    def iso_date(self) -> str:
        """As much as is known, from "1966" to "2024-08-10T14:25:01+02:00"."""
        whole = self.taken.isoformat(timespec="seconds") if self.taken else ""
        return whole if self.clock else whole[: {"year": 4, "month": 7, "day": 10}[self.precision]]

    def since(self, earlier: "Photo") -> timedelta | None:
        """By the wall clocks, if both times are known."""
        if not (self.taken and earlier.taken and self.clock and earlier.clock):
            return None
        return self.taken.replace(tzinfo=None) - earlier.taken.replace(tzinfo=None)

    @property
    def copy(self) -> str:
        """The name of its display copy."""
        return f"{self.id}.jpg"

    def turned(self, quarters: int) -> "Photo":
        width, height = (self.height, self.width) if quarters % 2 else (self.width, self.height)
        crop = self.crop
        for _ in range(quarters % 4):
            crop = crop and Crop((1 - crop.box[3], crop.box[0], 1 - crop.box[1], crop.box[2]), crop.whole[::-1])
        return replace(self, width=width, height=height, turns=(self.turns + quarters) % 4, crop=crop)

    def cropped(self, box: Box) -> "Photo":
        """The box is of the whole photo, whatever crop it had."""
        whole = self.crop.whole if self.crop else (self.width, self.height)
        width, height = (max(round(side * (box[i + 2] - box[i])), 1) for i, side in enumerate(whole))
        return replace(self, width=width, height=height, crop=None if box == WHOLE else Crop(box, whole))


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


def is_video(file: Path) -> bool:
    return file.suffix.lower() in VIDEO_SUFFIXES


def readable_path(path: Path) -> str:
    """The path as valid Unicode, which a name in a legacy encoding is not."""
    return os.fsencode(path).decode(errors="replace")


def check_size(width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise UnreadableError(f"it is larger than {MAX_MEGAPIXELS} megapixels")
