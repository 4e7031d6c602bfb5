"""Show photos without decoding them on the main thread."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from itertools import count
from math import ceil, log2
from typing import Any

from PIL import Image, ImageOps
from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QPixmap, QPixmapCache, QTransform
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from vistdesk.album.photo import Photo, UnreadableError
from vistdesk.ui.state.background import Background
from vistdesk.ui.widgets.theme import colours

_CACHE_KILOBYTES = 200_000
_CORNER = 8
VEILED = 0.4
"""The opacity of a photo that the models have yet to look at."""
_numbers = count()

Opener = Callable[[Photo, int], Image.Image]
"""Gives a photo's picture as the user has changed it, at most that many pixels long."""


class Pictures(QObject):
    loaded = Signal()

    def __init__(self, open_picture: Opener, parent: QObject | None = None) -> None:
        super().__init__(parent)
        QPixmapCache.setCacheLimit(_CACHE_KILOBYTES)
        self._open, self._prefix = open_picture, next(_numbers)
        self._waiting: dict[str, Callable[[], QImage]] = {}
        self._decoding = False
        self._asked: set[str] = set()
        self._latest: dict[tuple[object, ...], str] = {}
        self._background = Background(self)

    def paint(self, painter: QPainter, photo: Photo, box: QRectF) -> None:
        """Fill `box` with a picture, sharp at the painter's scale once `loaded` has been emitted."""
        wanted = (box.size() * painter.deviceTransform().m11()).toSize().expandedTo(QSize(1, 1))
        exact = f"{self._key(photo, wanted)} rounded"
        pixmap = QPixmap()
        if not QPixmapCache.find(exact, pixmap):
            source, sharp = self._source(photo, wanted)
            pixmap = _rounded(source, wanted, min(_CORNER, box.height() / 9) * wanted.width() / box.width())
            if sharp:
                QPixmapCache.insert(exact, pixmap)
        painter.drawPixmap(box, pixmap, QRectF(pixmap.rect()))

    def close(self) -> None:
        self._waiting.clear()
        self._decoding = True
        self._background.close(finish=False)

    def _key(self, photo: Photo, size: QSize) -> str:
        return f"{self._prefix} {photo.id} {photo.turns} {photo.crop} {photo.brightened} {size.toTuple()}"

    def _source(self, photo: Photo, wanted: QSize) -> tuple[QPixmap, bool]:
        """The picture at about that size, and True; or, while that is being decoded, at the size last shown."""
        # Twelve sizes to a doubling: resizing the window decodes a few, and none is visibly rescaled.
        size = wanted * (2 ** (ceil(12 * log2(wanted.width())) / 12) / wanted.width())
        key, kin = self._key(photo, size), (photo.id, photo.turns, photo.crop, wanted.width() > 200)
        pixmap = QPixmap()
        if QPixmapCache.find(key, pixmap):
            self._latest[kin] = key
            return pixmap, True
        if key not in self._asked:
            self._waiting.pop(key, None)
            self._waiting[key] = partial(_decode, self._open, photo, size)
            self._decode_next()
        QPixmapCache.find(self._latest.get(kin, ""), pixmap)
        return pixmap, False

    def _decode_next(self) -> None:
        """The last asked for goes first: after a fast scroll, that is what is on screen."""
        if self._waiting and not self._decoding:
            key, decode = self._waiting.popitem()
            self._decoding = True
            self._asked.add(key)
            self._background.run(decode, partial(self._keep, key))

    def _keep(self, key: str, future: Future[QImage]) -> None:
        self._decoding = False
        self._decode_next()
        if not (image := future.result()).isNull():  # a missing copy is not asked for again
            QPixmapCache.insert(key, QPixmap.fromImage(image))
            self._asked.discard(key)
            self.loaded.emit()


class PictureBox(QWidget):
    """A photo in its own shape."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self._photo: Photo | None = None
        self.badge, self._veiled = "", False
        pictures.loaded.connect(self.update)

    def show_photo(self, photo: Photo, room: QSize, *, cropped: bool = False) -> None:
        size = room if cropped else QSize(photo.width, photo.height).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        self.setFixedSize(size.expandedTo(QSize(1, 1)))
        if photo != self._photo:
            self._photo = photo
            self.update()

    def show_badge(self, badge: str, *, veiled: bool) -> None:
        if (badge, veiled) != (self.badge, self._veiled):
            self.badge, self._veiled = badge, veiled
            self.setAccessibleDescription(badge)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._photo:
            with QPainter(self) as painter:
                painter.setOpacity(VEILED if self._veiled else 1)
                self._pictures.paint(painter, self._photo, QRectF(self.rect()))
                painter.setOpacity(1)
                paint_badge(painter, QRectF(self.rect()).adjusted(3, 3, 0, 0), self.badge)


def paint_badge(painter: QPainter, box: QRectF, text: str, *, strong: bool = False) -> None:
    """A few words in the top left corner of a picture."""
    if text:
        pill = QRectF(box.left() + 5, box.top() + 5, painter.fontMetrics().horizontalAdvance(text) + 14, 21)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().accent if strong else colours().field))
        painter.drawRoundedRect(pill, 10.5, 10.5)
        painter.setPen(QColor("white" if strong else colours().ink))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


def _rounded(source: QPixmap, size: QSize, corner: float) -> QPixmap:
    brush = QBrush(QColor(colours().line))
    if not source.isNull():
        brush = QBrush(source)
        brush.setTransform(QTransform.fromScale(size.width() / source.width(), size.height() / source.height()))
    pixmap = QPixmap(size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawRoundedRect(QRectF(pixmap.rect()), corner, corner)
    return pixmap


def _decode(open_picture: Opener, photo: Photo, size: QSize) -> QImage:
    """Cropped to `size`, keeping more of the top, where faces are."""
    try:
        picture = open_picture(photo, max(size.width(), size.height(), min(2 * size.height(), 2 * size.width())))
    except (OSError, UnreadableError):
        return QImage()
    picture = ImageOps.fit(picture, (size.width(), size.height()), Image.Resampling.LANCZOS, centering=(0.5, 0.35))
    pixels = picture.tobytes()
    image = QImage(pixels, picture.width, picture.height, 3 * picture.width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


class Cells(QStyledItemDelegate):
    """A list's rows at one size. `draw` takes a painter, a row and its box, and may leave the painter as it likes."""

    def __init__(self, parent: QObject, size: QSize, draw: Callable[[QPainter, int, QRectF], object]) -> None:
        super().__init__(parent)
        self._size, self._draw = size, draw

    def sizeHint(self, option: QStyleOptionViewItem, index: object) -> QSize:
        return self._size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Any) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, index.row(), QRectF(option.rect))
        painter.restore()
