"""Multiply by a weight matrix in the way that is fastest on the device."""

from collections.abc import Callable

import torch
from torch.nn.functional import linear

Product = Callable[[torch.Tensor], torch.Tensor]


def product_with(weight: torch.Tensor, device: torch.device, dtype: torch.dtype) -> Product:
    """A function that gives `rows @ weight.T`.

    Decoding multiplies a few rows at a time. In float32 on x86, FBGEMM does that about three times as fast as the
    default kernel, from weights that it keeps in float16. Torch chooses its engine only where the CPU can run it.
    """
    if (device.type, dtype) == ("cpu", torch.float32) and torch.backends.quantized.engine in ("x86", "fbgemm"):
        packed = torch.ops.quantized.linear_prepack_fp16(weight.float(), None)
        multiply = torch.ops.quantized.linear_dynamic_fp16.default
        return lambda rows: multiply(rows, packed)
    placed = weight.to(device, dtype)
    return lambda rows: linear(rows, placed)
