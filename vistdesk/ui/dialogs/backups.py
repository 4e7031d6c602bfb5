"""Back the library up and restore it, from the File menu or when it cannot be opened."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from vistdesk.album.photo import readable_path
from vistdesk.library import backups
from vistdesk.library.backups import SUFFIX, Contents
from vistdesk.library.database import UnusableError
from vistdesk.library.store import Library
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import library_folder
from vistdesk.system.progress import Progress, Report
from vistdesk.ui.dialogs.standard import ALL_FILES, ask_to_open, ask_to_save, file_dialog, message_box
from vistdesk.ui.state.background import Task
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.notices import Activity
from vistdesk.ui.widgets.theme import column


class Backups(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session

    def back_up(self) -> None:
        dialog = file_dialog(self._window, "Back Up Library", f"Backups (*{SUFFIX})")
        ask_to_save(dialog, f"Stories {date.today()}", SUFFIX, self._back_up)

    def restore(self) -> None:
        ask_to_open(_restore_dialog(self._window), self._confirm)

    def _back_up(self, target: Path) -> None:
        session = self._session

        def done(future: Future[Contents]) -> None:
            with session.explained():
                contents = future.result()
                said = session.warned if contents.lacking else session.noted
                said.emit(f"Backed up {contents} to {readable_path(target)}. {contents.caution}".strip())

        with session.explained():
            session.autosave.flush()
            _Waiting(self._window, cancellable=True).run(partial(backups.back_up, session.library, target), done)

    def _confirm(self, source: Path) -> None:
        text = (
            f"Replace the library's stories with those in “{readable_path(Path(source.name))}”?\n\n"
            "The present ones are set aside, and can be restored in turn."
        )
        box = message_box(self._window, QMessageBox.Icon.Question, text)
        box.setStandardButtons(QMessageBox.StandardButton.Cancel)
        box.addButton("Restore", QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: self._restore(source))
        box.open()

    def _restore(self, source: Path) -> None:
        session, shown, meanwhile = self._session, self._session.story_id, ExitStack()

        def restore(report: Report) -> Contents:
            report(Progress("restore", total=0))
            return backups.restore(source, session.library.folder)

        def done(future: Future[Contents]) -> None:
            meanwhile.close()
            session.library_changed.emit()
            if future.exception():
                session.open(shown)
            with session.explained():
                contents = future.result()
                session.history.clear()
                session.autosave.start_over()
                session.open(next(iter(session.library.find()), None))
                message_box(self._window, QMessageBox.Icon.Information, contents.restored).open()

        with session.explained():
            for story_id in session.jobs.stories:
                session.jobs.want(story_id, None)
            session.autosave.flush()
            session.open(None)
            meanwhile.enter_context(session.library.let_go())
            _Waiting(self._window, cancellable=False).run(restore, done)


def open_library() -> Library:
    """Offer a restore for as long as the library is missing or damaged, and the user wants to try."""
    source, failure = None, ""
    while True:
        try:
            if source:
                message_box(
                    None, QMessageBox.Icon.Information, backups.restore(source, library_folder()).restored
                ).exec()
        except VistdeskError as error:
            failure = f"{error}\n\n"
        try:
            return Library()
        except VistdeskError as error:
            box = message_box(None, QMessageBox.Icon.Critical, f"{failure}{error}")
            if isinstance(error, UnusableError):
                box.addButton("Restore a Backup…", QMessageBox.ButtonRole.AcceptRole)
            box.exec()
            if box.buttonRole(box.clickedButton()) != QMessageBox.ButtonRole.AcceptRole:
                raise
        dialog = _restore_dialog(None)
        source, failure = Path(dialog.selectedFiles()[0]) if dialog.exec() else None, ""


class _Waiting(QDialog):
    """Keeps the user from the window while the work runs."""

    def __init__(self, window: QWidget, *, cancellable: bool) -> None:
        super().__init__(window)
        self.setWindowTitle("vistdesk")
        self._cancellable, self._task, self.activity = cancellable, Task(self), Activity("Progress")
        self.activity.cancel.setVisible(cancellable)
        self.activity.cancel.clicked.connect(self.reject)
        self.setLayout(column(self.activity, margins=(24, 24, 24, 24)))
        self._task.changed.connect(lambda: self.activity.follow(self._task.progress))
        self.finished.connect(self._task.close)
        self.finished.connect(self.deleteLater)

    def run(self, job: Callable[[Report], Contents], then: Callable[[Future[Contents]], object]) -> None:
        def ended(future: Future[Contents]) -> None:
            self.accept()
            then(future)

        self._task.run(job, ended)
        self.open()

    def reject(self) -> None:
        if self._cancellable:
            super().reject()


def _restore_dialog(parent: QWidget | None) -> QFileDialog:
    dialog = file_dialog(parent, "Restore Library", f"Backups (*{SUFFIX} *.db)", ALL_FILES)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return dialog
