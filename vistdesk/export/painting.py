"""Turn a laid-out page, or one of its photos, into pixels."""

import io
from math import ceil

import numpy as np
from PIL import Image

from vistdesk.export.layout import typeset
from vistdesk.export.layout.page import Frame, Page


def painted(page: Page, density: float) -> Image.Image:
    """At `density` pixels to the millimetre."""
    words = lettering(page, density)
    canvas = Image.new("RGB", words.size, page.colour)
    for frame in page.frames:
        rect = frame.rect
        left, top, right, bottom = (round(edge * density) for edge in (rect.x, rect.y, rect.right, rect.bottom))
        whole = frame.picture.opened(side_needed(frame, density))
        canvas.paste(framed(frame, whole, (max(right - left, 1), max(bottom - top, 1))), (left, top))
    canvas.paste(words, mask=words)
    return canvas


def lettering(page: Page, density: float) -> Image.Image:
    """All of a page but its paper and its photos."""
    return Image.open(io.BytesIO(typeset.as_png(page, density))).convert("RGBA")


def side_needed(frame: Frame, density: float) -> int:
    """The long side of the whole photo, for its crop to fill the frame."""
    left, top, right, bottom = frame.crop
    return ceil(density * max(frame.rect.width / (right - left), frame.rect.height / (bottom - top)))


def framed(frame: Frame, whole: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The frame's part of the photo. Its shade goes into the pixels, since printers mishandle transparency."""
    left, top, right, bottom = (min(max(share, 0), 1) for share in frame.crop)
    box = left * whole.width, top * whole.height, right * whole.width, bottom * whole.height
    picture = whole.resize(size, Image.Resampling.LANCZOS, box)
    if frame.shade:
        picture.paste("black", mask=Image.fromarray(darkness(frame.shade, size[1])).resize(size))
    return picture


def darkness(shade: tuple[float, float], height: int, most: float = 0.72) -> np.ndarray:
    """A column of opacities from 0 to 255, which rise smoothly between the shade's two heights."""
    rise = np.clip((np.linspace(0, 1, height) - shade[0]) / (shade[1] - shade[0]), 0, 1)
    return np.asarray(255 * most * rise * rise * (3 - 2 * rise), np.uint8)[:, None]
