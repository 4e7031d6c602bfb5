"""How much memory this computer and its graphics card have, found without torch."""

import platform
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

_LINUX_CARDS = Path("/sys/class/drm")


def memory() -> int:
    """In bytes."""
    return int(psutil.virtual_memory().total)


def graphics_memory() -> int:
    """In bytes, of the largest card that is NVIDIA's, Apple's or, on Linux, AMD's. 0 without one."""
    if (sys.platform, platform.machine()) == ("darwin", "arm64"):
        return memory() * 2 // 3  # the share that Metal lets a program use
    sizes = [0]
    if program := shutil.which("nvidia-smi"):
        with suppress(OSError, subprocess.SubprocessError):
            question = [program, "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
            listed = subprocess.run(question, capture_output=True, check=True, timeout=10).stdout
            sizes += [int(mebibytes) * 2**20 for mebibytes in re.findall(rb"\d+", listed)]
    for file in _LINUX_CARDS.glob("card*/device/mem_info_vram_total"):
        with suppress(OSError, ValueError):
            sizes.append(int(file.read_bytes()))
    return max(sizes)
