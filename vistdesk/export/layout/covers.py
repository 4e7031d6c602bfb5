"""The pages around the story: the cover, the dedication and the closing page."""

from collections.abc import Iterator
from dataclasses import replace

from vistdesk.export.document import Document
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.page import Block, Frame, Page, Rect
from vistdesk.export.layout.sheets import LEAST, Sheets
from vistdesk.export.layout.themes import ON_A_PHOTO
from vistdesk.export.pictures import Picture

_LEAST_PPI = 55
"""A coarser photo is shown in a mount."""


def cover_picture(document: Document, kit: Kit) -> Picture:
    """The user's choice or else the best, but for the first few, which would come again at once."""
    pictures = [passage.picture for passage in document.passages]

    def merit(picture: Picture) -> float:
        subject, extreme = kit.subjects[picture.name], not 0.5 <= picture.shape <= 2
        fine = min(min(picture.photo.width, picture.photo.height) / 1000, 1)
        return subject.worth * (1 + subject.clarity) * fine - 2 * extreme

    return document.cover or max(pictures[min(len(pictures) // 2, 3) :], key=merit)


def cover(document: Document, picture: Picture, sheets: Sheets) -> Page:
    sheets = replace(sheets, kit=sheets.kit.on(sheets.kit.theme.cover))
    options = [(page.frames[0], page) for page in _bleeding(document, picture, sheets)]
    fit = [(frame.loss - 0.15 * bool(frame.shade), page) for frame, page in options if _will_do(frame)]
    return min(fit, key=lambda option: option[0])[1] if fit else _mounted(document, picture, sheets)


def dedication(text: str, sheets: Sheets) -> Page:
    kit, width = sheets.kit.aligned("center"), 120
    return sheets.centred(kit.fitted(text, kit.theme.aside, width, sheets.room.height), (sheets.width - width) / 2)


def closing(document: Document, sheets: Sheets) -> Page:
    """The back cover."""
    kit, width = sheets.kit.on(sheets.kit.theme.cover).aligned("center"), 130
    words = kit.titled(document.title, document.dateline, width, 40, 0.62)
    return replace(sheets, kit=kit).centred(words, (sheets.width - width) / 2)


def _will_do(frame: Frame) -> bool:
    return frame.loss <= (0.3 if frame.shade else 0.36) and frame.ppi >= _LEAST_PPI


def _bleeding(document: Document, picture: Picture, sheets: Sheets) -> Iterator[Page]:
    """The photo under the title, above it, or beside it."""
    kit, width, height, room = sheets.kit, sheets.width, sheets.height, sheets.room
    if frame := kit.frame(picture, Rect(0, 0, width, height)):
        words = kit.on(ON_A_PHOTO).titled(document.title, document.dateline, room.width, 0.2 * height, 1.1)
        top = height - 22 - words.height
        if not kit.covers_a_face(frame, Rect(room.x, top, room.width, words.height)):
            shade = (top - 50) / height, (top + 20) / height
            yield sheets.page([replace(frame, shade=shade), *words.at(room.x, top)])
    words = kit.titled(document.title, document.dateline, room.width, 0.17 * height)
    for least in (0.62 * height, 0):
        tall = min(max(width / picture.shape, least), height - words.height - 18)
        if tall > 0.4 * height and (frame := kit.frame(picture, Rect(0, 0, width, tall))):
            yield sheets.page([frame, *words.at(room.x, tall + 0.46 * (height - tall - words.height))])
    wide = min(height * picture.shape, width - 85)
    words = kit.titled(document.title, document.dateline, width - wide - 28, 0.45 * height, 0.85)
    if width >= height and wide > 0.4 * width and (frame := kit.frame(picture, Rect(width - wide, 0, wide, height))):
        yield sheets.page([frame, *words.at(16, 0.46 * (height - words.height))])


def _mounted(document: Document, picture: Picture, sheets: Sheets) -> Page:
    kit, width = sheets.kit.aligned("center"), sheets.room.width
    words = kit.titled(document.title, document.dateline, width, 0.17 * sheets.height)
    side = max(max(picture.photo.width, picture.photo.height) * 25.4 / _LEAST_PPI, 130)
    side = max(side, LEAST * picture.shape, LEAST / picture.shape)
    wide, tall = min(side, width), min(side, sheets.room.height - words.height - 14)
    upright = sheets.width > sheets.height and picture.shape < 1.1
    if upright or tall * picture.shape < LEAST - 0.01:  # too narrow over the title, so beside it
        room, share = sheets.room, 0.58 if upright else 0.4
        frame = kit.within(picture, room._replace(x=room.x + (1 - share) * width, width=share * width))
        words = kit.titled(document.title, document.dateline, (0.95 - share) * width, 0.45 * sheets.height, 0.85)
        return sheets.page([frame, *words.at(room.x, 0.46 * (sheets.height - words.height))])
    frame = kit.within(picture, Rect((width - wide) / 2, 0, wide, tall))
    photo = Block((replace(frame, rect=frame.rect._replace(y=0)),), frame.rect.height)
    return sheets.centred(photo.then(12, words), sheets.room.x)
