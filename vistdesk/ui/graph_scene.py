"""Draw the story graph: a column for each photo, read downwards from its themes to what follows it."""

from html import escape
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from vistdesk.album.gathering import copy_name
from vistdesk.story.graph import Graph, Node
from vistdesk.story.value import Story
from vistdesk.ui.look import colours
from vistdesk.ui.pictures import Pictures

_WIDTH, _GUTTER, _PICTURE_HEIGHT = 220, 40, 96
_PADDING, _WEIGHT_WIDTH, _END_WIDTH = 3, 28, 48
_ROW_GAP, _GROUP_GAP = 3, 9
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def _font(pixels: int, *, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


class NodeItem(QGraphicsItem):
    """A phrase. A before or after node has one edge in and one out, and shows their weights at its two ends."""

    def __init__(self, node: Node, on_path: bool, weights: tuple[float, float] | None) -> None:
        super().__init__()
        self.node, self.on_path, self._weights = node, on_path, weights
        self._text = node.text or "End"
        self._font = _font(12, bold=on_path and weights is not None)
        self._inset = _WEIGHT_WIDTH if weights else 2 * _PADDING
        width = _END_WIDTH if node.kind == "end" else _WIDTH
        text = QFontMetricsF(self._font).boundingRect(QRectF(0, 0, width - 2 * self._inset, 0), _WRAPPED, self._text)
        self.box = QRectF(0, 0, width, text.height() + 2 * _PADDING)
        self.setToolTip(f"<qt>{escape(self._text)}</qt>")

    def boundingRect(self) -> QRectF:
        return self.box.adjusted(-1, -1, 1, 1)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        palette = colours()
        painter.setPen(QPen(QColor(palette.accent), 2) if self.on_path else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(palette.panel if self.node.kind == "end" else getattr(palette, self.node.kind)))
        painter.drawRoundedRect(self.box, 7, 7)
        painter.setPen(QColor(palette.ink))
        painter.setFont(self._font)
        painter.drawText(self.box.adjusted(self._inset, 0, -self._inset, 0), _WRAPPED, self._text)
        if self._weights:
            painter.setPen(QColor(palette.muted))
            painter.setFont(_font(10))
            for weight, left in zip(self._weights, (0, _WIDTH - _WEIGHT_WIDTH), strict=True):
                painter.drawText(QRectF(left, 0, _WEIGHT_WIDTH, self.box.height()), _WRAPPED, f"{weight:.2f}")

    def port(self, side: int) -> QPointF:
        """The middle of its left (-1) or right (1) side."""
        return self.pos() + QPointF(self.box.width() if side > 0 else 0, self.box.height() / 2)


class _PictureItem(QGraphicsItem):
    def __init__(self, pictures: Pictures, copy: Path) -> None:
        super().__init__()
        self._pictures, self._copy = pictures, copy

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, _WIDTH, _PICTURE_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._pictures.paint(painter, self._copy, self.boundingRect())


def draw(scene: QGraphicsScene, story: Story, copies: Path, pictures: Pictures) -> None:
    scene.clear()
    left = 0.0
    for chapter in story.chapters:
        if not chapter.graph.nodes:
            continue
        items = _node_items(chapter.graph)
        for moment in chapter.moments:
            picture = _PictureItem(pictures, copies / copy_name(moment.photo))
            picture.setPos(left, 0)
            scene.addItem(picture)
            top, kind = float(_PICTURE_HEIGHT), "theme"
            for item in items.values():
                if item.node.photo == moment.photo.id:
                    top += _ROW_GAP if item.node.kind == kind else _GROUP_GAP
                    item.setPos(left + _WIDTH - item.box.width(), top)
                    scene.addItem(item)
                    top, kind = top + item.box.height(), item.node.kind
            left += _WIDTH + _GUTTER
        taken = set(pairwise(chapter.graph.path))
        for edge in chapter.graph.edges:
            _add_edge(scene, items[edge.source], items[edge.target], (edge.source, edge.target) in taken)
    scene.setSceneRect(scene.itemsBoundingRect().adjusted(-12, -12, 12, 12))


def _node_items(graph: Graph) -> dict[str, NodeItem]:
    into = {edge.target: edge.weight for edge in graph.edges}
    out_of = {edge.source: edge.weight for edge in graph.edges}
    return {
        node.id: NodeItem(
            node, node.id in graph.path, (into[node.id], out_of[node.id]) if node.kind in ("before", "after") else None
        )
        for node in graph.nodes
    }


def _add_edge(scene: QGraphicsScene, source: NodeItem, target: NodeItem, on_path: bool) -> None:
    """Edges run beside the column: into a phrase on its left, and out of it on its right."""
    leaving = -1 if target.node.kind in ("before", "after") else 1
    arriving = -1 if target.node.kind == "theme" else leaving
    start, end = source.port(leaving), target.port(arriving)
    bulge = _GUTTER * (0.7 if leaving != arriving else 0.35)
    curve = QPainterPath(start)
    curve.cubicTo(start + QPointF(leaving * bulge, 0), end + QPointF(arriving * bulge, 0), end)
    pen = QPen(QColor(colours().accent), 2.5) if on_path else QPen(QColor(colours().line), 1)
    scene.addPath(curve, pen).setZValue(-1 if on_path else -2)
