"""Bring photos in from a drop, the clipboard or a dialog, in the background."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage

from vistdesk.album.gathering import Album, gather, require_photos, staging_folder, summary
from vistdesk.album.photo import Skipped
from vistdesk.errors import VistdeskError
from vistdesk.story import edits
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.ui.background import Background
from vistdesk.ui.session import Session


def files_in(data: QMimeData | None) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []


def has_photos(data: QMimeData | None) -> bool:
    return bool(files_in(data) or (data and data.hasImage()))


class Importer(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._jobs = 0
        self._files = Background(self)

    @property
    def busy(self) -> bool:
        return self._jobs > 0

    def take(self, data: QMimeData, *, fresh: bool = False) -> None:
        if paths := files_in(data):
            self.add(paths, fresh=fresh)
        elif data.hasImage():
            self._run(partial(self._read_picture, QImage(data.imageData())), fresh)

    def add(self, paths: Sequence[Path], *, fresh: bool = False) -> None:
        """Add to the story on screen or, if there is none or a `fresh` one is wanted, begin one."""
        self._run(partial(self._read, paths), fresh)

    def close(self) -> None:
        self._files.close(finish=False)

    def _run(self, read: Callable[[], Album], fresh: bool) -> None:
        self._jobs += 1
        self._files.run(read, partial(self._added, self._session.story_id, fresh))
        self.changed.emit()

    def _read(self, paths: Sequence[Path]) -> Album:
        return require_photos(gather(paths, self._session.library.copies, MAX_PHOTOS), paths)

    def _read_picture(self, picture: QImage) -> Album:
        with staging_folder() as folder:
            if not picture.save(str(path := folder / "Pasted photo.png"), None, 90):
                raise VistdeskError("The picture could not be read. Save it as a file, and add that.")
            return self._read([path])

    def _added(self, story_id: int | None, fresh: bool, future: Future[Album]) -> None:
        session = self._session
        self._jobs -= 1
        with session.explained():
            album = future.result()
            skipped = list(album.skipped)
            if story_id and not fresh:
                session.open(story_id)
            # Two drops in quick succession on the empty window make one story.
            if fresh or not session.story or (not story_id and session.story.is_begun):
                session.begin(album.photos)
            else:
                have = {photo.id for photo in session.story.photos}
                skipped += [Skipped(photo.path, "it is here already") for photo in album.photos if photo.id in have]
                session.edit("Add Photos", lambda story: edits.with_photos(story, album.photos))
                session.select(album.photos[0].id, reveal=True)
            if skipped:
                session.warned.emit(f"Skipped {summary(skipped)}")
        self.changed.emit()
