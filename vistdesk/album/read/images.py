"""Read one image file: its facts, and its picture upright in sRGB."""

import hashlib
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import pillow_heif
from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import Base

from vistdesk.album.photo import Photo, UnreadableError, check_size, readable_path
from vistdesk.album.read import metadata
from vistdesk.album.read.colour import in_bytes, in_srgb
from vistdesk.album.read.raw import is_raw, raw_facts, raw_picture, tiff_tags

_NEAR_ENOUGH = 0.95
"""A 12-megapixel JPEG decodes at half its size, 2,016 pixels, in a third of the time that 2,048 would take."""

# Pillow also opens formats that are not photos, some by running another program.
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP")
_T = Image.Transpose
_UPRIGHT = {
    2: _T.FLIP_LEFT_RIGHT, 3: _T.ROTATE_180, 4: _T.FLIP_TOP_BOTTOM,
    5: _T.TRANSPOSE, 6: _T.ROTATE_270, 7: _T.TRANSVERSE, 8: _T.ROTATE_90,
}  # fmt: skip
_DAMAGED = "the image is damaged or cut short"
_PIECES, _PIECE = 5, 65_536
_SIDEWAYS = (5, 6, 7, 8)
# Each decoder has its own kind.
DECODING_ERRORS = (
    OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, OverflowError, struct.error
)  # fmt: skip
_LAST_BYTES = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82"}

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # Pillow's guard trips on 200-megapixel phones; check_size is ours.


def read_photo(path: Path) -> Photo:
    with _explained(path):
        if noisy := is_raw(path):
            (width, height), exif = raw_facts(path)
            taken, position = metadata.capture_time(exif), metadata.position(exif)
        else:
            with _opened(path) as image:
                exif = _exif(image)
                width, height = image.size[::-1] if _orientation(image) in _SIDEWAYS else image.size
                taken, position = metadata.capture_time(exif, image.info.get("xmp")), metadata.position(exif)
                _check_whole(image, path)
                noisy = image.format in ("JPEG", "MPO", "HEIF", "AVIF")
        digest = _digest(path, sampled=noisy)
    taken, clock = (taken, True) if taken else metadata.time_in_name(path.stem)
    return Photo(digest, readable_path(path.absolute()), width, height, taken, position, clock=clock)


def raw_time(path: Path) -> datetime | None:
    with _explained(path):
        return metadata.capture_time(tiff_tags(path)) or metadata.capture_time(raw_facts(path)[1])


def decoded(path: Path, side: int) -> Image.Image:
    """The picture at most `side` pixels long, decoded no larger than its format needs."""
    with _explained(path):
        if is_raw(path):
            picture = raw_picture(path, side)
            picture.thumbnail((side, side), Image.Resampling.LANCZOS)
            return picture
        with _opened(path) as image:
            scale = _NEAR_ENOUGH * side / max(image.size)
            image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
            orientation = _orientation(image)
            picture = in_bytes(image)
            picture.thumbnail((side, side), Image.Resampling.LANCZOS)
            picture = in_srgb(picture, image.info)
        return picture.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else picture


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError("it is not an ordinary file")
        if size == 0:
            raise UnreadableError("the file is empty")
        yield
    except UnidentifiedImageError:
        raise UnreadableError(
            _DAMAGED if _begins_as_image(path) else "it is not an image that vistdesk can read"
        ) from None
    except MemoryError:
        raise UnreadableError("there is not enough memory to read it") from None
    except DECODING_ERRORS as error:
        raise UnreadableError(getattr(error, "strerror", None) or _DAMAGED) from error


def _begins_as_image(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        head = file.read(16)
        Image.init()
        return any(accepts and accepts(head) for _, accepts in map(Image.OPEN.__getitem__, _FORMATS))
    return False


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    with Image.open(path, formats=_FORMATS) as image:
        check_size(*image.size)
        yield image


def _digest(path: Path, *, sampled: bool) -> str:
    """Of all its bytes or, to spare reading a whole card, of its length and of pieces from end to end.

    Pieces do for lossy and RAW files, where another picture changes the length or bytes all over.
    """
    with path.open("rb") as file:
        size = path.stat().st_size
        if not sampled or size <= 2 * _PIECES * _PIECE:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        digest = hashlib.sha256(size.to_bytes(8))
        for i in range(_PIECES):
            file.seek((size - _PIECE) * i // (_PIECES - 1))
            digest.update(file.read(_PIECE))
        return digest.hexdigest()[:32]


def _check_whole(image: Image.Image, path: Path) -> None:
    """Notice a file that was cut short. One that ends as its format says it should is not decoded."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        if image.format in ("HEIF", "AVIF"):
            reached = 0
            while reached + 16 <= size:
                file.seek(reached)
                length, kind, long_length = struct.unpack(">I4sQ", file.read(16))
                reached += max({0: size - reached, 1: long_length}.get(length, length), 8)
                if reached > size and kind == b"mdat":
                    raise EOFError
            return
        file.seek(max(size - 16, 0))
        if image.format in _LAST_BYTES and file.read().endswith(_LAST_BYTES[image.format]):
            return
    image.draft(None, (1, 1))
    image.load()


def _orientation(image: Image.Image) -> int:
    """The turn still to be made. Pillow makes a TIFF's itself, and pillow-heif a HEIC's, clearing its tag."""
    orientation = _exif(image).get(Base.Orientation)
    return orientation if isinstance(orientation, int) and image.format != "TIFF" else 1


def _exif(image: Image.Image) -> Image.Exif:
    """Damaged tags cost the photo its tags, not its place in the story."""
    try:
        # Some editors end a PNG's hex dump of the tags with a byte that Pillow stumbles over.
        if dump := re.match(r"\s*\S+\s+\d+\s([\s0-9a-fA-F]+)", image.info.pop("Raw profile type exif", "")):
            image.info.setdefault("exif", bytes.fromhex(dump[1]))
        return image.getexif()
    except (ValueError, SyntaxError, struct.error):
        image.info.pop("exif", None)
        return Image.Exif()
