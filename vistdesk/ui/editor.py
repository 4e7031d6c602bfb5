"""Text that reads as print and can be typed over in place."""

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextEdit

from vistdesk.ui.importing import has_photos

_KEYS = QKeySequence.StandardKey


class Editor(QTextEdit):
    """One paragraph of plain text, as tall as it needs. Each keystroke is reported, so nothing waits to be saved."""

    typed = Signal(str)
    entered = Signal()
    left = Signal()

    def __init__(self, style: str, name: str, placeholder: str = "", *, may_be_empty: bool = False) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, undoRedoEnabled=False, placeholderText=placeholder)
        self.setObjectName(style)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # so that dropped photos reach the window
        self._may_be_empty = may_be_empty
        self._showing = self._cleared = False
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
        return QSize(200, int(self.document().size().height()) + 2 * self.frameWidth() + 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        """Undo, Redo and pasting a photo are the window's."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            photos = event.matches(_KEYS.Paste) and has_photos(data := QGuiApplication.clipboard().mimeData())
            if (
                event.matches(_KEYS.Undo)
                or event.matches(_KEYS.Redo)
                or (photos and (data.hasUrls() or not data.hasText()))
            ):
                self._cleared = False
                event.ignore()
                return False
        return super().event(event)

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
        self.entered.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish()

    def _report(self) -> None:
        """No text means "bring the writer's back", which must wait until the user has left."""
        if not self._showing:
            self._cleared = not (self._may_be_empty or self.toPlainText().strip())
            if not self._cleared:
                self.typed.emit(self.toPlainText())

    def _finish(self) -> None:
        if self._cleared:
            self._cleared = False
            self.typed.emit("")
        self.left.emit()
