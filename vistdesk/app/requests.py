"""What can be asked of the models. A request is a value that can be sent to the worker, and knows how to run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from vistdesk.story.value import Story
from vistdesk.system.progress import Report

if TYPE_CHECKING:  # the window makes requests, and starts sooner without the pipeline
    from vistdesk.album.pick.meaning import Reader
    from vistdesk.app.engine import Engine

T = TypeVar("T")
Result_co = TypeVar("Result_co", covariant=True)


class Request(Protocol[Result_co]):
    """It and its result can be pickled."""

    def run(self, engine: "Engine", report: Report) -> Result_co: ...


@dataclass(frozen=True)
class UpdateStory:
    """Make what the story lacks or, unless `write`, only look at its photos and plan it."""

    story: Story
    copies: Path
    write: bool = True

    def run(self, engine: "Engine", report: Report) -> Story:
        return engine.update(self.story, self.copies, report, write=self.write, drafting=report)[0]


@dataclass(frozen=True)
class LookAtPhotos(Generic[T]):
    """Read photos for picking. It gives nothing if the model is missing and may not be downloaded."""

    read: "Reader[T]"
    files: Mapping[int, Path]
    download: bool = False

    def run(self, engine: "Engine", report: Report) -> dict[int, T]:
        return engine.look(self.read, self.files, report, download=self.download)
