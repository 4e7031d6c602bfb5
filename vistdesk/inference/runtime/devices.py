"""Choose the device that the models run on, and the kernel that is fastest there."""

import logging

import torch

from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.system.errors import VistdeskError

log = logging.getLogger(__name__)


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
    """Torch chooses FBGEMM's engine only where it can run. Without VNNI, two products' sum must fit 16 bits."""
    if device.type != "cpu" or torch.backends.quantized.engine not in ("x86", "fbgemm"):
        return Kernel(device, pick_dtype(device))
    return Kernel(device, pick_dtype(device), 8 if torch.cpu.get_capabilities().get("avx512_vnni") else 7)


def describe(kernel: Kernel) -> str:
    device = kernel.device
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
    return f"{name} ({'int8' if kernel.bits else kernel.name})"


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
