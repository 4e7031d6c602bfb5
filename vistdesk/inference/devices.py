"""Choose the device that the models run on, and the number format that is fastest there."""

import logging

import torch

from vistdesk.errors import VistdeskError
from vistdesk.inference.kernels import has_integer_kernel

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
    """bfloat16 where the hardware has it. Emulated, it is slower than float32; on MPS it garbles text."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def describe(device: torch.device) -> str:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
    dtype = pick_dtype(device)
    integers = " and int8" if dtype == torch.float32 and has_integer_kernel(device) else ""
    return f"{name} ({str(dtype).removeprefix('torch.')}{integers})"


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
