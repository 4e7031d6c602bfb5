"""What every format for readers starts from: each photo with its paragraph."""

import io
from dataclasses import dataclass
from pathlib import Path

from vistdesk.album.photo import Photo
from vistdesk.album.reading import open_copy
from vistdesk.errors import VistdeskError
from vistdesk.story.chapters import dateline
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story

_PICTURE_SIZE, _COMPANION_SIZE = 1600, 800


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
    heading: str
    dateline: str
    """Both are empty unless the passage opens one of several chapters."""


def passages(story: Story, copies: Path) -> list[Passage]:
    told = sentences(story)
    found: list[Passage] = []
    for chapter in story.chapters:
        for moment in chapter.moments:
            opens = len(story.chapters) > 1 and moment is chapter.moments[0]
            number = len(found)
            passage = Passage(
                _picture(moment.photo, copies, _PICTURE_SIZE, number),
                [_picture(photo, copies, _COMPANION_SIZE, number) for photo in moment.companions],
                moment.caption.text,
                " ".join(sentence.text for sentence in told if sentence.photo == number),
                chapter.heading.text if opens else "",
                dateline(chapter.photos) if opens else "",
            )
            found.append(passage)
    return found


def _picture(photo: Photo, copies: Path, side: int, number: int) -> Picture:
    jpeg = io.BytesIO()
    try:
        picture = open_copy(copies / photo.copy, photo.turns, side)
    except OSError as error:
        raise VistdeskError(
            f"{copies / photo.copy}: the library's copy of photo {number + 1} is missing or damaged."
        ) from error
    picture.save(jpeg, "JPEG", quality=82)
    return Picture(jpeg.getvalue(), picture.width, picture.height)
