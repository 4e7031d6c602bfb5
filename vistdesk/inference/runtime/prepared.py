"""Keep the int8 form of each matrix on disk, since making it takes most of the time of loading.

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

from vistdesk import __version__

_LAYOUT = 2
"""Raise it with any change to how llama.py, vision.py or int8.py make a matrix."""
_ROOM_TO_LEAVE = 3 * 10**9
_HEADER = 8
"""Bytes: a checksum, and the number of rows."""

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
    with suppress(OSError), file.open("rb") as source:
        source.readinto(content := bytearray(file.stat().st_size))
        if len(content) > _HEADER and int.from_bytes(content[:4]) == zlib.crc32(memoryview(content)[4:]):
            rows = int.from_bytes(content[4:_HEADER])
            integers = torch.frombuffer(content, dtype=torch.int8, offset=_HEADER + 4 * rows)
            steps = torch.frombuffer(content, dtype=torch.float32, count=rows, offset=_HEADER)
            return integers.view(rows, -1), steps.view(rows, 1)
    integers, steps = make()
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(file.parent).free > _ROOM_TO_LEAVE:
            body = len(steps).to_bytes(4) + steps.numpy().tobytes() + integers.numpy().tobytes()
            file.write_bytes(zlib.crc32(body).to_bytes(4) + body)
    return integers, steps
