"""What an export is asked for, and what it gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vistdesk.story.value import Story

Paper = Literal["a4", "letter", "square", "landscape"]
ThemeName = Literal["classic", "modern", "evening"]
Shape = Literal["landscape", "portrait", "square"]

PAPER_SIZES: dict[Paper, tuple[float, float]] = {
    "a4": (210, 297),
    "letter": (215.9, 279.4),
    "square": (210, 210),
    "landscape": (297, 210),
}
"""In millimetres."""


@dataclass(frozen=True)
class Job:
    story: Story
    copies: Path
    target: Path
    story_id: int | None = None
    paper: Paper = "a4"
    theme: ThemeName = "classic"
    for_print: bool = False
    """Whether a book has bleed, and takes the originals."""
    collage: bool = False
    """Whether a .jpg is one picture, in place of a card for each photo."""
    shape: Shape = "landscape"
    narration: bool = True
    music: Path | None = None
    everything: bool = False
    """Whether a .vistdesk or .json file also holds what is private."""


@dataclass(frozen=True)
class Caution:
    """What the user should know before they send the file."""

    kind: Literal["private", "font", "coarse", "leftover"]
    text: str


@dataclass(frozen=True)
class Exported:
    target: Path
    files: list[Path]
    """With the target last."""
    cautions: list[Caution]

    @property
    def whereabouts(self) -> str:
        return f"{self.target}, with {len(self.files) - 1} more beside it" if len(self.files) > 1 else str(self.target)
