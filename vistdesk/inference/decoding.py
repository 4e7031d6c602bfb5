"""Decode many one-line answers at once, as the branches of a single tree of tokens.

A CPU spends a decoding step mostly on reading the weights, so further branches cost little. The
attention mask lets each token see only its ancestors, so a shared prefix is computed and cached once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import torch

from vistdesk.inference.llama import Llama
from vistdesk.story.prompts import Draft

_TOP_P = 0.9
_TOP_K = 40
_ROOT = -1


@dataclass(frozen=True)
class Request:
    prompt: str
    max_tokens: int
    count: int = 1
    temperature: float = 0.0
    """At 0, answer i starts with the i-th likeliest token and goes on greedily."""
    one_line: bool = True


@dataclass
class _Branch:
    request: Request
    rank: int
    path: list[int]
    tokens: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)
    finished: bool = False


class Decoder:
    def __init__(
        self,
        model: Llama,
        tokenizer: Any,
        embed: Callable[[torch.Tensor], torch.Tensor] | None = None,
        interrupt: Callable[[], object] = lambda: None,
    ) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._embed, self._interrupt = embed or model.embed, interrupt
        self.forget()

    def forget(self) -> None:
        self._nodes: dict[tuple[int, int], int] = {}  # (parent, token) -> place in the cache
        self._states: list[torch.Tensor] = []

    @torch.inference_mode()
    def complete(self, requests: Sequence[Request], seed: int = 0) -> list[list[Draft]]:
        """Answer each request `count` times, up to the end of a line."""
        paths = self._read([request.prompt for request in requests])
        groups = [
            [_Branch(request, rank, list(path)) for rank in range(request.count)]
            for request, path in zip(requests, paths, strict=True)
        ]
        random = torch.Generator().manual_seed(seed)
        live = [branch for group in groups for branch in group]
        while live:
            self._interrupt()
            logits = self._model.logits(torch.stack([self._states[branch.path[-1]] for branch in live]))
            top = logits.float().log_softmax(dim=-1).topk(_TOP_K)
            for branch, values, tokens in zip(live, top.values.cpu(), top.indices.tolist(), strict=True):
                choice = _choose(branch, values, random)
                token = tokens[choice]
                branch.tokens.append(token)
                branch.log_probabilities.append(float(values[choice]))
                ends_line = branch.request.one_line and "\n" in self._tokenizer.decode([token])
                branch.finished = ends_line or token == self._tokenizer.eos_token_id
            live = [b for b in live if not b.finished and len(b.tokens) < b.request.max_tokens]
            self._grow([(branch.path, branch.tokens[-1:]) for branch in live])
        return [[self._draft(branch) for branch in group] for group in groups]

    @torch.inference_mode()
    def odds(self, prompts: Sequence[str], yes: str, no: str) -> list[float]:
        """For each prompt, the log-odds that the answer starts as `yes` does and not as `no`."""
        if not (paths := self._read(prompts)):
            return []
        logits = self._model.logits(torch.stack([self._states[path[-1]] for path in paths])).float()
        return (logits[:, self._tokens(yes)[0]] - logits[:, self._tokens(no)[0]]).tolist()

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _read(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's path through the tree."""
        prompts = [self._tokens(text) for text in texts]
        self._keep_only(prompts)
        paths: list[list[int]] = [[] for _ in prompts]
        self._grow(list(zip(paths, prompts, strict=True)))
        return paths

    def _draft(self, branch: _Branch) -> Draft:
        text = self._tokenizer.decode(branch.tokens, skip_special_tokens=True)
        text = text.partition("\n")[0] if branch.request.one_line else text
        return Draft(" ".join(text.split()), round(fmean(branch.log_probabilities), 4), branch.finished)

    def _grow(self, extensions: Sequence[tuple[list[int], Sequence[int]]]) -> None:
        """Extend each path by its tokens, and run the model over those that the tree did not hold."""
        new: list[tuple[int, list[int]]] = []
        for path, tokens in extensions:
            for token in tokens:
                known = len(self._nodes)
                path.append(self._nodes.setdefault((path[-1] if path else _ROOT, token), known))
                if path[-1] == known:
                    new.append((token, list(path)))
        if not new:
            return
        mask = torch.zeros(len(new), len(self._nodes), dtype=torch.bool)
        for row, (_, path) in zip(mask.numpy(), new, strict=True):
            row[path] = True
        device = self._model.device
        try:
            vectors = self._embed(torch.tensor([token for token, _ in new], device=device))
            positions = torch.tensor([len(path) - 1 for _, path in new], device=device)
            self._states += self._model.run(vectors, positions, mask.to(device)).unbind()
        except BaseException:
            self.forget()  # the tree holds tokens that the model does not
            raise

    def _keep_only(self, prompts: Sequence[Sequence[int]]) -> None:
        """Cut the tree down to what these prompts can reuse."""
        moved = {_ROOT: _ROOT}
        nodes: dict[tuple[int, int], int] = {}
        for prompt in prompts:
            parent = _ROOT
            for token in prompt:
                node = self._nodes.get((parent, token))
                if node is None:
                    break
                moved[node] = nodes.setdefault((moved[parent], token), len(nodes))
                parent = node
        kept = list(moved)[1:]
        self._nodes, self._states = nodes, [self._states[node] for node in kept]
        self._model.keep(kept)


def _choose(branch: _Branch, log_probabilities: torch.Tensor, random: torch.Generator) -> int:
    """Pick among tokens sorted likeliest first. Sampling happens on the CPU, whatever the device."""
    if not branch.request.temperature:
        return 0 if branch.tokens else branch.rank
    chances = (log_probabilities / branch.request.temperature).softmax(dim=0)
    chances[chances.cumsum(dim=0) - chances >= _TOP_P] = 0
    return int(torch.multinomial(chances, 1, generator=random))
