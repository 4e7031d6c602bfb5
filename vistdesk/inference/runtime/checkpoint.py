"""Read a model's settings and weights from its folder, one tensor at a time."""

import json
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    prefix: str = ""

    @property
    def config(self) -> Any:
        return json.loads((self.folder / "config.json").read_bytes())

    def under(self, prefix: str) -> "Checkpoint":
        return replace(self, prefix=f"{self.prefix}{prefix}.")

    def __getitem__(self, name: str) -> torch.Tensor:
        """The file is mapped anew each time, so that the pages read do not add up in memory."""
        return self.mapped(name).to(torch.float32, copy=True)

    def mapped(self, name: str) -> torch.Tensor:
        """As it lies in the file. Only the rows that are read take memory, which suits a table of embeddings."""
        with safe_open(self._file(name), "pt") as file:
            tensor: torch.Tensor = file.get_tensor(self.prefix + name)
        return tensor

    def _file(self, name: str) -> Path:
        return self.folder / _shards(self.folder).get(self.prefix + name, "model.safetensors")


@lru_cache(1)
def _shards(folder: Path) -> dict[str, str]:
    index = folder / "model.safetensors.index.json"
    return dict(json.loads(index.read_bytes())["weight_map"]) if index.exists() else {}
