"""The story beside its photos."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from vistdesk.album.gathering import copy_name
from vistdesk.album.photo import Photo
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story
from vistdesk.ui.look import named, plain_label
from vistdesk.ui.pictures import PictureBox, Pictures

_ROOM = QSize(270, 180)


class _Row(QWidget):
    def __init__(self, photo: Photo, copies: Path, pictures: Pictures) -> None:
        super().__init__()
        self.photo = photo
        self.picture = PictureBox(pictures, copies / copy_name(photo), QSize(photo.width, photo.height), _ROOM)
        self.sentence = plain_label("sentence", wrap=True)
        self.bridge = plain_label("bridge", wrap=True)
        self.hint = plain_label("hint", wrap=True)
        self.remove = named(QPushButton("Remove"), f"Remove {Path(photo.path).name}")
        frame = QWidget()
        frame.setFixedWidth(_ROOM.width())
        around = QHBoxLayout(frame)
        around.setContentsMargins(0, 0, 0, 0)
        around.addWidget(self.picture, alignment=Qt.AlignmentFlag.AlignCenter)
        words = QVBoxLayout()
        words.setSpacing(10)
        words.addStretch()
        for label in (self.sentence, self.bridge, self.hint):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            words.addWidget(label)
        words.addWidget(self.remove, alignment=Qt.AlignmentFlag.AlignLeft)
        words.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(28)
        row.addWidget(frame)
        row.addLayout(words, 1)


class StoryView(QScrollArea):
    remove_asked = Signal(object)

    def __init__(self, pictures: Pictures) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Story")
        self._pictures = pictures
        self._rows: list[_Row] = []

    def show_story(self, story: Story, copies: Path, *, removable: bool) -> None:
        photos = [moment.photo for moment in story.moments]
        if photos != [row.photo for row in self._rows]:
            self._rows = [_Row(photo, copies, self._pictures) for photo in photos]
            self._lay_out()
        told = {(sentence.photo, sentence.kind): sentence.text for sentence in sentences(story)}
        for i, (row, moment) in enumerate(zip(self._rows, story.moments, strict=True)):
            hint = "" if moment.sentence.text else moment.caption.text or Path(moment.photo.path).name
            for label, text in [
                (row.sentence, told[i, "photo"]),
                (row.bridge, told.get((i, "bridge"))),
                (row.hint, hint),
            ]:
                label.setText(text or "")
                label.setVisible(bool(text))
            row.picture.setAccessibleName(moment.caption.text or f"Photo {i + 1}")
            row.remove.setVisible(removable)

    def _lay_out(self) -> None:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(36, 8, 48, 24)
        column.setSpacing(16)
        for row in self._rows:
            row.remove.clicked.connect(lambda _=False, photo=row.photo: self.remove_asked.emit(photo))
            column.addWidget(row)
        column.addStretch()
        # The old page may hold the button whose click led here.
        if self.widget():
            self.takeWidget().deleteLater()
        self.setWidget(page)
