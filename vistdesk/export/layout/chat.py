"""Lay out pictures for a phone's screen. Each is as tall as what it holds, so none has a hole."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf, log

from vistdesk.export.document import Document, Part, Passage
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.mosaics import Mosaic, divided, in_rows, mosaics_of, row_of
from vistdesk.export.layout.page import Block, Page, Rect
from vistdesk.export.pictures import Picture

WIDTH = 108.0
_MARGIN, _GAP, _INSET = 7.0, 1.0, 5.0
_COLUMN, _WIDE = WIDTH - 2 * _MARGIN, WIDTH - 2 * _INSET
_TALLEST = 168.0
"""Of a card's photos."""
_BETWEEN, _NARROWEST = 3.0, 26.0


def cards(document: Document, kit: Kit) -> list[Page]:
    """One for each photo. The first of a chapter also has its title. All run from edge to edge, or none does."""
    if len(document.passages) == 1:
        return [_postcard(document, kit)]
    pages: list[Page] = []
    bleed = all(_bleeding(passage.pictures, kit) for passage in document.passages)
    for part in document.parts:
        for passage in part.passages:
            title = _title(document, part, kit.scaled(0.9), _COLUMN) if passage is part.passages[0] else Block()
            number = kit.scaled(0.8).label(f"{len(pages) + 1} / {len(document.passages)}", _COLUMN, kit.colours.muted)
            words = _words(passage, kit).then(3, number)
            top = title.height + 2 * _MARGIN if title.items else 0
            photos = (bleed and _bleeding(passage.pictures, kit)) or _inset(passage.pictures, kit)
            top = top or _above(photos)
            items = *title.at(_MARGIN, _MARGIN), *photos.at(0, top), *words.at(_MARGIN, top + photos.height + 6)
            pages.append(Page(WIDTH, top + photos.height + words.height + 11, kit.colours.paper, items))
    return pages


def strips(document: Document, kit: Kit) -> list[Page]:
    """One for each chapter: its best photos across the width and the others in pairs, each over its own words."""
    if len(document.passages) == 1 and not document.parts[0].heading:
        return [mounted(document, kit)]
    pages = []
    for part in document.parts:
        block = _title(document, part, kit.scaled(0.75), _WIDE, always=True)
        for row in _strip_rows(part.passages, kit):
            block = block.then(5, _pair(row, kit) if row[1:] else _across(row[0], kit))
        pages.append(Page(WIDTH, block.height + 2 * _MARGIN, kit.colours.paper, block.at(_INSET, _MARGIN)))
    return pages


def mounted(document: Document, kit: Kit) -> Page:
    """A story of one photo, centred between a quiet title and its words."""
    kit, passage = kit.aligned("center"), document.passages[0]
    title = kit.fitted(document.title, kit.theme.title.scaled(0.4), _WIDE, 16)
    date = kit.scaled(0.58).label(document.dateline, _WIDE, kit.colours.muted)
    whole = title.then(1.5, date).then(4, _across(passage, kit.scaled(0.88), under=3.5))
    return Page(WIDTH, whole.height + 11, kit.colours.paper, whole.at(_INSET, 6))


def _strip_rows(passages: Sequence[Passage], kit: Kit) -> list[Sequence[Passage]]:
    subjects = [kit.subjects[passage.picture.name] for passage in passages]
    merits = [subject.worth * (1 + 0.5 * subject.clarity) for subject in subjects]

    def cost(row: range) -> float:
        if len(row) == 1:
            tall = max(1 - passages[row.start].picture.shape, 0)
            lead = 0.3 * (row.start == 0) + 0.4 * (row.start == merits.index(max(merits)))
            return 0.15 + 2 * (1 - merits[row.start] / max(*merits, 0.01)) + 2 * tall - lead
        pair = [passages[i] for i in row]
        shapes = [each.picture.shape for each in pair]
        narrow = (_WIDE - _BETWEEN) * min(shapes) / sum(shapes) < _NARROWEST
        return inf if narrow or any(each.companions or len(each.text) > 240 for each in pair) else 0

    return [passages[row.start : row.stop] for row in divided(len(passages), 2, cost)]


