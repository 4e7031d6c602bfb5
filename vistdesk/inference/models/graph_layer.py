"""The gated graph-convolution LSTM of Taheri and Berger-Wolf (2019), which gives SCO-VIST its learnt weights."""

from functools import cache
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import normalize

from vistdesk.inference.runtime.compact import load_compact
from vistdesk.inference.runtime.threads import one_torch_thread
from vistdesk.method.plan.weighing import Matrix
from vistdesk.story.graph import Weights

_ROUNDS = 2
"""A story graph does not change, so the LSTM's time is the rounds of messages. In two, a theme reaches its caption."""


class GraphLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.message = nn.Linear(width, width, bias=False)
        nn.init.eye_(self.message.weight)
        self.gate = nn.GRUCell(width, width)
        self.memory = nn.LSTMCell(width, width)

    def forward(self, vectors: torch.Tensor, adjacency: torch.Tensor) -> torch.Tensor:
        """From the nodes' unit vectors."""
        states, memory = vectors * vectors.shape[1] ** 0.5, None
        for _ in range(_ROUNDS):
            states = self.gate(adjacency @ self.message(states), states)
            memory = self.memory(states, memory)
        assert memory
        return normalize(memory[0])


class TrainedLayers:
    """They are small, and run on the CPU whatever the device."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._layer = folder, cache(self._load)

    @one_torch_thread()
    @torch.inference_mode()
    def learnt(self, weights: Weights, vectors: Matrix, adjacency: Matrix) -> Matrix:
        learnt: Matrix = self._layer(weights)(torch.from_numpy(vectors), torch.from_numpy(adjacency)).numpy()
        return learnt

    def _load(self, weights: Weights) -> GraphLayer:
        state = load_compact(self._folder / f"{weights}.safetensors")
        layer = GraphLayer(len(state["message.weight"]))
        layer.load_state_dict(state)
        return layer
