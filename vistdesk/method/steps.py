"""What the stages share: their form, and the fingerprints by which they know what is stale."""

import hashlib
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from PIL.Image import Image

from vistdesk.album.copies import open_copy
from vistdesk.album.photo import Photo
from vistdesk.story.value import Settings, Story
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress

Item = TypeVar("Item")
Steps = Generator[Progress, None, Story]
"""A stage yields before each piece of work, and returns the story."""


def fingerprint(*inputs: object) -> str:
    """Stories store these. Give it plain values, never a class that may gain a field.

    Changing what goes into one takes a new version in upgrade.py, or one edit would rewrite a whole stored story.
    """
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:15]


def seed_of(*inputs: object) -> int:
    """Each draw has a seed of its own, so that making one part again does not disturb another."""
    return int(fingerprint(*inputs), 16)


def manner(settings: Settings) -> tuple[object, ...]:
    """The settings that bear on every sentence, for a fingerprint."""
    return settings.voice, settings.tone, settings.occasion, settings.seed


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def picture_of(photo: Photo, copies: Path) -> Image:
    try:
        return open_copy(copies / photo.copy, photo.turns)
    except OSError as error:
        raise VistdeskError(f"{photo.path}: its copy cannot be read. Add the photo again.") from error
