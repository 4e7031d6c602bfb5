"""How far long work has come, and who hears of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from vistdesk.story.value import Story

Stage = Literal[
    "wait", "find", "read", "choose", "copy", "import", "backup", "restore",
    "download", "load", "see", "infer", "plan", "write", "bridge", "title",
    "layout", "speak", "film", "export",
]  # fmt: skip

# What each stage is called, and about where it starts and ends in the time of the work that it is part of.
_STAGES: dict[Stage, tuple[str, float, float]] = {
    "wait": ("Getting ready", 0.0, 0.0),
    "find": ("Finding the photos", 0.0, 0.0),
    "read": ("Reading the photos", 0.0, 1.0),
    "choose": ("Choosing the photos", 0.0, 1.0),
    "copy": ("Bringing the photos in", 0.0, 1.0),
    "import": ("Importing the story", 0.0, 0.0),
    "backup": ("Backing up the library", 0.0, 1.0),
    "restore": ("Restoring the library", 0.0, 0.0),
    "download": ("Downloading the models", 0.0, 1.0),
    "load": ("Loading the models", 0.0, 0.0),
    "see": ("Looking at the photos", 0.0, 0.33),
    "infer": ("Thinking about each moment", 0.33, 0.44),
    "plan": ("Planning the story", 0.44, 0.46),
    "write": ("Writing", 0.46, 0.8),
    "bridge": ("Linking the moments", 0.8, 0.98),
    "title": ("Finding a title", 0.98, 1.0),
    "layout": ("Laying out the photos", 0.0, 0.3),
    "speak": ("Reading the story aloud", 0.3, 0.4),
    "film": ("Making the film", 0.4, 1.0),
    "export": ("Exporting", 0.3, 1.0),
}


@dataclass(frozen=True)
class Progress:
    """Work that is about to start: `done` of its stage's `total` steps (or megabytes) lie behind it.

    A total of 0 is unknown.
    """

    stage: Stage
    done: int = 0
    total: int = 1
    story: "Story | None" = None
    """All that has been made so far."""
    words: str = ""
    """How the sentence in hand begins, in a draft that may not be the one chosen."""

    @property
    def label(self) -> str:
        name = _STAGES[self.stage][0]
        if self.stage == "download" and self.total:
            return f"{name}, once only ({self.done:,} of {self.total:,} MB)"
        return f"{name} ({self.done + 1:,} of {self.total:,})" if self.total > 1 else name

    @property
    def percent(self) -> int:
        _, start, end = _STAGES[self.stage]
        return round(100 * (start + (end - start) * self.done / (self.total or 1)))


Report = Callable[[Progress], object]
"""Hears of each step before it is taken, and cancels the work by raising."""


def unreported(progress: Progress) -> None:
    pass
