"""The slider that makes the story longer or shorter."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider, QWidget

from vistdesk.story import stretch
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import colours, column, keep_room, named, plain_label, row

_MOST_DOTS = 24


class _Slider(QSlider):
    """Has a dot under each length, and a larger one under the recommended."""

    recommended = 0

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        handle = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        first, last = self.minimum(), self.maximum()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for length in range(first, last + 1) if last - first < _MOST_DOTS else [self.recommended]:
                x = QStyle.sliderPositionFromValue(first, last, length, self.width() - handle.width())
                colour, radius = (colours().accent, 3) if length == self.recommended else (colours().muted, 1.2)
                painter.setBrush(QColor(colour))
                painter.drawEllipse(QPointF(x + handle.width() / 2, self.height() - 4), radius, radius)


class LengthControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.slider = named(_Slider(Qt.Orientation.Horizontal), "Length in sentences")
        self.slider.setPageStep(1)
        self.slider.setFixedHeight(36)
        self.count, self.advice = plain_label("count"), plain_label("hint")
        keep_room(self).setFixedWidth(232)
        self.setLayout(column(None, row(self.count, None, self.advice), self.slider, None))
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(session.history.end_gesture)
        session.changed.connect(self._show_session)

    def _slide(self, length: int) -> None:
        session = self._session
        if not (story := session.story):
            return
        before = set(stretch.sentences(story))
        session.edit("Change Length", lambda story: stretch.stretched(story, length), rewrites=False, gesture="slide")
        came = (after := set(stretch.sentences(stretch.stretched(story, length)))) - before
        for sentence in sorted(before ^ after, key=lambda sentence: sentence.photo)[:1]:
            session.revealed.emit(sentence.photo)
            session.noted.emit(f"{'Added' if came else 'Took out'}: {sentence.text}")

    def _show_session(self) -> None:
        story = self._session.story
        shortest, longest = stretch.length_range(story) if story else (0, 0)
        self.setVisible(longest > shortest)
        if story and longest > shortest:
            length, recommended = stretch.current_length(story), stretch.recommended_length(story)
            with QSignalBlocker(self.slider):
                self.slider.setRange(shortest, longest)
                self.slider.setValue(length)
            if self.slider.recommended != recommended:
                self.slider.recommended = recommended
                self.slider.setAccessibleDescription(f"{recommended} is recommended")
                self.slider.update()
            self.count.setText(f"{length} sentences")
            self.advice.setText("Recommended" if length == recommended else f"{recommended} recommended")
