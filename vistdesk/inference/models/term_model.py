"""The masked language model over a story's terms.

A term's guess attends to the other terms' embeddings, and never to a state that has seen the term itself. So one pass
gives what masking each term in turn would.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import cross_entropy, scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from vistdesk.inference.runtime.compact import load_compact
from vistdesk.inference.runtime.threads import one_torch_thread
from vistdesk.method.bridge.scoring import TermSet

WEIGHTS, TERMS = "scorer.safetensors", "terms.json"
WIDTH = 128
_HEADS, _LAYERS = 4, 2
_FARTHEST = 3
"""Sets that are further apart count as this far."""
_STANDINGS = (2 * _FARTHEST + 1) * 4
"""How one term can stand to another: the distance of their sets, and whether each is a bridge."""
_DROPOUT = 0.15
_AMPLIFIED = 10
"""The numbers for each standing must grow to several nats, at the learning rate that suits the matrices."""


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.key_value, self.out = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.nearness = nn.Parameter(torch.zeros(_STANDINGS, _HEADS))
        self.feed = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.drop = nn.Dropout(_DROPOUT)

    def forward(
        self, guesses: torch.Tensor, terms: torch.Tensor, standings: torch.Tensor, hidden: torch.Tensor
    ) -> torch.Tensor:
        query, key, value = (
            each.unflatten(2, (_HEADS, -1)).transpose(1, 2)
            for each in (self.query(guesses), *self.key_value(terms).chunk(2, 2))
        )
        bias = (_AMPLIFIED * self.nearness[standings]).masked_fill(hidden[..., None], -torch.inf).permute(0, 3, 1, 2)
        mixed = scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        guesses = guesses + self.drop(self.out(mixed))
        return torch.add(guesses, self.drop(self.feed(guesses)))


class MaskedTerms(nn.Module):
    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self._numbers = {term: i for i, term in enumerate(vocabulary)}
        self.terms, self.kinds = nn.Embedding(len(vocabulary), WIDTH), nn.Embedding(2, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.norm, self.drop = nn.LayerNorm(WIDTH), nn.Dropout(_DROPOUT)
        self.output = nn.Linear(WIDTH, len(vocabulary))
        self.echo = nn.Parameter(torch.zeros(_STANDINGS))
        """How much likelier a term is for standing elsewhere in the story."""

    def forward(self, stories: Sequence[Sequence[TermSet]]) -> torch.Tensor:
        """The log-probability of each known term, story after story."""
        rows = [
            [(self._numbers[t], i, s.bridge) for i, s in enumerate(sets) for t in s.terms if t in self._numbers]
            for sets in stories
        ]
        tensors = [torch.tensor(row, dtype=torch.long).view(-1, 3) for row in rows]
        numbers, places, kinds = pad_sequence(tensors, batch_first=True, padding_value=-1).unbind(2)
        real, numbers, kinds = numbers >= 0, numbers.clamp_min(0), kinds.clamp_min(0)
        if not real.any():
            return torch.empty(0)
        distances = (places[:, None] - places[..., None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        standings = 4 * distances + 2 * kinds[..., None] + kinds[:, None]
        hidden = ~real[:, None] | torch.eye(real.shape[1], dtype=torch.bool)
        guesses = self.kinds(kinds)
        terms = self.drop(self.terms(numbers)) + guesses
        for layer in self.layers:
            guesses = layer(guesses, terms, standings, hidden)
        echoes = (_AMPLIFIED * self.echo[standings]).masked_fill(hidden, 0)[real]
        logits = self.output(self.norm(guesses[real])).scatter_add(1, numbers[:, None].expand_as(hidden)[real], echoes)
        return -cross_entropy(logits, numbers[real], reduction="none")

    @one_torch_thread()
    @torch.inference_mode()
    def log_probabilities(self, sets: Sequence[TermSet]) -> Sequence[float]:
        return list(self([sets]).tolist())


def load_term_model(folder: Path) -> MaskedTerms:
    """It is small, and runs on the CPU whatever the device."""
    model = MaskedTerms(json.loads((folder / TERMS).read_bytes()))
    model.load_state_dict(load_compact(folder / WEIGHTS))
    return model.eval()
