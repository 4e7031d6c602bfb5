"""Lay a whole story out as one picture: a mosaic or, with many photos, a poster. Each photo is over its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import inf, log, sqrt

from vistdesk.export.document import Document, Part
from vistdesk.export.layout.chat import mounted
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.mosaics import divided
from vistdesk.export.layout.page import Block, Item, Page, Rect, filled
from vistdesk.export.pictures import Picture

_MOST_PHOTOS, _MOST_IN_A_MOSAIC, _LONGEST_IN_A_MOSAIC = 60, 12, 1200
_MARGIN, _GAP, _UNDER, _ROW_GAP = 12.0, 3.5, 1.6, 4.5
_USUAL_AREA, _LEAD_AREA = 2100.0, 7000.0
_MOSAIC_WIDTH = 150.0
_TALLEST, _NARROWEST, _MOST_IN_A_BAND = 125.0, 33.0, 10


@dataclass(frozen=True)
class _Tile:
    picture: Picture
    text: str
    area: float
    """That it deserves."""


_Column = Sequence[_Tile]


def collage(document: Document, kit: Kit) -> list[Page]:
    if len(document.passages) == 1 and not document.parts[0].heading:
        return [mounted(document, kit)]
    count = sum(len(passage.pictures) for passage in document.passages)
    length = sum(len(passage.text) for passage in document.passages)
    few = count <= _MOST_IN_A_MOSAIC and length <= _LONGEST_IN_A_MOSAIC
    return [_mosaic(document, kit) if few else _poster(document, kit.on(kit.theme.cover))]


def _mosaic(document: Document, kit: Kit) -> Page:
    """The title, then each chapter's photos in rows."""
    width, pictures = _MOSAIC_WIDTH, [picture for passage in document.passages for picture in passage.pictures]
    ideal = sqrt(sum(picture.shape for picture in pictures) / 1.05)
    whole = kit.scaled(0.8).titled(document.title, document.dateline, width, 30, 0.9)
    for part in document.parts:
        heading = kit.fitted(part.heading, kit.theme.title.scaled(0.5), width, 18)
        whole = whole.then(8, heading.then(3, _rows(_tiles(part, pictures, kit), kit, width, ideal)))
    return Page(width + 16, whole.height + 19, kit.colours.paper, whole.at(8, 10))


def _rows(tiles: Sequence[_Tile], kit: Kit, width: float, ideal: float) -> Block:
    """Each as near the `ideal` shape as leaves every photo wide enough for its words."""

    def cost(row: range) -> float:
        shapes = [tiles[i].picture.shape for i in row]
        _, widths = _sizes([[tiles[i]] for i in row], 0, width)
        return inf if row[1:] and min(widths) < _NARROWEST else log(sum(shapes) / ideal) ** 2

    block = Block()
    for row in divided(len(tiles), 4, cost):
        block = block.then(_ROW_GAP, _band([[tiles[i]] for i in row], kit, width))
    return block


def _poster(document: Document, kit: Kit) -> Page:
    """Each chapter in bands across the width, where the best photos stand alone and the others one over another."""
    pictures = [picture for passage in document.passages for picture in passage.pictures]
    leading = {passage.picture.name for passage in document.passages}
    ranked = sorted(pictures, key=lambda each: (each.name in leading) + kit.subjects[each.name].worth, reverse=True)
    chapters = [(part, tiles) for part in document.parts if (tiles := _tiles(part, ranked[:_MOST_PHOTOS], kit))]
    areas = [sum(tile.area + 14 * len(tile.text) for tile in tiles) for _, tiles in chapters]
    # Wider for more photos, unless the chapters are too short to fill such a width.
    width = max(min(sqrt(sum(areas) / 1.5), sum(areas) / len(areas) / 80), 150)
    whole = kit.scaled(width / 240).titled(document.title, document.dateline, width, 0.2 * width, 1.05)
    for part, tiles in chapters:
        whole = whole.then(11, _heading(part, kit, width).then(4, _bands(tiles, kit, width)))
    return Page(width + 2 * _MARGIN, whole.height + 2 * _MARGIN + 4, kit.colours.paper, whole.at(_MARGIN, _MARGIN + 4))


