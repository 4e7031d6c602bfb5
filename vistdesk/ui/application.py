"""Start Qt and open the window."""

import logging
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from vistdesk.album.gathering import staging_folder
from vistdesk.errors import VistdeskError
from vistdesk.folders import resource
from vistdesk.library.store import Library
from vistdesk.logs import log_file
from vistdesk.ui.look import apply_look
from vistdesk.ui.session import Session
from vistdesk.ui.window import Window
from vistdesk.worker.client import Worker


def run_window(paths: Sequence[Path]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not see Ctrl+C while Qt waits for events
    application = QApplication(sys.argv[:1])
    application.setApplicationName("vistdesk")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    apply_look(application)
    application.styleHints().colorSchemeChanged.connect(lambda: apply_look(application))
    try:
        library = Library()
    except VistdeskError as error:
        box = QMessageBox(QMessageBox.Icon.Critical, "vistdesk", str(error))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
        raise
    with staging_folder() as staging:
        window = open_window(Session(library, Worker(), staging), paths)

        def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
            logging.getLogger(__name__).error("unexpected error", exc_info=(kind, error, traceback))
            window.banner.say(
                f"Something unexpected went wrong ({error!r}). The details are in {log_file('vistdesk')}."
            )

        sys.excepthook = report
        return application.exec()


def open_window(session: Session, paths: Sequence[Path] = ()) -> Window:
    """Show the photos given or, without any, the newest story."""
    window = Window(session)
    if paths:
        session.add_photos(paths)
    else:
        window.sidebar.stories.setCurrentRow(0)
    window.show()
    return window
