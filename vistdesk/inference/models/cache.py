"""Keep what the models made of recent photos, so that Undo, a copy of a story or a cancelled job costs nothing."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from PIL.Image import Image

from vistdesk.method.protocols import Captioner, Sight

_KEPT = 1000

Given = TypeVar("Given")
Made = TypeVar("Made")


def remembering(
    make: Callable[[Sequence[Given]], Sequence[Made]], key: Callable[[Given], Hashable], most: int
) -> Callable[[Sequence[Given]], list[Made]]:
    """As `make`, but giving it only what is not among the `most` things that were asked for last."""
    kept: dict[Hashable, Made] = {}

    def remembered(batch: Sequence[Given]) -> list[Made]:
        keys = [key(each) for each in batch]
        if new := {name: each for name, each in zip(keys, batch, strict=True) if name not in kept}:
            kept.update(zip(new, make(list(new.values())), strict=True))
        made = [kept.setdefault(name, kept.pop(name)) for name in keys]
        for name in list(kept)[:-most]:
            del kept[name]
        return made

    return remembered


def content(picture: Image) -> bytes:
    return hashlib.sha256(repr(picture.size).encode() + picture.tobytes()).digest()


class RememberingCaptioner:
    def __init__(self, captioner: Captioner) -> None:
        def see(asked: Sequence[tuple[Image, str]]) -> Sequence[Sight]:
            return captioner.see([picture for picture, _ in asked], asked[0][1])

        self._see = remembering(see, lambda asked: (content(asked[0]), asked[1]), _KEPT)

    def see(self, pictures: Sequence[Image], occasion: str) -> Sequence[Sight]:
        return self._see([(picture, occasion) for picture in pictures])
