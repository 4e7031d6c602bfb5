"""What the stages ask of a writer, be it the small one or a large model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from vistdesk.method.write.prompts import Beat, Brief, Draft, Matter, Told


@dataclass(frozen=True)
class Want:
    """One sentence that is to be written."""

    seed: int = 0
    banned: tuple[str, ...] = ()
    """Ideas that it must not tell."""
    refused: tuple[str, ...] = ()
    """Earlier sentences in its place, which the user sent back."""
    seen: str = ""
    """All that the models saw in its photo, or in those on both sides."""
    denies: Callable[[str], bool] = lambda word: False
    """Whether the photo speaks against a word."""
    hear: Callable[[str], object] | None = None
    """A writer that can may tell it a draft as it grows."""


@dataclass(frozen=True)
class Line:
    beat: Beat
    text: str
    """As it stands, if it is not wanted."""
    want: Want | None = None


class Writer(Protocol):
    """Drafts come best first, and are the same for the same seed."""

    def forget(self) -> None:
        """Drop what was computed for earlier requests, whose rounding could tip a later choice."""

    def ideas(self, brief: Brief, numbers: Sequence[int]) -> Sequence[tuple[Sequence[str], Sequence[str]]]:
        """For each of these photos, what may have led to it and what may have followed."""

    def sentences(
        self, brief: Brief, lines: Sequence[Line], pictures: Callable[[], Sequence[Image]]
    ) -> Iterator[Sequence[Draft]]:
        """Drafts for each line that is wanted, in order. A writer that can see may ask for the chapter's pictures."""

    def bridges(
        self, brief: Brief, told: Told, gaps: Sequence[tuple[Matter, Want]], others: Sequence[str]
    ) -> Sequence[Sequence[Draft]]:
        """`others` are the bridges that stand."""

    def titles(self, brief: Brief, told: Told, seed: int) -> Sequence[Draft]: ...
