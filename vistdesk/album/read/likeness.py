"""Tell from their pictures whether two files are of one shot."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vistdesk.album.photo import UnreadableError
from vistdesk.album.read.images import decoded

_SIDE, _CELLS, _KEPT = 400, 32, 256
_PLAIN = 3.0
"""Below this spread of grey levels, a picture is blank."""
_SAME_FRAME, _SAME_LAYOUT, _MATCHES = 0.995, 0.9, 14


class Likeness:
    """A file that cannot be decoded is like no other."""

    def __init__(self) -> None:
        self._grey = lru_cache(_KEPT)(_grey)
        self._cells = lru_cache(None)(lambda file: _cells(self._grey(file)))
        self._corners = lru_cache(_KEPT)(lambda file: _corners(self._grey(file)))

    def is_copy(self, first: Path, second: Path) -> bool:
        """The same frame, at another size or in another format."""
        return self._correlation(first, second) >= _SAME_FRAME

    def is_edit(self, first: Path, second: Path) -> bool:
        """The same view, though it may be cropped, turned or toned. The next frame of a burst passes too."""
        one, other = self._cells(first), self._cells(second)
        if one is None or other is None:
            return False
        if max(one.std(), other.std()) < _PLAIN:
            return bool(abs(one.mean() - other.mean()) < 1.5)
        return self._correlation(first, second) >= _SAME_LAYOUT or self._matches(first, second) >= _MATCHES

    def _correlation(self, first: Path, second: Path) -> float:
        one, other = self._cells(first), self._cells(second)
        if one is None or other is None or min(one.std(), other.std()) < _PLAIN:
            return 0.0
        return float(((one - one.mean()) * (other - other.mean())).mean() / (one.std() * other.std()))

    def _matches(self, first: Path, second: Path) -> int:
        """How many corners of one are found in the other, under one shift, turn and change of scale."""
        import cv2

        (here, ours), (there, theirs) = self._corners(first), self._corners(second)
        if min(len(here), len(there)) < _MATCHES:
            return 0
        pairs = [m for m in cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(ours, theirs) if m.distance < 50]
        if len(pairs) < _MATCHES:
            return 0
        sources = here[[pair.queryIdx for pair in pairs]]
        move, agreed = cv2.estimateAffinePartial2D(sources, there[[pair.trainIdx for pair in pairs]])
        # One corner is found at several scales, so each place counts once.
        return 0 if move is None else len(np.unique(sources[agreed.ravel() > 0] // 8, axis=0))


def _grey(file: Path) -> Image.Image | None:
    try:
        return decoded(file, _SIDE).convert("L")
    except UnreadableError:
        return None


def _cells(grey: Image.Image | None) -> NDArray[np.uint8] | None:
    return np.asarray(grey.resize((_CELLS, _CELLS), Image.Resampling.BILINEAR)) if grey else None


def _corners(grey: Image.Image | None) -> tuple[NDArray[np.float32], Any]:
    import cv2

    small = not grey or min(grey.size) < _CELLS
    corners, descriptions = ((), None) if small else cv2.ORB.create(700).detectAndCompute(np.asarray(grey), None)
    return np.array([corner.pt for corner in corners], np.float32), descriptions
