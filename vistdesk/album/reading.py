"""Read one image file: its facts, and its picture upright in sRGB."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base

from vistdesk.album import metadata
from vistdesk.album.photo import Photo

MAX_MEGAPIXELS = 250
DISPLAY_SIZE = 2048

# Pillow also opens formats that are not photos, some by running another program.
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP")
# These are TIFF inside, and would be taken for their thumbnails.
_RAW_SUFFIXES = {".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2", ".srw"}
_SIDEWAYS = (5, 6, 7, 8)

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # Pillow's guard trips on 200-megapixel phones; _opened applies ours.


class UnreadableError(Exception):
    """A file is not a usable photo. The message is the reason."""


def readable_path(path: Path) -> str:
    """The path as valid Unicode, which a name in a legacy encoding is not."""
    return os.fsencode(path).decode(errors="replace")


def read_photo(path: Path) -> Photo:
    with _opened(path) as image, path.open("rb") as file:
        exif = _exif(image)
        # Pillow reports a TIFF's size already turned.
        sideways = exif.get(Base.Orientation) in _SIDEWAYS and image.format != "TIFF"
        width, height = image.size[::-1] if sideways else image.size
        return Photo(
            id=hashlib.file_digest(file, "sha256").hexdigest()[:32],
            path=readable_path(path.absolute()),
            width=width,
            height=height,
            taken=metadata.capture_time(exif),
            position=metadata.position(exif),
        )


def display_copy(path: Path) -> bytes:
    """The picture as a JPEG of at most DISPLAY_SIZE a side, with none of the original's metadata."""
    with _opened(path) as image:
        image.draft(None, _fitted(image.size))
        _exif(image)
        picture = _in_srgb(ImageOps.exif_transpose(image))
    picture.thumbnail((DISPLAY_SIZE, DISPLAY_SIZE), Image.Resampling.LANCZOS)
    picture.info.clear()
    copy = io.BytesIO()
    picture.save(copy, "JPEG", quality=88)
    return copy.getvalue()


def open_copy(copy: Path, turns: int, side: int = DISPLAY_SIZE) -> Image.Image:
    """A display copy's picture as the user turned it, of at most `side` pixels a side. Raises OSError."""
    with Image.open(copy, formats=["JPEG"]) as picture:
        picture.thumbnail((side, side), Image.Resampling.LANCZOS)
        return picture.convert("RGB").rotate(-90 * turns, expand=True)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if path.suffix.lower() in _RAW_SUFFIXES:
        raise UnreadableError("camera RAW files cannot be read; use the JPEG")
    try:
        if not path.is_file():
            raise UnreadableError("it is not an ordinary file")
        if path.stat().st_size == 0:
            raise UnreadableError("the file is empty")
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise UnreadableError(f"it is larger than {MAX_MEGAPIXELS} megapixels")
            yield image
    except UnidentifiedImageError:
        raise UnreadableError("it is not an image that vistdesk can read") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each decoder has its own kind
        raise UnreadableError(getattr(error, "strerror", None) or f"the image is damaged ({error})") from error


def _fitted(size: tuple[int, int]) -> tuple[int, int]:
    scale = DISPLAY_SIZE / max(size)
    return max(1, int(size[0] * scale)), max(1, int(size[1] * scale))


def _exif(image: Image.Image) -> Image.Exif:
    """Damaged tags cost the photo its tags, not its place in the story."""
    try:
        return image.getexif()
    except (ValueError, SyntaxError):
        image.info.pop("exif", None)
        image.info.pop("Raw profile type exif", None)
        return Image.Exif()


def _in_srgb(picture: Image.Image) -> Image.Image:
    profile = picture.info.get("icc_profile")
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256).convert("L")
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        picture = picture.convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # a profile that does not fit the pixels says nothing about them
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode="RGB") or picture
    return picture.convert("RGB")
