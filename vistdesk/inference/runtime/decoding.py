"""Decode many one-line answers at once, as the branches of a single tree of tokens.

A CPU spends a decoding step mostly on reading the weights, so further branches cost little. The
attention mask lets each token see only its ancestors, so a shared prefix is computed and cached once.
"""

import random
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from operator import attrgetter
from typing import Any, TypeVar

import torch

from vistdesk.inference.runtime.llama import Llama, Memory, Pass
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.method.write.prompts import Draft, Request

_TOP_K = 10
_CHILDREN = 3
"""The most branches that go on from one, so that a beam does not fill up with one sentence's variants."""
_HOPELESS = 5.0
"""A token is not tried if its log-probability is this far below the likeliest one's."""
_BEHIND = 2.0
"""A beam gives up when its merit is this far below that of a finished answer."""
_ROOT = -1

_Next = Sequence[tuple[int, float]]
"""The tokens that may come next, with their log-probabilities, the likeliest first."""
Result = TypeVar("Result")
Work = Generator[Pass | torch.Tensor, torch.Tensor, Result]
"""Yields a pass to get its states, and states to get their logits. `together` carries it out."""


@dataclass(frozen=True)
class _Branch:
    path: list[int]
    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0
    luck: float = 0.0
    text: str = ""
    finished: bool = False
    merit: float = 0.0
    rank: int = 0
    """Of its first token, when there is no search."""


@torch.inference_mode()
def together(
    model: Llama, works: Sequence[Work[Result]], interrupt: Callable[[], object] = lambda: None
) -> list[Result]:
    """Let the works share each pass through the model. `interrupt` is called before each, and stops them by raising."""
    results: dict[int, Result] = {}
    asked: dict[int, Any] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(works)))
    try:
        while True:
            for i, answer in answers.items():
                try:
                    asked[i] = works[i].send(answer)
                except StopIteration as end:
                    results[i] = end.value
            if not asked:
                return [results[i] for i in range(len(works))]
            interrupt()
            answers = served(model, asked)
            asked = {i: question for i, question in asked.items() if i not in answers}
    finally:
        for work in works:
            work.close()


def served(model: Llama, asked: Mapping[int, Any]) -> dict[int, torch.Tensor]:
    """One call of the model. Those that want logits go first, and will join the others' pass."""
    if first := [i for i in sorted(asked) if not isinstance(asked[i], Pass)]:
        logits = model.logits(torch.cat([asked[i] for i in first]))
        return dict(zip(first, logits.split_with_sizes([len(asked[i]) for i in first]), strict=True))
    return dict(zip(sorted(asked), model.run([asked[i] for i in sorted(asked)]), strict=True))


class Decoder:
    def __init__(
        self, model: Llama, tokenizer: Vocabulary, embed: Callable[[torch.Tensor], torch.Tensor] | None = None
    ) -> None:
        self._device, self._tokenizer, self._embed = model.device, tokenizer, embed or model.embed
        self._memory = Memory()
        self.forget()

    def forget(self) -> None:
        self._nodes: dict[tuple[int, int], int] = {}  # (parent, token) -> place in the cache
        self._states: list[torch.Tensor] = []

    def complete(self, requests: Sequence[Request], seed: int = 0) -> Work[list[list[Draft]]]:
        """Answer each request `count` times, up to the end of a line."""
        paths = yield from self._read([request.prompt for request in requests])
        chance = random.Random(seed)
        live = [[_Branch(path)] for path in paths]
        done: list[list[_Branch]] = [[] for _ in requests]
        while any(live):
            logits = yield torch.stack([self._states[b.path[-1]] for group in live for b in group])
            top = logits.log_softmax(dim=-1).topk(_TOP_K)
            rows = (list(zip(*row, strict=True)) for row in zip(top.indices.tolist(), top.values.tolist(), strict=True))
            for request, group, ended in zip(requests, live, done, strict=True):
                options = [(branch, next(rows)) for branch in group]
                grown = self._searched(request, options, request.count - len(ended), chance)
                group.clear()
                for branch in grown:
                    (ended if branch.finished or len(branch.tokens) == request.max_tokens else group).append(branch)
                if request.cost and ended:
                    enough = max(branch.merit for branch in ended) - _BEHIND
                    group[:] = [branch for branch in group if branch.merit > enough]
            yield from self._grow([(branch.path, branch.tokens[-1:]) for group in live for branch in group])
        return [[_draft(branch) for branch in sorted(ended, key=lambda b: b.rank)] for ended in done]

    def _read(self, texts: Sequence[str]) -> Work[list[list[int]]]:
        """Each text's path through the tree."""
        prompts = [self._tokenizer.encode(text) for text in texts]
        self._keep_only(prompts)
        paths: list[list[int]] = [[] for _ in prompts]
        yield from self._grow(list(zip(paths, prompts, strict=True)))
        return paths

    def _searched(
        self, request: Request, options: Sequence[tuple[_Branch, _Next]], width: int, chance: random.Random
    ) -> list[_Branch]:
        """The `width` branches that go on from these, each one token longer."""
        if not (cost := request.cost):
            return [
                self._longer(request, branch, *likeliest[rank], rank=branch.rank + rank)
                for branch, likeliest in options
                for rank in range(1 if branch.tokens else width)
            ]
        ranked = []
        for branch, likeliest in options:
            children = [
                self._longer(request, branch, token, value, luck=chance.gauss(0, request.noise))
                for token, value in likeliest
                if value > likeliest[0][1] - _HOPELESS
            ]
            priced = (replace(c, merit=c.log_probability + c.luck - cost(c.text)) for c in children)
            ranked += nlargest(_CHILDREN if branch.tokens else width, priced, key=attrgetter("merit"))
        return nlargest(width, ranked, key=attrgetter("merit"))

    def _longer(
        self, request: Request, branch: _Branch, token: int, log_probability: float, luck: float = 0.0, rank: int = 0
    ) -> _Branch:
        tokens = (*branch.tokens, token)
        text, end_of_line = self._tokenizer.decode(tokens), ""
        if request.one_line:
            text, end_of_line, _ = text.partition("\n")
        return _Branch(
            list(branch.path),
            tokens,
            branch.log_probability + log_probability,
            branch.luck + luck,
            " ".join(text.split()),
            finished=bool(end_of_line) or token == self._tokenizer.end,
            rank=rank,
        )

    def _grow(self, extensions: Sequence[tuple[list[int], Sequence[int]]]) -> Work[None]:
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
        device = self._device
        try:
            vectors = self._embed(torch.tensor([token for token, _ in new], device=device))
            positions = torch.tensor([len(path) - 1 for _, path in new], device=device)
            states = yield Pass(vectors, positions, mask.to(device), self._memory)
            self._states += states.unbind()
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
        self._memory.keep(kept)


def _draft(branch: _Branch) -> Draft:
    return Draft(branch.text, round(branch.log_probability / len(branch.tokens), 4), branch.finished)