def _tiles(part: Part, shown: Sequence[Picture], kit: Kit) -> list[_Tile]:
    told = [(each, p.text * (each is p.picture)) for p in part.passages for each in p.pictures if each in shown]

    def merit(picture: Picture) -> float:
        return kit.subjects[picture.name].worth * (1 + kit.subjects[picture.name].clarity)

    leads = sorted((picture for picture, text in told if text), key=merit, reverse=True)[: (len(told) + 3) // 4]
    return [_Tile(picture, text, _LEAD_AREA if picture in leads else _USUAL_AREA) for picture, text in told]


def _heading(part: Part, kit: Kit, width: float) -> Block:
    """Under a hairline, with its date at the right."""
    if not part.heading:
        return Block()
    name = kit.aligned("left").fitted(part.heading, kit.theme.title.scaled(0.6), 0.58 * width, 24)
    date = kit.aligned("right").scaled(0.9).label(part.dateline, 0.4 * width)
    height = max(name.height, date.height + 1)
    line = Block((*name.items, *date.at(0.6 * width, height - date.height - 1)), height)
    return Block((filled(Rect(0, 0, width, 0.25), kit.colours.accent),), 0.25).then(3.5, line)


def _bands(tiles: Sequence[_Tile], kit: Kit, width: float) -> Block:
    @cache
    def best(run: range) -> tuple[float, list[_Column]]:
        ways = _stackings(tiles[run.start : run.stop])
        return min(((_cost(columns, width), columns) for columns in ways), key=lambda option: option[0])

    block = Block()
    for run in divided(len(tiles), _MOST_IN_A_BAND, lambda run: best(run)[0]):
        block = block.then(_ROW_GAP, _band(best(run)[1], kit, width))
    return block


def _stackings(tiles: Sequence[_Tile]) -> Iterator[list[_Column]]:
    """Every way to set them, in their order, in columns of one or two."""
    if not tiles:
        yield []
    for count in range(1, min(len(tiles), 2) + 1):
        yield from ([tiles[:count], *rest] for rest in _stackings(tiles[count:]))


def _sizes(columns: Sequence[_Column], between: float, width: float) -> tuple[float, list[float]]:
    """The band's height and its columns' widths, with every photo whole and so much `between` those of a column."""
    shapes = [1 / sum(1 / tile.picture.shape for tile in column) for column in columns]
    rooms = [between * (len(column) - 1) for column in columns]
    lost = sum(shape * room for shape, room in zip(shapes, rooms, strict=True))
    height = min((width - _GAP * (len(columns) - 1) + lost) / sum(shapes), _TALLEST)
    return height, [shape * (height - room) for shape, room in zip(shapes, rooms, strict=True)]


def _cost(columns: Sequence[_Column], width: float) -> float:
    """For sizes that do not suit the worth, for words in too many lines, and for a band that falls short."""
    _, widths = _sizes(columns, 16, width)
    cost = 25 * (1 - (sum(widths) + _GAP * (len(columns) - 1)) / width)
    for column, wide in zip(columns, widths, strict=True):
        if (wide < _NARROWEST and (columns[1:] or column[1:])) or (column[1:] and _lines(column[0], wide) > 4):
            return inf
        for tile in column:
            cost += log(wide * wide / tile.picture.shape / tile.area) ** 2
            cost += 1.5 * max(_lines(tile, wide) - 2.5, 0)
    return cost


def _lines(tile: _Tile, width: float) -> float:
    """About how many its words take."""
    return 1.75 * len(tile.text) / width


def _band(columns: Sequence[_Column], kit: Kit, width: float) -> Block:
    """Its photos begin level and end level."""
    kit = kit.aligned("left" if columns[1:] else "center")

    def caption(tile: _Tile, wide: float) -> Block:
        return kit.scaled(0.8).words(tile.text, kit.theme.body, wide - 2 * bool(columns[1:]))

    between, needed = -1.0, _GAP
    while between < needed:  # a narrower column may need another line, which narrows it again
        between = needed
        height, widths = _sizes(columns, between, width)
        stacked = [(column[0], wide) for column, wide in zip(columns, widths, strict=True) if column[1:]]
        if any(wide < _NARROWEST / 2 for _, wide in stacked):  # the words took far more room than was guessed
            tiles = [[tile] for column in columns for tile in column]
            half = len(tiles) // 2
            return _band(tiles[:half], kit, width).then(_ROW_GAP, _band(tiles[half:], kit, width))
        needed = max((caption(tile, wide).height + _UNDER + _GAP for tile, wide in stacked), default=0)
    lefts = accumulate((wide + _GAP for wide in widths), initial=(width + _GAP - sum(widths) - _GAP * len(widths)) / 2)
    items: list[Item] = []
    for column, x, wide in zip(columns, lefts, widths, strict=False):
        y, measure = 0.0, wide if columns[1:] else max(wide, 120)
        for tile in column:
            tall = wide / tile.picture.shape
            words = caption(tile, measure).at(x + (wide - measure) / 2, y + tall + _UNDER)
            items += [kit.within(tile.picture, Rect(x, y, wide, tall)), *words]
            y += tall + between
    return Block(tuple(items), max(height, *(item.rect.bottom for item in items)))
