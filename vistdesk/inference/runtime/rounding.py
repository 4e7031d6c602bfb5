"""Round weights to small integers, which a CPU multiplies two to six times as fast as float32."""

from math import gcd

import torch

_PAIR = torch.tensor([[1.0, 1.0], [1.0, -1.0]])
_FOUR = torch.kron(_PAIR, _PAIR)
HADAMARD = torch.kron(_FOUR, torch.kron(_FOUR, _FOUR)) / 8
BLOCK = len(HADAMARD)
_FOUR_BIT_BLOCK = 128
_LARGEST_AT = (7.5, 8.5, 9.5)
"""In steps. Beyond 8 a block's largest weight is clipped, for the sake of a finer step for the others."""


def spread(rows: torch.Tensor) -> torch.Tensor:
    """Rotate each block of a row. Done to both factors, this leaves their product as it was.

    A transformer has a few values far larger than the rest. Spread over a block, they do not cost the others
    their precision.
    """
    return (rows.reshape(-1, BLOCK) @ HADAMARD).view(rows.shape)


def rounded(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row as integers, and the column of steps that they count."""
    steps = rows.abs().amax(-1, keepdim=True).clamp_min_(1e-20) / 127
    return (rows / steps).round_().to(torch.int8), steps


def rounded_weight(weight: torch.Tensor, bits: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Its integers and their steps, as ONNX Runtime wants them.

    At eight bits a row becomes a column. At four a byte holds two, the low bits first and 8 for zero, and each block
    of a row has its own step.
    """
    rows = spread(weight)
    if bits == 8:
        integers, steps = rounded(rows)
        return integers.T.contiguous(), steps
    blocks = rows.view(-1, gcd(rows.shape[1], _FOUR_BIT_BLOCK))
    integers, steps = (torch.cat(parts) for parts in zip(*map(_four_bits, torch.split(blocks, 2048)), strict=True))
    return (integers[:, 0::2] | integers[:, 1::2] << 4).view(len(rows), -1), steps.view(len(rows), -1)


def _four_bits(blocks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The step's sign puts a block's largest weight on the side that reaches further: -8 against 7."""
    highest, lowest = blocks.amax(1, keepdim=True), blocks.amin(1, keepdim=True)
    largest = torch.where(highest > -lowest, highest, lowest.clamp_max(-1e-20))
    tries = (blocks / largest * -torch.tensor(_LARGEST_AT)[:, None, None]).round_().clamp_(-8, 7)
    agreements, squares = (tries * blocks).sum(2), tries.square().sum(2).clamp_min_(1)
    best = (agreements**2 / squares).max(0).indices, torch.arange(len(blocks))
    return (tries[best] + 8).to(torch.uint8), (agreements / squares)[best]
