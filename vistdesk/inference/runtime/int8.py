"""Multiply in eight-bit integers, which a CPU with VNNI does three times as fast as in float32."""

import torch

_PAIR = torch.tensor([[1.0, 1.0], [1.0, -1.0]])
_FOUR = torch.kron(_PAIR, _PAIR)
HADAMARD = torch.kron(_FOUR, torch.kron(_FOUR, _FOUR)) / 8
BLOCK = len(HADAMARD)


def is_fast(device: torch.device) -> bool:
    """Without VNNI, `torch._int_mm` is a hundred times slower than float32."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def spread(rows: torch.Tensor, hadamard: torch.Tensor = HADAMARD) -> torch.Tensor:
    """Rotate each block of a row. Done to both factors, this leaves their product as it was.

    A language model has a few values far larger than the rest. Spread over a block, they do not cost the others
    their precision.
    """
    return (rows.reshape(-1, BLOCK) @ hadamard).view(rows.shape)


def spread_columns(weight: torch.Tensor) -> torch.Tensor:
    """A weight or bias whose products come out `spread`."""
    return (HADAMARD @ weight.reshape(len(weight) // BLOCK, BLOCK, -1)).view(weight.shape)


def rounded(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row as integers, and the column of steps that they count."""
    steps = rows.abs().amax(-1, keepdim=True).clamp_min_(1e-20) / 127
    return (rows / steps).round_().to(torch.int8), steps


def multiply(rows: torch.Tensor, weight: torch.Tensor, weight_steps: torch.Tensor) -> torch.Tensor:
    """`rows @ weight.T`, for a weight that was `rounded`."""
    integers, steps = rounded(rows)
    return (torch._int_mm(integers, weight.T) * steps).mul_(weight_steps.T)
