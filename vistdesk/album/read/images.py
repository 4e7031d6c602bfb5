"""Read one image file: its size and tags, and its picture upright in sRGB."""

import hashlib
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pillow_heif
from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import Base

from vistdesk.album.metadata.exif import read_exif
from vistdesk.album.metadata.iptc import read_iptc
from vistdesk.album.metadata.ranking import Embedded
from vistdesk.album.metadata.xmp import packet_in, read_xmp
from vistdesk.album.photo import UnreadableError, check_size
from vistdesk.album.read import jpeg_xl
from vistdesk.album.read.boxes import boxes, colour_space
from vistdesk.album.read.colour import in_bytes, in_srgb
from vistdesk.album.read.digest import picture_digest
from vistdesk.album.read.raw import is_raw, raw_facts, raw_picture, tiff_tags

_NEAR_ENOUGH = 0.95
"""A 12-megapixel JPEG decodes at half its size, 2,016 pixels, in a third of the time that 2,048 would take."""

# Pillow also opens formats that are not photos, some by running another program.
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "JXL", "WEBP", "TIFF", "GIF", "BMP")
_T = Image.Transpose
_UPRIGHT = {
    2: _T.FLIP_LEFT_RIGHT, 3: _T.ROTATE_180, 4: _T.FLIP_TOP_BOTTOM,
    5: _T.TRANSPOSE, 6: _T.ROTATE_270, 7: _T.TRANSVERSE, 8: _T.ROTATE_90,
}  # fmt: skip
_DAMAGED = "the image is damaged or cut short"
_SCANNED = 1_000_000
_SIDEWAYS = (5, 6, 7, 8)
# Each decoder has its own kind.
DECODING_ERRORS = (
    OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, OverflowError, struct.error
)  # fmt: skip
_LAST_BYTES = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82"}

pillow_heif.register_heif_opener()
jpeg_xl.register()
Image.MAX_IMAGE_PIXELS = None  # Pillow's guard trips on 200-megapixel phones; check_size is ours.


@dataclass(frozen=True)
class Header:
    digest: str
    size: tuple[int, int]
    """Upright."""
    tags: Embedded


def read_header(path: Path) -> Header:
    with _explained(path):
        if is_raw(path):
            size, exif = raw_facts(path)
            return Header(
                picture_digest(path, "RAW", tiff_tags(path), repr(size).encode()), size, _raw_tags(path, exif)
            )
        with _opened(path) as image:
            exif, orientation, kind = _exif(image), _orientation(image), str(image.format)
            size = image.size[::-1] if orientation in _SIDEWAYS else image.size
            look = repr(exif.get(Base.Orientation, 1) if kind == "TIFF" else orientation).encode()
            digest = picture_digest(path, kind, exif, look + (image.info.get("icc_profile") or b""))
            if kind == "GIF":  # its tags lie among its frames, which are small
                digest = hashlib.sha256(repr(size).encode() + image.convert("RGBA").tobytes()).hexdigest()[:32]
            tags = Embedded(read_exif(exif), iptc=read_iptc(image))
            _check_whole(image, path)
            packet = _scanned(path) if kind == "GIF" else image.info.get("xmp")  # a PNG's may follow its picture
            return Header(digest, size, replace(tags, xmp=read_xmp(packet)))


def raw_tags(path: Path) -> Embedded:
    """Quicker than its header, if the file is a TIFF inside."""
    with _explained(path):
        exif = tiff_tags(path)
        return _raw_tags(path, exif if read_exif(exif).date else raw_facts(path)[1])


def _raw_tags(path: Path, exif: Image.Exif) -> Embedded:
    packet = exif.get(Base.XMLPacket)
    return Embedded(read_exif(exif), read_xmp(packet if isinstance(packet, bytes | str) else _scanned(path)))


def _scanned(path: Path) -> bytes | None:
    with path.open("rb") as file:
        return packet_in(file.read(_SCANNED))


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
            if image.format == "JXL":
                image.load()  # which settles its mode
            elif image.format == "AVIF":
                with path.open("rb") as file:
                    image.info["nclx_profile"] = colour_space(file)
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


def _check_whole(image: Image.Image, path: Path) -> None:
    """Notice a file that was cut short. One that ends as its format says it should is not decoded."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        if image.format in ("HEIF", "AVIF"):
            if any(box.kind == b"mdat" and box.end > size for box in boxes(file)):
                raise EOFError
            return
        if image.format == "JXL":  # decoding one takes too long, so the damage of a bare one shows later
            return
        file.seek(max(size - 16, 0))
        if image.format in _LAST_BYTES and file.read().endswith(_LAST_BYTES[image.format]):
            return
    image.draft(None, (1, 1))
    image.load()


def _orientation(image: Image.Image) -> int:
    """The turn still to be made. Pillow makes a TIFF's itself, and pillow-heif a HEIC's, clearing its tag."""
    orientation = image.info.get("orientation") if image.format == "JXL" else _exif(image).get(Base.Orientation)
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
