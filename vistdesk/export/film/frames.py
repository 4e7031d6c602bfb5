"""Draw the film's frames. Only the two shots and the words of the moment are in memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from vistdesk.export.film.timeline import DISSOLVE, Cue, Shot, Timeline
from vistdesk.export.job import Shape
from vistdesk.export.layout.crops import Subject
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.page import Frame, Page, Rect
from vistdesk.export.layout.themes import ON_A_PHOTO
from vistdesk.export.painting import darkness, framed, lettering, side_needed

RATE = 25
SIZES: dict[Shape, tuple[int, int]] = {"landscape": (1920, 1080), "portrait": (1080, 1920), "square": (1080, 1080)}
_ZOOM, _ZOOM_A_SECOND = 0.1, 0.016
_MOST_LOSS = 0.36
_FADE, _FADE_OUT = 0.25, 1.2
"""In seconds: of words, and of the end."""

_Pixels = NDArray[Any]


@dataclass(frozen=True)
class _Still:
    pixels: _Pixels
    towards: tuple[float, float]
    """The point that stays where it is, as shares of the sides."""
    zoom: float


@dataclass(frozen=True)
class _Overlay:
    top: int
    colour: _Pixels
    """Already multiplied by the opacity."""
    clearness: _Pixels


class Camera:
    def __init__(self, timeline: Timeline, kit: Kit, size: tuple[int, int]) -> None:
        self._timeline, self._kit, self._size = timeline, kit.on(ON_A_PHOTO), size
        self._density = min(size) / 108
        self._screen = Rect(0, 0, size[0] / self._density, size[1] / self._density)
        self._still, self._overlay = lru_cache(2)(self._make_still), lru_cache(1)(self._make_overlay)

    def frames(self) -> Iterator[_Pixels]:
        return (self.frame(number / RATE) for number in range(round(self._timeline.seconds * RATE)))

    def frame(self, second: float) -> _Pixels:
        shot, *coming = (shot for shot in self._timeline.shots if shot.start <= second < shot.end)
        pixels = self._drifted(shot, second)
        for other in coming:
            share = _eased((second - other.start) / DISSOLVE)
            pixels = cv2.addWeighted(pixels, 1 - share, self._drifted(other, second), share, 0)
        for cue in (cue for cue in self._timeline.cues if cue.start <= second < cue.end):
            overlay, share = self._overlay(cue), _eased(min(second - cue.start, cue.end - second) / _FADE)
            under = pixels[overlay.top : overlay.top + len(overlay.colour)]
            over = cv2.add(cv2.multiply(under, overlay.clearness, scale=1 / 255), overlay.colour)
            under[:] = over if share == 1 else cv2.addWeighted(under, 1 - share, over, share, 0)
        light = _eased((self._timeline.seconds - second) / _FADE_OUT)
        return pixels if light == 1 else cv2.convertScaleAbs(pixels, alpha=light)

    def _drifted(self, shot: Shot, second: float) -> _Pixels:
        still = self._still(shot)
        zoom = 1 + still.zoom * (second - shot.start) / (shot.end - shot.start)
        scale = zoom * self._size[0] / still.pixels.shape[1]
        across, down = (share * side * (1 - zoom) for share, side in zip(still.towards, self._size, strict=True))
        matrix = np.array([[scale, 0, across], [0, scale, down]])
        return cv2.warpAffine(still.pixels, matrix, self._size, borderMode=cv2.BORDER_REPLICATE)

    def _make_still(self, shot: Shot) -> _Still:
        """The photo fills the screen if only plain margins are lost, even when the camera is nearest.

        Otherwise it stands before a blur of itself, and grows until it just fits.
        """
        kit, screen, picture = self._kit, self._screen, shot.picture
        density = self._density * (1 + _ZOOM)
        size = round(screen.width * density), round(screen.height * density)
        subject = kit.subjects[picture.name]
        zoom = min(_ZOOM, _ZOOM_A_SECOND * (shot.end - shot.start))
        frame = kit.frame(picture, screen)
        room = frame and _room_to_zoom(frame.where(subject.content), screen, _towards(frame, subject, screen))
        if frame and room and room > zoom / 2 and frame.loss <= _MOST_LOSS:
            towards, zoom = _towards(frame, subject, screen), min(zoom, room)
        else:
            last = kit.within(picture, screen)
            towards = _towards(last, subject, screen)
            x, y, width, height = (length / (1 + zoom) for length in last.rect)
            across, down = (share * side * zoom / (1 + zoom) for share, side in zip(towards, screen[2:], strict=True))
            frame = replace(last, rect=Rect(x + across, y + down, width, height))
        whole = picture.opened(side_needed(frame, density))
        small = ImageOps.fit(whole, (size[0] // 24, size[1] // 24)).filter(ImageFilter.GaussianBlur(2.5))
        canvas = small.point(lambda level: level * 0.55).resize(size, Image.Resampling.BICUBIC)
        x, y, width, height = (round(length * density) for length in frame.rect)
        canvas.paste(framed(frame, whole, (max(width, 1), max(height, 1))), (x, y))
        pixels = np.asarray(canvas)
        return _Still(cv2.convertScaleAbs(pixels, alpha=0.55) if shot.dimmed else pixels, towards, zoom)

    def _make_overlay(self, cue: Cue) -> _Overlay:
        """The words, over a soft shade if the photo is not dimmed."""
        kit, screen = self._kit.aligned("center"), self._screen
        width = min(screen.width - 16, 156)
        if cue.title:
            block = kit.titled(cue.text, cue.label, width, 0.4 * screen.height, 0.9)
            top = 0.47 * (screen.height - block.height)
        else:
            block = kit.scaled(0.95).label(cue.label, width)
            block = block.then(0.6, kit.scaled(1.15).words(cue.text, kit.theme.body, width))
            top = screen.height - block.height - (24 if screen.height > screen.width else 6.5)
        page = Page(screen.width, screen.height, "", block.at((screen.width - width) / 2, top))
        layer = Image.new("RGBA", self._size)
        if not cue.title:
            shade = darkness(((top - 15) / screen.height, (top + 4) / screen.height), self._size[1], 0.6)
            layer.putalpha(Image.fromarray(shade).resize(self._size))
        layer.alpha_composite(lettering(page, self._density).crop((0, 0, *self._size)))
        _, first, _, last = layer.getbbox() or (0, 0, 0, 1)
        band = np.asarray(layer.convert("RGBa"))[first:last]
        return _Overlay(first, np.ascontiguousarray(band[..., :3]), np.repeat(255 - band[..., 3:], 3, axis=2))


def _towards(frame: Frame, subject: Subject, screen: Rect) -> tuple[float, float]:
    centre = frame.where((*subject.centre, *subject.centre))
    return min(max(centre.x / screen.width, 0), 1), min(max(centre.y / screen.height, 0), 1)


def _room_to_zoom(kept: Rect, screen: Rect, towards: tuple[float, float]) -> float:
    """How much closer the camera can come before what is `kept` touches an edge."""
    x, y = towards[0] * screen.width, towards[1] * screen.height
    reaches = (x, x - kept.x), (screen.width - x, kept.right - x), (y, y - kept.y), (screen.height - y, kept.bottom - y)
    return min((room / reach - 1 for room, reach in reaches if reach > 0), default=_ZOOM)


def _eased(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
