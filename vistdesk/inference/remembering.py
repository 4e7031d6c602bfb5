"""Keep what the models made of recent photos, so that Undo, a copy of a story or a cancelled job costs nothing."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

from PIL.Image import Image

from vistdesk.inference.protocols import Captioner, Reasoner, Sight
from vistdesk.story.prompts import Relation

_KEPT = 1000


class RememberingCaptioner:
    def __init__(self, captioner: Captioner) -> None:
        self._captioner = captioner
        self._seen: dict[bytes, Sight] = {}

    def see(self, picture: Image) -> Sight:
        key = hashlib.sha256(repr(picture.size).encode() + picture.tobytes()).digest()
        if key not in self._seen:
            self._seen[key] = self._captioner.see(picture)
            if len(self._seen) > _KEPT:
                del self._seen[next(iter(self._seen))]
        return self._seen[key]


class RememberingReasoner:
    def __init__(self, reasoner: Reasoner) -> None:
        self._infer = lru_cache(_KEPT)(reasoner.infer)

    def infer(self, caption: str) -> Mapping[Relation, Sequence[str]]:
        return self._infer(caption)
