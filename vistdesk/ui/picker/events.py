"""List the days out and trips of a camera roll, each ready to be told."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PIL.Image import Image
from PySide6.QtCore import QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QListView, QPushButton, QWidget

from vistdesk.album.gathering import Album
from vistdesk.album.photo import Photo
from vistdesk.album.pick.events import Event
from vistdesk.album.read.images import decoded
from vistdesk.story.chapters import dateline
from vistdesk.ui.widgets.pictures import Cells, Pictures, paint_badge
from vistdesk.ui.widgets.theme import Dialog, colours, column, named, plain_label, row

_CELL, _COVER, _MARGIN, _LINE = QSize(272, 236), 168, 8, 22


def _lines(event: Event) -> tuple[str, str]:
    occasion = event.occasion[0].upper() + event.occasion[1:]
    return " · ".join(filter(None, [occasion, event.place])), dateline(event.photos, town=False)


class EventsDialog(Dialog):
    chosen = Signal(object)
    """The album of one event, or the whole roll."""

    def __init__(self, parent: QWidget, album: Album, events: Sequence[Event]) -> None:
        super().__init__(parent, "Days Out and Trips")
        self._album, self.events = album, events[::-1]
        self.pictures = Pictures(self._open, self)
        self.list = named(QListView(uniformItemSizes=True, flow=QListView.Flow.LeftToRight), "Days out and trips")
        self.list.setModel(QStringListModel([", ".join(_lines(event)) for event in self.events], self))
        self.list.setItemDelegate(Cells(self, _CELL, self._draw))
        self.list.setWrapping(True)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.tell, close = QPushButton("Tell This One", default=True), QPushButton("Close", autoDefault=False)
        self.everything = QPushButton("One Story of All the Photos", autoDefault=False)
        self.tell.setProperty("primary", True)
        heading = plain_label("heading", f"{len(events):,} days out and trips, in your {len(album.photos):,} photos")
        buttons = row(self.everything, None, close, self.tell, spacing=10)
        self.setLayout(column(heading, self.list, buttons, spacing=12, margins=(20, 16, 20, 16), wide=self.list))
        self.pictures.loaded.connect(self.list.viewport().update)
        self.list.doubleClicked.connect(self.tell.click)
        self.tell.clicked.connect(self._tell)
        self.everything.clicked.connect(self._tell_everything)
        close.clicked.connect(self.reject)
        self.list.setFocus()
        self.resize(min(3 * _CELL.width() + 64, parent.width() - 40), min(680, parent.height() - 40))

    def done(self, result: int) -> None:
        self.pictures.close()
        super().done(result)

    def _draw(self, painter: QPainter, row: int, cell: QRectF) -> None:
        event, palette, cover = self.events[row], colours(), cell.adjusted(_MARGIN, _MARGIN, -_MARGIN, 0)
        cover.setHeight(_COVER)
        self.pictures.paint(painter, event.cover, cover)
        paint_badge(painter, cover, f"{len(event.photos):,} photos")
        if row == self.list.currentIndex().row():
            painter.setPen(QPen(QColor(palette.accent), 3))
            painter.drawRoundedRect(cover.adjusted(-3.5, -3.5, 3.5, 3.5), 11, 11)
        for number, line in enumerate(_lines(event)):
            font = QFont(self.list.font())
            font.setBold(not number)
            painter.setFont(font)
            painter.setPen(QColor(palette.muted if number else palette.ink))
            box = QRectF(cover.left(), cover.bottom() + _MARGIN + number * _LINE, cover.width(), _LINE)
            painter.drawText(box, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(box.width())))

    def _open(self, photo: Photo, side: int) -> Image:
        return self._album.read(photo, partial(decoded, side=side))

    def _tell(self) -> None:
        photos = self.events[self.list.currentIndex().row()].photos
        self.chosen.emit(replace(self._album, photos=photos, skipped=()))
        self.accept()

    def _tell_everything(self) -> None:
        self.chosen.emit(self._album)
        self.accept()
