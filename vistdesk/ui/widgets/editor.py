"""Text that reads as print and can be typed over in place."""

from PySide6.QtCore import QEvent, QMimeData, QObject, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextEdit

from vistdesk.ui.widgets.drops import has_photos

_KEYS = QKeySequence.StandardKey


class _WindowKeys(QObject):
    """Leaves Undo, Redo and pasting a photo to the window. It sees every event, so it watches one editor at a time."""

    passed = Signal()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)):
            return False
        if not (event.matches(_KEYS.Undo) or event.matches(_KEYS.Redo) or (event.matches(_KEYS.Paste) and _is_photo())):
            return False
        self.passed.emit()
        event.ignore()
        return True


def _is_photo() -> bool:
    """Text copied from a document may come with a picture of itself."""
    data = QGuiApplication.clipboard().mimeData()
    return has_photos(data) and (data.hasUrls() or not data.hasText())


class Editor(QTextEdit):
    """One paragraph of plain text, as tall as it needs. Each keystroke is reported, so nothing waits to be saved."""

    typed = Signal(str)
    entered = Signal()
    left = Signal()

    def __init__(
        self, style: str, name: str, placeholder: str = "", *, may_be_empty: bool = False, lines: int = 0
    ) -> None:
        """With `lines`, it is that tall, and scrolls."""
        super().__init__(acceptRichText=False, tabChangesFocus=True, undoRedoEnabled=False, placeholderText=placeholder)
        self.setObjectName(style)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # so that dropped photos reach the window
        if lines:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._may_be_empty, self._lines = may_be_empty, lines
        self._showing = self._cleared = False
        self._keys = _WindowKeys(self)
        self._keys.passed.connect(self._forget_clearing)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.textChanged.connect(self._report)

    def show_text(self, text: str) -> None:
        if not self._cleared and " ".join(self.toPlainText().split()) != text:
            position = self.textCursor().position() if self.hasFocus() else 0
            self._showing = True
            self.setPlainText(text)
            self._showing = False
            cursor = self.textCursor()
            cursor.setPosition(min(position, self.document().characterCount() - 1))
            self.setTextCursor(cursor)

    def sizeHint(self) -> QSize:
        height = self._lines * self.fontMetrics().lineSpacing() + 12 if self._lines else self.document().size().height()
        return QSize(200, int(height) + 2 * self.frameWidth() + 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._finish()
            self.clearFocus()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.installEventFilter(self._keys)
        self.entered.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.removeEventFilter(self._keys)
        self._finish()

    def _report(self) -> None:
        """No text means "bring the writer's back", which must wait until the user has left."""
        if not self._showing:
            self._cleared = not (self._may_be_empty or self.toPlainText().strip())
            if not self._cleared:
                self.typed.emit(self.toPlainText())

    def _forget_clearing(self) -> None:
        self._cleared = False

    def _finish(self) -> None:
        if self._cleared:
            self._cleared = False
            self.typed.emit("")
        self.left.emit()
