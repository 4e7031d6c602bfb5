"""Round to eight-bit integers, which a CPU multiplies two to six times as fast as float32."""

import torch

_PAIR = torch.tensor([[1.0, 1.0], [1.0, -1.0]])
_FOUR = torch.kron(_PAIR, _PAIR)
HADAMARD = torch.kron(_FOUR, torch.kron(_FOUR, _FOUR)) / 8
BLOCK = len(HADAMARD)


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
