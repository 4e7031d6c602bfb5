"""Multiply by a weight matrix in the way that is fastest on the device. Between products, all is float32."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

import torch
from torch.nn.functional import gelu, layer_norm, linear, rms_norm, scaled_dot_product_attention

from vistdesk.inference.runtime.chains import CONTRIB, GIVEN, Chain, Product
from vistdesk.inference.runtime.prepared import Rounded, kept
from vistdesk.inference.runtime.rounding import BLOCK, HADAMARD, rounded_weight
from vistdesk.inference.runtime.threads import CORES, one_torch_thread
from vistdesk.system.heap import trim_heap

Part = TypeVar("Part")
Weight = Callable[[], torch.Tensor]
"""Not called if the cache has it."""


@dataclass(frozen=True)
class Norm:
    """A layer norm or, without a shift, a root-mean-square norm.

    It is not folded into the weights after it, since it damps a few values that would take all the precision.
    """

    gain: torch.Tensor
    shift: torch.Tensor | None
    epsilon: float


Before = Norm | Literal["gelu"] | None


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
        """A model's parts, two at once: each takes a core, and much memory. MPS is not safe for several threads."""

        def one(number: int) -> Part:
            part = build(number)
            trim_heap()
            return part

        with one_torch_thread(), ThreadPoolExecutor(min(CORES, 2) if self.device.type == "cpu" else 1) as threads:
            return list(threads.map(one, numbers))

    def attention(self, heads: int, width: int) -> Product:
        """Among each sequence's tokens, from their queries, keys and values side by side, each `width` wide."""
        if self.bits:
            chain, starts = Chain(), torch.tensor([[0], [1], [2], [3]]) * width

            def third(number: int) -> str:
                chain.last = GIVEN
                return chain.then("Slice", starts[number], starts[number + 1], torch.tensor([2]))

            keys, values, chain.last = third(1), third(2), third(0)
            chain.then("MultiHeadAttention", keys, values, domain=CONTRIB, num_heads=heads)
            return chain.compiled()

        def attend(qkv: torch.Tensor) -> torch.Tensor:
            split = qkv.to(self.dtype).view(*qkv.shape[:2], 3, heads, -1).permute(2, 0, 3, 1, 4)
            return scaled_dot_product_attention(split[0], split[1], split[2]).transpose(1, 2).flatten(2).float()

        return attend

    def linear(self, name: str, weight: Weight, bias: torch.Tensor | None = None, after: Before = None) -> Product:
        """Gives `rows @ weight.T + bias`, `after` a norm or an activation. No row's result depends on another."""
        if not self.bits:
            placed, offset = self.placed(weight(), self.dtype), None if bias is None else self.placed(bias, self.dtype)
            first = self.function(after)
            return lambda rows: linear(first(rows).to(self.dtype), placed, offset).float()
        chain = Chain()
        if isinstance(after, Norm) and after.shift is not None:
            chain.then("LayerNormalization", after.gain, after.shift, epsilon=after.epsilon)
        elif isinstance(after, Norm):
            chain.then("RMSNormalization", after.gain, epsilon=after.epsilon)
        elif after:
            chain.then("FastGelu", domain=CONTRIB)

        def make() -> Rounded:
            return rounded_weight(weight(), self.weight_bits)

        _multiply(chain, *(kept(self.cache / name, make) if self.cache else make()), self.bits)
        if bias is not None:
            chain.then("Add", bias)
        return chain.compiled()

    def function(self, before: Before) -> Product:
        if not isinstance(before, Norm):
            return partial(gelu, approximate="tanh") if before else lambda rows: rows
        gain = self.placed(before.gain)
        if before.shift is None:
            return lambda rows: rms_norm(rows, list(gain.shape), gain, before.epsilon)
        shift = self.placed(before.shift)
        return lambda rows: layer_norm(rows, gain.shape, gain, shift, before.epsilon)

    def placed(self, tensor: torch.Tensor, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        return tensor.to(self.device, dtype)


def _multiply(chain: Chain, integers: torch.Tensor, steps: torch.Tensor, row_bits: int) -> None:
    """Spread each row, round it on a scale of its own, and multiply by a `rounded_weight`."""
    four_bits = integers.dtype == torch.uint8
    width = 2 * integers.shape[1] if four_bits else len(integers)
    chain.then("Reshape", torch.tensor([-1, BLOCK]))
    chain.then("MatMul", HADAMARD)
    rows = chain.then("Reshape", torch.tensor([-1, width]))
    if four_bits:  # this operation rounds the rows itself, to eight bits at accuracy level 4
        shape = {"K": width, "N": len(steps), "block_size": width // steps.shape[1]}
        blocks = integers.view(*steps.shape, -1)
        chain.then("MatMulNBits", blocks, steps, domain=CONTRIB, bits=4, accuracy_level=4, **shape)
        return
    middle = 2 ** (row_bits - 1)
    step, zero = torch.tensor(1 / (middle - 1)), torch.tensor(middle, dtype=torch.uint8)
    chain.then("Abs")
    chain.then("ReduceMax", torch.tensor([1]))
    largest, chain.last = chain.then("Add", torch.tensor(1e-20)), rows
    chain.then("Div", largest)
    chain.then("QuantizeLinear", step, zero)
    chain.then("MatMulIntegerToFloat", integers, step, steps.flatten(), zero, domain=CONTRIB)
    chain.then("Mul", largest)
