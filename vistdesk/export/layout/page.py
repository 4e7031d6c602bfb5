"""A page and what is on it. Lengths are in millimetres, from the trimmed page's top left corner."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from vistdesk.album.photo import Box
from vistdesk.export.pictures import Picture

Align = Literal["left", "center", "right"]
_HAIR, _PAST_ANY_BLEED = 0.01, 10.0


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        return (self.x, self.y), (self.right, self.y), (self.right, self.bottom), (self.x, self.bottom)

    def moved(self, across: float, down: float) -> "Rect":
        return self._replace(x=self.x + across, y=self.y + down)

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def overlaps(self, other: "Rect") -> bool:
        across = min(self.right, other.right) - max(self.x, other.x)
        return across > _HAIR and min(self.bottom, other.bottom) - max(self.y, other.y) > _HAIR

    def holds(self, other: "Rect") -> bool:
        return min(other.x - self.x, other.y - self.y, self.right - other.right, self.bottom - other.bottom) > -_HAIR


@dataclass(frozen=True)
class Style:
    font: str
    size: float
    leading: float = 1.4
    weight: int = 400
    italic: bool = False
    tracking: float = 0.0
    """Like the leading, as a share of the size."""

    @property
    def pitch(self) -> float:
        return self.size * self.leading

    def scaled(self, by: float) -> "Style":
        return replace(self, size=self.size * by)


@dataclass(frozen=True)
class Words:
    lines: tuple[str, ...]
    rect: Rect
    style: Style
    colour: str
    align: Align = "left"
    leftwards: bool = False

    @property
    def baselines(self) -> list[float]:
        first = self.rect.y + self.style.pitch / 2 + 0.3 * self.style.size
        return [first + number * self.style.pitch for number in range(len(self.lines))]


@dataclass(frozen=True)
class Frame:
    picture: Picture
    rect: Rect
    crop: Box
    shade: tuple[float, float] | None = None
    """For words to lie on it: between which shares of its height it darkens."""

    @property
    def ppi(self) -> float:
        """Of the original."""
        return self.picture.photo.width * (self.crop[2] - self.crop[0]) / self.rect.width * 25.4

    @property
    def loss(self) -> float:
        """The share of the photo that is cropped away."""
        return 1 - (self.crop[2] - self.crop[0]) * (self.crop[3] - self.crop[1])

    def where(self, box: Box) -> Rect:
        """Where a part of the photo lies on the page."""
        left, top, right, bottom = self.crop
        across, down = self.rect.width / (right - left), self.rect.height / (bottom - top)
        size = (box[2] - box[0]) * across, (box[3] - box[1]) * down
        return Rect(self.rect.x + (box[0] - left) * across, self.rect.y + (box[1] - top) * down, *size)


@dataclass(frozen=True)
class Shape:
    points: tuple[tuple[float, float], ...]
    fill: str = ""
    stroke: str = ""
    thickness: float = 0.0


@dataclass(frozen=True)
class Drawing:
    rect: Rect
    """Nothing shows outside it."""
    shapes: tuple[Shape, ...]


Item = Frame | Drawing | Words


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    colour: str
    items: tuple[Item, ...] = ()

    @property
    def frames(self) -> list[Frame]:
        return [item for item in self.items if isinstance(item, Frame)]

    @property
    def drawings(self) -> list[Drawing]:
        return [item for item in self.items if isinstance(item, Drawing)]

    @property
    def words(self) -> list[Words]:
        return [item for item in self.items if isinstance(item, Words)]

    @property
    def hairlines(self) -> list[Drawing]:
        """Around each photo, or a night would merge into dark paper and a white sky into light."""
        if not self.frames:
            return []
        paper = bytes.fromhex(self.colour[1:])
        dark = sum(paper) < 384
        colour = "#" + bytes(level + (255 - level) // 2 if dark else level * 5 // 6 for level in paper).hex()
        thickness = min(self.width / 600, 0.3)
        rects = (self.bled(frame.rect, _PAST_ANY_BLEED).grown(thickness / 2) for frame in self.frames)
        shapes = (Shape((*rect.corners, rect.corners[0]), "", colour, thickness) for rect in rects)
        return [Drawing(Rect(0, 0, self.width, self.height).grown(_PAST_ANY_BLEED / 2), tuple(shapes))]

    def bled(self, rect: Rect, bleed: float) -> Rect:
        """Going on past each edge of the page that it touches."""
        gaps = rect.x, rect.y, self.width - rect.right, self.height - rect.bottom
        left, top, right, bottom = (bleed * (gap < _HAIR) for gap in gaps)
        return Rect(rect.x - left, rect.y - top, rect.width + left + right, rect.height + top + bottom)


@dataclass(frozen=True)
class Block:
    """Things one under another, which move together."""

    items: tuple[Item, ...] = ()
    height: float = 0.0

    def at(self, x: float, y: float) -> tuple[Item, ...]:
        return tuple(_moved(item, x, y) for item in self.items)

    def then(self, gap: float, other: "Block") -> "Block":
        if not (self.items and other.items):
            return self if self.items else other
        return Block((*self.items, *other.at(0, self.height + gap)), self.height + gap + other.height)


def filled(rect: Rect, colour: str) -> Drawing:
    return Drawing(rect, (Shape(rect.corners, colour),))


def _moved(item: Item, x: float, y: float) -> Item:
    if isinstance(item, Drawing):
        shapes = (replace(shape, points=tuple((a + x, b + y) for a, b in shape.points)) for shape in item.shapes)
        return Drawing(item.rect.moved(x, y), tuple(shapes))
    return replace(item, rect=item.rect.moved(x, y))
