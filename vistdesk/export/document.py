"""What every format for readers starts from: each photo with its paragraph."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

from vistdesk.album.copies import open_photo
from vistdesk.album.photo import Photo
from vistdesk.story.chapters import dateline
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError

_BYTES = 225_000
"""For a photo and its companions, so that 40 of them and a cover stay under 10 MB."""
_QUALITIES = ((1.0, 82), (1.0, 70), (0.85, 66), (0.7, 62), (0.55, 58), (0.4, 55), (0.25, 50))
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Passage:
    picture: Picture
    companions: list[Picture]
    caption: str
    text: str
    """The photo's sentence, and the bridge after it if that is shown."""


@dataclass(frozen=True)
class Part:
    heading: str
    dateline: str
    """Both are empty in a story of one chapter."""
    passages: list[Passage]


@dataclass(frozen=True)
class Document:
    title: str
    dateline: str
    parts: list[Part]

    @property
    def passages(self) -> list[Passage]:
        return [passage for part in self.parts for passage in part.passages]


def document_of(story: Story, copies: Path, side: int = 1600) -> Document:
    """A story of few photos gives each more bytes."""
    told, several = sentences(story), len(story.chapters) > 1
    allowed = _BYTES * max(40 / len(story.moments), 1) / 1.03
    parts, number = [], 0
    for chapter in story.chapters:
        passages = []
        for moment in chapter.moments:
            share = allowed / (3 + len(moment.companions))
            passage = Passage(
                picture_of(moment.photo, copies, side, 3 * share),
                [picture_of(photo, copies, side // 2, share) for photo in moment.companions],
                printable(moment.caption.text),
                printable(" ".join(sentence.text for sentence in told if sentence.photo == number)),
            )
            passages.append(passage)
            number += 1
        parts.append(
            Part(printable(chapter.heading.text) * several, printable(dateline(chapter.photos)) * several, passages)
        )
    photos = [moment.photo for moment in story.moments]
    towns = {photo.place for photo in photos if photo.place}
    return Document(
        printable(story.title.text), printable(dateline(photos, town=not several or len(towns) == 1)), parts
    )


def picture_of(photo: Photo, copies: Path, side: int, most_bytes: float = _BYTES) -> Picture:
    try:
        whole = open_photo(photo, copies, side)
    except OSError as error:
        raise missing_copy(photo, copies) from error
    whole.info.clear()
    for scale, quality in _QUALITIES:
        picture, jpeg = whole.copy(), io.BytesIO()
        picture.thumbnail((side * scale, side * scale))
        picture.save(jpeg, "JPEG", quality=quality, optimize=True)
        if jpeg.tell() <= most_bytes:
            break
    return Picture(jpeg.getvalue(), picture.width, picture.height)


def missing_copy(photo: Photo, copies: Path) -> VistdeskError:
    return VistdeskError(f"{copies / photo.copy}: the library's copy of {photo.path} is missing or damaged.")


def printable(text: str) -> str:
    """Without the control characters that pasted text may bring, which XML cannot hold."""
    return _UNPRINTABLE.sub("", text)
