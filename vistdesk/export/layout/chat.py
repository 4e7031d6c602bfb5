"""Lay out pictures for a phone's screen. Each is as tall as what it holds, so none has a hole."""

from collections.abc import Sequence
from dataclasses import replace
from math import log, sqrt

from vistdesk.export.document import Document, Part, Passage
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.mosaics import in_rows, mosaics_of, row_of
from vistdesk.export.layout.page import Block, Page, Rect
from vistdesk.export.pictures import Picture

WIDTH = 108.0
_MARGIN, _GAP, _INSET = 7.0, 1.0, 5.0
_COLUMN, _WIDE = WIDTH - 2 * _MARGIN, WIDTH - 2 * _INSET
_TALLEST = 192.0
"""A phone's screen."""
_MOST_IN_A_COLLAGE, _LONGEST_IN_A_COLLAGE = 20, 800


def cards(document: Document, kit: Kit) -> list[Page]:
    """One for each photo. The first of a chapter also has its title."""
    pages: list[Page] = []
    for part in document.parts:
        for passage in part.passages:
            title = _title(document, part, kit.scaled(0.9), _COLUMN) if passage is part.passages[0] else Block()
            number = kit.scaled(0.8).label(f"{len(pages) + 1} / {len(document.passages)}", _COLUMN, kit.colours.muted)
            words = _words(passage, kit).then(3, number if len(document.passages) > 1 else Block())
            top = title.height + 2 * _MARGIN if title.items else 0
            photos = _photos(passage.pictures, kit, min(max(_TALLEST - top - words.height - 11, 60), 140))
            items = *title.at(_MARGIN, _MARGIN), *photos.at(0, top), *words.at(_MARGIN, top + photos.height + 6)
            pages.append(Page(WIDTH, top + photos.height + words.height + 11, kit.colours.paper, items))
    return pages


def collage(document: Document, kit: Kit) -> list[Page]:
    """The title, the best photos in their order, and the story if it is short."""
    pictures = [picture for passage in document.passages for picture in passage.pictures]
    leading = {passage.picture.name for passage in document.passages}
    ranked = sorted(pictures, key=lambda each: (each.name in leading) + kit.subjects[each.name].worth, reverse=True)
    pictures = [picture for picture in pictures if picture in ranked[:_MOST_IN_A_COLLAGE]]
    kit, story = kit.on(kit.theme.cover), " ".join(passage.text for passage in document.passages)
    words = kit.scaled(0.62).words(story if len(story) <= _LONGEST_IN_A_COLLAGE else "", kit.theme.body, _WIDE)
    shapes = [min(max(picture.shape, 0.5), 2.5) for picture in pictures]
    photos = Block()
    for row in in_rows(shapes, sqrt(sum(shapes) / (1.05 if words.items else 1.2)), 6):
        photos = photos.then(_GAP, row_of(kit, [pictures[i] for i in row], _WIDE, _GAP, 100))
    title = kit.scaled(0.62).titled(document.title, document.dateline, _WIDE, 22, 0.9)
    whole = _indented(title, _INSET).then(5.5, _indented(photos, _INSET)).then(5, _indented(words, _INSET))
    return [
        Page(WIDTH, whole.height + _MARGIN + (6 if words.items else _INSET), kit.colours.paper, whole.at(0, _MARGIN))
    ]


def strips(document: Document, kit: Kit) -> list[Page]:
    """One for each chapter: rows of photos from edge to edge, each over its sentences as one paragraph."""
    pages, small = [], kit.scaled(0.74)
    for part in document.parts:
        block = _indented(_title(document, part, kit.scaled(0.85), _WIDE, always=True), _INSET)
        shapes = [sum(picture.shape for picture in passage.pictures) for passage in part.passages]
        for row in in_rows(shapes, 1.5 if len(shapes) < 3 else 2.1, 3):
            passages = [part.passages[i] for i in row]
            pictures = [picture for passage in passages for picture in passage.pictures]
            photos = Block()
            for line in in_rows([picture.shape for picture in pictures], 2.4, 4):
                photos = photos.then(_GAP, row_of(kit, [pictures[i] for i in line], _WIDE, _GAP, 90))
            words = small.words(" ".join(passage.text for passage in passages), kit.theme.body, _WIDE)
            block = block.then(6, _indented(photos.then(2.5, words), _INSET))
        pages.append(Page(WIDTH, block.height + 2 * _MARGIN, kit.colours.paper, block.at(0, _MARGIN)))
    return pages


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


def _photos(pictures: Sequence[Picture], kit: Kit, tallest: float) -> Block:
    """From edge to edge, unless that would crop too much."""
    for mosaic in sorted(mosaics_of(pictures), key=lambda mosaic: abs(log(mosaic.shape / 0.95))):
        height = min(max(WIDTH / mosaic.shape, 45), tallest)
        frames = mosaic.frames(kit, Rect(0, 0, WIDTH, height), _GAP, 0)
        if frames and all(frame.loss <= 0.34 for frame in frames):
            return Block(tuple(frames), height)
    if len(pictures) > 1:
        return row_of(kit, pictures, WIDTH, _GAP, tallest)
    height = min(WIDTH / pictures[0].shape, tallest)
    return Block((kit.within(pictures[0], Rect(0, 0, WIDTH, height)),), height)
