"""Draw a chapter's chosen path in plain words: a card for each photo, in rows that fit the view."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from vistdesk.story.cast import Person
from vistdesk.story.graph import Node
from vistdesk.story.value import Chapter, Moment
from vistdesk.text.words import JOINT
from vistdesk.ui.graph.scene import LabelItem, NodeItem, PictureItem, bridge_nodes, owner_facts
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import colours, evenly_across

_NARROWEST, _WIDEST, _GUTTER, _GAP, _PICTURE_HEIGHT, _PIXELS = 170, 340, 26, 5, 112, 14
_NAMES = {"before": "Before", "caption": "Shows", "after": "After", "bridge": "Link"}


def in_plain_words(idea: str) -> str:
    """A chain of relations, such as "path - surround - tree - shades - table", by the things in it."""
    if len(things := idea.split(JOINT)[::2]) == 1:
        return idea
    return f"from the {things[0]} to the {things[-1]}" + "".join(f", by the {thing}" for thing in things[1:-1])


def draw_outline(
    scene: QGraphicsScene,
    chapter: Chapter,
    pictures: Pictures,
    *,
    cast: tuple[Person, ...],
    bridged: Collection[str],
    opened: str,
    room: int,
) -> list[NodeItem]:
    """The `opened` photo shows its other ideas too, and those that are `bridged` the idea of their bridge."""
    scene.clear()
    across = evenly_across(len(chapter.moments), room // (_NARROWEST + _GUTTER))
    width = min(room // across - _GUTTER, _WIDEST)
    nodes, row_top, bottom = [], 0.0, 0.0
    for place, moment in enumerate(chapter.moments):
        if place and place % across == 0:
            row_top = bottom + 14
        corner, photo = QPointF(place % across * (width + _GUTTER), row_top), moment.photo.id
        if (place + 1) % across and place < len(chapter.moments) - 1:
            _add_arrow(scene, corner + QPointF(width + _GUTTER / 2, _PICTURE_HEIGHT / 2))
        parts: list[QGraphicsItem] = [PictureItem(pictures, moment.photo, width, _PICTURE_HEIGHT)]
        parts += _card(chapter, moment, cast, width, bridged=photo in bridged, opened=photo == opened)
        for item in parts:
            item.setPos(corner)
            scene.addItem(item)
            corner += QPointF(0, item.shape().boundingRect().height() + _GAP)
        nodes += [item for item in parts if isinstance(item, NodeItem)]
        bottom = max(bottom, corner.y())
    scene.setSceneRect(QRectF(-20, -8, room, bottom + 12))
    return nodes


def _card(
    chapter: Chapter, moment: Moment, cast: tuple[Person, ...], width: int, *, bridged: bool, opened: bool
) -> list[QGraphicsItem]:
    photo, graph = moment.photo.id, chapter.graph
    ideas: list[tuple[Node, bool]] = [(node, node.id in graph.path) for node in graph.nodes if node.photo == photo]
    ideas += [(node, taken and bridged) for node, taken in bridge_nodes(moment)]
    ideas = [(node, taken) for node, taken in ideas if node.kind in _NAMES]
    items: list[QGraphicsItem] = []
    for node, taken in ideas:
        if taken or opened:
            text = f"{_NAMES[node.kind]}: {in_plain_words(node.text) if node.kind == 'bridge' else node.text}"
            items.append(NodeItem(node, taken and opened, text=text, width=width, pixels=_PIXELS))
        if node.kind == "caption":
            items += [LabelItem(fact, width, _PIXELS) for fact in owner_facts(moment, cast)]
    if others := sum(not taken for _, taken in ideas):
        text = "Hide the other ideas" if opened else f"{others} other idea{'s' * (others > 1)}"
        items.append(LabelItem(text, width, _PIXELS - 1, opens=photo))
    return items


def _add_arrow(scene: QGraphicsScene, middle: QPointF) -> None:
    arrow = QPainterPath(middle + QPointF(-4, -7))
    arrow.lineTo(middle + QPointF(3, 0))
    arrow.lineTo(middle + QPointF(-4, 7))
    scene.addPath(arrow, QPen(QColor(colours().accent), 2))
