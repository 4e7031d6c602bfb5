"""The main window: it shows the session, and passes the user's gestures on to it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMainWindow,
    QPushButton,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from vistdesk.story.value import MAX_PHOTOS, Settings
from vistdesk.ui import dialogs
from vistdesk.ui.controls import Controls
from vistdesk.ui.graph_view import GraphView
from vistdesk.ui.look import plain_label
from vistdesk.ui.pictures import Pictures
from vistdesk.ui.session import Session
from vistdesk.ui.sidebar import Sidebar
from vistdesk.ui.story_view import StoryView

_STORY_TAB, _GRAPH_TAB = 0, 1


class Banner(QFrame):
    """A message that stays until it is dismissed or the user moves on."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = plain_label("message", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(1)  # a long path must not widen the window
        dismiss = QPushButton("OK")
        dismiss.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.setContentsMargins(36, 10, 24, 10)
        row.addWidget(self.message, 1)
        row.addWidget(dismiss)
        self.hide()

    def say(self, message: str) -> None:
        self.message.setText(message)
        self.show()


class Invitation(QFrame):
    """What the window shows before it has photos."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("dropzone")
        self.add = QPushButton("Add Photos…")
        self.add.setProperty("primary", True)
        column = QVBoxLayout(self)
        column.setSpacing(14)
        column.addStretch()
        for widget in (
            plain_label("invitation", "Drop the photos of a day here"),
            plain_label("hint", f"Up to {MAX_PHOTOS} photos, or a folder of them. They stay on this computer."),
            self.add,
        ):
            column.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("vistdesk")
        self.setAcceptDrops(True)
        self.session = session
        self._pictures = Pictures(self)
        self._details_of: int | None = None
        self.sidebar = Sidebar(self._pictures)
        self.banner = Banner()
        self.invitation = Invitation()
        self.title = plain_label("title", wrap=True)
        self.story_view = StoryView(self._pictures)
        self.graph_view = GraphView(self._pictures)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.controls = Controls()
        self._pages = QStackedWidget()
        self._lay_out()
        self._connect()
        self._show_library()
        self.resize(1240, 700)

    def _lay_out(self) -> None:
        self.title.setMinimumWidth(1)
        heading = _packed(QHBoxLayout, self.title, self.tabs, wide=self.title)
        heading.setContentsMargins(36, 12, 24, 8)
        views = QStackedWidget()
        for name, view in (("Story", self.story_view), ("Graph", self.graph_view)):
            self.tabs.addTab(name)
            views.addWidget(view)
        self.tabs.currentChanged.connect(views.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda tab: self.controls.details.setVisible(tab == _STORY_TAB))
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(_packed(QVBoxLayout, heading, views, self.controls, wide=views))
        main = _packed(QVBoxLayout, self.banner, self._pages, wide=self._pages)
        self.setCentralWidget(_packed(QHBoxLayout, self.sidebar, main, wide=main))
        self.statusBar().setSizeGripEnabled(False)

    def _connect(self) -> None:
        session, controls, keys = self.session, self.controls, QKeySequence.StandardKey
        self._menu = self.menuBar().addMenu("&File")
        self._new = self._action("&New Story", keys.New, self._start_new, self.sidebar.new)
        self._add = self._action("&Add Photos…", keys.Open, self._ask_for_photos, self.invitation.add, controls.add)
        self._generate = self._action("&Generate", "Ctrl+G", self._tell, controls.generate, controls.again)
        self._cancel = self._action("&Cancel", keys.Cancel, session.cancel, controls.cancel)
        self._export = self._action("&Export…", "Ctrl+E", self._ask_where_to_export, controls.export)
        self._menu.addSeparator()
        self._action("&Quit", "Ctrl+Q", self.close)
        controls.slider.valueChanged.connect(session.set_length)
        self.story_view.remove_asked.connect(session.remove_photo)
        self.sidebar.chosen.connect(self._open)
        session.changed.connect(self._show_session)
        session.library_changed.connect(self._show_library)
        session.warned.connect(self.banner.say)
        session.noted.connect(lambda note: self.statusBar().showMessage(note, 10_000))

    def _action(
        self, name: str, keys: QKeySequence.StandardKey | str, do: Callable[[], object], *buttons: QPushButton
    ) -> QAction:
        action = self._menu.addAction(name)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: do())
        for button in buttons:
            button.clicked.connect(action.trigger)
        return action

    def _show_library(self) -> None:
        with self.session.explained():
            self.sidebar.show_entries(self.session.library.entries())
        self._show_session()

    def _show_session(self) -> None:
        session, story = self.session, self.session.story
        working = session.progress is not None
        for part in (self._new, self._add, self.sidebar):
            part.setEnabled(not working)
        self._generate.setEnabled(story is not None and not working and not session.importing)
        self._cancel.setEnabled(working)
        self._export.setEnabled(story is not None and story.is_told and not working)
        self.sidebar.select(session.story_id)
        self._pages.setCurrentIndex(int(story is not None))
        self.setCursor(Qt.CursorShape.BusyCursor if session.importing else Qt.CursorShape.ArrowCursor)
        if session.story_id != self._details_of:
            self._details_of = session.story_id
            self.controls.details.show_settings(story.settings if story else Settings())
        if story:
            self.title.setText(story.title.text or "New story")
            self.story_view.show_story(story, session.copies, removable=not (working or story.is_told))
            self.graph_view.show_story(story, session.copies)
            planned = bool(story.chapters[0].graph.nodes)
            if not planned:
                self.tabs.setCurrentIndex(_STORY_TAB)
            self.tabs.setTabEnabled(_GRAPH_TAB, planned)
            self.controls.show_story(story, session.progress, importing=session.importing)

    def _start_new(self) -> None:
        self.banner.hide()
        self.controls.details.show_settings(Settings())
        self.session.start_new()

    def _open(self, story_id: int) -> None:
        self.banner.hide()
        self.session.open(story_id)

    def _tell(self) -> None:
        self.banner.hide()
        self.session.generate(self.controls.details.settings())

    def _add_photos(self, paths: list[Path]) -> None:
        self.banner.hide()
        self.session.add_photos(paths)

    def _ask_for_photos(self) -> None:
        dialogs.ask_for_photos(self, self._add_photos)

    def _ask_where_to_export(self) -> None:
        dialogs.ask_where_to_export(self, self.title.text(), self.session.export)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._accept(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._accept(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := self._accept(event):
            self._add_photos(paths)

    def _accept(self, event: QDropEvent) -> list[Path]:
        """Take files as copies only: after a move, the file manager would delete the originals."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths or self.session.progress or not event.possibleActions() & Qt.DropAction.CopyAction:
            event.ignore()
            return []
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        return paths

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.close()
        self._pictures.close()
        super().closeEvent(event)


def _packed(direction: type[QHBoxLayout | QVBoxLayout], *widgets: QWidget, wide: QWidget) -> QWidget:
    box = QWidget()
    layout = direction(box)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is wide))
    return box
