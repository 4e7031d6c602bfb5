"""What an export is asked for, and what it gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vistdesk.story.value import Story

Paper = Literal["a4", "letter"]
Files = dict[Path, bytes]
"""What is to be written, with the file that the user named last."""


@dataclass(frozen=True)
class Job:
    story: Story
    copies: Path
    target: Path
    story_id: int | None = None
    paper: Paper = "a4"
