"""Multiply by a weight matrix in the way that is fastest on the device. Between products, all is float32."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.linalg import vector_norm
from torch.nn.functional import linear

from vistdesk.inference.runtime import int8
from vistdesk.inference.runtime.prepared import kept

Product = Callable[[torch.Tensor], torch.Tensor]
Weight = Callable[[], torch.Tensor]
"""Not called if the cache has it."""
_DEVIATIONS = 5.0
"""How far the integers reach in a normalised row. Once it is spread, its values are about normally distributed."""

# Its successor, oneDNN's qlinear, takes 1.3 to 2 times as long for the few rows of a decoding step.
warnings.filterwarnings("ignore", "torch.quantize_per_tensor, .* are deprecated", UserWarning)


@dataclass(frozen=True)
class Kernel:
    device: torch.device
    dtype: torch.dtype = torch.float32
    """Of attention, and of the products that are not in integers."""
    bits: int = 0
    """To which rows are rounded, to be multiplied with int8 weights. With 0, no product is in integers."""
    cache: Path | None = None
    """A folder for one model's int8 weights, by name."""

    @property
    def name(self) -> str:
        floats = str(self.dtype).removeprefix("torch.")
        return f"int8 weights by {self.bits}-bit rows in FBGEMM, attention in {floats}" if self.bits else floats

    @property
    def builders(self) -> int:
        """How many threads may make products. Packing a matrix uses one core, and MPS is not safe for several."""
        return min(torch.get_num_threads(), 4) if self.device.type == "cpu" else 1

    def product(self, name: str, weight: Weight, bias: torch.Tensor | None = None, reach: float = 1.0) -> Product:
        """Gives `rows @ weight.T + bias`, for values within `reach` of zero. No row's result depends on another."""
        if not self.bits:
            placed, offset = self.placed(weight(), self.dtype), None if bias is None else self.placed(bias, self.dtype)
            return lambda rows: linear(rows.to(self.dtype), placed, offset).float()
        integers, steps = (
            kept(self.cache / name, lambda: int8.rounded(weight())) if self.cache else int8.rounded(weight())
        )
        zeros = torch.zeros(len(steps), dtype=torch.long)
        quantized = torch._make_per_channel_quantized_tensor(integers, steps[:, 0].double(), zeros, 0)
        packed, zero = torch.ops.quantized.linear_prepack(quantized, bias), 2 ** (self.bits - 1)
        multiply, step = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default, reach / (zero - 1)
        return lambda rows: multiply(rows, step, zero, packed)

    def product_of_units(self, name: str, weight: Weight, width: int, bias: torch.Tensor | None = None) -> Product:
        """As `product`, after a root-mean-square norm, for the rows that `units` gives. It changes the weight."""
        return self.product(name, lambda: weight().mul_(width**0.5), bias, _DEVIATIONS / width**0.5)

    def placed(self, tensor: torch.Tensor, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        return tensor.to(self.device, dtype)


def units(rows: torch.Tensor, least: torch.Tensor) -> torch.Tensor:
    """Each row at length one. `least` is the root of a norm's epsilon times the width."""
    return rows / torch.hypot(vector_norm(rows, dim=-1, keepdim=True), least)


def bounded(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row within one of zero, and the column that it was divided by."""
    largest = rows.abs().amax(-1, keepdim=True).clamp_min_(1e-20)
    return rows / largest, largest
