"""Choose the device that the models run on, and the kernel that is fastest there."""

import logging
from dataclasses import replace

import torch

from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.system import hardware
from vistdesk.system.errors import VistdeskError

log = logging.getLogger(__name__)

_ALL_WEIGHTS = 4.3e9
"""Of the built-in models, with room to work in."""
_AMPLE_MEMORY = 10e9
"""In bytes. It parts computers of 8 GB from those of 12."""


def pick_device(wanted: str) -> torch.device:
    """Resolve `auto`, `cpu`, `cuda` or `mps`."""
    if wanted == "auto":
        return torch.device(next((name for name in ("cuda", "mps") if _works(name)), "cpu"))
    if wanted != "cpu" and not _works(wanted):
        raise VistdeskError(
            f"The device '{wanted}' cannot be used on this computer. "
            "Use --device cpu, or run `vistdesk doctor` to see why."
        )
    return torch.device(wanted)


def pick_dtype(device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it. Emulated, it is slower than float32; on MPS it garbles text."""
    if device.type == "cuda":
        if torch.cuda.is_bf16_supported(including_emulation=False):
            return torch.bfloat16
        return torch.float16 if torch.cuda.get_device_capability(device) >= (7, 0) else torch.float32
    native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


def pick_kernel(device: torch.device) -> Kernel:
    """On an x86 CPU without VNNI, the sum of two products must fit 16 bits."""
    if device.type != "cpu":
        return Kernel(device, pick_dtype(device))
    has = torch.cpu.get_capabilities()
    return Kernel(device, pick_dtype(device), 7 if has["architecture"] == "x86_64" and not has["avx512_vnni"] else 8)


def writers_kernel(kernel: Kernel) -> Kernel:
    """The writer leaves a GPU that has no room for it, and shrinks to fit a small computer."""
    if kernel.device.type != "cpu" and _free_memory(kernel.device) >= _ALL_WEIGHTS * kernel.dtype.itemsize:
        return kernel
    return replace(pick_kernel(torch.device("cpu")), weight_bits=8 if hardware.memory() > _AMPLE_MEMORY else 4)


def describe(*kernels: Kernel) -> str:
    return " and ".join(dict.fromkeys(f"{_name(kernel.device)} ({kernel.name})" for kernel in kernels))


def _name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()


def _free_memory(device: torch.device) -> int:
    return torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else torch.mps.recommended_max_memory()


def _works(name: str) -> bool:
    """A driver can be present without kernels for its card, so only a real product settles it."""
    if not (torch.cuda.is_available() if name == "cuda" else torch.backends.mps.is_available()):
        return False
    try:
        ones = torch.ones(4, 4, device=name)
        return bool((ones @ ones).sum().item() == 64)
    except RuntimeError:
        log.warning("%s is present but failed a test calculation", name, exc_info=True)
        return False
