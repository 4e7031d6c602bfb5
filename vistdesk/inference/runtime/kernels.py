"""Multiply by a weight matrix in the way that is fastest on the device. Between products, all is float32."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch.linalg import vector_norm
from torch.nn.functional import linear, scaled_dot_product_attention

from vistdesk.inference.runtime.onnx_products import Product, attention, eight_bit_product, four_bit_product
from vistdesk.inference.runtime.prepared import Rounded, kept
from vistdesk.inference.runtime.rounding import rounded, rounded_to_four_bits
from vistdesk.inference.runtime.threads import CORES, one_torch_thread
from vistdesk.system.heap import trim_heap

Part = TypeVar("Part")
Weight = Callable[[], torch.Tensor]
"""Not called if the cache has it."""
_DEVIATIONS = 5.0
"""How far the integers reach in a normalised row. Once it is spread, its values are about normally distributed."""


@dataclass(frozen=True)
class Kernel:
    device: torch.device
    dtype: torch.dtype = torch.float32
    """Of a decoder's attention, and of the products that are not in integers."""
    bits: int = 0
    """To which rows are rounded, to be multiplied with integer weights. With 0, no product is in integers."""
    cache: Path | None = None
    """A folder for one model's integer weights, by name."""
    weight_bits: int = 8
    """Or 4, which takes half the memory, but is slower for many rows and less exact."""

    @property
    def name(self) -> str:
        return f"int{self.weight_bits}" if self.bits else str(self.dtype).removeprefix("torch.")

    def built(self, build: Callable[[int], Part], numbers: Iterable[int]) -> list[Part]:
        """A model's parts, several at once: packing a matrix uses one core. MPS is not safe for several threads."""

        def one(number: int) -> Part:
            part = build(number)
            trim_heap()
            return part

        with one_torch_thread(), ThreadPoolExecutor(min(CORES, 4) if self.device.type == "cpu" else 1) as threads:
            return list(threads.map(one, numbers))

    def attention(self, heads: int) -> Product:
        """Among each sequence's tokens, from their queries, keys and values side by side."""
        if self.bits:
            return attention(heads)

        def attend(qkv: torch.Tensor) -> torch.Tensor:
            split = qkv.to(self.dtype).view(*qkv.shape[:2], 3, heads, -1).permute(2, 0, 3, 1, 4)
            return scaled_dot_product_attention(split[0], split[1], split[2]).transpose(1, 2).flatten(2).float()

        return attend

    def product(self, name: str, weight: Weight, bias: torch.Tensor | None = None, reach: float = 1.0) -> Product:
        """Gives `rows @ weight.T + bias`, for values within `reach` of zero. No row's result depends on another."""
        if not self.bits:
            placed, offset = self.placed(weight(), self.dtype), None if bias is None else self.placed(bias, self.dtype)
            return lambda rows: linear(rows.to(self.dtype), placed, offset).float()

        def make() -> Rounded:
            if self.weight_bits == 4:
                return rounded_to_four_bits(weight())
            integers, steps = rounded(weight())
            return integers.T.contiguous(), steps

        integers, steps = kept(self.cache / name, make) if self.cache else make()
        if self.weight_bits == 4:
            return four_bit_product(integers, steps, bias)
        return eight_bit_product(integers, steps, bias, reach, self.bits)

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
