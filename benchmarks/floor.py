"""The least time that a telling's arithmetic and its reading of weights can take on this CPU."""

import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from vistdesk.inference.runtime.devices import pick_kernel

WRITER_WIDTH = 2048
_WRITER = 36 * WRITER_WIDTH * (3072 + 2048 + 3 * 11008), 128_256 * WRITER_WIDTH
_CAPTIONER = 32 * 960 * (1600 + 960 + 3 * 2560), 49_152 * 960
"""The weights in each language model's layers, and in its output."""
_PHOTO_PRODUCTS = 2 * 1024 * 12 * 768 * (4 * 768 + 2 * 3072)
_PHOTO_ATTENTION = 12 * 4 * 1024 * 1024 * 768


@dataclass(frozen=True)
class Machine:
    product_rate: float
    attention_rate: float
    """Both in operations a second."""
    bandwidth: float
    bytes_a_weight: int

    def seconds(self, photos: int, passes: Sequence[tuple[bool, int]]) -> float:
        """A pass takes the longer of reading its weights and multiplying by them. Attention and SigLIP are left out."""
        language = 0.0
        for is_writers, tokens in passes:
            layers, output = _WRITER if is_writers else _CAPTIONER
            reading = (layers + output) * self.bytes_a_weight / self.bandwidth
            language += max(reading, 2 * tokens * layers / self.product_rate)
        return language + photos * (_PHOTO_PRODUCTS / self.product_rate + _PHOTO_ATTENTION / self.attention_rate)

    def __str__(self) -> str:
        rates = f"{self.product_rate / 1e9:.0f} GOP/s in products, {self.attention_rate / 1e9:.0f} in attention"
        return f"{rates}, {self.bandwidth / 1e9:.0f} GB/s"


def measured() -> Machine:
    kernel, square, long = pick_kernel(torch.device("cpu")), torch.rand(1536, 1536), torch.ones(10**8)
    product, floats, operations = kernel.linear("", lambda: square), square.to(kernel.dtype), 2 * 1536**3
    return Machine(
        operations / _best(lambda: product(square)),
        operations / _best(lambda: floats @ floats),
        long.nbytes / _best(long.sum),
        1 if kernel.bits else kernel.dtype.itemsize,
    )


def _best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=10))
