"""What every format for readers starts from: each photo with its paragraph."""

import io
from dataclasses import dataclass
from pathlib import Path

from vistdesk.album.reading import open_copy
from vistdesk.errors import VistdeskError
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story

_PICTURE_SIZE = 1600


@dataclass(frozen=True)
class Passage:
    jpeg: bytes
    width: int
    height: int
    caption: str
    text: str
    """The photo's sentence, and the bridge after it if that is shown."""


def passages(story: Story, copies: Path) -> list[Passage]:
    told = sentences(story)
    found = []
    for i, moment in enumerate(story.moments):
        path = copies / moment.photo.copy
        jpeg = io.BytesIO()
        try:
            picture = open_copy(path, moment.photo.turns, _PICTURE_SIZE)
            picture.save(jpeg, "JPEG", quality=82)
        except OSError as error:
            raise VistdeskError(f"{path}: the library's copy of photo {i + 1} is missing or damaged.") from error
        text = " ".join(sentence.text for sentence in told if sentence.photo == i)
        found.append(Passage(jpeg.getvalue(), picture.width, picture.height, moment.caption.text, text))
    return found
