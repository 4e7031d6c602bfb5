"""The story as a page: each photo beside its words."""

from itertools import pairwise

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from vistdesk.story.cast import cast_of
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Chapter
from vistdesk.ui.state.session import Session
from vistdesk.ui.story.chapter_heading import Heading
from vistdesk.ui.story.passage import Passage, Standing
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import column, named

_WIDEST, _MARGIN = 1320, 40
_AHEAD = 6
"""How many passages either side of the one in view are made ready."""


class _Slot(QWidget):
    """Keeps a passage's room. Making one takes a frame's time, so they are made one by one as they come near."""

    def __init__(self, photo: str) -> None:
        super().__init__()
        self.photo = photo
        self.passage: Passage | None = None
        self.heading: Heading | None = None
        self.column = column()
        self.setLayout(self.column)


class StoryView(QScrollArea):
    graph_asked = Signal()
    crop_asked = Signal()

    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._pictures = session, pictures
        self._slots: list[_Slot] = []
        self._story_id: int | None = None
        self._wanted: tuple[int, str] | None = None
        """The place to keep in view while the page grows, and the photo that was selected when it was asked for."""
        self._column = column(None, spacing=20)
        page = QWidget()
        page.setLayout(self._column)
        named(self, "Story").setWidget(page)
        self._scroller = QTimer(self, singleShot=True, interval=0)  # once the page has been laid out
        self._scroller.timeout.connect(self._scroll)
        self._builder = QTimer(self, singleShot=True, interval=20)
        self._builder.timeout.connect(self._build_nearest)
        self.verticalScrollBar().valueChanged.connect(lambda: self._builder.start())
        self.verticalScrollBar().rangeChanged.connect(lambda: self._scroller.start())
        self.verticalScrollBar().actionTriggered.connect(self._let_go)
        session.changed.connect(self._show_session)
        session.revealed.connect(self._reveal)

    def passage(self, place: int) -> Passage:
        slot = self._slots[place]
        if not slot.passage:
            slot.passage = Passage(self._session, self._pictures, slot.photo)
            slot.passage.graph_asked.connect(self.graph_asked)
            slot.passage.frame.crop_asked.connect(self.crop_asked)
            slot.passage.grew.connect(self._order_tabs)
            slot.column.addWidget(slot.passage)
            self._show_session()
            slot.passage.show()
            self._order_tabs()
        return slot.passage

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_session()
        self._reveal(self._session.place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_session()

    def _show_session(self) -> None:
        story, progress = self._session.story, self._session.progress
        self._arrange([moment.photo.id for moment in story.moments] if story else [])
        if self._wanted and self._wanted[1] != self._session.photo:
            self._let_go()
        if not story:
            return
        margin = max(_MARGIN, (self.width() - _WIDEST) // 2)
        if margin != self._column.contentsMargins().left():
            self._column.setContentsMargins(margin, 12, margin - 12, 28)
        width = max((self.width() - 2 * margin) * 32 // 100, 1)
        room = QSize(width, min(width, max(self.window().height() * 24 // 100, 160)))
        cast, unseen, last = cast_of(story.settings.people), self._session.unseen, len(self._slots) - 1
        drafts = {progress.done: progress.words} if progress and progress.stage == "write" else {}
        bridged = {sentence.photo for sentence in sentences(story) if sentence.kind == "bridge"}
        openings = {c.moments[0].photo.id: (n, c) for n, c in enumerate(story.chapters) if len(story.chapters) > 1}
        for i, (slot, moment) in enumerate(zip(self._slots, story.moments, strict=True)):
            if slot.passage:
                standing = Standing(
                    i + 1, cast, i in bridged, i == last, slot.photo == story.cover, slot.photo in unseen, drafts.get(i)
                )
                slot.passage.show_moment(moment, standing, room)
                slot.setMinimumHeight(0)
                self._show_heading(slot, openings.get(slot.photo))
            else:
                shape = QSize(moment.photo.width, moment.photo.height)
                slot.setMinimumHeight(shape.scaled(room, Qt.AspectRatioMode.KeepAspectRatio).height())

    def _show_heading(self, slot: _Slot, opening: tuple[int, Chapter] | None) -> None:
        if opening and not slot.heading:
            slot.heading = Heading(self._session)
            slot.column.insertWidget(0, slot.heading)
            self._order_tabs()
        if slot.heading:
            slot.heading.setVisible(opening is not None)
            if opening:
                slot.heading.show_chapter(*opening)

    def _arrange(self, photos: list[str]) -> None:
        same_story, self._story_id = self._story_id == self._session.story_id, self._session.story_id
        if same_story and photos == [slot.photo for slot in self._slots]:
            return
        old = self._slots
        kept = {slot.photo: slot for slot in old if same_story and slot.photo in photos}
        self._slots = [kept.get(photo) or _Slot(photo) for photo in photos]
        for slot in old:
            self._column.removeWidget(slot)
            if slot.photo not in kept:
                for editor in slot.findChildren(Editor):
                    editor.blockSignals(True)  # losing the focus must not edit another story
                slot.hide()
                slot.deleteLater()
        for i, slot in enumerate(self._slots):
            self._column.insertWidget(i, slot)
        self._order_tabs()
        self._builder.start()

    def _order_tabs(self) -> None:
        stops: list[QWidget] = [self]
        for slot in self._slots:
            stops += [slot.heading.editor] if slot.heading else []
            stops += slot.passage.tab_stops if slot.passage else []
        for first, second in pairwise(stops):
            self.setTabOrder(first, second)

    def _build_nearest(self) -> None:
        top = self.verticalScrollBar().value()
        first = next((i for i, slot in enumerate(self._slots) if slot.geometry().bottom() >= top), 0)
        near = [*range(first, min(first + _AHEAD, len(self._slots))), *range(first - 1, max(first - _AHEAD, -1), -1)]
        for place in near:
            if not self._slots[place].passage:
                self.passage(place)
                self._builder.start()
                return

    def _reveal(self, place: int) -> None:
        self._wanted = place, self._session.photo
        self._scroller.start()

    def _let_go(self) -> None:
        self._wanted = None

    def _scroll(self) -> None:
        if self._wanted and self._wanted[0] < len(self._slots):
            slot, bar = self._slots[self._wanted[0]], self.verticalScrollBar()
            top, bottom = slot.y() - 12, slot.y() + slot.height() + 12
            bar.setValue(min(max(bar.value(), bottom - self.viewport().height()), top))
