"""The graph that planned the story, with its legend, zoom and pan."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from vistdesk.story.graph import Graph
from vistdesk.story.value import Story
from vistdesk.ui.graph_scene import draw
from vistdesk.ui.look import named, plain_label
from vistdesk.ui.pictures import Pictures

_LEGEND = {"theme": "Themes", "before": "Before", "caption": "Caption", "after": "After", "path": "Chosen path"}
_SMALLEST, _LARGEST = 0.2, 3.0


class _Canvas(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName("Story graph")
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setAcceptDrops(False)  # so that dropped photos reach the window
        self._fitted = True

    def fit(self) -> None:
        self._fitted = True
        self.fitInView(self.sceneRect(), Qt.AspectRatioMode.KeepAspectRatio)
        self._zoom(1, largest=1.2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._fitted = False
        self._zoom(1.0015 ** event.angleDelta().y())

    def _zoom(self, factor: float, largest: float = _LARGEST) -> None:
        now = self.transform().m11()
        factor = min(max(now * factor, _SMALLEST), largest) / now
        self.scale(factor, factor)


class GraphView(QWidget):
    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self._graphs: list[Graph] = []
        self.canvas = _Canvas()
        pictures.loaded.connect(self.canvas.viewport().update)
        fit = named(QPushButton("Fit"), "Fit the graph in the window")
        fit.clicked.connect(self.canvas.fit)
        legend = QHBoxLayout()
        legend.setContentsMargins(36, 0, 24, 0)
        legend.setSpacing(6)
        for kind, name in _LEGEND.items():
            legend.addWidget(plain_label(f"legend-{kind}", name), alignment=Qt.AlignmentFlag.AlignVCenter)
        legend.addSpacing(8)
        legend.addWidget(plain_label("hint", "Numbers rate each link. Scroll to zoom.", wrap=True), 1)
        legend.addWidget(fit)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(legend)
        column.addWidget(self.canvas)

    def show_story(self, story: Story, copies: Path) -> None:
        graphs = [chapter.graph for chapter in story.chapters]
        if graphs != self._graphs:
            self._graphs = graphs
            draw(self.canvas.scene(), story, copies, self._pictures)
            self.canvas.fit()
