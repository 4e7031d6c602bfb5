"""Start Qt and open the window."""

import gc
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from vistdesk.app.worker.client import Worker
from vistdesk.system.folders import resource
from vistdesk.system.logs import log_file
from vistdesk.ui.announcer import Announcer
from vistdesk.ui.dialogs.backups import open_library
from vistdesk.ui.dialogs.standard import show_unexpected
from vistdesk.ui.menus import Menus
from vistdesk.ui.state.preferences import APPEARANCE
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.theme import apply_theme
from vistdesk.ui.window import Window


def run_window(paths: Sequence[Path]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not see Ctrl+C while Qt waits for events
    application = QApplication(sys.argv[:1])
    application.setApplicationName("vistdesk")
    application.setDesktopFileName("vistdesk")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    apply_theme(application, APPEARANCE.get())
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(application, APPEARANCE.get()))
    with ExitStack() as stack:
        library = open_library()
        stack.enter_context(library.open_for_undo())
        window = open_window(Session(library, Worker()), paths)
        expect_photos(window)
        sys.excepthook = partial(report_unexpected, window)
        return application.exec()


def open_window(session: Session, paths: Sequence[Path] = ()) -> Window:
    """Show the photos given or, without any, the newest story."""
    sys.setswitchinterval(0.001)  # how long a background thread can keep the main one waiting, at each of its turns
    window = Window(session)
    Menus(window)
    if paths:
        window.importer.add(paths, by_time=False)
    else:
        session.open(next(iter(window.sidebar.stories.ids), None))
    Announcer(window)
    window.show()
    (window.story_view if session.story else window.invitation.add).setFocus()
    QTimer.singleShot(30, window, _warm_up)
    gc.freeze()  # a full collection would walk all that was imported, and take a frame's time
    return window


def expect_photos(window: Window) -> None:
    """Have the models loading whenever the window invites a new story."""
    session = window.session

    def look() -> None:
        if not session.story:
            session.jobs.get_ready()

    QTimer.singleShot(300, window, look)
    session.revealed.connect(look)


def _warm_up() -> None:
    """Load, while the user is still looking, what the first sentence and the first pin would have to wait for."""
    for style in ("title", "sentence", "bridge", "fact"):
        editor = Editor(style, "")
        editor.show_text("The quick brown fox, “jumping”.")
        editor.grab()
    Thread(target=import_module, args=["networkx"]).start()


def report_unexpected(
    window: Window, kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    logging.getLogger(__name__).error("unexpected error", exc_info=(kind, error, traceback))
    show_unexpected(window, repr(error), log_file("vistdesk"))
