"""What is known about a photo from its file."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Photo:
    id: str
    """A digest of the file's bytes. It also names the display copy."""
    path: str
    """Where the original was, for people to read. A story never opens it again."""
    width: int
    height: int
    taken: datetime | None = None
    """Local wall-clock time, with a UTC offset only if the file gives one."""
    position: tuple[float, float] | None = None
    place: str | None = None


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"
