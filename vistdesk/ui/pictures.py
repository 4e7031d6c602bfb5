"""Show display copies without decoding them on the main thread."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter, QPainterPath, QPaintEvent, QPixmap, QPixmapCache
from PySide6.QtWidgets import QWidget

from vistdesk.ui.background import Background

_CACHE_KILOBYTES = 200_000


class Pictures(QObject):
    loaded = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        QPixmapCache.setCacheLimit(_CACHE_KILOBYTES)
        self._asked: set[str] = set()
        self._background = Background(self)

    def paint(self, painter: QPainter, copy: Path, box: QRectF) -> None:
        """Fill `box` with the picture, or leave it be until `loaded` is emitted."""
        size = (box.size() * painter.device().devicePixelRatioF()).toSize()
        # Copies are named by content, so one decoded from the staging folder serves for the library's.
        key = f"{copy.name} {size.width()}x{size.height()}"
        pixmap = QPixmap()
        if not QPixmapCache.find(key, pixmap):
            if key not in self._asked:
                self._asked.add(key)
                self._background.run(partial(_decode, copy, size), partial(self._keep, key))
            return
        corners = QPainterPath()
        corners.addRoundedRect(box, 6, 6)
        source = QRectF(0, 0, size.width(), size.height())
        source.moveCenter(QRectF(pixmap.rect()).center())
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipPath(corners, Qt.ClipOperation.IntersectClip)
        painter.drawPixmap(box, pixmap, source)
        painter.restore()

    def close(self) -> None:
        self._background.close()

    def _keep(self, key: str, future: Future[QImage]) -> None:
        if not (image := future.result()).isNull():  # a missing copy is not asked for again
            QPixmapCache.insert(key, QPixmap.fromImage(image))
            self._asked.discard(key)
            self.loaded.emit()


class PictureBox(QWidget):
    """A photo in its own shape, as large as fits in `room`."""

    def __init__(self, pictures: Pictures, copy: Path, shape: QSize, room: QSize) -> None:
        super().__init__()
        self._pictures, self._copy = pictures, copy
        self.setFixedSize(shape.scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
        pictures.loaded.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._pictures.paint(painter, self._copy, QRectF(self.rect()))


def _decode(copy: Path, size: QSize) -> QImage:
    reader = QImageReader(str(copy))
    reader.setQuality(100)  # chooses smooth scaling
    reader.setScaledSize(reader.size().scaled(size, Qt.AspectRatioMode.KeepAspectRatioByExpanding))
    return reader.read()
