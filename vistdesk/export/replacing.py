"""Which files an export may replace, and how it knows its own pictures and films from the user's."""

import hashlib
import os
import re
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from PIL import Image

from vistdesk.album.read.images import DECODING_ERRORS
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import library_folder, settings_file

MAKER = "vistdesk"
"""A PNG's Software, the start of a JPEG's comment, and a film's encoder."""
_MEDIA = {".png": "photo", ".jpg": "photo", ".jpeg": "photo", ".mp4": "video"}
_LIBRARY = ("library.*", "relations.*", "people.*", "*.lock", "photos/*", "backups/*", "claims/*", "logs/*")


def check_replaceable(path: Path) -> None:
    real = Path(os.path.realpath(path))
    if _is_the_librarys(real):
        raise _refusal(path, "one of the library's own files")
    if not real.exists():
        return
    if not real.is_file():
        raise _refusal(path, "a folder" if real.is_dir() else "not an ordinary file")
    if not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):  # an administrator may write to anything
        raise _refusal(path, "read-only")
    kind = _MEDIA.get(real.suffix.lower()) or _MEDIA.get(path.suffix.lower()) or ("photo" if _tags(real) else "")
    if kind and real.stat().st_size and not is_export(real):
        raise _refusal(path, f"a {kind}, which vistdesk never replaces")


def is_export(path: Path) -> bool:
    """Only its mark tells. A picture that cannot be opened may well be a photo."""
    return _tags(path).get("Software") == MAKER or _is_marked_film(path) or is_named_by_digest(path)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def is_named_by_digest(path: Path) -> bool:
    """As Markdown's pictures are. That tells them from the user's own, and from one that the user has edited."""
    named = re.fullmatch(r"\d{2,3}-([0-9a-f]{10})\.jpg", path.name)
    return named is not None and path.is_file() and digest_of(path.read_bytes()) == named[1]


def series_of(target: Path) -> str:
    """What all the pictures of one export are marked with."""
    return hashlib.sha256(os.fsencode(target.name)).hexdigest()[:8]


def numbered_files(target: Path) -> list[Path]:
    """The pictures that an earlier export to this name put beside it."""
    name = re.compile(rf"{re.escape(target.stem)}-\d+{re.escape(target.suffix)}")
    beside = (path for path in target.parent.iterdir() if name.fullmatch(path.name))
    return [path for path in beside if _tags(path).get("Album") == series_of(target) and may_remove(path)]


def may_remove(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and bool(path.stat().st_mode & 0o222)


def _refusal(path: Path, what: str) -> VistdeskError:
    return VistdeskError(f"{path} is {what}. Choose another name.")


def _is_the_librarys(path: Path) -> bool:
    """Without regard to case, as on macOS and Windows."""
    real, library, settings = (Path(os.path.realpath(p).lower()) for p in (path, library_folder(), settings_file()))
    inside = real.relative_to(library).as_posix() if real.is_relative_to(library) else ""
    return real == settings or any(fnmatch(inside, pattern) for pattern in _LIBRARY)


def _tags(path: Path) -> dict[Any, Any]:
    """Empty for what is no picture that Pillow can open."""
    with suppress(*DECODING_ERRORS):
        if path.is_file():
            with Image.open(path) as picture:
                if mark := re.fullmatch(rf"({MAKER}) (\w+)".encode(), picture.info.get("comment") or b""):
                    return {"Software": mark[1].decode(), "Album": mark[2].decode()}
                return dict([("Software", ""), *picture.info.items()])
    return {}


def _is_marked_film(path: Path) -> bool:
    """Ours begin with their index, which ends with the encoder's name."""
    with suppress(OSError), path.open("rb") as file:
        if (head := file.read(8))[4:] == b"ftyp":
            file.seek(start := int.from_bytes(head[:4]))
            if (head := file.read(8))[4:] == b"moov":
                file.seek(max(start + int.from_bytes(head[:4]) - 256, 0))
                return re.search(rb"\xa9too.{16}" + MAKER.encode(), file.read(256), re.DOTALL) is not None
    return False
