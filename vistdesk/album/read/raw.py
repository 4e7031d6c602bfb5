"""Read camera RAW files, through LibRaw."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

from vistdesk.album.photo import UnreadableError, check_size

RAW_SUFFIXES = {
    *(".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dng", ".erf", ".iiq", ".kdc", ".mrw", ".nef", ".nrw", ".orf"),
    *(".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw"),
}
_TIFF = (b"II*\0", b"MM\0*")
_SIGNATURES = (b"FUJIFILMCCD-RAW", b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"\0MRM", b"II\x1a\0\0\0HEAPCCDR")
_TURNS = {3: Image.Transpose.ROTATE_180, 5: Image.Transpose.ROTATE_90, 6: Image.Transpose.ROTATE_270}


def has_raw_suffix(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


def is_raw(path: Path) -> bool:
    """Goes by the content where it can. Most RAW formats are TIFF inside, and Pillow would read their thumbnails."""
    with path.open("rb") as file:
        head = file.read(16)
    if head.startswith(_SIGNATURES) or head[4:12] == b"ftypcrx ":
        return True
    if not head.startswith(_TIFF):
        return False
    tags = tiff_tags(path)
    layered = Base.SubIFDs in tags and Base.Make in tags and tags.get(Base.NewSubfileType) == 1
    return has_raw_suffix(path) or head[8:10] == b"CR" or Base.DNGVersion in tags or layered


def raw_facts(path: Path) -> tuple[tuple[int, int], Image.Exif]:
    """The upright size, and the tags: the file's own, or its preview's, or at least LibRaw's date."""
    with _opened(path) as raw:
        sizes = raw.sizes
        exif = tiff_tags(path)
        if not exif.get_ifd(IFD.Exif) and (preview := _preview(raw)):
            exif = preview.getexif()
        if not exif.get_ifd(IFD.Exif) and isinstance(taken := raw.other.timestamp, datetime):
            exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        return ((sizes.height, sizes.width) if sizes.flip in (5, 6) else (sizes.width, sizes.height)), exif


def raw_picture(path: Path, side: int) -> Image.Image:
    """Upright, and near `side` pixels long or more. The camera's own JPEG is quicker, and what its owner saw."""
    with _opened(path) as raw:
        longest, flip = max(raw.sizes.width, raw.sizes.height), raw.sizes.flip
        preview = _preview(raw)
        if preview and max(preview.size) >= 0.75 * min(side, longest):
            lying = (preview.width > preview.height) == (raw.sizes.width > raw.sizes.height)
            preview.thumbnail((side, side), Image.Resampling.LANCZOS)
            turned = preview.transpose(_TURNS[flip]) if flip in _TURNS and lying else preview
            return turned.convert("RGB")
        return Image.fromarray(raw.postprocess(use_camera_wb=True, half_size=longest >= 2 * side))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import rawpy

    try:
        with path.open("rb") as file, rawpy.imread(file) as raw:
            check_size(raw.sizes.raw_width, raw.sizes.raw_height)
            yield raw
    except rawpy.LibRawError as error:
        raise UnreadableError("the RAW file is damaged, or from a camera that vistdesk does not know") from error


def _preview(raw: Any) -> Image.Image | None:
    import rawpy

    with suppress(rawpy.LibRawNoThumbnailError, rawpy.LibRawUnsupportedThumbnailError, OSError):
        if isinstance(content := raw.extract_thumb().data, bytes):
            preview = Image.open(io.BytesIO(content), formats=["JPEG"])
            check_size(*preview.size)
            return preview
    return None


def tiff_tags(path: Path) -> Image.Exif:
    exif = Image.Exif()
    with path.open("rb") as file:
        try:
            exif.load_from_fp(file)
            for directory in (IFD.Exif, IFD.GPSInfo):  # read while the file is open
                exif.get_ifd(directory)
        except (SyntaxError, ValueError, struct.error):
            return Image.Exif()
    return exif
