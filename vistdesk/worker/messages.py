"""What passes between the window and the worker. Each answer names the revision that it was made for."""

from dataclasses import dataclass
from pathlib import Path

from vistdesk.progress import Progress
from vistdesk.story.value import Story


@dataclass(frozen=True)
class Job:
    """Bring this story up to date, dropping any earlier job."""

    revision: int
    story: Story
    copies: Path


@dataclass(frozen=True)
class Working:
    revision: int
    progress: Progress


@dataclass(frozen=True)
class Finished:
    revision: int
    story: Story
    device: str


@dataclass(frozen=True)
class Failed:
    revision: int
    message: str


Answer = Working | Finished | Failed
