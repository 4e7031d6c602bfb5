"""The frozen language model that tells a story from a vector for each photo, and gives the graph layer its loss."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

BASE = "distilbert/distilgpt2"
_PROMPT = 3
"""A photo's vector becomes this many input embeddings, and its sentence follows them."""


class Reader:
    def __init__(self, width: int, sentences: Iterable[str]) -> None:
        """Its vocabulary is cut to the tokens of `sentences`, which saves nearly half the arithmetic."""
        self._tokenizer: Any = AutoTokenizer.from_pretrained(BASE)
        self._body: Any = AutoModel.from_pretrained(BASE).eval().requires_grad_(False)
        self._table: torch.Tensor = self._body.wte.weight
        self._known = torch.tensor(sorted({token for sentence in sentences for token in self._tokens(sentence)}))
        self._head = self._table[self._known]
        self.projection = nn.Linear(width, _PROMPT * self._table.shape[1])

    @torch.no_grad()
    def begin_with(self, vectors: torch.Tensor, words: Sequence[Sequence[str]]) -> None:
        """Fit the projection to give each vector's first words. From noise it would need far more stories."""
        tokens = [[self._tokens(some[i % len(some)])[0] for i in range(_PROMPT)] for some in words]
        targets, inputs = self._table[torch.tensor(tokens)].flatten(1), nn.functional.pad(vectors, (0, 1), value=1)
        fitted = torch.linalg.solve(inputs.T @ inputs + torch.eye(inputs.shape[1]), inputs.T @ targets)
        self.projection.weight.copy_(fitted[:-1].T)
        self.projection.bias.copy_(fitted[-1])

    def losses(self, stories: Sequence[tuple[torch.Tensor, Sequence[str]]]) -> torch.Tensor:
        """Each story's mean cross-entropy, from its photos' vectors and its sentences."""
        inputs, labels = [], []
        for vectors, sentences in stories:
            lines = [torch.tensor(self._tokens(sentence)) for sentence in sentences]
            parts = [
                part
                for vector, line in zip(vectors, lines, strict=True)
                for part in (self._prompt(vector), self._table[line])
            ]
            inputs.append(torch.cat(parts))
            labels.append(torch.cat([nn.functional.pad(line, (_PROMPT, 0), value=-1) for line in lines])[1:])
        wanted = pad_sequence(labels, batch_first=True, padding_value=-1)
        states = self._body(inputs_embeds=pad_sequence(inputs, batch_first=True)[:, :-1], use_cache=False)[0]
        logits, targets = states[wanted >= 0] @ self._head.T, torch.searchsorted(self._known, wanted[wanted >= 0])
        losses = cross_entropy(logits, targets, reduction="none").split((wanted >= 0).sum(1).tolist())  # type: ignore[no-untyped-call]
        return torch.stack([story.mean() for story in losses])

    def _prompt(self, vector: torch.Tensor) -> torch.Tensor:
        prompt: torch.Tensor = self.projection(vector)
        return prompt.view(_PROMPT, -1)

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text}"))
