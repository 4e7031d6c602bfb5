"""Measure what picking needs to know of a picture, without a neural model: its look, its faults and its faces."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vistdesk.album.read.images import decoded

GLANCE, _CLOSE = 320, 1024
"""Pixels. A phone's HEIC carries a thumbnail of the first size, and a JPEG decodes at an eighth of its own."""
_TILES, _BANDS = 4, 3

_thread = threading.local()


@dataclass(frozen=True, eq=False)
class Look:
    colours: NDArray[np.float32]
    """A unit vector: the roots of its colours' shares, in all and from top to bottom. A scene's photos share it."""
    layout: NDArray[np.float32]
    """A unit vector: where it is light and dark. Only shots of one burst have much the same."""
    outline: NDArray[np.float32]
    """A unit vector: where its edges are. Another edit of the photo, even in black and white, has much the same."""
    sharpness: float
    exposure: float
    """From 0 for black or blank to 1."""
    faces: int
    flat: float
    """The share of its commonest grey, which in a screenshot is large."""


def look_at(path: Path) -> Look:
    picture = decoded(path, GLANCE)
    grey = picture.convert("L")
    dark, middle, light = np.percentile(np.asarray(grey), [1, 50, 99])
    exposure = min((light - dark) / 150, 1) * min(0.5 + middle / 80, 1) * min((275 - middle) / 50, 1)
    flat = max(grey.histogram()) / (grey.width * grey.height)
    return Look(_colours(picture), _layout(grey), _outline(grey), _sharpness(grey), float(exposure), _faces(grey), flat)


def close_sharpness(path: Path) -> float:
    """Tells the shots of a burst apart, where a glance would miss a slight shake."""
    return _sharpness(decoded(path, _CLOSE).convert("L"))


def _colours(picture: Image.Image) -> NDArray[np.float32]:
    hue, saturation, value = (
        np.asarray(picture.resize((48, 48), Image.Resampling.BOX).convert("HSV"), np.float32).reshape(-1, 3).T
    )
    chroma, angle = saturation * value / 255**2, hue * (2 * np.pi / 255)
    points = np.stack([value / 255, np.sqrt(chroma) * np.cos(angle), np.sqrt(chroma) * np.sin(angle)], axis=1)
    # Each pixel votes softly, so that a slight change of light does not move it to another bin.
    grid = np.stack(np.meshgrid(np.linspace(0.1, 0.9, 4), *[np.linspace(-0.75, 0.75, 7)] * 2), axis=-1).reshape(-1, 3)
    # No matrix product: BLAS would start threads of its own, which compete with the decoders.
    distances = sum((axis[:, None] - bins) ** 2 for axis, bins in zip(points.T, grid.T.astype(np.float32), strict=True))
    votes = np.exp(-distances / 0.02) + 1e-12
    shares = (votes / votes.sum(axis=1, keepdims=True)).reshape(_BANDS, -1, len(grid)).mean(axis=1)
    return _unit(np.sqrt(np.concatenate([shares.sum(axis=0), shares.ravel()])))


def _layout(grey: Image.Image) -> NDArray[np.float32]:
    cells = np.asarray(grey.resize((10, 10), Image.Resampling.BILINEAR), np.float32).ravel()
    return _unit(cells - cells.mean())


def _outline(grey: Image.Image) -> NDArray[np.float32]:
    cells = np.sqrt(np.asarray(grey.resize((14, 14), Image.Resampling.BILINEAR), np.float32))
    steps = np.concatenate([np.diff(cells, axis=axis).ravel() for axis in (0, 1)])
    return _unit(np.sign(steps) * np.sqrt(np.abs(steps)))


def _sharpness(grey: Image.Image) -> float:
    """How much of its edges' contrast is in single pixels, in its weaker direction, where it is sharpest.

    A shake smears one direction only, and a portrait may be soft everywhere but the face.
    """
    pixels = np.asarray(grey, np.float32)
    if min(pixels.shape) < 8 * _TILES:
        return 0.0

    def tiled(values: NDArray[Any]) -> NDArray[Any]:
        rows, columns = (size // _TILES for size in values.shape)
        tiles = np.square(values[: rows * _TILES, : columns * _TILES]).reshape(_TILES, rows, _TILES, columns)
        return np.asarray(tiles.mean(axis=(1, 3)))

    across, down = (
        tiled(p[:, 3:-1] - 2 * p[:, 2:-2] + p[:, 1:-3]) / (tiled(p[:, 4:] - p[:, :-4]) + 50) for p in (pixels, pixels.T)
    )
    return float(np.sqrt(np.sort(np.minimum(across, down.T).ravel())[-_TILES:].mean()))


def _faces(grey: Image.Image) -> int:
    import cv2

    if not hasattr(_thread, "detector"):  # it keeps state between calls
        cv2.setNumThreads(1)
        # Given as text, since OpenCV cannot open a path with letters beyond ASCII on Windows.
        cascade = (Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml").read_text(encoding="utf-8")
        storage = cv2.FileStorage(cascade, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        _thread.detector = cv2.CascadeClassifier()
        _thread.detector.read(storage.getFirstTopLevelNode())
    return len(_thread.detector.detectMultiScale(np.asarray(grey), 1.25, 3, minSize=(20, 20)))


def _unit(vector: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9), np.float32)
