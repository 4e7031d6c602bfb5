"""Multiply by a weight matrix in the way that is fastest on the device."""

from collections.abc import Callable

import torch
from torch.nn.functional import linear

from vistdesk.inference import int8

Product = Callable[[torch.Tensor], torch.Tensor]


def product_with(weight: torch.Tensor, device: torch.device, dtype: torch.dtype) -> Product:
    """A function that gives `rows @ weight.T`.

    Decoding multiplies a few rows at a time. On an x86 CPU without VNNI, FBGEMM does that about three times as fast
    as the default kernel, from weights that it keeps in float16. Torch chooses that engine only where it can run.
    """
    if dtype == torch.float32 and int8.is_fast(device) and weight.shape[1] % int8.BLOCK == 0:
        integers, steps = int8.rounded(int8.spread(weight.float()))
        return lambda rows: int8.multiply(int8.spread(rows), integers, steps)
    if (device.type, dtype) == ("cpu", torch.float32) and torch.backends.quantized.engine in ("x86", "fbgemm"):
        packed = torch.ops.quantized.linear_prepack_fp16(weight.float(), None)
        multiply = torch.ops.quantized.linear_dynamic_fp16.default
        return lambda rows: multiply(rows, packed)
    placed = weight.to(device, dtype)
    return lambda rows: linear(rows, placed)
