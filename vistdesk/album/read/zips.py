"""Unpack ZIPs into a private folder, which lasts as long as the album that was read from them."""

import re
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from vistdesk.album.photo import Skipped, is_video, readable_path
from vistdesk.system.errors import VistdeskError

MAX_ENTRIES = 100_000
MAX_FILE_BYTES = 1_000_000_000
MAX_GROWTH = 50
"""How many times its own size a ZIP may unpack to, beyond MAX_FILE_BYTES. Photos hardly shrink."""
_SPARE_BYTES, _PIECE = 200_000_000, 1_000_000
_PART = re.compile(r"(?i)(takeout-.*)-\d+\.zip")
_UNFIT = re.compile(r'[\0-\x1f<>:"|?*]|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))')
"""What some system does not allow in a name."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF_8 = 0x1, 0x800


def is_zip(file: Path) -> bool:
    return file.suffix.lower() == ".zip" and file.is_file()


class Zips:
    def __init__(self) -> None:
        self._roots: dict[object, Path] = {}
        self._origins: dict[Path, Path] = {}

    def shown(self, file: Path) -> str:
        """A file's path as the user knows it: through its ZIP, if it came out of one."""
        return readable_path(self._origins.get(file, file).absolute())

    def unpack(self, path: Path, skipped: list[Skipped], pause: Callable[[], object]) -> Path | None:
        """The folder that holds its files, or None if it cannot be read."""
        try:
            archive = zipfile.ZipFile(path)
        except (*_DAMAGE, OSError) as error:
            reason = getattr(error, "strerror", None) or "the ZIP is damaged or cut short"
            skipped.append(Skipped(self.shown(path), reason))
            return None
        with archive:
            try:
                root = self._root(part[1] if (part := _PART.fullmatch(path.name)) else path)
                entries = [entry for entry in archive.infolist() if entry.filename and not entry.is_dir()]
                _check_limits(path, entries, root)
                for entry in entries:
                    name = _name(entry)
                    if reason := self._extract(archive, entry, root / name, path / name, pause):
                        skipped.append(Skipped(self.shown(path / name), reason))
            except OSError as error:
                raise VistdeskError(f"{readable_path(path)} could not be unpacked: {error.strerror}.") from error
        return root

    def _root(self, key: object) -> Path:
        if key not in self._roots:
            self._roots[key] = Path(tempfile.mkdtemp(prefix="vistdesk-"))
            weakref.finalize(self, shutil.rmtree, self._roots[key], ignore_errors=True)
        return self._roots[key]

    def _extract(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path, origin: Path, pause: Callable[[], object]
    ) -> str:
        """Gives the reason if it fails. A video is left empty: only its name counts."""
        if entry.flag_bits & _ENCRYPTED:
            return "it is locked with a password"
        if entry.file_size > MAX_FILE_BYTES and not is_video(target):
            return f"it is larger than {MAX_FILE_BYTES // 10**9} GB"
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without bound
            return "it is packed in a way that vistdesk cannot read"
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                target = target.with_stem(f"{target.stem} ({len(self._origins)})")
            file = target.open("xb")
        except (OSError, ValueError):
            return "its name cannot be used on this computer"
        self._origins[target] = origin
        with file, suppress(*_DAMAGE):
            if not is_video(target):
                with archive.open(entry) as source:
                    while piece := source.read(_PIECE):
                        pause()
                        file.write(piece)
            return ""
        target.unlink()
        return "the ZIP is damaged there"


def _check_limits(path: Path, entries: list[zipfile.ZipInfo], root: Path) -> None:
    needed = sum(e.file_size for e in entries if e.file_size <= MAX_FILE_BYTES and not is_video(Path(e.filename)))
    if len(entries) > MAX_ENTRIES:
        fault = f"it holds more than {MAX_ENTRIES:,} files. Unpack it, and choose a part"
    elif needed > MAX_FILE_BYTES + MAX_GROWTH * path.stat().st_size:
        fault = f"it would unpack to more than {MAX_GROWTH} times its size, which no album does"
    elif needed and needed + _SPARE_BYTES > shutil.disk_usage(root).free:
        fault = f"unpacking it takes {needed // 10**6:,} MB, and {root.parent} has too little room. Unpack it elsewhere"
    else:
        return
    raise VistdeskError(f"{readable_path(path)}: {fault}.")


def _name(entry: zipfile.ZipInfo) -> Path:
    """A path that stays inside the folder. Macs write UTF-8 without saying so."""
    name = entry.filename
    if not entry.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = [_UNFIT.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name)]
    return Path(*filter(None, parts)) if any(parts) else Path("_")
