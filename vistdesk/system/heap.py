"""Give freed memory back to the system."""

import ctypes
import platform


def trim_heap() -> None:
    """glibc keeps whatever lies between blocks in use, which after loading a model is as much as the model."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
