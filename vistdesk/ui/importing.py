"""Bring photos in from a drop, the clipboard or a dialog, in the background."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vistdesk.album.gathering import Album, gather, require_photos, staging_folder, summary
from vistdesk.album.photo import Skipped
from vistdesk.album.pick.picks import FEW, Chosen, Selection, chosen, everything
from vistdesk.album.pick.propose import Picker, usual_count
from vistdesk.export.formats.archive import SUFFIX, read_archive
from vistdesk.story import edits
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report
from vistdesk.ui.picker.dialog import PickerDialog
from vistdesk.ui.state.background import Task
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.drops import files_in


class Importer(QObject):
    """Reads the files, has the user choose if they are many, copies the chosen, and hands them to the session."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__()
        self._session, self._window = session, window
        self.task = Task(self)

    def take(self, data: QMimeData, *, fresh: bool = False) -> None:
        if paths := files_in(data):
            self.add(paths, fresh=fresh)
        elif data.hasImage():
            read = partial(self._read_picture, QImage(data.imageData()))
            self.task.run(read, partial(self._hand_over, self._session.story_id, fresh))

    def add(self, paths: Sequence[Path], *, fresh: bool = False, by_time: bool = True) -> None:
        """Add to the story on screen or, if there is none or a `fresh` one is wanted, begin one.

        A file manager gives a drop's files in no order that the user meant, so they go `by_time`. A .vistdesk file
        becomes a story of its own.
        """
        for path in paths:
            if path.suffix.lower() == SUFFIX:
                self.task.run(partial(self._import, path), self._welcome)
        if not (paths := [path for path in paths if path.suffix.lower() != SUFFIX]):
            return
        story = None if fresh else self._session.story
        room = MAX_PHOTOS - (len(story.moments) if story else 0)
        if not room:
            self._session.warned.emit(f"This story has {MAX_PHOTOS} photos, the most that it can hold.")
            return
        then = partial(self._hand_over, self._session.story_id, fresh)
        self.task.run(partial(self._read, paths, by_time, room), partial(self._ask, then, room))

    def _import(self, path: Path, report: Report) -> int:
        report(Progress("import", 0, 0))
        with staging_folder() as copies:
            story = read_archive(path, copies)
            report(Progress("import", 0, 0))
            return self._session.library.add(story, copies)

    def _welcome(self, future: Future[int]) -> None:
        with self._session.explained():
            self._session.welcome(future.result())

    def _read(
        self, paths: Sequence[Path], by_time: bool, room: int, report: Report
    ) -> Chosen | tuple[Picker, list[int]]:
        album = gather(paths, report, by_time=by_time)
        require_photos(album.photos, album.skipped, paths)
        if len(album.photos) <= FEW:
            return self._copy(album, everything(album), report)
        picker = Picker(album)
        picks = picker.pick(None if room >= usual_count(album.photos) else room, report=report)
        require_photos(picks, picker.examined.skipped, paths)
        return picker, picks

    def _read_picture(self, picture: QImage, report: Report) -> Chosen:
        with staging_folder() as folder:
            if not picture.save(str(path := folder / "Pasted photo.png"), None, 90):
                raise VistdeskError("The picture could not be read. Save it as a file, and add that.")
            album = gather([path])
            return self._copy(album, everything(album), report)

    def _copy(self, album: Album, selection: Selection, report: Report) -> Chosen:
        self._session.library.expect(album.photos[i] for i in {*selection.picks, *selection.companions})
        found = chosen(album, selection, self._session.library.copies, report)
        require_photos(found.photos, found.skipped, [])
        return found

    def _ask(self, then: Callable[[Future[Any]], object], room: int, future: Future[Any]) -> None:
        if future.exception() or isinstance(future.result(), Chosen):
            then(future)
            return
        picker, picks = future.result()

        def copy() -> None:
            self.task.run(partial(self._copy, picker.examined, dialog.selection), then)

        skipped = picker.examined.skipped
        dialog = PickerDialog(
            self._window, picker, Selection(frozenset(picks)), room, summary(skipped) if skipped else ""
        )
        dialog.accepted.connect(copy)
        dialog.open()

    def _hand_over(self, story_id: int | None, fresh: bool, future: Future[Chosen]) -> None:
        session = self._session
        with session.explained():
            found = future.result()
            skipped = list(found.skipped)
            if story_id and not fresh:
                session.open(story_id)
            # Two drops in quick succession on the empty window make one story.
            if fresh or not session.story or (not story_id and session.story.is_begun):
                session.begin(found)
            else:
                have = {moment.photo.id for moment in session.story.moments}
                skipped += [Skipped(photo.path, "it is here already") for photo in found.photos if photo.id in have]
                session.edit("Add Photos", lambda story: edits.with_photos(story, found.photos, found.companions))
                session.select(found.photos[0].id, reveal=True)
            if skipped:
                session.warned.emit(f"Skipped {summary(skipped)}")
