"""Give freed memory back to the system."""

import ctypes
import platform
import sys

_IS_GLIBC = sys.platform == "linux" and platform.libc_ver()[0] == "glibc"


def trim_heap() -> None:
    """glibc keeps whatever lies between blocks in use, which after loading a model is as much as the model."""
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
