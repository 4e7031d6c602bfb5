import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.ui.user import User
from vistdesk.app.worker.client import Worker
from vistdesk.library.store import Library
from vistdesk.ui.application import open_window
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import apply_theme


@pytest.fixture
def start(qtbot, qapp):
    """Opens a window, and gives a user in front of it."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    apply_theme(qapp, "light")
    sessions = []

    def start(loader="tests.scripted:load", size=(1280, 690)):
        sessions.append(Session(Library(), Worker(loader)))
        window = open_window(sessions[-1])
        if size:
            window.resize(*size)
        qtbot.addWidget(window)
        window.activateWindow()
        user = User(qtbot, window)
        user.until(window.isActiveWindow)
        user.settle()
        return user

    yield start
    for session in sessions:
        session.close()


@pytest.fixture
def user(start, story, copies):
    """In front of a finished story."""
    Library().add(story, copies)
    return start()
