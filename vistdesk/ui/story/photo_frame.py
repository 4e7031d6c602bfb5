"""A photo with its companions, and the buttons that change how it looks."""

from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QWidget

from vistdesk.album.pick.picks import MAX_COMPANIONS
from vistdesk.story import edits
from vistdesk.story.value import Moment, Story
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.pictures import PictureBox, Pictures
from vistdesk.ui.widgets.theme import boxed, column, quiet_button, row

_GAP = 8


class PhotoFrame(QWidget):
    crop_asked = Signal()

    def __init__(self, session: Session, pictures: Pictures, photo: str) -> None:
        super().__init__()
        self._session, self._photo = session, photo
        self.picture = PictureBox(pictures)
        self.companions = [self._companion(pictures, place) for place in range(MAX_COMPANIONS)]
        self.rotate, self.crop, self.brighten, self.cover, self.remove = self.buttons = [
            quiet_button(name, picture, labelled=False)
            for name, picture in (
                ("Rotate", "rotate"),
                ("Crop", "crop"),
                ("Brighten", "brighten"),
                ("Use as Cover", "cover"),
                ("Remove", "remove"),
            )
        ]
        for button in (self.brighten, self.cover):
            button.setCheckable(True)
        self.tools = boxed(row(*self.buttons, spacing=2, margins=(4, 2, 4, 2)), "overlay")
        stack = QGridLayout()
        stack.addWidget(self.picture, 0, 0, Qt.AlignmentFlag.AlignCenter)
        stack.addLayout(column(None, row(None, self.tools, None), margins=(0, 0, 0, _GAP)), 0, 0)
        self.setLayout(column(None, stack, row(None, *self.companions, None, spacing=_GAP), None, spacing=_GAP))
        self.tools.raise_()
        acts = session.rotate_photo, self.crop_asked.emit, session.brighten_photo, session.choose_cover
        for button, act in zip(self.buttons, (*acts, session.remove_photo), strict=True):
            button.clicked.connect(lambda: session.select(photo))
            button.clicked.connect(lambda _, act=act: act())

    def show_moment(self, moment: Moment, number: int, room: QSize, *, looking: bool, cover: bool) -> None:
        self.setFixedWidth(room.width())
        self.picture.show_photo(moment.photo, room)
        self.picture.show_badge("Looking…" if looking else "Cover" if cover else "", veiled=looking)
        self.picture.setAccessibleName(moment.caption.text or Path(moment.photo.path).name)
        self.brighten.setChecked(moment.photo.brightened)
        self.cover.setChecked(cover)
        side = (room.width() - 2 * _GAP) // MAX_COMPANIONS
        for box, photo in zip_longest(self.companions, moment.companions):
            box.setVisible(photo is not None)
            if photo:
                box.show_photo(photo, QSize(side, side * 3 // 4), cropped=True)
                box.setAccessibleName(f"Beside photo {number}: {Path(photo.path).name}")

    def _companion(self, pictures: Pictures, place: int) -> PictureBox:
        def without(story: Story) -> Story:
            return edits.without_companion(story, self._photo, story.moment(self._photo).companions[place].id)

        box = PictureBox(pictures)
        box.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        box.addAction(remove := QAction("Remove Companion", box))
        remove.triggered.connect(lambda: self._session.edit("Remove Companion", without, rewrites=False))
        return box