def _across(passage: Passage, kit: Kit, under: float = 2) -> Block:
    photos, pictures = Block(), passage.pictures
    rows = [range(1), range(1, len(pictures))] if pictures[2:] and pictures[0].shape > 1 else None
    for row in rows or in_rows([picture.shape for picture in pictures], 1.9, 3):
        photos = photos.then(_GAP, row_of(kit, [pictures[i] for i in row], _WIDE, _GAP, 150))
    return photos.then(under, kit.scaled(0.74).words(passage.text, kit.theme.body, _WIDE))


def _pair(passages: Sequence[Passage], kit: Kit) -> Block:
    """Side by side and equally tall."""
    room, shapes = _WIDE - _BETWEEN, [passage.picture.shape for passage in passages]
    height = room / sum(shapes)
    first = height * shapes[0]
    cells = Rect(0, 0, first, height), Rect(first + _BETWEEN, 0, room - first, height)
    columns = []
    for passage, cell in zip(passages, cells, strict=True):
        frame = kit.within(passage.picture, cell)
        words = kit.scaled(0.66).words(passage.text, kit.theme.body, cell.width)
        columns.append(Block((frame,), height).then(2, _indented(words, cell.x)))
    return Block(tuple(item for column in columns for item in column.items), max(each.height for each in columns))


def _postcard(document: Document, kit: Kit) -> Page:
    """A story of one photo leads with it, and needs no time of day beside its date."""
    passage = replace(document.passages[0], label=document.passages[0].sight)
    title = kit.scaled(0.8).fitted(document.title, kit.theme.title.scaled(0.62), _COLUMN, 20)
    date = kit.scaled(0.7).label(document.dateline, _COLUMN)
    words = title.then(1.5, date).then(3, _words(passage, kit.scaled(0.8)))
    photos = _bleeding(passage.pictures, kit) or _inset(passage.pictures, kit)
    whole = photos.then(6, _indented(words, _MARGIN))
    top = _above(photos)
    return Page(WIDTH, top + whole.height + 6, kit.colours.paper, whole.at(0, top))


def _indented(block: Block, by: float) -> Block:
    return replace(block, items=block.at(by, 0))


def _title(document: Document, part: Part, kit: Kit, width: float, *, always: bool = False) -> Block:
    if not part.heading:
        return kit.titled(document.title, document.dateline, width, 24, 0.62)
    story = kit.label(document.title, width) if always or part is document.parts[0] else Block()
    return story.then(2, kit.titled(part.heading, part.dateline, width, 20, 0.55))


def _words(passage: Passage, kit: Kit) -> Block:
    while (block := kit.told(passage, _COLUMN)).height > 60 and kit.scale > 0.6:
        kit = kit.scaled(0.92)
    return block


def _above(photos: Block) -> float:
    """Photos with paper at their sides have it above them too."""
    return _MARGIN * (photos.items[0].rect.x > 0.5)


def _squarest(pictures: Sequence[Picture]) -> Mosaic:
    return min(mosaics_of(pictures), key=lambda mosaic: abs(log(mosaic.shape / 0.95)))


def _bleeding(pictures: Sequence[Picture], kit: Kit) -> Block | None:
    """From edge to edge, unless that is too tall."""
    mosaic = _squarest(pictures)
    height = min(mosaic.height(WIDTH, _GAP), _TALLEST)
    frames = mosaic.frames(kit, Rect(0, 0, WIDTH, height), _GAP, 0)
    return Block(tuple(frames), height) if frames and all(frame.loss <= 0.34 for frame in frames) else None


def _inset(pictures: Sequence[Picture], kit: Kit) -> Block:
    mosaic = _squarest(pictures)
    height = min(mosaic.height(_COLUMN, _GAP), _TALLEST)
    width = mosaic.width(height, _GAP)
    cells = mosaic.cells(Rect((WIDTH - width) / 2, 0, width, height), _GAP)
    return Block(tuple(kit.within(*cell) for cell in cells), height)
