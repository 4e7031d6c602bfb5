"""What the user is told before a download: its size, and whether this computer has room for the models."""

import os
import shutil

from vistdesk.inference.hub.cache import cache_folder
from vistdesk.system import hardware

ADVISED_GIGABYTES = 8
"""Of memory."""
_KEPT_BACK = 1
"""A system reports up to about so many gigabytes less than is fitted."""


def download_notice(megabytes: int) -> str:
    """Empty if there is nothing to download."""
    if not megabytes:
        return ""
    sentences = [f"The models are a download of {_size(megabytes)}, once only. After that, no internet is needed."]
    if (memory := hardware.memory() / 1e9) < ADVISED_GIGABYTES - _KEPT_BACK:
        sentences.append(
            f"This computer has {memory:.0f} GB of memory, and vistdesk is made for {ADVISED_GIGABYTES} GB or more: "
            "a story may be very slow, or fail."
        )
    existing = next(filter(os.path.exists, (cache_folder(), *cache_folder().parents)), None)
    if existing and (free := shutil.disk_usage(existing).free // 10**6) < megabytes:
        sentences.append(f"Only {_size(free)} is free in {cache_folder()}. Make room, or set HF_HOME to another disk.")
    return " ".join(sentences)


def _size(megabytes: int) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{megabytes} MB"
