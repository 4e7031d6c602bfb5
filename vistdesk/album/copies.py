"""Display copies: the small, upright JPEGs that stories show in place of the originals."""

import io
from math import ceil, floor, log
from pathlib import Path

from PIL import Image, ImageStat

from vistdesk.album.photo import WHOLE, Box, Photo
from vistdesk.album.read.images import DECODING_ERRORS, decoded

DISPLAY_SIZE = 2048
_MID_GREY = 0.5
_GAMMAS = (0.5, 0.85)
"""The most and the least that Brighten does."""


def display_copy(path: Path) -> bytes:
    """The picture as a JPEG of at most DISPLAY_SIZE a side, with none of the original's metadata."""
    picture = decoded(path, DISPLAY_SIZE)
    picture.info.clear()
    copy = io.BytesIO()
    picture.save(copy, "JPEG", quality=88)
    return copy.getvalue()


def is_display_copy(content: bytes) -> bool:
    """Whether it is a whole JPEG that is no larger than one."""
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as picture:
            if max(picture.size) > DISPLAY_SIZE:
                return False
            picture.draft(None, (1, 1))
            picture.load()
    except DECODING_ERRORS:
        return False
    return True


def open_copy(copy: Path, turns: int, side: int = DISPLAY_SIZE) -> Image.Image:
    """A display copy's picture as the user turned it, of at most `side` pixels a side. Raises OSError."""
    with Image.open(copy, formats=["JPEG"]) as picture:
        picture.thumbnail((side, side), Image.Resampling.LANCZOS)
        return picture.convert("RGB").rotate(-90 * turns, expand=True)


def open_photo(photo: Photo, copies: Path, side: int = DISPLAY_SIZE) -> Image.Image:
    """As `open_copy`, and also cropped and brightened as the user asked."""
    left, top, right, bottom = photo.crop.box if photo.crop else WHOLE
    picture = open_copy(copies / photo.copy, photo.turns, ceil(side / min(right - left, bottom - top)))
    picture = as_edited(picture, photo)
    picture.thumbnail((side, side), Image.Resampling.LANCZOS)
    return picture


def as_edited(picture: Image.Image, photo: Photo) -> Image.Image:
    """The photo's whole picture, already turned, with the user's crop and brightening."""
    if photo.crop:
        picture = picture.crop(_pixels(photo.crop.box, picture))
    return _brightened(picture) if photo.brightened else picture


def without_cropped_part(photo: Photo, copies: Path) -> bytes:
    """A cropped photo's display copy for sending: grey wherever the crop leaves it out. Raises OSError."""
    picture = open_copy(copies / photo.copy, photo.turns)
    box = _pixels(photo.crop.box if photo.crop else WHOLE, picture)
    sent, copy = Image.new("RGB", picture.size, "grey"), io.BytesIO()
    sent.paste(picture.crop(box), box)
    sent.rotate(90 * photo.turns, expand=True).save(copy, "JPEG", quality=92)
    return copy.getvalue()


def _pixels(box: Box, picture: Image.Image) -> tuple[int, int, int, int]:
    left, top, right, bottom = (share * side for share, side in zip(box, 2 * picture.size, strict=True))
    return floor(left), floor(top), ceil(right), ceil(bottom)


def _brightened(picture: Image.Image) -> Image.Image:
    """A gamma curve lifts the mean towards mid-grey, and leaves black and white as they are."""
    mean = (ImageStat.Stat(picture.convert("L")).mean[0] + 1) / 257
    gamma = min(max(log(_MID_GREY) / log(mean), _GAMMAS[0]), _GAMMAS[1])
    return picture.point([round(255 * (level / 255) ** gamma) for level in range(256)] * 3)
