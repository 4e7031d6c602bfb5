"""What the window tells the user: how to begin, how far it is, where a drop will go, and what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QPushButton, QWidget

from vistdesk.system.progress import Progress
from vistdesk.ui.widgets.theme import boxed, column, icon, named, plain_label, restyle, row


class Invitation(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("dropzone")
        self.add, self.folder = QPushButton("Add Photos…"), QPushButton("Add Folder…")
        self.add.setProperty("primary", True)
        picture = QLabel()
        picture.setPixmap(icon("photos").pixmap(88))
        self.first_time = plain_label("hint", wrap=True)
        self.first_time.setContentsMargins(48, 0, 48, 0)
        self.lead = plain_label("lead", wrap=True)
        labels = (
            picture,
            plain_label("invitation", "Drop the photos of a day here"),
            self.lead,
        )
        for label in (*labels, self.first_time):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.activity = Activity("Reading the photos")
        buttons = boxed(row(None, self.add, self.folder, self.activity, None, spacing=10))
        buttons.setFixedHeight(72)
        self.setLayout(column(None, *labels, buttons, self.first_time, None, spacing=10))

    def show_promise(self, warning: str) -> None:
        self.lead.setText(f"Or paste them, or choose them below. {warning or 'They never leave this computer.'}")

    def show_reading(self, reading: bool) -> None:
        self.activity.setVisible(reading)
        for button in (self.add, self.folder):
            button.setVisible(not reading)


class Banner(QFrame):
    """A message that stays until it is dismissed or the user moves on."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "Message").setObjectName("banner")
        self.message = plain_label("message", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(1)  # a long path must not widen the window
        dismiss = QPushButton("OK")
        dismiss.clicked.connect(self.hide)
        self.setLayout(row(self.message, dismiss, spacing=16, margins=(40, 10, 24, 10), wide=self.message))
        self.hide()

    def say(self, message: str) -> None:
        self.message.setText(message)
        self.show()


class Activity(QWidget):
    def __init__(self, name: str, *, slim: bool = False) -> None:
        """A `slim` one fits the status bar."""
        super().__init__()
        self.label = plain_label("status", wrap=not slim)
        self.bar = named(QProgressBar(textVisible=False), name)
        self.cancel = QPushButton("Cancel")
        if slim:
            self.cancel.setObjectName("chip")
            self.bar.setFixedWidth(140)
            self.label.setMinimumWidth(1)
            self.setLayout(row(None, self.label, self.bar, self.cancel, spacing=12))
        else:
            words = column(None, self.label, self.bar, None, spacing=6)
            self.setLayout(row(words, self.cancel, spacing=12, wide=words))
            self.setFixedWidth(330)
        self.hide()

    def follow(self, progress: Progress) -> None:
        self.show_progress(progress.label, progress.percent if progress.total else None)

    def show_progress(self, label: str, percent: int | None) -> None:
        self.label.setText(label)
        self.bar.setMaximum(0 if percent is None else 100)
        self.bar.setValue(percent or 0)
        self.show()


class DropTargets(QFrame):
    """Lies over the window while photos are dragged across a story."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("targets")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._fresh, self._add = plain_label("target", "Begin a new story"), plain_label("target", "Add to this story")
        for label in (self._fresh, self._add):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self._fresh, self._add, spacing=12, margins=(24, 24, 24, 24), wide=self._add))
        self.hide()

    def begins_new(self, x: float) -> bool:
        return x < self._edge()

    def point_at(self, x: float) -> None:
        parent = self.parentWidget()
        if parent:
            self.setGeometry(parent.rect())
        self._fresh.setFixedWidth(self._edge() - 30)
        restyle(self._fresh, "chosen", self.begins_new(x))
        restyle(self._add, "chosen", not self.begins_new(x))
        self.show()
        self.raise_()

    def _edge(self) -> int:
        return self.window().width() // 3
