"""What is known about a photo from its file."""

from dataclasses import dataclass, replace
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
    turns: int = 0
    """Quarter turns clockwise that the user gave it. The size counts them, and the display copy does not."""

    @property
    def copy(self) -> str:
        """The name of its display copy."""
        return f"{self.id}.jpg"

    def turned(self, quarters: int) -> "Photo":
        width, height = (self.height, self.width) if quarters % 2 else (self.width, self.height)
        return replace(self, width=width, height=height, turns=(self.turns + quarters) % 4)


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"
