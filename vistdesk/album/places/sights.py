"""Name the well-known sight in a photo, only where its position and its picture agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vistdesk.album.metadata.facts import Position
from vistdesk.album.places.earth import kilometres
from vistdesk.system.folders import resource

Vectors = NDArray[np.float32]

_ORDINARY = (
    "a street",
    "a square",
    "a building",
    "a church",
    "a statue",
    "a park",
    "a view",
    "a shop",
    "a meal",
    "people",
)
_FIT, _LAG = 0.14, 0.02
"""The least cosine of SigLIP 2 with the sight's name, and how far that may lag behind an ordinary thing's.

It may lag a little, since a sight is also a church, a square or a view.
"""


@dataclass(frozen=True)
class Sight:
    name: str
    town: str
    latitude: float
    longitude: float
    reach: float
    """From how many kilometres away it can be a photo's subject."""


def sights_near(position: Position | None) -> list[Sight]:
    if not position:
        return []
    near = (sight for sight in _sights() if abs(sight.latitude - position[0]) < 1)
    return [sight for sight in near if kilometres(position, sight.latitude, sight.longitude) <= sight.reach]


def sight_in(vector: Vectors, near: Sequence[Sight], embed_texts: Callable[[Sequence[str]], Vectors]) -> str:
    """`vector` is the photo's. The model takes any street of a town for one of its sights, so those are offered too."""
    if not near:
        return ""
    fits = embed_texts([f"a photo of {sight.name} in {sight.town}." for sight in near]) @ vector
    best = near[int(fits.argmax())]
    ordinary = embed_texts([f"a photo of {thing} in {best.town}." for thing in _ORDINARY]) @ vector
    return best.name if fits.max() >= max(_FIT, ordinary.max() - _LAG) else ""


@cache
def _sights() -> list[Sight]:
    lines = resource("sights.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [Sight(name, town, *map(float, numbers)) for name, town, *numbers in rows]
