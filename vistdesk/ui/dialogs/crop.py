"""Choose the part of a photo that the story shows."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QWidget

from vistdesk.album.photo import WHOLE, Box, Photo
from vistdesk.story.limits import LEAST_CROP
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import Dialog, colours, column, named, plain_label, row

_REACH, _KEY_STEP = 14, 0.02
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_Cursor = Qt.CursorShape
_CURSORS = {
    (0, 1): _Cursor.SizeFDiagCursor,
    (2, 3): _Cursor.SizeFDiagCursor,
    (1, 2): _Cursor.SizeBDiagCursor,
    (0, 3): _Cursor.SizeBDiagCursor,
    (0,): _Cursor.SizeHorCursor,
    (2,): _Cursor.SizeHorCursor,
    (1,): _Cursor.SizeVerCursor,
    (3,): _Cursor.SizeVerCursor,
}


def dragged(box: Box, edges: tuple[int, ...], across: float, down: float) -> Box:
    """The box with these of its edges moved or, with none, moved whole. It stays within the photo."""
    new = list(box)
    for start, step in enumerate((across, down)):
        end = start + 2
        if not edges:
            step = min(max(step, -box[start]), 1 - box[end])
            new[start], new[end] = box[start] + step, box[end] + step
        elif start in edges:
            new[start] = min(box[start] + step, box[end] - LEAST_CROP)
        elif end in edges:
            new[end] = max(box[end] + step, box[start] + LEAST_CROP)
    left, top, right, bottom = (round(min(max(edge, 0.0), 1.0), 4) for edge in new)
    return left, top, right, bottom


class _Frame(QWidget):
    def __init__(self, pictures: Pictures, photo: Photo) -> None:
        super().__init__()
        self._pictures, self.whole = pictures, photo.cropped(WHOLE)
        self.box = photo.crop.box if photo.crop else WHOLE
        self._grip: tuple[QPointF, Box, tuple[int, ...]] | None = None
        named(self, "Crop").setAccessibleDescription("The arrows move it, and with Shift they change its size.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 240)
        pictures.loaded.connect(self.update)

    def show_box(self, box: Box) -> None:
        self.box = box
        self.update()

    def area(self, box: Box = WHOLE) -> QRectF:
        """Where that part of the photo is drawn."""
        room = QSizeF(self.width() - 2 * _REACH, self.height() - 2 * _REACH)
        size = QSizeF(self.whole.width, self.whole.height).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        left, top = (self.width() - size.width()) / 2, (self.height() - size.height()) / 2
        return QRectF(*(QPointF(left + x * size.width(), top + y * size.height()) for x, y in (box[:2], box[2:])))

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, part, outside = self.area(), self.area(self.box), QPainterPath()
        outside.addRect(whole)
        outside.addRect(part)
        with QPainter(self) as painter:
            self._pictures.paint(painter, self.whole, whole)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outside, QColor(0, 0, 0, 150))
            painter.setPen(QPen(QColor(colours().accent), 2))
            painter.drawRect(part)
            painter.setBrush(QColor("white"))
            for corner in (part.topLeft(), part.topRight(), part.bottomLeft(), part.bottomRight()):
                painter.drawEllipse(corner, 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position(), self.box, self._edges_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            start, box, edges = self._grip
            way, whole = event.position() - start, self.area()
            self.show_box(dragged(box, edges, way.x() / whole.width(), way.y() / whole.height()))
        else:
            self.setCursor(_CURSORS.get(self._edges_at(event.position()), _Cursor.SizeAllCursor))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(Qt.Key(event.key())):
            edges = (2, 3) if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else ()
            self.show_box(dragged(self.box, edges, step[0] * _KEY_STEP, step[1] * _KEY_STEP))
        else:
            super().keyPressEvent(event)

    def _edges_at(self, point: QPointF) -> tuple[int, ...]:
        part = self.area(self.box)
        ways = [point.x() - part.left(), point.y() - part.top(), point.x() - part.right(), point.y() - part.bottom()]
        nearest = (min(pair, key=lambda edge: abs(ways[edge])) for pair in ((0, 2), (1, 3)))
        return tuple(sorted(edge for edge in nearest if abs(ways[edge]) <= _REACH))


class CropDialog(Dialog):
    def __init__(self, parent: QWidget, pictures: Pictures, photo: Photo) -> None:
        super().__init__(parent, "Crop")
        self.frame = _Frame(pictures, photo)
        self.whole, self.square, cancel = (
            QPushButton(name, autoDefault=False) for name in ("Whole Photo", "Square", "Cancel")
        )
        self.use = QPushButton("Crop", default=True)
        self.use.setProperty("primary", True)
        hint = plain_label("hint", "Drag the corners or the edges. Your own file is not changed.", wrap=True)
        buttons = row(self.whole, self.square, hint, cancel, self.use, spacing=10, margins=(14, 0, 14, 0), wide=hint)
        self.setLayout(column(self.frame, buttons, spacing=6, margins=(8, 8, 8, 16), wide=self.frame))
        self.whole.clicked.connect(lambda: self.frame.show_box(WHOLE))
        self.square.clicked.connect(self._make_square)
        cancel.clicked.connect(self.reject)
        self.use.clicked.connect(self.accept)
        self.frame.setFocus()
        self.resize(min(980, parent.width() - 60), min(760, parent.height() - 60))

    def _make_square(self) -> None:
        photo = self.frame.whole
        side = min(photo.width, photo.height)
        across, down = ((1 - max(side / length, LEAST_CROP)) / 2 for length in (photo.width, photo.height))
        self.frame.show_box((across, down, 1 - across, 1 - down))
