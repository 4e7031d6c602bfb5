"""Find the files that may be photos, and pass over what phones and editors leave beside them."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from vistdesk.album.photo import Skipped, readable_path
from vistdesk.album.read.zips import MAX_ENTRIES, Zips, is_zip
from vistdesk.system.errors import VistdeskError

MAX_FILES = 20_000
"""Sidecars and other files that are passed over do not count."""

_SIDECAR_SUFFIXES = {".aae", ".db", ".dop", ".ini", ".json", ".on1", ".pp3", ".thm", ".xml", ".xmp"}
_NOTE_SUFFIXES = {".md", ".txt"}
_SYSTEM_FOLDERS = {"@eaDir", "__MACOSX", "$RECYCLE.BIN", "System Volume Information"}
_TAKEOUT_INDEX = "archive_browser.html"


def find(paths: Sequence[Path], zips: Zips, skipped: list[Skipped], pause: Callable[[], object]) -> list[list[Path]]:
    """The files of each path, a folder's in natural order. `pause` is called for each file, and may raise.

    A ZIP is opened if it is named, or if its folder holds nothing else.
    """
    for path in paths:
        if not os.path.exists(path):
            raise VistdeskError(f"{readable_path(path)}: there is no such file or folder.")
    count = seen = 0
    visited: set[str] = set()

    def files_of(path: Path, given: Path) -> list[Path]:
        nonlocal count, seen
        files = []
        for file in _walk(path, skipped, visited) if path.is_dir() else [path]:
            pause()
            if (seen := seen + 1) > MAX_ENTRIES:
                raise _too_many(given)
            if _may_be_photo(file, chosen=file is path):
                files.append(file)
                if (count := count + 1) > MAX_FILES:
                    raise _too_many(given)
        return files

    found = [files_of(path, path) for path in paths]
    wanted = [all(map(is_zip, files)) for files in found]
    # All are unpacked before any is searched, since a Takeout's parts make one folder.
    roots = [
        [zips.unpack(file, skipped, pause) for file in files] if opened else []
        for files, opened in zip(found, wanted, strict=True)
    ]
    for i, path in enumerate(paths):
        if wanted[i]:
            count -= len(found[i])
            found[i] = [file for root in roots[i] if root for file in files_of(root, path)]
    return found


def _may_be_photo(file: Path, *, chosen: bool) -> bool:
    suffix = file.suffix.lower()
    # Only in a folder are hidden files and notes none of the user's choosing.
    unchosen = not chosen and (file.name.startswith(".") or suffix in _NOTE_SUFFIXES or file.name == _TAKEOUT_INDEX)
    return not (unchosen or suffix in _SIDECAR_SUFFIXES or file.name == ".DS_Store" or file.name.startswith("._"))


def _too_many(path: Path) -> VistdeskError:
    return VistdeskError(
        f"{readable_path(path)}: that makes more than {MAX_FILES:,} files, the most that can be read at once. "
        "Choose a folder with fewer."
    )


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
