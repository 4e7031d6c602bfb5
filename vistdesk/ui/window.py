"""The main window: it puts the views together, and takes what is dropped or pasted."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QResizeEvent,
    Qt,
)
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QMainWindow, QMessageBox, QStackedWidget

from vistdesk.album.copies import open_photo
from vistdesk.export.formats.text import as_text
from vistdesk.export.job import Job
from vistdesk.story import edits
from vistdesk.system.errors import VistdeskError
from vistdesk.ui.dialogs import standard
from vistdesk.ui.dialogs.crop import CropDialog
from vistdesk.ui.dialogs.settings import SettingsDialog
from vistdesk.ui.graph.view import GraphView
from vistdesk.ui.importing import Importer
from vistdesk.ui.sidebar import Sidebar
from vistdesk.ui.state import preferences
from vistdesk.ui.state.session import Session
from vistdesk.ui.story.filmstrip import Filmstrip
from vistdesk.ui.story.header import GRAPH_TAB, STORY_TAB, Header
from vistdesk.ui.story.length import LengthControl
from vistdesk.ui.story.reading import ReadingView
from vistdesk.ui.story.view import StoryView
from vistdesk.ui.widgets.drops import has_photos
from vistdesk.ui.widgets.notices import Activity, Banner, DropTargets, Invitation
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import apply_theme, boxed, column, plain_label, quiet_button, row

_NARROWEST = 720
_ROOM_FOR_ALL, _ROOM_FOR_LIBRARY = 1600, 1100
"""In a narrower window, the library makes way for the graph, and in one narrower still for the story."""


class _Views(QStackedWidget):
    """Takes the height that is left. Each view scrolls."""

    def hasHeightForWidth(self) -> bool:
        """Or a layout would take the views' preferred height for their least, and squeeze the details above them."""
        return False


