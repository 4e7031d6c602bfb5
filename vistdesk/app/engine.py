"""Hold the models, and bring stories up to date with them. If a GPU's memory runs out, carry on on the CPU."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from vistdesk.album.pick.meaning import Reader
from vistdesk.app.sights import with_sights
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.library.relations.store import own_triples
from vistdesk.method import pipeline
from vistdesk.method.protocols import ImageTextModel, Models
from vistdesk.story.value import Story
from vistdesk.system.errors import is_out_of_memory
from vistdesk.system.progress import Progress, Report

log = logging.getLogger(__name__)

T = TypeVar("T")
Loader = Callable[[Lineup, Report, Callable[[], object]], Models]
ImageTextLoader = Callable[..., ImageTextModel | None]


class Engine:
    def __init__(
        self,
        lineup: Lineup,
        load: Loader,
        warn: Callable[[str], object],
        interrupt: Callable[[], object] = lambda: None,
        load_image_text: ImageTextLoader = lambda *_, **__: None,
    ) -> None:
        self._load_image_text = load_image_text
        self._lineup, self._load, self._warn, self._interrupt = lineup, load, warn, interrupt
        self._models: Models | None = None
        self._eyes: ImageTextModel | None = None
        """Held from picking until the story's models, which share it, are loaded."""

    @property
    def device(self) -> str:
        """Empty until the models are loaded."""
        return self._models.device if self._models else ""

    def load(self, report: Report) -> Models:
        self._models = self._models or self._load(self._lineup, report, self._interrupt)
        return self._models

    def look(
        self, read: Reader[T], files: Mapping[int, Path], report: Report, *, download: bool = False
    ) -> dict[int, T]:
        """Read photos for picking. It gives nothing if the model for that is missing and may not be downloaded."""
        lineup = self._lineup
        while files:
            try:
                self._eyes = self._eyes or self._load_image_text(lineup, report, self._interrupt, download=download)
                return read(files, self._eyes, report) if self._eyes else {}
            except RuntimeError as error:
                if lineup.device == "cpu" or not is_out_of_memory(error):
                    raise
            self._eyes, lineup = None, replace(lineup, device="cpu")
        return {}

    def update(
        self, story: Story, copies: Path, report: Report, *, write: bool = True, drafting: Report | None = None
    ) -> tuple[Story, dict[str, float]]:
        """Give the story, and the seconds of each stage. `drafting` hears each sentence's words as they come."""

        def keep(progress: Progress) -> None:
            nonlocal story
            story = progress.story or story
            report(progress)

        while True:
            try:
                started = time.perf_counter()
                self.load(report)  # a name for them here would keep a full card's models alive
                self._eyes = None
                loading = time.perf_counter() - started
                story = with_sights(story, copies, lambda: self._load_image_text(self._lineup, report, self._interrupt))
                naming = time.perf_counter() - started - loading
                story, stages = pipeline.run(
                    pipeline.update(
                        story, self.load(report), copies, write=write, relations=own_triples(), drafting=drafting
                    ),
                    keep,
                )
                return story, {"load": loading} | stages | {"see": stages.get("see", 0) + naming}
            except RuntimeError as error:
                if self._lineup.device == "cpu" or not is_out_of_memory(error):
                    raise
                log.warning("%s", str(error))
            self._models, self._eyes, self._lineup = None, None, replace(self._lineup, device="cpu")
            self._warn("The graphics card ran out of memory, so the story carries on, more slowly, on the processor.")
