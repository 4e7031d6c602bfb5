"""The whole story at a glance, in the words and with the photos that will be sent."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from vistdesk.album.pick.picks import MAX_COMPANIONS
from vistdesk.export.document import Document, Passage, document_of
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.pictures import PictureBox, Pictures
from vistdesk.ui.widgets.theme import column, evenly_across, named, plain_label, row

_NARROWEST, _WIDEST, _GAP, _MARGIN = 230, 420, 24, 40


class Card(QWidget):
    clicked = Signal(str)

    def __init__(self, pictures: Pictures, passage: Passage, width: int) -> None:
        super().__init__()
        self._photo = passage.picture.photo.id
        room, side = QSize(width, width * 2 // 3), (width - 8) // MAX_COMPANIONS
        first, *beside = (PictureBox(pictures) for _ in passage.pictures)
        first.show_photo(passage.picture.photo, room)
        for box, picture in zip(beside, passage.companions, strict=True):
            box.show_photo(picture.photo, QSize(side, side * 2 // 3))
        (shelf := QWidget()).setLayout(column(None, first))
        shelf.setFixedHeight(room.height())
        label = [plain_label("hint", passage.label, wrap=True)] if passage.label else []
        self.words = plain_label("paragraph", wrap=True)
        self.setFixedWidth(width)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click to edit")
        self.setLayout(column(shelf, row(*beside, None, spacing=4), *label, self.words, None, spacing=4))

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
        across = evenly_across(longest, room // (_NARROWEST + _GAP))
        width = min(room // across - _GAP, _WIDEST if across == longest else _NARROWEST * 5 // 4) // 10 * 10
        document = document_of(story, self._session.library.copies)
        headings = [(part.heading, part.dateline, len(part.passages)) for part in document.parts]
        labels = [document.dateline, document.dedication, *(passage.label for passage in document.passages)]
        if (built := (story.photos, headings, labels, across, width)) != self._built:
            self._built = built
            self._build(document, across, width)
        for card, passage in zip(self.cards, document.passages, strict=True):
            card.words.setText(passage.text)

    def _build(self, document: Document, across: int, width: int) -> None:
        def say(**lines: str) -> None:
            for style, text in lines.items():
                if text:
                    page.addWidget(plain_label(style, text, wrap=True))

        page, self.cards = column(spacing=8), []
        say(dateline=document.dateline, lead=document.dedication)
        for part in document.parts:
            say(heading=part.heading, hint=part.dateline)
            grid = QGridLayout()
            grid.setHorizontalSpacing(_GAP)
            grid.setVerticalSpacing(14)
            for place, passage in enumerate(part.passages):
                self.cards.append(card := Card(self._pictures, passage, width))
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
