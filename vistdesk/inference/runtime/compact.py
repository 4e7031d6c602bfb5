"""Keep a small model's matrices on disk in eight bits."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from vistdesk.inference.runtime import rounding

_STEPS = ".steps"


def save_compact(module: torch.nn.Module, path: Path) -> None:
    tensors = {}
    for name, tensor in module.state_dict().items():
        if tensor.dim() == 2:
            tensors[name], tensors[name + _STEPS] = rounding.rounded(tensor.cpu())
        else:
            tensors[name] = tensor.cpu()
    save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, path)


def load_compact(path: Path) -> dict[str, torch.Tensor]:
    tensors = load_file(path)
    return {name: t * tensors.get(name + _STEPS, 1) for name, t in tensors.items() if not name.endswith(_STEPS)}
