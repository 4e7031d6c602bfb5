"""Display copies: the small, upright JPEGs that stories show in place of the originals."""

import io
from pathlib import Path

from PIL import Image

from vistdesk.album.read.images import DECODING_ERRORS, decoded

DISPLAY_SIZE = 2048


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
