"""Find what matters in a photo, and crop it so that no face is cut.

Every detector misses faces, so none is trusted with that: a crop takes only from margins with nothing in them.
"""

import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vistdesk.album.photo import WHOLE, Box
from vistdesk.export.pictures import Picture

_SIDE = 560
_AROUND = (-0.15, -0.35, 1.15, 1.2)
"""A head, in widths of the face that the detector finds."""
_NEAR = 0.08
"""A narrower head, as a share of the photo, is one of a crowd."""
_WINDOW, _PLAIN, _PLAIN_IN_THE_DARK = 9, 12, 4
"""In a plain part, no channel varies by more than these levels within so many pixels, at half of `_SIDE`."""
_thread = threading.local()


@dataclass(frozen=True)
class Subject:
    faces: tuple[Box, ...] = ()
    centre: tuple[float, float] = (0.5, 0.45)
    worth: float = 0.5
    """From 0 to 1: how well it would fill a page, by its light, colour, detail and faces."""
    clarity: float = 0.5
    """From 0 to 1: how surely it reads at a glance, by near faces or by a calm, light top such as a sky."""
    content: Box = WHOLE
    """Outside it the photo is plain, as a clear sky or a blank wall is."""


def crop(shape: float, wanted: float, subject: Subject) -> Box | None:
    """The largest part of the `wanted` shape, if that holds all of the content."""
    axis, size = (0, wanted / shape) if wanted < shape else (1, shape / wanted)
    if size > 0.999:
        return WHOLE
    low, high = subject.content[axis], subject.content[axis + 2]
    if high - low > size:
        return None
    ideal = (0.5 + subject.centre[axis]) / 2 - size / 2
    start = min(max(ideal, high - size, 0), low, 1 - size)
    return (start, 0.0, start + size, 1.0) if axis == 0 else (0.0, start, 1.0, start + size)


@lru_cache(1024)
def subject_of(picture: Picture) -> Subject:
    if picture.is_card:  # its words are no more to be covered than a face
        return Subject(((0.04, 0.04, 0.96, 0.96),), (0.5, 0.5), 0.3)
    small = picture.opened(_SIDE)
    faces = _faces(small.convert("L"))
    pixels = np.asarray(small.resize((64, 64), Image.Resampling.BOX), np.float32)
    grey = pixels.mean(axis=2)
    detail = np.hypot(*np.gradient(grey))
    if faces:
        weights = np.array([right - left for left, _, right, _ in faces])
        middle = np.average([np.add(face[:2], face[2:]) / 2 for face in faces], axis=0, weights=weights)
    else:
        standing_out = (detail * np.linalg.norm(pixels - pixels.mean(axis=(0, 1)), axis=2)) ** 2 + 1e-6
        middle = np.array([np.average(np.linspace(0, 1, 64), weights=standing_out.sum(axis=axis)) for axis in (0, 1)])
    dark, median, light = np.percentile(grey, [2, 50, 98])
    exposure = min((light - dark) / 170, 1) * (1 - abs(median - 125) / 220)
    colour = min(float(np.ptp(pixels, axis=2).mean()) / 60, 1)
    people = min(sum(right - left for left, _, right, _ in faces) / 0.35, 1)
    worth = exposure * (0.35 + 0.25 * colour + 0.15 * min(float(detail.mean()) / 14, 1) + 0.25 * people)
    near = min(sum(right - left for left, _, right, _ in faces if right - left > _NEAR) / 0.35, 1)
    calm, lit = 1 - detail[:16].mean() / (detail[16:].mean() + 1), (grey[:16].mean() - grey[16:].mean()) / 60
    view = (np.clip(2 * calm, 0, 1) + np.clip(lit, 0, 1)) / 2
    centre = float(middle[0]), float(middle[1])
    return Subject(faces, centre, float(worth), max(near, 0.8 * float(view)), _content(small, faces))


def _content(picture: Image.Image, faces: tuple[Box, ...]) -> Box:
    """Around all that is not plain, and around the faces, since a cheek in close-up is plain too."""
    import cv2

    pixels = np.asarray(picture.reduce(2))
    ranges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((_WINDOW, _WINDOW), np.uint8))
    rows, columns = np.nonzero((ranges > np.minimum(_PLAIN_IN_THE_DARK + pixels / 10, _PLAIN)).any(axis=2))
    boxes = [*faces, (0.4, 0.4, 0.6, 0.6)]
    if len(rows):
        across, down = (columns + 0.5) / pixels.shape[1], (rows + 0.5) / pixels.shape[0]
        boxes.append((across.min() - 0.04, down.min() - 0.04, across.max() + 0.04, down.max() + 0.04))
    left, top, right, bottom = np.clip([*np.min(boxes, axis=0)[:2], *np.max(boxes, axis=0)[2:]], 0, 1).tolist()
    return left, top, right, bottom


def _faces(grey: Image.Image) -> tuple[Box, ...]:
    """From the front and from either side. A false one costs little, so the detectors are lenient."""
    pixels = np.asarray(grey)
    found = [*_detector("frontalface_alt2").detectMultiScale(pixels, 1.15, 2, minSize=(20, 20))]
    for mirrored in (False, True):
        seen = np.ascontiguousarray(pixels[:, ::-1]) if mirrored else pixels
        for x, y, side, _ in _detector("profileface").detectMultiScale(seen, 1.25, 3, minSize=(36, 36)):
            found.append((grey.width - x - side if mirrored else x, y, side, side))
    heads = (
        np.clip((np.array([x, y, x, y]) + side * np.array(_AROUND)) / (2 * grey.size), 0, 1) for x, y, side, _ in found
    )
    return tuple((float(left), float(top), float(right), float(bottom)) for left, top, right, bottom in heads)


def _detector(name: str) -> Any:
    import cv2

    if not hasattr(_thread, name):  # it keeps state between calls
        # Given as text, since OpenCV cannot open a path with letters beyond ASCII on Windows.
        cascade = (Path(cv2.__file__).parent / "data" / f"haarcascade_{name}.xml").read_text(encoding="utf-8")
        storage = cv2.FileStorage(cascade, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        setattr(_thread, name, detector := cv2.CascadeClassifier())
        detector.read(storage.getFirstTopLevelNode())
    return getattr(_thread, name)
