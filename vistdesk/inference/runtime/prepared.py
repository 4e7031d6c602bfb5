"""Keep the integer form of each matrix on disk, since making it takes most of the time of loading.

It lies in the Hugging Face cache beside the models that it is made of, and can be deleted at any time.
"""

import hashlib
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch
from huggingface_hub import constants
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from vistdesk import __version__

_LAYOUT = 3
"""Raise it with any change to how llama.py, vision.py or rounding.py make a matrix."""
_ROOM_TO_LEAVE = 3 * 10**9

Rounded = tuple[torch.Tensor, torch.Tensor]


def prepared_folder() -> Path:
    return Path(constants.HF_ASSETS_CACHE) / "vistdesk"


def folder_for(model: str, *revisions: str) -> Path:
    """Each model keeps its newest form only, which bounds the whole at one byte a weight."""
    key = hashlib.sha256(repr((__version__, _LAYOUT, revisions)).encode()).hexdigest()[:16]
    for older in (prepared_folder() / model).glob("*"):
        if older.name != key:
            shutil.rmtree(older, ignore_errors=True)
    return prepared_folder() / model / key


def kept(file: Path, make: Callable[[], Rounded]) -> Rounded:
    """A file that is missing, half-written or damaged is made again, and one that cannot be written is done without."""
    with suppress(OSError, SafetensorError, KeyError):
        found = load_file(file)
        if found["checksum"] == _checksum(found["integers"], found["steps"]):
            return found["integers"], found["steps"]
    integers, steps = make()
    with suppress(OSError, SafetensorError):
        file.parent.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(file.parent).free > _ROOM_TO_LEAVE:
            save_file({"integers": integers, "steps": steps, "checksum": _checksum(integers, steps)}, file)
    return integers, steps


def _checksum(integers: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
    return torch.tensor(zlib.crc32(integers.numpy().data, zlib.crc32(steps.numpy().data)))
