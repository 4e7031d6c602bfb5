"""Zoom and pan over the drawn graph, and report which node the user points at."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from vistdesk.ui.graph.scene import LabelItem, NodeItem, PictureItem

_SMALLEST, _READABLE, _LARGEST_FIT, _LARGEST = 0.2, 0.8, 1.3, 3.0
ZOOM_STEP = 1.25
_STEPS = {Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1), Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0)}


class Canvas(QGraphicsView):
    pointed = Signal(object)
    double_clicked = Signal()
    photo_clicked = Signal(str)
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.nodes: list[NodeItem] = []
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName("Story graph")
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setAcceptDrops(False)  # so that dropped photos reach the window
        self._floor: float | None = _READABLE
        """How far fitting may shrink the graph. None once the user has zoomed."""
        self._pressed = QPoint()
        self.zooms = False
        """The outline is laid out to fit, and only scrolls."""

    def fit(self, *, readable: bool = False) -> None:
        self._floor = _READABLE if readable else _SMALLEST
        self.refit()

    def refit(self) -> None:
        sideways = Qt.ScrollBarPolicy.ScrollBarAsNeeded if self.zooms else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setHorizontalScrollBarPolicy(sideways)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter if self.zooms else Qt.AlignmentFlag.AlignTop)
        if not self.zooms:
            self._scale_to(1)
        elif self._floor and not (area := self.sceneRect()).isEmpty():
            room = self.maximumViewportSize()
            scale = min((room.width() - 4) / area.width(), (room.height() - 4) / area.height())
            self._scale_to(min(max(scale, self._floor), _LARGEST_FIT))

    def zoom(self, factor: float) -> None:
        self._floor = None
        self._scale_to(min(max(self.transform().m11() * factor, _SMALLEST), _LARGEST))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()
        self.refit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A mouse wheel zooms. A touchpad pans, and zooms with Ctrl."""
        if self.zooms and (event.pixelDelta().isNull() or event.modifiers() & Qt.KeyboardModifier.ControlModifier):
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
            self.zoom(1.0015 ** event.angleDelta().y())
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.RightButton:
            self._point(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position().toPoint() - self._pressed).manhattanLength() < QApplication.startDragDistance():
            self._point(event)
            for item in self.items(event.position().toPoint()):
                if isinstance(item, LabelItem | PictureItem) and item.opens:
                    self.photo_clicked.emit(item.opens)
                    return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = QPoint(-100, -100)  # the graph may be laid out anew under the release
        if self._point(event):
            self.double_clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if not (step and self.nodes):
            super().keyPressEvent(event)
            return
        now = next((item for item in self.nodes if item.chosen), None)
        target = next((item for item in self.nodes if item.lit), self.nodes[0])
        if now and step[1]:
            target = self.nodes[min(max(self.nodes.index(now) + step[1], 0), len(self.nodes) - 1)]
        elif now:
            photos = list(dict.fromkeys(item.node.photo for item in self.nodes))
            photo = photos[min(max(photos.index(now.node.photo) + step[0], 0), len(photos) - 1)]
            target = min((i for i in self.nodes if i.node.photo == photo), key=lambda i: abs(i.y() - now.y()))
        self.ensureVisible(target, 20, 20)
        self.pointed.emit(target.node)

    def _point(self, event: QMouseEvent) -> bool:
        item = next((item for item in self.items(event.position().toPoint()) if isinstance(item, NodeItem)), None)
        self.pointed.emit(item.node if item else None)
        return item is not None

    def _scale_to(self, scale: float) -> None:
        factor = scale / self.transform().m11()
        self.scale(factor, factor)
