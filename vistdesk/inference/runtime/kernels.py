"""Multiply by a weight matrix in the way that is fastest on the device. Between products, all is float32."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import torch
from torch.linalg import vector_norm
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

from vistdesk.inference.runtime.chains import CONTRIB, GIVEN, Chain, Product
from vistdesk.inference.runtime.prepared import Rounded, kept
from vistdesk.inference.runtime.rounding import BLOCK, HADAMARD, rounded, rounded_to_four_bits, spread
from vistdesk.inference.runtime.threads import CORES, one_torch_thread
from vistdesk.system.heap import trim_heap

Part = TypeVar("Part")
Weight = Callable[[], torch.Tensor]
"""Not called if the cache has it."""
_DEVIATIONS = 5.0
"""How far the integers reach in a normalised row. Once it is spread, its values are about normally distributed."""


@dataclass(frozen=True)
class Norm:
    """A layer norm."""

    gain: torch.Tensor
    shift: torch.Tensor
    epsilon: float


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
            chain, thirds = Chain(), []
            for third in (2, 1, 0):
                chain.last = GIVEN
                bounds = torch.tensor([[third], [third + 1]]) * heads * BLOCK
                thirds.insert(0, chain.then("Slice", *bounds, torch.tensor([2])))
            chain.then("MultiHeadAttention", *thirds[1:], domain=CONTRIB, num_heads=heads)
            return chain.compiled()

        def attend(qkv: torch.Tensor) -> torch.Tensor:
            split = qkv.to(self.dtype).view(*qkv.shape[:2], 3, heads, -1).permute(2, 0, 3, 1, 4)
            return scaled_dot_product_attention(split[0], split[1], split[2]).transpose(1, 2).flatten(2).float()

        return attend

    def linear(
        self, name: str, weight: Weight, bias: torch.Tensor | None = None, after: Norm | Literal["gelu"] | None = None
    ) -> Product:
        """Gives `rows @ weight.T + bias`, `after` a norm or an activation. No row's result depends on another."""
        if not self.bits:
            product = self.product(name, weight, bias)
            if isinstance(after, Norm):
                gain, shift, epsilon = self.placed(after.gain), self.placed(after.shift), after.epsilon
                return lambda rows: product(layer_norm(rows, gain.shape, gain, shift, epsilon))
            return (lambda rows: product(gelu(rows, approximate="tanh"))) if after else product
        chain = Chain()
        if isinstance(after, Norm):
            chain.then("LayerNormalization", after.gain, after.shift, epsilon=after.epsilon)
        elif after:
            chain.then("FastGelu", domain=CONTRIB)
        integers, steps = self._rounded(name, lambda: spread(weight()))
        width = integers.numel() * 8 // self.weight_bits // len(steps)
        chain.then("Reshape", torch.tensor([-1, BLOCK]))
        chain.then("MatMul", HADAMARD)
        rows = chain.then("Reshape", torch.tensor([-1, width]))
        chain.then("Abs")
        chain.then("ReduceMax", torch.tensor([1]))
        largest, chain.last = chain.then("Add", torch.tensor(1e-20)), rows
        chain.then("Div", largest)
        self._multiply(chain, integers, steps, 1.0)
        chain.then("Mul", largest)
        if bias is not None:
            chain.then("Add", bias)
        return chain.compiled()

    def product(self, name: str, weight: Weight, bias: torch.Tensor | None = None, reach: float = 1.0) -> Product:
        """As `linear`, in fewer steps, for rows and a weight that are `spread`, and values within `reach` of zero."""
        if not self.bits:
            placed, offset = self.placed(weight(), self.dtype), None if bias is None else self.placed(bias, self.dtype)
            return lambda rows: linear(rows.to(self.dtype), placed, offset).float()
        self._multiply(chain := Chain(), *self._rounded(name, weight), reach)
        if bias is not None:
            chain.then("Add", bias)
        return chain.compiled()

    def product_of_units(self, name: str, weight: Weight, width: int) -> Product:
        """As `product`, after a root-mean-square norm, for the rows that `units` gives. It changes the weight."""
        return self.product(name, lambda: weight().mul_(width**0.5), reach=_DEVIATIONS / width**0.5)

    def _rounded(self, name: str, weight: Weight) -> Rounded:
        def make() -> Rounded:
            if self.weight_bits == 4:
                return rounded_to_four_bits(weight())
            integers, steps = rounded(weight())
            return integers.T.contiguous(), steps

        return kept(self.cache / name, make) if self.cache else make()

    def _multiply(self, chain: Chain, integers: torch.Tensor, steps: torch.Tensor, reach: float) -> None:
        if self.weight_bits == 4:  # this operation rounds the rows itself, to eight bits at accuracy level 4
            width, blocks = 2 * integers.shape[1], integers.view(*steps.shape, -1)
            shape = {"K": width, "N": len(steps), "block_size": width // steps.shape[1]}
            chain.then("MatMulNBits", blocks, steps, domain=CONTRIB, bits=4, accuracy_level=4, **shape)
        else:
            middle = 2 ** (self.bits - 1)
            step, zero = torch.tensor(reach / (middle - 1)), torch.tensor(middle, dtype=torch.uint8)
            chain.then("QuantizeLinear", step, zero)
            chain.then("MatMulIntegerToFloat", integers, step, steps.flatten(), zero, domain=CONTRIB)

    def placed(self, tensor: torch.Tensor, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        return tensor.to(self.device, dtype)


def units(rows: torch.Tensor, least: torch.Tensor) -> torch.Tensor:
    """Each row at length one. `least` is the root of a norm's epsilon times the width."""
    return rows / torch.hypot(vector_norm(rows, dim=-1, keepdim=True), least)
