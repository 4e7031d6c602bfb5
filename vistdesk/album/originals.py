"""Know the file of a photo that a story has, by its ID or else by its display copy.

An ID is a digest of the coded picture, so one picture can come by another: its file was packed again without loss, or
its story keeps an ID that was made in another way.
"""

import io
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from pathlib import Path, PurePath

from PIL import Image, ImageChops

from vistdesk.album.copies import display_copy
from vistdesk.album.gathering import Album
from vistdesk.album.photo import WHOLE, Photo, UnreadableError
from vistdesk.album.pick.picks import FEW
from vistdesk.album.read.images import DECODING_ERRORS, read_header
from vistdesk.system.progress import Progress, Report, unreported

_BLOCK, _ROUNDING = 8, 3
"""Another build of the JPEG library may move the mean of a block of so many pixels a side by so many levels."""


def original_of(photo: Photo, copies: Path) -> Path | None:
    """Its file, if that is still there and its picture is unchanged."""
    if not (path := Path(photo.path)).is_absolute():
        return None
    try:
        header = read_header(path)
        if header.digest == photo.id:
            return path
        same = header.size == _file_size(photo) and _look_the_same(display_copy(path), _copy_of(photo, copies))
    except UnreadableError:
        return None
    return path if same else None


def recognised(album: Album, known: Sequence[Photo], copies: Path, report: Report = unreported) -> Album:
    """The album, in which each of the `known` photos has the ID that it is known by."""

    @lru_cache(FEW)
    def copy(photo: Photo) -> bytes:
        report(Progress("read", 0, 0))
        try:
            return album.read(photo, display_copy)
        except UnreadableError:
            return b""

    def is_same(photo: Photo, own: Photo) -> bool:
        if PurePath(photo.path).name == PurePath(own.path).name:
            return _look_the_same(copy(photo), _copy_of(own, copies))
        pause = photo.since(own)
        worth_it = len(album.photos) <= FEW if pause is None else pause == timedelta()
        # To the byte, since the frames of a burst can look the same.
        return worth_it and copy(photo) == _copy_of(own, copies) != b""

    both = {photo.id for photo in album.photos} & {photo.id for photo in known}
    ids: dict[str, str] = {}
    for own in known:
        size = _file_size(own)
        free = (p for p in album.photos if (p.width, p.height) == size and p.id not in both and p.id not in ids)
        if own.id not in both and (found := next((photo for photo in free if is_same(photo, own)), None)):
            ids[found.id] = own.id
    return album.with_ids(ids)


def _file_size(photo: Photo) -> tuple[int, int]:
    whole = photo.cropped(WHOLE).turned(-photo.turns)
    return whole.width, whole.height


def _copy_of(photo: Photo, copies: Path) -> bytes:
    try:
        return (copies / photo.copy).read_bytes()
    except OSError:
        return b""


def _look_the_same(*contents: bytes) -> bool:
    try:
        one, other = (Image.open(io.BytesIO(content), formats=["JPEG"]).convert("RGB") for content in contents)
    except DECODING_ERRORS:
        return False
    if one.size != other.size:
        return False
    return max(ImageChops.difference(one.reduce(_BLOCK), other.reduce(_BLOCK)).tobytes()) <= _ROUNDING
