"""Decode many one-line answers at once, as the branches of a single tree of tokens.

A CPU spends a decoding step mostly on reading the weights, so further branches cost little. The
attention mask lets each token see only its ancestors, so a shared prefix is computed and cached once.
"""

import random
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from math import exp
from typing import Any, TypeVar

import torch

from vistdesk.inference.runtime.llama import Llama, Memory, Pass
from vistdesk.inference.runtime.threads import one_torch_thread
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.method.write.prompts import Draft, Request
from vistdesk.system.heap import trim_heap
from vistdesk.text.meaning import Vectors

_TOP_K = 12
_UNLIKELY = 2.5
"""A token is not drawn if its log-probability, less its cost, is this far below the best one's."""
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
    text: str = ""
    finished: bool = False


@one_torch_thread()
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
        trim_heap()
        if model.device.type == "mps":
            torch.mps.empty_cache()  # it keeps something for each shape, and every step has new ones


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
        """Answer each request `count` times, up to the end of a line. Equal answers come once."""
        paths = yield from self._read([self._tokenizer.encode(request.prompt) for request in requests])
        chance = random.Random(seed)
        branches = [[_Branch(path)] * request.count for request, path in zip(requests, paths, strict=True)]
        while live := [
            (r, i)
            for r, group in enumerate(branches)
            for i, branch in enumerate(group)
            if not branch.finished and len(branch.tokens) < requests[r].max_tokens
        ]:
            ends = list(dict.fromkeys(branches[r][i].path[-1] for r, i in live))
            top = (yield torch.stack([self._states[end] for end in ends])).log_softmax(dim=-1).topk(_TOP_K)
            likeliest = dict(zip(ends, zip(top.indices.tolist(), top.values.tolist(), strict=True), strict=True))
            for r, i in live:
                options = list(zip(*likeliest[branches[r][i].path[-1]], strict=True))
                branches[r][i] = self._next(requests[r], branches[r][i], options, chance if i else None)
                if i == 0 and (hear := requests[r].hear):
                    hear(branches[r][i].text.rstrip("\ufffd"))  # a token may end halfway through a letter
            grown = [branches[r][i] for r, i in live if requests[r].read or not branches[r][i].finished]
            yield from self._grow([(branch.path, branch.tokens[-1:]) for branch in grown])
        return [
            [self._draft(request, branch) for branch in {branch.text: branch for branch in group}.values()]
            for request, group in zip(requests, branches, strict=True)
        ]

    def readings(self, answered: Sequence[tuple[str, str]]) -> Work[list[Vectors]]:
        """For each prompt and answer, the `reading` that it would have had as a draft."""
        tokens = [(self._tokenizer.encode(prompt), self._tokenizer.encode(answer)) for prompt, answer in answered]
        paths = yield from self._read([prompt + answer for prompt, answer in tokens])
        return [self._reading(path, len(answer)) for path, (_, answer) in zip(paths, tokens, strict=True)]

    def _read(self, prompts: Sequence[Sequence[int]]) -> Work[list[list[int]]]:
        """Each prompt's path through the tree."""
        self._keep_only(prompts)
        paths: list[list[int]] = [[] for _ in prompts]
        yield from self._grow(list(zip(paths, prompts, strict=True)))
        return paths

    def _next(self, request: Request, branch: _Branch, options: _Next, chance: random.Random | None) -> _Branch:
        """The branch with one more token: the best or, with `chance`, one that is drawn."""
        children = [self._longer(branch, *option) for option in options[: _TOP_K if chance or request.cost else 1]]
        merits = [child.log_probability - (request.cost(child.text) if request.cost else 0) for child in children]
        best = max(merits)
        if not chance:
            return children[merits.index(best)]
        weights = [exp((merit - best) / request.temperature) * (merit > best - _UNLIKELY) for merit in merits]
        return chance.choices(children, weights)[0]

    def _longer(self, branch: _Branch, token: int, log_probability: float) -> _Branch:
        tokens = (*branch.tokens, token)
        text, end_of_line, _ = self._tokenizer.decode(tokens).partition("\n")
        finished = bool(end_of_line) or token == self._tokenizer.end
        total = branch.log_probability + log_probability
        return _Branch(list(branch.path), tokens, total, " ".join(text.split()), finished)

    def _draft(self, request: Request, branch: _Branch) -> Draft:
        reading = self._reading(branch.path, len(branch.tokens)) if request.read else None
        return Draft(branch.text, round(branch.log_probability / len(branch.tokens), 4), branch.finished, reading)

    def _reading(self, path: Sequence[int], length: int) -> Vectors:
        halfway = torch.stack([self._states[node][1] for node in path[-length:]])
        return torch.cat([halfway.mean(0), halfway[-1]]).cpu().numpy()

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
