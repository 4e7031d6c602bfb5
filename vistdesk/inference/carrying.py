"""Carry the base models to a computer that is offline, as plain files that any drive can hold."""

import hashlib
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from huggingface_hub.file_download import repo_folder_name

from vistdesk.atomic import write_atomically
from vistdesk.errors import VistdeskError
from vistdesk.inference import downloads
from vistdesk.inference.catalog import BaseModel
from vistdesk.progress import Progress

_LIST = "vistdesk-models.json"


class _Packed(msgspec.Struct):
    revision: str
    digests: dict[str, str]


def pack(models: Sequence[BaseModel], folder: Path, report: Callable[[Progress], object]) -> None:
    """Fetch the models if need be, and copy them to `folder`, each in a folder of its name."""
    listed = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for model, source in downloads.fetch(models, report).items():
            listed[model.repo] = _Packed(source.name, {name: _digest(source / name) for name in model.files})
            for name, digest in listed[model.repo].digests.items():
                _copy(source / name, folder / model.repo / name, digest)
        write_atomically(folder / _LIST, msgspec.json.encode(listed))
    except OSError as error:
        raise VistdeskError(f"The models could not be copied to {folder}: {error.strerror}.") from error


def unpack(models: Sequence[BaseModel], folder: Path) -> None:
    """Put them in the Hugging Face cache, where a model counts only once its revision is written."""
    try:
        listed = msgspec.json.decode((folder / _LIST).read_bytes(), type=dict[str, _Packed])
        for model in models:
            packed = listed[model.repo]
            if not re.fullmatch("[0-9a-f]{40}", packed.revision):
                raise KeyError(packed.revision)
            home = downloads.cache_folder() / repo_folder_name(repo_id=model.repo, repo_type="model")
            for name in model.files:
                _copy(folder / model.repo / name, home / "snapshots" / packed.revision / name, packed.digests[name])
            (home / "refs").mkdir(exist_ok=True)
            write_atomically(home / "refs" / "main", packed.revision.encode())
    except (KeyError, msgspec.DecodeError) as error:
        raise VistdeskError(
            f"{folder / _LIST} is damaged, or from another version. Run `models --to` again."
        ) from error
    except OSError as error:
        raise VistdeskError(
            f"The models could not be taken from {folder}: {error.strerror} ({error.filename})."
        ) from error


def _copy(source: Path, target: Path, digest: str) -> None:
    if target.is_file() and _digest(target) == digest:
        return
    partial = target.with_name(f".{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copyfile(source, partial)
        if _digest(partial) != digest:
            raise VistdeskError(f"{source} was damaged on its way. Copy the models again.")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
