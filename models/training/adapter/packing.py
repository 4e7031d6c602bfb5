"""Pack lessons that begin alike into one tree of tokens, so that the shared part is computed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from vistdesk.method.write.prompts import answer


@dataclass(frozen=True)
class Lesson:
    task: str
    prompt: str
    target: str
    worse: str = ""
    """An answer that the target is to be preferred to."""


@dataclass(frozen=True)
class Pack:
    tokens: torch.Tensor
    positions: torch.Tensor
    mask: torch.Tensor
    """mask[i, j] is true where token j is token i or one of its ancestors."""
    sources: torch.Tensor
    """For each label, the token that must predict it."""
    labels: torch.Tensor
    tasks: tuple[str, ...]
    taught: torch.Tensor
    """Whether each label is a target's, and not a worse answer's."""
    pairs: torch.Tensor
    """A row for each lesson with a worse answer: 1 at its target's labels, and -1 at that answer's."""


def pack(lessons: Sequence[Lesson], encode: Callable[[str], list[int]]) -> Pack:
    nodes: dict[tuple[int, int], int] = {}  # (parent, token) -> node, parents first
    targets: list[tuple[int, int, str, int, int]] = []
    for number, lesson in enumerate(lessons):
        prompt = encode(lesson.prompt)
        for text, sign in [(lesson.target, 1), (lesson.worse, -1)][: 1 + bool(lesson.worse)]:
            tokens, node = prompt + encode(answer(text)), -1
            for position, token in enumerate(tokens[:-1]):
                node = nodes.setdefault((node, token), len(nodes))
                if position >= len(prompt) - 1:
                    targets.append((node, tokens[position + 1], lesson.task, number, sign))
    mask = torch.eye(len(nodes), dtype=torch.bool)
    for (parent, _), node in nodes.items():
        if parent >= 0:
            mask[node] |= mask[parent]
    sources, labels, tasks, numbers, signs = zip(*targets, strict=True)
    paired = torch.tensor([number for number, lesson in enumerate(lessons) if lesson.worse])
    return Pack(
        tokens=torch.tensor([token for _, token in nodes]),
        positions=mask.sum(dim=1) - 1,
        mask=mask,
        sources=torch.tensor(sources),
        labels=torch.tensor(labels),
        tasks=tasks,
        taught=torch.tensor(signs) > 0,
        pairs=(paired[:, None] == torch.tensor(numbers)) * torch.tensor(signs).float(),
    )
