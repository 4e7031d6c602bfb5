"""Write files whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

PARTIAL = ".*.part"
"""The pattern of what a killed process may leave behind."""


def write_atomically(path: Path, content: bytes) -> None:
    write_all({path: content}, make_folders=False)


def write_all(files: Mapping[Path, bytes | Iterable[bytes]], *, make_folders: bool = True) -> None:
    """Replace the files only once all their contents are on the disk, so that a failure leaves the older ones."""
    files = {Path(os.path.realpath(path)): content for path, content in files.items()}
    partials = {path: path.with_name(f".{uuid.uuid4().hex}.part") for path in files}
    folders = {path.parent for path in files}
    made = [folder for folder in folders if make_folders and not folder.exists()]
    try:
        for folder in made:
            folder.mkdir(exist_ok=True)
        for path, partial in partials.items():
            with partial.open("wb") as file:
                with suppress(OSError):  # an older file may have been kept private
                    shutil.copymode(path, partial)
                file.writelines([content] if isinstance(content := files[path], bytes) else content)
                file.flush()
                os.fsync(file.fileno())
        for path, partial in partials.items():
            partial.replace(path)
    except BaseException:
        for undo in (*(partial.unlink for partial in partials.values()), *(folder.rmdir for folder in made)):
            with suppress(OSError):
                undo()
        raise
    for folder in folders:
        sync_folder(folder)


def sync_folder(folder: Path) -> None:
    """Have the names in it reach the disk."""
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
