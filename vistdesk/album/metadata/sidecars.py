"""Find and read the files that other programs keep beside a photo."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vistdesk.album.metadata.facts import Facts
from vistdesk.album.metadata.names import folded, unedited
from vistdesk.album.metadata.takeout import read_takeout
from vistdesk.album.metadata.xmp import read_xmp

_MAX_BYTES = 4_000_000
_TAKEOUT_CUT = 46
"""Takeout cuts a sidecar's name to this many characters or bytes, before any number and ".json"."""
_NUMBERED = re.compile(r"(.*?)(\(\d+\))")


class Sidecars:
    """Each folder is listed once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, str]] = {}

    def xmp(self, photo: Path) -> Facts:
        content = self._first(photo.parent, iter((f"{photo.name}.xmp", f"{photo.stem}.xmp")))
        return read_xmp(content) if content else Facts()

    def takeout(self, photo: Path) -> Facts:
        content = self._first(photo.parent, _takeout_names(photo))
        return read_takeout(content) if content else Facts()

    def _first(self, folder: Path, names: Iterator[str]) -> bytes:
        if folder not in self._folders:
            self._folders[folder] = _listed(folder)
        there = self._folders[folder]
        for name in map(folded, names if there else ()):
            with suppress(OSError):
                if name in there and (path := folder / there[name]).is_file() and path.stat().st_size <= _MAX_BYTES:
                    return path.read_bytes()
        return b""


def _listed(folder: Path) -> dict[str, str]:
    try:
        return {folded(name): name for name in os.listdir(folder) if name.lower().endswith((".xmp", ".json"))}
    except OSError:
        return {}


def _takeout_names(photo: Path) -> Iterator[str]:
    """The likeliest first. "a(1).jpg" has "a.jpg(1).json", and "a-edited.jpg" shares that of "a.jpg"."""
    for stem in dict.fromkeys((folded(photo.stem), unedited(photo.stem))):
        numbered = _NUMBERED.fullmatch(stem)
        for base, number in [(stem, ""), *([numbered.groups()] if numbered else [])]:
            name = base + photo.suffix
            whole = f"{name}.supplemental-metadata"
            for end in range(len(whole), 0, -1):
                if end >= len(name) or end == len(base) or len(os.fsencode(whole[: end + 1])) > _TAKEOUT_CUT:
                    yield f"{whole[:end]}{number}.json"
