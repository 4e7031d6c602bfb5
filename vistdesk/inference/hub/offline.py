"""Take the base models to a computer that is offline, as plain files that any drive can hold."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from vistdesk.inference.hub import cache, downloads
from vistdesk.inference.hub.catalog import BaseModel, File
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Report


def pack(models: Sequence[BaseModel], folder: Path, report: Report) -> None:
    """Fetch the models if need be, and copy them to `folder`, each in a folder of its name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for model, source in downloads.fetch(models, report).items():
            for file in model.files:
                _copy(file, source, folder / model.repo)
    except OSError as error:
        raise VistdeskError(f"The models could not be copied to {folder}: {error.strerror}.") from error


def unpack(models: Sequence[BaseModel], folder: Path) -> None:
    """Put them in the Hugging Face cache."""
    try:
        for model in models:
            for file in model.files:
                _copy(file, folder / model.repo, cache.folder_of(model))
    except OSError as error:
        raise VistdeskError(
            f"The models could not be taken from {folder}: {error.strerror} ({error.filename}). "
            "Fill that folder with `models --to`, from this version of vistdesk."
        ) from error


def _copy(file: File, source_folder: Path, target_folder: Path) -> None:
    source, target = source_folder / file.name, target_folder / file.name
    if downloads.is_intact(target, file):
        return
    partial = target.with_name(f".{target.name}.copy")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copyfile(source, partial)
        if not downloads.is_intact(partial, file):
            raise VistdeskError(f"{source} was damaged on its way, or is another version's. Copy the models again.")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
