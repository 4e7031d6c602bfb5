"""Draw a chapter's graph: a column for each photo, read downwards from its themes to its bridge."""

from html import escape
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from vistdesk.album.photo import Photo
from vistdesk.story.graph import UNWEIGHED, Graph, Node
from vistdesk.story.value import Chapter, Moment
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import colours, icon

_WIDTH, _GUTTER, _PICTURE_HEIGHT = 196, 30, 76
_PADDING, _WEIGHT_WIDTH, _END_WIDTH = 3, 26, 38
_ROW_GAP, _GROUP_GAP = 3, 9
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_WRAPPED_ANYWHERE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWrapAnywhere


def _font(pixels: int, *, bold: bool = False, struck: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setStrikeOut(struck)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that text wraps alike at every zoom
    return font


def _figure(weight: float) -> str:
    return "…" if weight == UNWEIGHED else f"{weight:z.2f}".replace("0.", ".").replace("1.00", "1")


class NodeItem(QGraphicsItem):
    """A phrase. One that can be steered has `figures` at its two ends: its edges' weights, or a bridge's score."""

    def __init__(self, node: Node, on_path: bool, figures: tuple[str, str] | None) -> None:
        super().__init__()
        self.node, self.on_path, self.figures = node, on_path, figures
        self.lit = self.chosen = False
        """Whether it belongs to the selected sentence, and whether it is the selected node."""
        self._text = node.text or "End"
        self._font = _font(12, bold=on_path and figures is not None, struck=node.state == "banned")
        self._inset = _WEIGHT_WIDTH if figures else 2 * _PADDING
        width = _END_WIDTH if node.kind == "end" else _WIDTH
        room, metrics = QRectF(0, 0, width - 2 * self._inset, 0), QFontMetricsF(self._font)
        fits = metrics.boundingRect(room, _WRAPPED, self._text).width() <= room.width()
        self._wrap = _WRAPPED if fits else _WRAPPED_ANYWHERE
        self.box = QRectF(0, 0, width, metrics.boundingRect(room, self._wrap, self._text).height() + 2 * _PADDING)
        self.setToolTip(f"<qt>{escape(self._text)}</qt>")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boundingRect(self) -> QRectF:
        return self.box.adjusted(-9, -9, 6, 6)

    def shape(self) -> QPainterPath:
        outline = QPainterPath()
        outline.addRect(self.box)
        return outline

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        palette, node = colours(), self.node
        if self.lit:
            halo = QColor(palette.accent)
            halo.setAlpha(110)
            painter.setPen(QPen(halo, 10))
            painter.drawRoundedRect(self.box, 7, 7)
        outline = palette.ink if self.chosen else palette.accent if self.on_path else None
        painter.setPen(QPen(QColor(outline), 2) if outline else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(
            QColor(palette.panel if node.kind == "end" or node.state == "banned" else getattr(palette, node.kind))
        )
        painter.drawRoundedRect(self.box, 7, 7)
        painter.setPen(QColor(palette.muted if node.state == "banned" else palette.ink))
        painter.setFont(self._font)
        painter.drawText(self.box.adjusted(self._inset, 0, -self._inset, 0), self._wrap, self._text)
        if self.figures:
            painter.setPen(QColor(palette.ink if self.on_path else palette.muted))
            painter.setFont(_font(11))
            for figure, left in zip(self.figures, (2, _WIDTH - _WEIGHT_WIDTH - 2), strict=True):
                painter.drawText(QRectF(left, 0, _WEIGHT_WIDTH, self.box.height()), _CENTRED, figure)
        if node.state != "free":
            badge = QRectF(-8, -8, 16, 16)
            painter.setPen(QPen(QColor(palette.muted), 1))
            painter.setBrush(QColor(palette.field))
            painter.drawEllipse(badge)
            icon("pin" if node.state == "pinned" else "ban").paint(painter, badge.adjusted(1, 1, -1, -1).toRect())

    def port(self, side: int) -> QPointF:
        """The middle of its left (-1) or right (1) side."""
        return self.pos() + QPointF(self.box.width() if side > 0 else 0, self.box.height() / 2)


class _PictureItem(QGraphicsItem):
    def __init__(self, pictures: Pictures, photo: Photo) -> None:
        super().__init__()
        self._pictures, self._photo = pictures, photo

    def boundingRect(self) -> QRectF:
        width = min(max(_PICTURE_HEIGHT * self._photo.width / self._photo.height, 40), _WIDTH)
        return QRectF((_WIDTH - width) / 2, 0, width, _PICTURE_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._pictures.paint(painter, self._photo.copy, self._photo.turns, self.boundingRect())


def draw(scene: QGraphicsScene, chapter: Chapter, pictures: Pictures) -> list[NodeItem]:
    scene.clear()
    items = _node_items(chapter.graph)
    for place, moment in enumerate(chapter.moments):
        left = place * (_WIDTH + _GUTTER)
        picture = _PictureItem(pictures, moment.photo)
        picture.setPos(left, 0)
        scene.addItem(picture)
        top, kind = float(_PICTURE_HEIGHT), ""
        for item in items.values():
            if item.node.photo == moment.photo.id:
                top += _ROW_GAP if item.node.kind == kind else _GROUP_GAP
                if item.node.kind == "end":  # beside the last column, which is tall enough already
                    item.setPos(left + _WIDTH + _GUTTER, top - 3 * item.box.height())
                else:
                    item.setPos(left, top)
                scene.addItem(item)
                top, kind = top + item.box.height(), item.node.kind
    taken = set(pairwise(chapter.graph.path))
    for edge in chapter.graph.edges:
        _add_edge(scene, items[edge.source], items[edge.target], (edge.source, edge.target) in taken)
    nodes, below = [], scene.itemsBoundingRect().bottom()
    for place, moment in enumerate(chapter.moments):
        nodes += [item for item in items.values() if item.node.photo == moment.photo.id]
        nodes += _add_bridge(scene, moment, QPointF((place + 0.5) * (_WIDTH + _GUTTER), below))
    scene.setSceneRect(scene.itemsBoundingRect().adjusted(-8, -8, 8, 8))
    return nodes


def _add_bridge(scene: QGraphicsScene, moment: Moment, corner: QPointF) -> list[NodeItem]:
    """Its idea among its rivals, below the gap that it crosses."""
    if not (bridge := moment.bridge):
        return []
    figures = {rival.idea: f"{rival.perplexity:.0f}" for rival in bridge.rivals} or {bridge.idea: ""}
    items = []
    for idea in filter(None, figures):
        node = Node("", "bridge", idea, moment.photo.id, "pinned" if idea == bridge.chosen else "free")
        items.append(item := NodeItem(node, idea == (bridge.chosen or bridge.idea), ("", figures[idea])))
        item.setPos(corner)
        scene.addItem(item)
        corner += QPointF(0, item.box.height() + _ROW_GAP)
    return items


def _node_items(graph: Graph) -> dict[str, NodeItem]:
    into = {edge.target: _figure(edge.weight) for edge in graph.edges}
    out_of = {edge.source: _figure(edge.weight) for edge in graph.edges}
    return {
        node.id: NodeItem(
            node, node.id in graph.path, (into[node.id], out_of[node.id]) if node.kind in ("before", "after") else None
        )
        for node in graph.nodes
    }


def _add_edge(scene: QGraphicsScene, source: NodeItem, target: NodeItem, on_path: bool) -> None:
    """Edges run beside the column: into a phrase on its left, and out of it on its right."""
    leaving = -1 if target.node.kind in ("before", "after") else 1
    arriving = -1 if target.node.kind in ("theme", "end") else leaving
    start, end = source.port(leaving), target.port(arriving)
    bulge = _GUTTER * (0.7 if leaving != arriving else 0.35)
    curve = QPainterPath(start)
    curve.cubicTo(start + QPointF(leaving * bulge, 0), end + QPointF(arriving * bulge, 0), end)
    pen = QPen(QColor(colours().accent), 2.5) if on_path else QPen(QColor(colours().line), 1)
    scene.addPath(curve, pen).setZValue(-1 if on_path else -2)
