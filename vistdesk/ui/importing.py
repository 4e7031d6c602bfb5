"""Bring photos in from a drop, the clipboard or a dialog, in the background."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vistdesk.album.gathering import Album, copied, gather, is_collection, require_photos, staging_folder, summary
from vistdesk.album.originals import recognised
from vistdesk.album.photo import Skipped
from vistdesk.album.pick.events import Event, events_in, is_a_roll
from vistdesk.album.pick.picks import FEW, Chosen, Selection, chosen, everything
from vistdesk.album.pick.propose import Picker, usual_count
from vistdesk.export.formats.archive import SUFFIX, read_archive
from vistdesk.story import edits
from vistdesk.story.limits import MAX_PHOTOS
from vistdesk.story.value import Picking, Story
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report
from vistdesk.ui.dialogs import standard
from vistdesk.ui.picker.clock import ClockDialog
from vistdesk.ui.picker.dialog import PickerDialog
from vistdesk.ui.picker.events import EventsDialog
from vistdesk.ui.picker.memory import album_paths, as_in_story, picking_of, selection_of
from vistdesk.ui.state.background import Task
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.drops import files_in

_FULL = f"This story has {MAX_PHOTOS} photos, the most that it can hold."
_Proposal = Chosen | tuple[Picker, list[int]]
"""Few photos are taken as they are."""


@dataclass(frozen=True)
class _Roll:
    album: Album
    events: list[Event]


class Importer(QObject):
    """Reads the files, has the user choose if they are many, copies the chosen, and hands them to the session."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__()
        self._session, self._window = session, window
        self.task = Task(self)
        self._roll: tuple[_Roll, Sequence[Path]] | None = None

    def take(self, data: QMimeData, *, fresh: bool = False) -> None:
        if paths := files_in(data):
            self.add(paths, fresh=fresh)
        elif data.hasImage():
            read = partial(self._read_picture, QImage(data.imageData()), None if fresh else self._session.story)
            self.task.run(read, partial(self._hand_over, self._session.story_id, fresh, Picking()))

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
            self._session.warned.emit(_FULL)
            return
        then = partial(self._hand_over, self._session.story_id, fresh)
        self.task.run(partial(self._read, paths, by_time, story, room), partial(self._ask, then, paths, room))

    def choose_again(self, paths: Sequence[Path] = ()) -> None:
        """Open the picker on the story's album, as it was left. If that is not where it was, ask where it is."""
        story, story_id = self._session.story, self._session.story_id
        if not (story and story_id):
            return
        if paths := paths or album_paths(story):
            self.task.run(partial(self._reread, paths, story), partial(self._ask_again, story_id, paths))
        else:
            self._session.warned.emit("This story’s album is not where it was. Choose the folder that has its photos.")
            standard.ask_for_folder(self._window, self.choose_again, None)

    def _import(self, path: Path, report: Report) -> int:
        report(Progress("import", 0, 0))
        with staging_folder() as copies:
            story = read_archive(path, copies)
            report(Progress("import", 0, 0))
            return self._session.library.add(story, copies)

    def _welcome(self, future: Future[int]) -> None:
        with self._session.explained():
            self._session.welcome(future.result())

    def _gather(self, paths: Sequence[Path], by_time: bool, story: Story | None, report: Report) -> Album:
        album = gather(paths, report, by_time=by_time)
        return recognised(album, story.photos, self._session.library.copies, report) if story else album

    def _read(
        self, paths: Sequence[Path], by_time: bool, story: Story | None, room: int, report: Report
    ) -> _Roll | _Proposal:
        album = self._gather(paths, by_time, story, report)
        require_photos(album.photos, album.skipped, paths)
        if len(album.photos) > FEW and any(map(is_collection, paths)) and is_a_roll(events := events_in(album)):
            return _Roll(album, events)
        return self._propose(album, paths, room, report)

    def _propose(self, album: Album, paths: Sequence[Path], room: int, report: Report) -> _Proposal:
        if len(album.photos) <= FEW:
            return self._copy(album, everything(album), report)
        picker = Picker(album)
        picks = picker.pick(None if room >= usual_count(album.photos) else room, report=report)
        require_photos(picks, picker.examined.skipped, paths)
        return picker, picks

    def _reread(self, paths: Sequence[Path], story: Story, report: Report) -> tuple[Picker, Selection]:
        album = self._gather(paths, True, story, report)
        require_photos(album.photos, album.skipped, paths)
        album = as_in_story(album, story)
        picker, selection = Picker(album), selection_of(story, album)
        if not selection.picks:
            selection = selection.proposed(picker.pick(1, report=report))
            require_photos(selection.picks, picker.examined.skipped, paths)
        return picker, selection

    def _read_picture(self, picture: QImage, story: Story | None, report: Report) -> Chosen:
        with staging_folder() as folder:
            if not picture.save(str(path := folder / "Pasted photo.png"), None, 90):
                raise VistdeskError("The picture could not be read. Save it as a file, and add that.")
            album = self._gather([path], False, story, report)
            return self._copy(album, everything(album), report)

    def _copy(self, album: Album, selection: Selection, report: Report) -> Chosen:
        """A copy that the story on screen has stays as it is, whatever has become of its file."""
        library, story = self._session.library, self._session.story
        have = {photo.id for photo in story.photos if (library.copies / photo.copy).exists()} if story else set()
        selected = [album.photos[place] for place in sorted(selection.shown)]
        library.expect(selected)
        new = [photo for photo in selected if photo.id not in have]
        found = chosen(replace(album, skipped=copied(album.only(new), library.copies, report).skipped), selection)
        require_photos(found.photos, found.skipped, [])
        return found

    def _ask(self, then: Callable[..., object], paths: Sequence[Path], room: int, future: Future[Any]) -> None:
        if future.exception() or isinstance(future.result(), Chosen):
            then(Picking(), future)
        elif isinstance(roll := future.result(), _Roll):
            self._roll = roll, paths
            self.show_events(partial(self._offer, then, paths, room))
        else:
            picker, picks = future.result()
            self._open_picker(picker, Selection(frozenset(picks)), paths, room, then, proposed=True)

    def _offer(self, then: Callable[..., object], paths: Sequence[Path], room: int, album: Album) -> None:
        self.task.run(partial(self._propose, album, paths, room), partial(self._ask, then, paths, room))

    @property
    def has_events(self) -> bool:
        return self._roll is not None

    def show_events(self, tell_all: Callable[[Album], object] | None = None) -> None:
        """List those of the camera roll that was last dropped. Each begins a story of its own."""
        if not self._roll:
            return
        roll, paths = self._roll

        def tell(album: Album) -> None:
            if album is roll.album and tell_all:
                tell_all(album)
                return
            # The picker opens again on the event's own files, if they are not in a ZIP.
            files = [Path(photo.path) for photo in album.photos]
            own = files if files[0].exists() and album is not roll.album else paths
            self._offer(partial(self._hand_over, None, True), own, MAX_PHOTOS, album)

        dialog = EventsDialog(self._window, roll.album, roll.events)
        dialog.chosen.connect(tell)
        dialog.open()

    def _ask_again(self, story_id: int, paths: Sequence[Path], future: Future[tuple[Picker, Selection]]) -> None:
        def apply(picking: Picking, future: Future[Chosen]) -> None:
            with session.explained():
                found = future.result()
                session.open(story_id)
                session.edit("Choose Photos", lambda story: replace(edits.repicked(story, found, ids), picking=picking))

        session = self._session
        with session.explained():
            picker, selection = future.result()
            if session.story and session.story_id == story_id:
                ids = {photo.id for photo in picker.album.photos}
                room = MAX_PHOTOS - sum(moment.photo.id not in ids for moment in session.story.moments)
                if not room:
                    raise VistdeskError(_FULL)
                self._open_picker(picker, selection, paths, room, apply)

    def _open_picker(
        self,
        picker: Picker,
        selection: Selection,
        paths: Sequence[Path],
        room: int,
        then: Callable[..., object],
        *,
        proposed: bool = False,
    ) -> None:
        def shift(clock: ClockDialog) -> None:
            album = picker.album.shifted(clock.camera.currentText(), clock.shift)
            dialog.reject()
            self._offer(then, paths, room, album)

        def ask_for_shift() -> None:
            clock = ClockDialog(dialog, picker.album)
            clock.accepted.connect(partial(shift, clock))
            clock.open()

        def copy() -> None:
            album, selection = dialog.turned_album, dialog.selection
            self.task.run(partial(self._copy, album, selection), partial(then, picking_of(paths, album, selection)))

        dialog = PickerDialog(self._window, picker, selection, room, self._session.jobs, proposed=proposed)
        dialog.clock.clicked.connect(ask_for_shift)
        dialog.accepted.connect(copy)
        dialog.open()

    def _hand_over(self, story_id: int | None, fresh: bool, picking: Picking, future: Future[Chosen]) -> None:
        session = self._session
        with session.explained():
            found = future.result()
            skipped = list(found.skipped)
            if story_id and not fresh:
                session.open(story_id)
            # Two drops in quick succession on the empty window make one story.
            if fresh or not session.story or (not story_id and session.story.is_begun):
                session.begin(found, picking)
            else:
                have = {moment.photo.id for moment in session.story.moments}
                skipped += [Skipped(photo.path, "it is here already") for photo in found.photos if photo.id in have]
                session.edit("Add Photos", lambda story: edits.with_photos(story, found.photos, found.companions))
                session.select(found.photos[0].id, reveal=True)
            if skipped:
                session.warned.emit(f"Skipped {summary(skipped)}")
