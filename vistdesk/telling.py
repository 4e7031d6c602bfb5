"""Tell stories in this process, with a progress bar on standard error."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from pathlib import Path

from tqdm import tqdm

from vistdesk.album.cards import card, read_captions
from vistdesk.app.photos import PhotoOptions, select
from vistdesk.engine import Engine, Report
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.progress import Progress
from vistdesk.story.graph import DEFAULT_WEIGHTS, Weights
from vistdesk.story.limits import MAX_PHOTOS, checked
from vistdesk.story.stretch import stretched
from vistdesk.story.value import Moment, Settings, Story, Text, new_story
from vistdesk.system.errors import VistdeskError


def captioned_story(captions: Mapping[str, str], copies: Path, settings: Settings, title: str = "") -> Story:
    """A story with a card in place of each photo. The keys say where each caption came from."""
    if len(captions) > MAX_PHOTOS:
        raise VistdeskError(f"{list(captions)[MAX_PHOTOS]}: a story holds at most {MAX_PHOTOS} captions.")
    moments = []
    for number, (source, typed) in enumerate(captions.items()):
        try:
            caption = checked("caption", typed)
        except VistdeskError as error:
            raise VistdeskError(f"{source}: {error}") from error
        moments.append(Moment(card(caption, number, source, copies), caption=Text(edited=caption)))
    story = new_story([moment.photo for moment in moments], settings, title)
    return reduce(Story.with_moment, moments, story)


def warn(message: str) -> None:
    tqdm.write(message, sys.stderr)


@contextmanager
def reported() -> Iterator[Report]:
    on_terminal, shown = sys.stderr.isatty(), None
    with tqdm(total=100, bar_format="{percentage:3.0f}%|{bar:24}| {desc}", leave=False, disable=not on_terminal) as bar:

        def report(progress: Progress) -> None:
            nonlocal shown
            if on_terminal:
                bar.n = progress.percent
                bar.set_description_str(progress.label)
            elif shown != (step := (progress.stage, progress.percent // 10)):  # a log gets a line now and then
                shown = step
                print(f"{progress.percent:3}% {progress.label}", file=sys.stderr, flush=True)

        yield report


class Teller:
    """Loads the models for the first story that gets past `prepare`, and keeps them for the rest."""

    def __init__(
        self,
        lineup: Lineup,
        settings: Settings,
        title: str = "",
        length: int | None = None,
        weights: Weights = DEFAULT_WEIGHTS,
    ) -> None:
        self.engine = Engine(lineup, load_models, warn)
        self._settings, self._title, self._length, self._weights = settings, title, length, weights
        self._reading = 0.0

    def prepare(self, paths: Sequence[Path], copies: Path, options: PhotoOptions | None = None) -> Story:
        """Read the photos and check the request, so that bad input is refused before any model loads."""
        started = time.perf_counter()
        album = select(paths, options or PhotoOptions(), copies)
        self._reading = time.perf_counter() - started
        return stretched(
            new_story(album.photos, self._settings, self._title, album.skipped, album.companions), self._length
        )

    def prepare_captions(self, paths: Sequence[Path], copies: Path) -> Story:
        """As `prepare`, from text files of captions."""
        started = time.perf_counter()
        captions = {place: caption for path in paths for place, caption in read_captions(path).items()}
        story = captioned_story(captions, copies, self._settings, self._title)
        self._reading = time.perf_counter() - started
        return stretched(story, self._length)

    def tell(self, draft: Story, copies: Path) -> tuple[Story, dict[str, float]]:
        """Give the story, and the seconds of each stage."""
        with reported() as report:
            story, stages = self.engine.update(replace(draft, weights=self._weights), copies, report)
        timings = {"load": 0.0, "read": self._reading} | stages
        return story, {stage: round(seconds, 3) for stage, seconds in timings.items()}
