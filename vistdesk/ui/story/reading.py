"""The whole story at a glance, in the words and with the photos that will be sent."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from vistdesk.album.photo import Photo
from vistdesk.album.pick.picks import MAX_COMPANIONS
from vistdesk.story.chapters import dateline
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.pictures import PictureBox, Pictures
from vistdesk.ui.widgets.theme import column, named, plain_label, row

_NARROWEST, _WIDEST, _GAP, _MARGIN = 230, 420, 24, 40


class Card(QWidget):
    clicked = Signal(str)

    def __init__(self, pictures: Pictures, photos: tuple[Photo, ...], width: int) -> None:
        """The first photo has the words, and the others are its companions."""
        super().__init__()
        self._photo = photos[0].id
        boxes = [PictureBox(pictures) for _ in photos]
        room, side = QSize(width, width * 2 // 3), (width - 8) // MAX_COMPANIONS
        boxes[0].show_photo(photos[0], room)
        for box, photo in zip(boxes[1:], photos[1:], strict=True):
            box.show_photo(photo, QSize(side, side * 2 // 3))
        (shelf := QWidget()).setLayout(column(None, boxes[0]))
        shelf.setFixedHeight(room.height())
        self.words = plain_label("paragraph", wrap=True)
        self.setFixedWidth(width)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click to edit")
        self.setLayout(column(shelf, row(*boxes[1:], None, spacing=4), self.words, None, spacing=6))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._photo)


class ReadingView(QScrollArea):
    edit_asked = Signal(str)

    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._pictures = session, pictures
        self._built: object = None
        self.cards: list[Card] = []
        named(self, "The story as it will be sent")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        session.changed.connect(self._show_session)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_session()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_session()

    def _show_session(self) -> None:
        if not ((story := self._session.story) and self.isVisible()):
            return
        room = self.width() - 2 * _MARGIN + _GAP
        longest = max(len(chapter.moments) for chapter in story.chapters)
        rows = -(-longest // max(room // (_NARROWEST + _GAP), 1))
        across = -(-longest // rows)  # so that the rows are evenly full
        width = min(room // across - _GAP, _WIDEST if rows == 1 else _NARROWEST * 5 // 4) // 10 * 10
        built = story.photos, [(chapter.heading.text, chapter.photos) for chapter in story.chapters], across, width
        if built != self._built:
            self._built = built
            self._build(story, across, width)
        told = sentences(story)
        for place, card in enumerate(self.cards):
            card.words.setText(" ".join(sentence.text for sentence in told if sentence.photo == place))

    def _build(self, story: Story, across: int, width: int) -> None:
        page, self.cards = column(spacing=8), []
        for chapter in story.chapters:
            if when := dateline(chapter.photos):
                page.addWidget(plain_label("dateline", when))
            if len(story.chapters) > 1:
                page.addWidget(plain_label("heading", chapter.heading.text, wrap=True))
            grid = QGridLayout(horizontalSpacing=_GAP, verticalSpacing=14)
            for place, moment in enumerate(chapter.moments):
                self.cards.append(card := Card(self._pictures, (moment.photo, *moment.companions), width))
                card.clicked.connect(self.edit_asked)
                grid.addWidget(card, *divmod(place, across))
            grid.setColumnStretch(across, 1)
            page.addLayout(grid)
            page.addSpacing(12)
        page.addStretch(1)
        page.setContentsMargins(_MARGIN, 8, 0, 0)
        (widget := QWidget()).setLayout(page)
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(widget)
