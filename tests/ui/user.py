"""Work the real widgets with mouse and keyboard."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QWidget

from tests.scripted import PATIENCE
from vistdesk.export.formats import FORMATS, format_of
from vistdesk.ui.dialogs.export import ExportDialog
from vistdesk.ui.dialogs.export_status import ExportStatus

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction
LEFT = Qt.MouseButton.LeftButton


def files(paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return data


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.patience = PATIENCE

    @property
    def passages(self):
        return [self.window.story_view.passage(place) for place in range(len(self.session.story.moments))]

    @property
    def names(self):
        return [moment.photo.path.replace("\\", "/").rpartition("/")[2] for moment in self.session.story.moments]

    @property
    def warning(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def reads(self):
        lines = [line for passage in self.passages for line in (passage.sentence, passage.bridge)]
        return [line.editor.toPlainText() for line in lines if not (line.isHidden() or line.leaving)]

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * self.patience)

    def settle(self):
        """Wait until nothing moves. A change of size reaches the next layout only with the next round of events."""
        rounds = []
        while len(rounds) < 3 or not rounds[-1] == rounds[-2] == rounds[-3]:
            QApplication.processEvents()
            rounds.append([widget.geometry() for widget in self.window.findChildren(QWidget) if widget.isVisible()])

    def wait(self):
        self.until(lambda: not (self.window.importer.task.busy or self.session.working or self.session.autosave.saving))

    def drop(self, paths, actions=COPY | MOVE, x=800):
        data, held = files(paths), (LEFT, Qt.KeyboardModifier.ShiftModifier)  # which proposes a move
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(x, 300), actions, data, *held))
        event = QDropEvent(QPointF(x, 300), actions, data, *held)
        QApplication.sendEvent(self.window, event)
        self.until(lambda: not self.window.importer.task.busy)
        return event

    def click(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT)

    def press(self, keys, widget=None):
        if widget:
            widget.setFocus()
        combination = QKeySequence(keys)[0]
        QTest.keyClick(QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers())

    def type(self, widget, text, then="Return"):
        self.press("Ctrl+A", widget)
        QTest.keyClicks(widget, text)
        if then:
            self.press(then)

    def rewrite(self, line):
        """Past the runners-up, if there are any."""
        self.click(line.again)
        if not self.session.writing:
            self.click(line.choices.more)

    def generate(self):
        self.click(self.window.header.generate)
        self.wait()

    def choose_file(self, path):
        (dialog,) = [dialog for dialog in self.window.findChildren(QFileDialog) if dialog.isVisible()]
        dialog.findChild(QLineEdit).setText(str(path))
        dialog.accept()
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def export(self, path):
        self.click(self.window.header.export)
        dialog = self.window.findChild(ExportDialog)
        dialog.formats.setCurrentRow(FORMATS.index(format_of(path)) if path.suffix else 0)
        self.click(dialog.save)
        self.choose_file(path)
        status = self.window.findChild(ExportStatus)
        self.until(lambda: "Exported" in status.message.text())
        status.accept()

    def menu(self, start):
        return next(a for a in self.window.findChildren(QAction) if a.text().replace("&", "").startswith(start))
