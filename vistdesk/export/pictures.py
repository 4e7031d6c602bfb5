"""A story's photos as an export shows them. Each is opened when it is needed, and never kept."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from vistdesk.album.cards import card_picture, is_card
from vistdesk.album.copies import as_edited, open_photo
from vistdesk.album.originals import original_of
from vistdesk.album.photo import Photo, UnreadableError
from vistdesk.album.read.images import decoded
from vistdesk.system.errors import VistdeskError

BYTES = 225_000
"""For a photo and its companions, so that 40 of them and a cover stay under 10 MB."""
_QUALITIES = ((1.0, 84), (1.0, 72), (0.85, 66), (0.7, 62), (0.55, 58), (0.4, 55), (0.25, 50))


@dataclass(frozen=True)
class Jpeg:
    content: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Picture:
    photo: Photo
    copies: Path
    name: str
    """Such as "Photo 3". It is also the alt text, since a reader must get no words that the user has not seen."""
    caption: str = ""

    @property
    def shape(self) -> float:
        return self.photo.width / self.photo.height

    @property
    def is_card(self) -> bool:
        """Whether its copy shows a caption, which the user may have corrected since."""
        return bool(self.caption) and is_card(self.copies / self.photo.copy)

    def opened(self, side: int) -> Image.Image:
        """With at most `side` pixels a side, and no metadata."""
        try:
            if self.is_card:
                picture = as_edited(card_picture(self.caption).rotate(-90 * self.photo.turns, expand=True), self.photo)
                picture.thumbnail((side, side), Image.Resampling.LANCZOS)
            else:
                picture = open_photo(self.photo, self.copies, side)
        except OSError as error:
            raise missing_copy(self.photo, self.copies) from error
        picture.info.clear()
        return picture

    def original(self) -> Path | None:
        return original_of(self.photo, self.copies)

    def from_original(self, side: int) -> Image.Image | None:
        if not (path := self.original()):
            return None
        photo = self.photo
        whole = round(side * max(photo.crop.whole) / max(photo.width, photo.height)) if photo.crop else side
        try:
            picture = decoded(path, whole)
        except UnreadableError:
            return None
        picture = as_edited(picture.convert("RGB").rotate(-90 * photo.turns, expand=True), photo)
        picture.info.clear()
        return picture

    def jpeg(self, side: int, most_bytes: float = BYTES) -> Jpeg:
        return compressed(self.opened(side), most_bytes)


def compressed(whole: Image.Image, most_bytes: float | None) -> Jpeg:
    """With no limit, good enough to print."""
    for scale, quality in _QUALITIES if most_bytes else [(1.0, 92)]:
        picture, content = whole, io.BytesIO()
        if scale < 1:
            picture = whole.resize((max(round(whole.width * scale), 1), max(round(whole.height * scale), 1)))
        picture.save(content, "JPEG", quality=quality, optimize=bool(most_bytes))
        if not most_bytes or content.tell() <= most_bytes:
            break
    return Jpeg(content.getvalue(), picture.width, picture.height)


def missing_copy(photo: Photo, copies: Path) -> VistdeskError:
    whose = photo.path or "a photo"
    return VistdeskError(f"{copies / photo.copy}: the library's copy of {whose} is missing or damaged.")
