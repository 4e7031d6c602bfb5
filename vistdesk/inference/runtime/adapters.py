"""Read the LoRA adapters that PEFT saved."""

import json
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file

from vistdesk.inference.hub.catalog import ADAPTER_WEIGHTS

Adapter = Mapping[str, tuple[torch.Tensor, torch.Tensor]]
"""For each layer of the decoder stack, `down` and `up`: their product `up @ down` is added to its weight."""


def read_adapter(folder: Path) -> Adapter:
    config = json.loads((folder / "adapter_config.json").read_bytes())
    weights = {key: tensor.float() for key, tensor in load_file(folder / ADAPTER_WEIGHTS).items()}
    return {
        key.removeprefix("base_model.model.model.").removesuffix(".lora_A.weight"): (
            down,
            weights[key.replace("lora_A", "lora_B")] * config["lora_alpha"] / config["r"],
        )
        for key, down in weights.items()
        if key.endswith(".lora_A.weight")
    }


def adapted(weight: torch.Tensor, adapter: Adapter, name: str) -> torch.Tensor:
    """Merge the adapter into a layer's weight, in place, so that it costs nothing."""
    return weight.addmm_(adapter[name][1], adapter[name][0]) if name in adapter else weight
