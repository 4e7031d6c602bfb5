"""Multiply by a weight matrix in the way that is fastest on the device."""

import warnings
from collections.abc import Callable

import torch
from torch.nn.functional import linear

from vistdesk.inference import int8

Product = Callable[[torch.Tensor], torch.Tensor]
_FULL_RANGE = torch.tensor([-1.0, 1.0])

# Its successor, oneDNN's qlinear, takes twice as long for the few rows of a decoding step.
warnings.filterwarnings("ignore", "torch.quantize_per_tensor, .* are deprecated", UserWarning)


def product_with(weight: torch.Tensor, device: torch.device, dtype: torch.dtype) -> Product:
    """A function that gives `rows @ weight.T`."""
    if dtype == torch.float32 and has_integer_kernel(device) and weight.shape[1] % int8.BLOCK == 0:
        integers, steps = int8.rounded(int8.spread(weight.float()))
        if int8.is_fast(device):
            return lambda rows: int8.multiply(int8.spread(rows), integers, steps)
        return _fbgemm_product(integers, steps)
    placed = weight.to(device, dtype)
    return lambda rows: linear(rows, placed)


def has_integer_kernel(device: torch.device) -> bool:
    """Torch chooses FBGEMM's engine only where it can run."""
    return int8.is_fast(device) or (device.type == "cpu" and torch.backends.quantized.engine in ("x86", "fbgemm"))


def _fbgemm_product(integers: torch.Tensor, steps: torch.Tensor) -> Product:
    """For an x86 CPU without VNNI. Its sums of two products must fit 16 bits, so the rows get seven bits."""
    zeros = torch.zeros(len(steps), dtype=torch.long)
    weight = torch._make_per_channel_quantized_tensor(integers, steps[:, 0].double(), zeros, 0)
    packed, multiply = torch.ops.quantized.linear_prepack(weight, None), torch.ops.quantized.linear_dynamic.default

    def product(rows: torch.Tensor) -> torch.Tensor:
        rows = int8.spread(rows)
        largest = rows.abs().amax(-1, keepdim=True).clamp_min_(1e-20)
        scaled = rows.new_zeros(len(rows) + 1, rows.shape[1])
        torch.div(rows, largest, out=scaled[1:])
        scaled[0, :2] = _FULL_RANGE  # FBGEMM rounds by the range of all rows, and none may depend on another
        result: torch.Tensor = multiply(scaled, packed, True)
        return result[1:].mul_(largest)

    return product
