"""Multiply by the frozen weights in integers, forwards and backwards: on a CPU, twice as fast or more."""

from typing import Any

import torch

from vistdesk.inference.runtime.kernels import Kernel


def freeze_in_integers(model: Any, kernel: Kernel, frozen_layers: int) -> None:
    """Change a model that PEFT has adapted. No gradient reaches its lowest `frozen_layers`."""
    model.lm_head = _FrozenLinear(model.lm_head.weight, kernel, backwards=True)
    for number, layer in enumerate(model.model.layers):
        for parent in list(layer.modules()):
            for name, child in parent.named_children():
                if isinstance(child, torch.nn.Linear) and not child.weight.requires_grad:
                    setattr(parent, name, _FrozenLinear(child.weight, kernel, backwards=number >= frozen_layers))
    model.float()


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, layer: "_FrozenLinear") -> torch.Tensor:
        ctx.layer = layer
        return layer.forwards(rows.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return ctx.layer.backwards(gradients[0]), None


class _FrozenLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, kernel: Kernel, *, backwards: bool) -> None:
        super().__init__()
        self.forwards = kernel.linear("", weight.float)
        self.backwards = kernel.linear("", lambda: weight.T.contiguous().float()) if backwards else None

    def forward(self, rows: torch.Tensor) -> Any:
        return _Product.apply(rows[0], self)[None]  # type: ignore[no-untyped-call]
