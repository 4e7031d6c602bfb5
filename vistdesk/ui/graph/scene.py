"""Draw a chapter's full graph: a column for each photo, read downwards from its themes to its bridge."""

from html import escape
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from vistdesk.album.photo import Photo
from vistdesk.story.cast import Person, present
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


def _fitted(text: str, font: QFont, width: float) -> tuple[int, float]:
    """How to wrap the text, and the height that it then needs."""
    room, metrics = QRectF(0, 0, width, 0), QFontMetricsF(font)
    wrap = _WRAPPED if metrics.boundingRect(room, _WRAPPED, text).width() <= width else _WRAPPED_ANYWHERE
    return wrap, metrics.boundingRect(room, wrap, text).height() + 2 * _PADDING


class NodeItem(QGraphicsItem):
    """A phrase. It may have `figures` at its two ends: its edges' weights, or a bridge's score."""

    def __init__(
        self,
        node: Node,
        outlined: bool,
        figures: tuple[str, str] | None = None,
        *,
        text: str = "",
        width: int = _WIDTH,
        pixels: int = 12,
    ) -> None:
        super().__init__()
        self.node, self.outlined, self.figures = node, outlined, figures
        self.lit = self.chosen = False
        """Whether it belongs to the selected sentence, and whether it is the selected node."""
        self.text = text or node.text or "End"
        self._font = _font(pixels, bold=outlined and figures is not None, struck=node.state == "banned")
        self._inset = _WEIGHT_WIDTH if figures else 2 * _PADDING
        width = _END_WIDTH if node.kind == "end" else width
        self._wrap, height = _fitted(self.text, self._font, width - 2 * self._inset)
        self.box = QRectF(0, 0, width, height)
        self.setToolTip(f"<qt>{escape(self.text)}</qt>")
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
            painter.setPen(QPen(halo, 10 if self.outlined else 5))
            painter.drawRoundedRect(self.box, 7, 7)
        outline = palette.ink if self.chosen else palette.accent if self.outlined else None
        painter.setPen(QPen(QColor(outline), 2) if outline else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(
            QColor(palette.panel if node.kind == "end" or node.state == "banned" else getattr(palette, node.kind))
        )
        painter.drawRoundedRect(self.box, 7, 7)
        painter.setPen(QColor(palette.muted if node.state == "banned" else palette.ink))
        painter.setFont(self._font)
        painter.drawText(self.box.adjusted(self._inset, 0, -self._inset, 0), self._wrap, self.text)
        if self.figures:
            painter.setPen(QColor(palette.ink if self.outlined else palette.muted))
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


class LabelItem(QGraphicsItem):
    """What the owner says of a photo or, if it `opens` one, the link to that photo's other ideas."""

    def __init__(self, text: str, width: int = _WIDTH, pixels: int = 12, *, opens: str = "") -> None:
        super().__init__()
        self.text, self.opens, self._font = text, opens, _font(pixels)
        self._wrap, height = _fitted(text, self._font, width - 4 * _PADDING)
        self._box = QRectF(0, 0, width, height)
        if opens:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boundingRect(self) -> QRectF:
        return self._box

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if not self.opens:
            painter.setPen(QColor(colours().line))
            painter.setBrush(QColor(colours().field))
            painter.drawRoundedRect(self._box.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        painter.setPen(QColor(colours().link if self.opens else colours().ink))
        painter.setFont(self._font)
        painter.drawText(self._box.adjusted(2 * _PADDING, 0, -2 * _PADDING, 0), self._wrap, self.text)


class PictureItem(QGraphicsItem):
    def __init__(self, pictures: Pictures, photo: Photo, width: int = _WIDTH, height: int = _PICTURE_HEIGHT) -> None:
        super().__init__()
        self._pictures, self._photo, self.opens = pictures, photo, photo.id
        size = QSizeF(min(max(height * photo.width / photo.height, 40), width), height)
        self._box = QRectF(QPointF((width - size.width()) // 2, 0), size)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boundingRect(self) -> QRectF:
        return self._box

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._pictures.paint(painter, self._photo, self._box)


def owner_facts(moment: Moment, cast: tuple[Person, ...]) -> list[str]:
    names = ", ".join(person.name for person in present(moment.people, moment.photo.people, moment.note, cast))
    return [f"{name}: {fact}" for name, fact in (("Who", names), ("Your note", moment.note)) if fact]


def bridge_nodes(moment: Moment) -> list[tuple[Node, bool]]:
    """Each idea for the gap after the photo, and whether it is the bridge's."""
    if not (bridge := moment.bridge) or moment.gap == "deleted":
        return []
    return [
        (
            Node("", "bridge", idea, moment.photo.id, "pinned" if idea == bridge.chosen else "free"),
            idea == (bridge.chosen or bridge.idea),
        )
        for idea in dict.fromkeys([*(rival.idea for rival in bridge.rivals), bridge.idea])
        if idea
    ]


def draw(scene: QGraphicsScene, chapter: Chapter, pictures: Pictures, cast: tuple[Person, ...]) -> list[NodeItem]:
    scene.clear()
    items = _node_items(chapter.graph)
    for place, moment in enumerate(chapter.moments):
        left = place * (_WIDTH + _GUTTER)
        picture = PictureItem(pictures, moment.photo)
        picture.setPos(left, 0)
        scene.addItem(picture)
        top, kind = float(_PICTURE_HEIGHT), ""
        for label in map(LabelItem, owner_facts(moment, cast)):
            label.setPos(left, top + _ROW_GAP)
            scene.addItem(label)
            top += _ROW_GAP + label.boundingRect().height()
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
    figures = {rival.idea: f"{rival.perplexity:.0f}" for rival in moment.bridge.rivals} if moment.bridge else {}
    items = []
    for node, taken in bridge_nodes(moment):
        items.append(item := NodeItem(node, taken, ("", figures.get(node.text, ""))))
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
