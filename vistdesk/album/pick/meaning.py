"""Read what picking needs to know of a picture with an image-text model: what it shows, and which way is up."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from vistdesk.album.parallel import each_file
from vistdesk.album.photo import UnreadableError
from vistdesk.album.pick.looks import GLANCE
from vistdesk.album.read.images import decoded
from vistdesk.system.folders import resource
from vistdesk.system.progress import Progress, Report, unreported

if TYPE_CHECKING:
    from vistdesk.method.protocols import ImageTextModel

T = TypeVar("T")
Vectors = NDArray[np.float32]
Reader = Callable[[Mapping[int, Path], "ImageTextModel", Report], dict[int, T]]
"""`read_meanings` or `read_turns`. The files are keyed by their places in the album."""

PAPERS = (
    "a screenshot of a phone's screen",
    "a screenshot of a chat or a web page",
    "a photo of a printed document",
    "a photo of a receipt",
    "a photo of a ticket with a barcode",
)
SCENES = (
    "a photo of people",
    "a photo of a place",
    "a photo of an object",
    "a photo of food",
    "a photo of an animal",
    "a photo of a sign",
    "a photo of someone reading",
    "an abstract picture of coloured shapes",
)
GOOD = (
    "a great photo",
    "a sharp, well composed photo",
    "a happy, memorable moment",
    "smiling people looking at the camera",
)
BAD = ("a bad photo taken by accident", "a blurry photo", "a dull photo of nothing", "the backs of people's heads")
UPRIGHT, ASKEW = ("a photo",), ("a photo rotated by 90 degrees", "an upside down photo", "a rotated image")

_AT_ONCE = 8
_ANY, _STRAY = "any day", 0.25
"""The line of highlights.txt for every album, and what a moment of another occasion counts for."""
# The rest are cosines of SigLIP 2, and differences of them.
_PAPER_LEAD = 0.025
_NO_MATCH, _MATCH, _RUNNER_UP = 0.095, 0.12, 0.012
_TURN_GAIN, _TURN_GAP = 0.004, 0.018


@dataclass(frozen=True, eq=False)
class Meaning:
    vector: Vectors
    paper: bool
    """Whether it is a screenshot, a document or a receipt."""
    appeal: float
    """It means something only beside that of other photos."""
    occasions: Vectors
    moments: Vectors
    """Its cosines with the occasions and the moments of highlights.txt."""


def read_meanings(files: Mapping[int, Path], model: "ImageTextModel", report: Report) -> dict[int, Meaning]:
    """A file that cannot be decoded has none."""
    occasions, moments = model.embed_texts(_occasion_phrases()), model.embed_texts(_moment_phrases())
    papers, scenes, appeal = model.embed_texts(PAPERS), model.embed_texts(SCENES), _contrast(GOOD, BAD, model)

    def meaning(vector: Vectors) -> Meaning:
        paper = bool((papers @ vector).max() > (scenes @ vector).max() + _PAPER_LEAD)
        return Meaning(vector, paper, float(appeal @ vector), occasions @ vector, moments @ vector)

    return {
        place: meaning(vector)
        for pictures in _batches(files, report)
        for place, vector in zip(pictures, model.embed_photos(list(pictures.values())), strict=True)
    }


def highlights_in(meanings: Sequence[Meaning]) -> NDArray[np.float64]:
    """For each photo and moment, from 0 to 1: how well it shows that, times what that matters to the occasion."""
    votes = np.mean([meaning.occasions for meaning in meanings], axis=0)
    odds = np.exp((votes - votes.max()) / _RUNNER_UP)
    likely = dict(zip((occasion for occasion in _highlights() if occasion != _ANY), odds, strict=True)) | {_ANY: 0.5}
    matters = [
        max(_STRAY, *(likely[o] for o, some in _highlights().items() if moment in some)) for moment in _moments()
    ]
    fits = np.array([meaning.moments for meaning in meanings], np.float64)
    shown = ((fits - _NO_MATCH) / (_MATCH - _NO_MATCH)).clip(0, 1)
    # A photo is mainly of one thing however many moments it fits, and a moment wants the photo that shows it best.
    lag = fits.max(axis=1, keepdims=True) - fits + (fits.max(axis=0) - fits) / 2
    return np.asarray(shown * np.exp(-lag / (2 * _RUNNER_UP)) * matters)


def read_turns(files: Mapping[int, Path], model: "ImageTextModel", report: Report) -> dict[int, int]:
    """The quarter turns clockwise that make each upright.

    Turned either way, an upright photo looks equally wrong. A sideways one is put right, or stood on its head.
    """
    askew, turns = _contrast(ASKEW, UPRIGHT, model), dict.fromkeys(files, 0)
    for pictures in _batches(files, report):
        for place, picture in pictures.items():
            ways = [picture, picture.rotate(-90, expand=True), picture.rotate(90, expand=True)]
            now, right, left = model.embed_photos(ways) @ askew
            if now - min(right, left) > _TURN_GAIN and abs(right - left) > _TURN_GAP:
                turns[place] = 1 if right < left else 3
    return turns


def phrases() -> list[str]:
    """All that picking compares photos with."""
    return [*PAPERS, *SCENES, *GOOD, *BAD, *UPRIGHT, *ASKEW, *_occasion_phrases(), *_moment_phrases()]


def _occasion_phrases() -> list[str]:
    return [f"a photo taken at {occasion}." for occasion in _highlights() if occasion != _ANY]


def _moment_phrases() -> list[str]:
    return [f"a photo of {moment}." for moment in _moments()]


@cache
def _highlights() -> dict[str, list[str]]:
    lines = resource("highlights.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(": ") for line in lines if not line.startswith("#"))
    return {occasion: moments.split("; ") for occasion, moments in rows}


def _moments() -> list[str]:
    return list(dict.fromkeys(moment for moments in _highlights().values() for moment in moments))


def _contrast(these: Sequence[str], those: Sequence[str], model: "ImageTextModel") -> Vectors:
    return np.asarray(model.embed_texts(these).mean(axis=0) - model.embed_texts(those).mean(axis=0))


def _batches(files: Mapping[int, Path], report: Report) -> Iterator[dict[int, Image]]:
    places = list(files)
    for first in range(0, len(places), _AT_ONCE):
        report(Progress("choose", first, len(places)))
        read = each_file("choose", lambda i: decoded(files[i], GLANCE), places[first : first + _AT_ONCE], unreported)
        if pictures := {i: picture for i, picture in read if not isinstance(picture, UnreadableError)}:
            yield pictures
