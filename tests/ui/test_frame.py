"""Settings, geometry, errors and access."""

import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
    QTextEdit,
    QWidget,
)

from vistdesk.ui.application import report_unexpected
from vistdesk.ui.dialogs.help import HelpDialog
from vistdesk.ui.dialogs.settings import SettingsDialog
from vistdesk.ui.dialogs.standard import file_name
from vistdesk.ui.widgets.theme import DARK, colours


def test_settings_take_effect_and_are_remembered_with_the_geometry(start, album):
    user = start()
    user.press("Ctrl+,")
    dialog = user.window.findChild(SettingsDialog)
    for box in dialog.findChildren(QComboBox):
        box.setCurrentIndex(max(map(box.findData, ("dark", "I", "playful", "cpu"))))
    assert colours() == DARK
    dialog.reject()
    user.window.resize(780, 560)
    size = user.window.size()
    user.window.close()

    again = start(size=None)
    assert again.window.height() == size.height()
    again.drop(album(1))
    again.wait()
    assert (again.session.story.settings.voice, again.session.story.settings.tone) == ("I", "playful")
    assert again.window.device.text() == "Running on cpu"


def test_an_unexpected_error_gets_one_dialog_that_leads_to_the_log(user, home, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    (home / "bug").touch()
    user.click(user.window.header.again)
    user.wait()
    try:
        raise ValueError("another")
    except ValueError:
        report_unexpected(user.window, *sys.exc_info())
    (box,) = user.window.findChildren(QMessageBox)
    assert "a bug" in box.text()
    user.click(next(button for button in box.findChildren(QPushButton) if button.text() == "Open Log"))
    with open(*opened, encoding="utf-8") as log:
        assert "KeyError: 'a bug'" in log.read()


def test_every_control_has_a_name_and_tab_reaches_the_main_ones(user):
    window, last = user.window, user.passages[-1]
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit, QTextEdit)
    for view in ("Ctrl+2", "Ctrl+1"):
        user.press(view)
        for control in window.centralWidget().findChildren(QWidget):
            if isinstance(control, kinds) and control.isVisible() and control.focusPolicy().value:
                assert control.accessibleName() or control.text(), control
    reached = []
    for _ in range(150):
        user.press("Tab")
        reached.append(QApplication.focusWidget())
    header = window.header
    wanted = [window.sidebar.search, header.title, header.tabs, header.export, last.sentence.editor, last.caption]
    assert set(reached) >= {*wanted, last.frame.remove, window.filmstrip, window.length.slider}


def test_the_window_fits_a_small_screen_in_every_view(user, home):
    (home / "hold-writer").touch()
    user.click(user.window.header.more)
    user.click(user.window.header.again)
    for view in ("Ctrl+3", "Ctrl+2", "Ctrl+1"):
        user.press(view)
        user.window.resize(720, 660)
        user.settle()
        assert user.window.minimumSizeHint().width() <= 720
        assert user.window.size().toTuple() == (720, 660)
    assert user.window.sidebar.isHidden()
    user.click(user.window.header.library)
    assert user.window.sidebar.isVisible()


@pytest.mark.parametrize("size", [(1280, 690), (720, 660)])
def test_a_low_window_squeezes_no_control(user, size):
    window = user.window
    window.resize(*size)
    window.banner.say("A warning.")
    user.click(window.header.more)
    window.graph_view.full.setChecked(True)
    for view in range(3):
        window.show_view(view)
        user.settle()
        controls = [each for kind in (QPushButton, QComboBox, QLineEdit) for each in window.findChildren(kind)]
        assert [each for each in controls if each.isVisible() and each.height() < each.minimumSizeHint().height()] == []


def test_a_narrow_window_keeps_its_width_when_a_story_begins(start, album):
    user = start(size=(800, 660))
    user.drop(album(2))
    user.generate()
    assert user.window.width() == 800


def test_help_has_a_guide_and_the_keys(user):
    user.press("F1")
    text = " ".join(user.window.findChild(HelpDialog).page.toPlainText().split())
    assert ("About this day" in text, "Generate Ctrl+G" in text) == (True, True)


def test_no_two_commands_share_their_keys(user):
    actions = [a for menu in user.window.menuBar().findChildren(QMenu) for a in menu.actions()]
    everywhere = [a for a in actions if a.shortcutContext() != Qt.ShortcutContext.WidgetShortcut]
    keys = [key.toString() for action in everywhere for key in action.shortcuts()]
    assert len(set(keys)) == len(keys) > 20


def test_a_title_stays_text(user):
    user.type(user.window.header.title, "<b>../a</b>")
    user.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == f"<b>../a</b>\n\n{' '.join(user.reads())}"
    assert file_name(user.session.story.title.text) == "b a b"
    QGuiApplication.clipboard().clear()
