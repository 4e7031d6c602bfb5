"""Find what matters in a photo, and crop it so that no face is cut."""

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
_thread = threading.local()


@dataclass(frozen=True)
class Subject:
    faces: tuple[Box, ...] = ()
    centre: tuple[float, float] = (0.5, 0.45)
    worth: float = 0.5
    """From 0 to 1: how well it would fill a page, by its light, colour, detail and faces."""
    clarity: float = 0.5
    """From 0 to 1: how surely it reads at a glance, by near faces or by a calm, light top such as a sky."""


def crop(shape: float, wanted: float, subject: Subject, *, keeping_all: bool = True) -> Box | None:
    """The largest part of the `wanted` shape that cuts no face and, if `keeping_all`, leaves none out."""
    axis, size = (0, wanted / shape) if wanted < shape else (1, shape / wanted)
    if size > 0.999:
        return WHOLE
    spans = [(face[axis], face[axis + 2]) for face in subject.faces]
    ideal = (0.5 + subject.centre[axis]) / 2 - size / 2
    options = []
    for start in (ideal, *(edge - shift for span in spans for edge in span for shift in (0, size))):
        start = min(max(start, 0), 1 - size)
        inside = sum(start - 1e-9 <= low and high <= start + size + 1e-9 for low, high in spans)
        outside = sum(high <= start + 1e-9 or start + size - 1e-9 <= low for low, high in spans)
        if inside + outside * (not keeping_all) >= len(spans):
            options.append((-inside, abs(start - ideal), start))
    if not options:
        return None
    start = min(options)[2]
    return (start, 0.0, start + size, 1.0) if axis == 0 else (0.0, start, 1.0, start + size)


@lru_cache(1024)
def subject_of(picture: Picture) -> Subject:
    if picture.is_card:  # its words are no more to be cut than a face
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
    return Subject(faces, (float(middle[0]), float(middle[1])), float(worth), max(near, 0.8 * float(view)))


def _faces(grey: Image.Image) -> tuple[Box, ...]:
    """From the front and from either side. A false one costs only a freer crop, so the detectors are lenient."""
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
