"""Keep what the models made of recent photos, so that Undo, a copy of a story or a cancelled job costs nothing."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from PIL.Image import Image

from vistdesk.inference.protocols import Captioner, Reasoner, Sight
from vistdesk.story.prompts import Relation

_KEPT = 1000


Made = TypeVar("Made")


def by_content(make: Callable[[Image], Made], most: int) -> Callable[[Image], Made]:
    kept: dict[bytes, Made] = {}

    def remembered(picture: Image) -> Made:
        key = hashlib.sha256(repr(picture.size).encode() + picture.tobytes()).digest()
        if key not in kept:
            kept[key] = make(picture)
            if len(kept) > most:
                del kept[next(iter(kept))]
        return kept[key]

    return remembered


class RememberingCaptioner:
    def __init__(self, captioner: Captioner) -> None:
        self._captioner, self._see = captioner, by_content(captioner.see, _KEPT)

    def see(self, picture: Image) -> Sight:
        return self._see(picture)

    def occasion_odds(self, picture: Image, occasions: Sequence[str]) -> Sequence[float]:
        return self._captioner.occasion_odds(picture, occasions)


class RememberingReasoner:
    def __init__(self, reasoner: Reasoner) -> None:
        self._infer = lru_cache(_KEPT)(reasoner.infer)

    def infer(self, caption: str) -> Mapping[Relation, Sequence[str]]:
        return self._infer(caption)
