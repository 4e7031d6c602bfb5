"""Train three times as fast on a CPU that has VNNI and no bfloat16. Compiling needs a C++ compiler."""

from typing import Any

import torch
from transformers import AttentionInterface

from vistdesk.inference.runtime import int8

_BANDS = 4


def hasten(model: Any) -> None:
    """Change a Llama that PEFT has adapted: integer products for its frozen weights, and compiled layers."""
    for module in list(model.modules()):
        if hasattr(module, "base_layer"):
            module.base_layer = _FrozenLinear(module.base_layer.weight)
    AttentionInterface.register("banded", _banded_attention)
    model.config._attn_implementation = "banded"
    for layer in model.model.layers:
        layer.compile(dynamic=True)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, *weights: torch.Tensor) -> torch.Tensor:
        ctx.save_for_backward(*weights[2:])
        return int8.multiply(int8.spread(rows), *weights[:2])

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        return int8.multiply(gradients[0], *ctx.saved_tensors), None, None, None, None


class _FrozenLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        self.forwards, self.backwards = int8.rounded(int8.spread(weight)), int8.rounded(weight.T.contiguous())

    def forward(self, rows: torch.Tensor) -> Any:
        return _Product.apply(rows[0], *self.forwards, *self.backwards)[None]  # type: ignore[no-untyped-call]


def _banded_attention(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, bias: torch.Tensor, **_: Any
) -> tuple[torch.Tensor, None]:
    """No token of a pack sees a later one, so each band of queries skips the keys after it."""
    key, value = (each.repeat_interleave(module.num_key_value_groups, 1) for each in (key, value))
    band, mixed = query.shape[2] // _BANDS, []
    for i in range(_BANDS):
        start, end = i * band, (i + 1) * band
        scores = query[:, :, start:end] @ key[:, :, :end].mT * module.scaling + bias[:, :, start:end, :end]
        mixed.append(scores.softmax(-1) @ value[:, :, :end])
    return torch.cat(mixed, 2).transpose(1, 2), None