class Window(QMainWindow):
    refreshed = Signal()
    """The views have caught up with the session."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("vistdesk")
        self.setAcceptDrops(True)
        self.setMinimumWidth(_NARROWEST)
        self.session = session
        self.importer = Importer(session, self)
        self._pictures = pictures = Pictures(lambda photo, side: open_photo(photo, session.library.copies, side), self)
        self._shown: int | None = None
        self._closed = self._roomy = False
        self.sidebar = Sidebar(session, pictures)
        self.banner = Banner()
        self.invitation = Invitation()
        self.header = Header(session)
        self.story_view = StoryView(session, pictures)
        self.graph_view = GraphView(session, pictures)
        self.reading_view = ReadingView(session, pictures)
        self.filmstrip = Filmstrip(session, pictures)
        self.add = quiet_button("Add Photos", "add", labelled=False)
        self.choose = quiet_button("Choose Photos Again", "album", labelled=False)
        self.activity = Activity("Progress", slim=True)
        self.length = LengthControl(session)
        self.sending, self.saved, self.device = (plain_label("status") for _ in range(3))
        self._lay_out()
        self._connect()
        self.sidebar.show_library()
        session.changed.emit()
        if not preferences.restore_geometry(self):
            room = self.screen().availableSize()
            self.resize(min(1280, room.width()), min(820, room.height() - 40))

    def _lay_out(self) -> None:
        self._views, self._pages = _Views(), QStackedWidget()
        self._views.addWidget(self.story_view)
        self._views.addWidget(self.graph_view)
        self._views.addWidget(self.reading_view)
        self._views.setMinimumHeight(120)
        for button in (self.add, self.choose):
            button.setObjectName("tile")
        strip = row(
            self.filmstrip, column(row(self.add, self.choose, spacing=4), None, margins=(0, 5, 0, 0)), None, spacing=4
        )
        bar = boxed(row(strip, self.length, spacing=16, margins=(34, 8, 24, 0), wide=strip), "controls")
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(boxed(column(self.header, self._views, bar, wide=self._views)))
        main = column(self.banner, self._pages, wide=self._pages)
        self.setCentralWidget(everything := boxed(row(self.sidebar, main, wide=main)))
        self.targets = DropTargets(everything)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(12, 0, 16, 0)
        self.statusBar().setFixedHeight(self.activity.sizeHint().height() + 8)
        self.statusBar().addPermanentWidget(self.activity)
        for label in (self.sending, self.saved, self.device):
            label.setIndent(12)
            self.statusBar().addPermanentWidget(label)

    def _connect(self) -> None:
        session = self.session
        session.jobs.worker.lineup = preferences.lineup()
        self.header.tabs.currentChanged.connect(self._views.setCurrentIndex)
        self.header.tabs.currentChanged.connect(self._make_room)
        self.header.library.clicked.connect(self.toggle_library)
        self.story_view.graph_asked.connect(self.show_ideas)
        self.story_view.crop_asked.connect(self.crop)
        self.reading_view.edit_asked.connect(self._edit)
        for activity in (self.activity, self.invitation.activity):
            activity.cancel.clicked.connect(self.cancel)
        for signal in (session.changed, session.autosave.saved, session.autosave.failed, self.importer.task.changed):
            signal.connect(self._show_session)
        session.warned.connect(self.banner.say)
        session.noted.connect(lambda note: self.statusBar().showMessage(note, 8000))
        session.jobs.crashed.connect(lambda error, log: standard.show_unexpected(self, error, log))

    def add_photos(self, paths: list[Path]) -> None:
        self.banner.hide()
        self.importer.add(paths)

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if has_photos(data):
            self.banner.hide()
            self.importer.take(data)
        else:
            self.session.noted.emit("There are no photos on the clipboard.")

    def generate(self) -> None:
        self.banner.hide()
        if self.header.isAncestorOf(self.focusWidget()):  # its button and details go, and any other would get the focus
            self._focus_view()
        self.session.generate()

    def cancel(self) -> None:
        if self.importer.task.busy:
            self.importer.task.cancel()
        else:
            self.session.cancel()

    def export(self) -> None:
        if story := self.session.story:
            from vistdesk.ui.dialogs.export import ExportDialog

            ExportDialog(
                self, self.session, Job(story, self.session.library.copies, Path(), self.session.story_id)
            ).open()

    def copy_story(self) -> None:
        if story := self.session.story:
            QGuiApplication.clipboard().setText(as_text(story, " "))
            self.session.noted.emit("The story is on the clipboard.")

    def rename(self) -> None:
        self.header.title.setFocus()
        self.header.title.selectAll()

    def write_note(self) -> None:
        self.header.tabs.setCurrentIndex(STORY_TAB)
        self.session.revealed.emit(self.session.place)
        self.story_view.passage(self.session.place).note.setFocus()

    def retry(self) -> None:
        session = self.session
        if self.story_view.isVisible():
            passage = self.story_view.passage(session.place)
            (passage.sentence if session.part == "photo" else passage.bridge).retry()
        else:
            session.edit_photo("Another Sentence", partial(edits.another_sentence, part=session.part))

    def crop(self) -> None:
        def apply() -> None:
            change = partial(edits.cropped, photo=photo.id, box=dialog.frame.box)
            if session.story and any(moment.photo.id == photo.id for moment in session.story.moments):
                session.edit("Crop Photo", change, rewrites=False)

        if (session := self.session).story:
            dialog = CropDialog(self, self._pictures, photo := session.story.moment(session.photo).photo)
            dialog.accepted.connect(apply)
            dialog.open()

    def toggle_library(self) -> None:
        self.sidebar.setHidden(not self.sidebar.isHidden())
        needed = self._pages.minimumSizeHint().width() + self.sidebar.isVisible() * self.sidebar.width()
        self.resize(max(self.width(), needed), self.height())

    def find_story(self) -> None:
        if self.sidebar.isHidden():
            self.toggle_library()
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def show_view(self, tab: int) -> None:
        if self.header.tabs.isTabEnabled(tab):
            self.header.tabs.setCurrentIndex(tab)
            self._focus_view()

    def show_ideas(self) -> None:
        self.show_view(GRAPH_TAB)
        self.graph_view.open_ideas(self.session.photo)

    def show_settings(self) -> None:
        SettingsDialog(self, self._apply).open()

    def _focus_view(self) -> None:
        (self.story_view, self.graph_view.canvas, self.reading_view)[self.header.tabs.currentIndex()].setFocus()

    def _edit(self, photo: str) -> None:
        self.session.select(photo)
        self.show_view(STORY_TAB)

    def _apply(self, choice: preferences.Choice | None) -> None:
        if choice is preferences.APPEARANCE and isinstance(application := QApplication.instance(), QApplication):
            apply_theme(application, preferences.APPEARANCE.get())
        self._follow_the_settings()

    def _follow_the_settings(self) -> None:
        """Another window may have changed them, and so where the photos go."""
        if (lineup := preferences.lineup()) != self.session.jobs.worker.lineup:
            self.session.jobs.use(lineup)

    def _show_session(self) -> None:
        session, autosave, progress = self.session, self.session.autosave, self.session.progress
        if self._shown != session.story_id:
            self._shown = session.story_id
            self.banner.hide()
        arrived = session.story is not None and self._pages.currentWidget() is self.invitation
        focus = self.focusWidget()
        self._pages.setCurrentIndex(int(session.story is not None))
        if arrived and not isinstance(focus, QLineEdit | QAbstractItemView):  # unless the user is browsing
            self.story_view.setFocus()
        title = session.story and session.story.title.text
        # Qt reads [*] in a title as the mark of unsaved changes, unless it is doubled.
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')} – vistdesk" if title else "vistdesk")
        task = self.importer.task
        self.invitation.show_reading(task.busy)
        if task.busy:
            (self.activity if session.story else self.invitation.activity).follow(task.progress)
        elif progress:
            self.activity.show_progress(
                progress.label, None if progress.stage == "load" or not progress.total else progress.percent
            )
        elif session.working:
            self.activity.show_progress("Getting ready", None)
        else:
            self.activity.hide()
        self.saved.setText(
            "Saving…"
            if autosave.saving
            else "Not saved"
            if not autosave.all_saved
            else "Saved"
            if session.story
            else ""
        )
        self.device.setText(f"Running on {session.jobs.device}" if session.jobs.device else "")
        lineup = session.jobs.worker.lineup
        sent = "Photos" if lineup.photos_go_to else "Captions" if lineup.warning else ""
        self.sending.setText(sent and f"{sent} leave this computer")
        self.invitation.show_promise(lineup.warning)
        self._make_room()
        self.refreshed.emit()

    def _make_room(self) -> None:
        """The user may show or hide the library at will, until the room for it changes."""
        needed = _ROOM_FOR_ALL if self.header.tabs.currentIndex() == GRAPH_TAB else _ROOM_FOR_LIBRARY
        roomy = self.session.story is None or self.width() >= needed
        if roomy != self._roomy or not self.session.story:
            self._roomy = roomy
            self.sidebar.setHidden(not roomy)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and not self._closed:
            self._follow_the_settings()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape comes this far only when there is nothing to cancel."""
        if event.key() == Qt.Key.Key_Escape and self.session.photo and self.story_view.isVisible():
            passage = self.story_view.passage(self.session.place)
            passage.sentence.close_choices()
            passage.bridge.close_choices()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if self._accept(event) and self.session.story:
            self.targets.point_at(event.position().x())

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.targets.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self.targets.hide()
        self._follow_the_settings()
        if self._accept(event):
            self.banner.hide()
            fresh = self.session.story is not None and self.targets.begins_new(event.position().x())
            self.importer.take(event.mimeData(), fresh=fresh)

    def _accept(self, event: QDropEvent) -> bool:
        """Take files as copies only: after a move, the file manager would delete the originals."""
        if not (has_photos(event.mimeData()) and event.possibleActions() & Qt.DropAction.CopyAction):
            event.ignore()
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        try:
            self.session.autosave.flush()
        except VistdeskError as error:
            box = standard.message_box(self, QMessageBox.Icon.Warning, f"Your latest changes are not saved. {error}")
            box.setStandardButtons(QMessageBox.StandardButton.Cancel)
            box.addButton("Quit Anyway", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self._quit_unsaved)
            box.open()
            event.ignore()
            return
        self._shut()

    def _quit_unsaved(self) -> None:
        self._shut()
        self.close()

    def _shut(self) -> None:
        self._closed = True
        preferences.save_geometry(self)
        self.importer.task.close()
        self.session.close()
        self._pictures.close()
