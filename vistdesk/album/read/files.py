"""Find the files that may be photos, and pass over what phones and editors leave beside them."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from vistdesk.album.photo import Skipped, readable_path
from vistdesk.system.errors import VistdeskError

MAX_FILES = 20_000

VIDEO_SUFFIXES = {
    ".3gp",
    ".avi",
    ".lrv",
    ".m2ts",
    ".m4v",
    ".mkv",
    ".mov",
    ".mp",
    ".mp4",
    ".mpg",
    ".mts",
    ".webm",
    ".wmv",
}
_SIDECAR_SUFFIXES = {".aae", ".db", ".dop", ".ini", ".json", ".on1", ".pp3", ".thm", ".xml", ".xmp"}
_NOTE_SUFFIXES = {".md", ".txt"}
_EDIT = re.compile(r"(?<=^img_)e(?=\d)|-edit(ed)?$")
"""How an iPhone, Google Photos and Lightroom mark an edited copy."""
_SYSTEM_FOLDERS = {"@eaDir", "__MACOSX", "$RECYCLE.BIN", "System Volume Information"}


def find(paths: Sequence[Path], skipped: list[Skipped], pause: Callable[[], object]) -> list[list[Path]]:
    """The files of each path, a folder's in natural order. `pause` is called for each file, and may raise."""
    for path in paths:
        if not os.path.exists(path):
            raise VistdeskError(f"{readable_path(path)}: there is no such file or folder.")
    found, count = [], 0
    visited: set[str] = set()
    for path in paths:
        files = []
        for file in _walk(path, skipped, visited) if path.is_dir() else [path]:
            count += 1
            if count > MAX_FILES:
                raise VistdeskError(
                    f"{readable_path(path)}: that makes more than {MAX_FILES:,} files, the most that can be read at "
                    "once. Choose a folder with fewer."
                )
            pause()
            suffix = file.suffix.lower()
            # Only in a folder are hidden files and notes none of the user's choosing.
            unchosen = file is not path and (file.name.startswith(".") or suffix in _NOTE_SUFFIXES)
            if not (unchosen or suffix in _SIDECAR_SUFFIXES or file.name == ".DS_Store" or file.name.startswith("._")):
                files.append(file)
        found.append(files)
    return found


def shot_of(file: Path) -> tuple[Path, str]:
    """What the files of one press of the shutter have in common: a RAW, its JPEG, an edit, a Live Photo's movie."""
    return file.parent, re.sub(r"(_hevc|\.mp|\.heic|\.jpe?g|\.raw-\d+\..*)$", "", _EDIT.sub("", file.stem.casefold()))


def is_edit(file: Path) -> bool:
    return bool(_EDIT.search(file.stem.casefold()))


def _walk(folder: Path, skipped: list[Skipped], visited: set[str]) -> Iterator[Path]:
    """Follows links to folders, but enters no folder twice and never climbs to one above."""

    def refuse(error: OSError) -> None:
        skipped.append(Skipped(readable_path(Path(error.filename)), str(error.strerror)))

    above = set(map(str, folder.resolve().parents))
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited or real in above:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted((n for n in folders if not n.startswith(".") and n not in _SYSTEM_FOLDERS), key=_natural)
        for name in sorted(names, key=_natural):
            yield Path(parent, name)


def _natural(name: str) -> list[tuple[str, int]]:
    """Sort IMG_9 before IMG_10, and IMG_9 before IMG_9 (1)."""
    stem, suffix = os.path.splitext(name.casefold())
    return [*((text, int(digits or -1)) for text, digits in re.findall(r"([^0-9]*)([0-9]*)", stem)), (suffix, 0)]
