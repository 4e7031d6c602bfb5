"""The state behind the window: the story on screen, and what is being done to it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from vistdesk.album.gathering import Album, gather, require_photos, summary, too_many
from vistdesk.album.photo import Photo, Skipped
from vistdesk.errors import VistdeskError
from vistdesk.export.formats import export
from vistdesk.library.store import Library
from vistdesk.progress import Progress
from vistdesk.story.stretch import stretched
from vistdesk.story.value import MAX_PHOTOS, Settings, Story, new_story, retold, tidied
from vistdesk.ui.background import Background
from vistdesk.worker.client import Worker
from vistdesk.worker.messages import Failed, Finished, Working

_POLL_MILLISECONDS = 40


class Session(QObject):
    changed = Signal()
    library_changed = Signal()
    warned = Signal(str)
    noted = Signal(str)

    def __init__(self, library: Library, worker: Worker, staging: Path) -> None:
        super().__init__()
        self.library = library
        self._worker, self._staging = worker, staging
        self._story: Story | None = None
        self._imports = 0
        self.story_id: int | None = None
        self.copies = staging
        """The folder with the display copies of the story on screen."""
        self.progress: Progress | None = None
        """Set while the worker has a job. The story before the job is kept, for Cancel to go back to."""
        self._files = Background(self)
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def story(self) -> Story | None:
        return self.progress.story if self.progress else self._story

    @property
    def importing(self) -> bool:
        return self._imports > 0

    def start_new(self) -> None:
        self._show(None, None, self._staging)

    def open(self, story_id: int) -> None:
        with self.explained():
            self._show(self.library.get(story_id), story_id, self.library.copies)

    def add_photos(self, paths: Sequence[Path]) -> None:
        """Add to the photos on screen or, if those have their story, begin another."""
        self._imports += 1
        self._files.run(lambda: require_photos(gather(paths, self._staging, MAX_PHOTOS), paths), self._added)
        self.changed.emit()

    def remove_photo(self, photo: Photo) -> None:
        rest = [other for other in self._draft_photos() if other != photo]
        self._show(new_story(rest) if rest else None, None, self._staging)

    def generate(self, settings: Settings) -> None:
        """Tell the story. One that is told already stays in the library, and another is told beside it."""
        if not self._story:
            return
        with self.explained():
            settings = replace(tidied(settings), seed=self._story.settings.seed)
            if self._story.is_told and settings == self._story.settings:
                settings = replace(settings, seed=settings.seed + 1)
            draft = retold(self._story, settings)
            self._worker.submit(draft, self.copies)
            self.progress = Progress("load", story=draft)
            self._timer.start()
            self.changed.emit()

    def cancel(self) -> None:
        self._show(self._story, self.story_id, self.copies)

    def set_length(self, length: int) -> None:
        if self._story and not self.progress:
            self._story = stretched(self._story, length)
            if self.story_id:
                with self.explained("The new length was not saved. "):
                    self.library.replace(self.story_id, self._story)
            self.changed.emit()

    def export(self, target: Path) -> None:
        def done(future: Future[None]) -> None:
            with self.explained():
                future.result()
                self.noted.emit(f"Exported to {target}")

        if self._story:
            self._files.run(partial(export, self._story, self.copies, target), done)

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._files.close()

    @contextmanager
    def explained(self, consequence: str = "") -> Iterator[None]:
        """Show the user an error that they can mend."""
        try:
            yield
        except VistdeskError as error:
            self.warned.emit(f"{consequence}{error}")

    def _draft_photos(self) -> list[Photo]:
        return [moment.photo for moment in self._story.moments] if self._story and not self._story.is_told else []

    def _added(self, future: Future[Album]) -> None:
        self._imports -= 1
        with self.explained():
            album = future.result()
            photos = {photo.id: photo for photo in self._draft_photos()}
            again = [Skipped(photo.path, "it is here already") for photo in album.photos if photo.id in photos]
            photos |= {photo.id: photo for photo in album.photos if photo.id not in photos}
            if len(photos) > MAX_PHOTOS:
                raise too_many(album.photos[-1].path, MAX_PHOTOS)
            self._show(new_story(photos.values(), skipped=album.skipped), None, self._staging)
            if skipped := [*album.skipped, *again]:
                self.warned.emit(f"Skipped {summary(skipped)}")
        self.changed.emit()

    def _poll(self) -> None:
        for answer in self._worker.poll():
            match answer:
                case Working(progress=progress):
                    self.progress = replace(progress, story=progress.story or self.story)
                    self.changed.emit()
                case Failed(message=message):
                    self.cancel()
                    self.warned.emit(message)
                case Finished(story=story, device=device):
                    self._keep(story, device)

    def _keep(self, story: Story, device: str) -> None:
        story_id = None
        with self.explained("This story is not saved, so export it before you leave it. "):
            story_id = self.library.add(story, self.copies)
            self.noted.emit(f"Saved. Written on {device}.")
        self._show(story, story_id, self.library.copies if story_id else self.copies)
        self.library_changed.emit()

    def _show(self, story: Story | None, story_id: int | None, copies: Path) -> None:
        if self._worker.busy:
            self._worker.cancel()
        self._timer.stop()
        self._story, self.story_id, self.copies, self.progress = story, story_id, copies, None
        self.changed.emit()
