"""The story's photos in a row, to choose one or put them in another order."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem

from vistdesk.album.photo import Photo
from vistdesk.story import edits
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.pictures import VEILED, Cells, Pictures
from vistdesk.ui.widgets.theme import colours, named

_CELL = QSize(64, 62)


class Filmstrip(QListWidget):
    """Reordering follows the mouse, not a system drag, which could carry a photo out of the window."""

    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__()
        self._session = session
        self.frames: list[tuple[Photo, bool]] = []
        """Each photo, and whether it has a note."""
        self.unseen: set[str] = set()
        self._pressed: QPoint | None = None
        self._gap: int | None = None
        named(self, "Photos").setObjectName("filmstrip")
        self.setAccessibleDescription("Alt with Left or Right moves the selected photo, and Delete removes it.")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.setFixedHeight(_CELL.height() + 10)
        self.setItemDelegate(Cells(self, _CELL, partial(self._draw, pictures)))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.currentRowChanged.connect(self._choose)
        pictures.loaded.connect(self.viewport().update)
        session.changed.connect(self._show_session)

    def sizeHint(self) -> QSize:
        return QSize(_CELL.width() * self.count() + 2, self.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(_CELL.width(), self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        point = event.position().toPoint()
        if self.indexAt(point).isValid():
            self._choose(self.currentRow())
            self._pressed = point if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, bar = event.position().toPoint(), self.horizontalScrollBar()
        far = (
            self._pressed is not None and (point - self._pressed).manhattanLength() >= QApplication.startDragDistance()
        )
        if far or self._gap is not None:
            bar.setValue(bar.value() + 12 * ((point.x() > self.width() - 20) - (point.x() < 20)))
            self._gap = min(max(round((point.x() + bar.value()) / _CELL.width()), 0), self.count())
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap, self._gap, self._pressed = self._gap, None, None
        self.viewport().unsetCursor()
        self.viewport().update()
        if gap is not None:
            self._session.edit_photo("Move Photo", partial(edits.moved, place=gap - (gap > self.currentRow())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().x() - event.angleDelta().y())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            with QPainter(self.viewport()) as painter:
                left = self._gap * _CELL.width() - self.horizontalScrollBar().value()
                painter.fillRect(max(left - 2, 0), 0, 3, _CELL.height(), QColor(colours().accent))

    def _draw(self, pictures: Pictures, painter: QPainter, place: int, cell: QRectF) -> None:
        (photo, noted), palette, box = self.frames[place], colours(), cell.adjusted(5, 4, -5, -4)
        box.setHeight(box.width())
        painter.setOpacity(VEILED if photo.id in self.unseen else 1)
        pictures.paint(painter, photo, box)
        painter.setOpacity(1)
        if place == self.currentRow():
            painter.setPen(QPen(QColor(palette.ink if self.hasFocus() else palette.accent), 2))
            painter.drawRoundedRect(box.adjusted(-2.5, -2.5, 2.5, 2.5), 8, 8)
        if noted:
            painter.setPen(QPen(QColor(palette.panel), 1.5))
            painter.setBrush(QColor(palette.accent))
            painter.drawEllipse(QRectF(box.right() - 13, box.bottom() - 13, 9, 9))

    def _choose(self, place: int) -> None:
        if place >= 0:
            self._session.select(self.frames[place][0].id, reveal=True)

    def _show_session(self) -> None:
        story = self._session.story
        frames = [(moment.photo, bool(moment.note)) for moment in story.moments] if story else []
        if self.unseen != (unseen := self._session.unseen):
            self.unseen = unseen
            self.viewport().update()
        with QSignalBlocker(self):
            if frames != self.frames:
                self.frames, scrolled = frames, self.horizontalScrollBar().value()
                self.clear()
                for number, (photo, _) in enumerate(frames, 1):
                    QListWidgetItem(f"Photo {number}, {Path(photo.path).name}", self)
                self.doItemsLayout()
                self.horizontalScrollBar().setValue(scrolled)
                self.updateGeometry()
            if frames and self.currentRow() != self._session.place:
                self.setCurrentRow(self._session.place)
                self.viewport().update()
