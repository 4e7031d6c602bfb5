"""Read captions from a text file, and make a card to stand in for each one's photo."""

import hashlib
import io
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vistdesk.album.photo import Photo, readable_path
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import resource
from vistdesk.system.plain_text import read_plain_text

_MAX_BYTES = 200_000
_CARD = (1200, 800)
_PAPER = (0xEF, 0xE9, 0xDF)
_LIST_MARK = re.compile(r"^(?:[-*•–]|\d{1,3}[.)])\s+")


def read_captions(path: Path) -> dict[str, str]:
    """Each line that holds a word, by its place, as in "captions.txt, line 3"."""
    name = readable_path(path)
    lines = read_plain_text(
        path, name, _MAX_BYTES, "Name a UTF-8 text file with one caption on each line."
    ).splitlines()
    captions = {
        f"{name}, line {number}": _LIST_MARK.sub("", line.strip())
        for number, line in enumerate(lines, 1)
        if any(map(str.isalnum, line))
    }
    if not captions:
        raise VistdeskError(f"{name}: it has no captions. Write one on each line.")
    return captions


def card(caption: str, number: int, source: str, copies: Path) -> Photo:
    """A picture of the caption, as a display copy in `copies`. `number` tells equal captions apart."""
    photo = Photo(hashlib.sha256(f"{number} {caption}".encode()).hexdigest()[:32], source, *_CARD)
    card_picture(caption).save(copies / photo.copy, quality=88)
    return photo


def card_picture(caption: str) -> Image.Image:
    """Typst finds a font for each script among this computer's, and joins its letters."""
    import typst

    inputs = {"caption": caption, "paper": bytes(_PAPER).hex()}
    png = typst.compile(
        resource("caption.typ").read_bytes(), font_paths=_fonts(), format="png", ppi=72, sys_inputs=inputs
    )
    return Image.open(io.BytesIO(png)).convert("RGB")


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts()


def is_card(copy: Path) -> bool:
    """Whether a display copy has a card's size, and a card's bare paper along its top and bottom."""
    with suppress(OSError), Image.open(copy, formats=["JPEG"]) as picture:
        if picture.size == _CARD:
            return bool(abs(np.asarray(picture.convert("RGB"))[[0, -1]] - np.array(_PAPER)).max() <= 2)
    return False
