"""Pack lessons that begin alike into one tree of tokens, so that the shared part is computed once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import torch

from vistdesk.method.write.prompts import answer


@dataclass(frozen=True)
class Lesson:
    task: str
    prompt: str
    target: str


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


def pack(lessons: Iterable[Lesson], encode: Callable[[str], list[int]]) -> Pack:
    nodes: dict[tuple[int, int], int] = {}  # (parent, token) -> node, parents first
    targets: list[tuple[int, int, str]] = []
    for lesson in lessons:
        prompt = encode(lesson.prompt)
        tokens = prompt + encode(answer(lesson.target))
        node = -1
        for position, token in enumerate(tokens[:-1]):
            node = nodes.setdefault((node, token), len(nodes))
            if position >= len(prompt) - 1:
                targets.append((node, tokens[position + 1], lesson.task))
    mask = torch.eye(len(nodes), dtype=torch.bool)
    for (parent, _), node in nodes.items():
        if parent >= 0:
            mask[node] |= mask[parent]
    sources, labels, tasks = zip(*targets, strict=True)
    return Pack(
        tokens=torch.tensor([token for _, token in nodes]),
        positions=mask.sum(dim=1) - 1,
        mask=mask,
        sources=torch.tensor(sources),
        labels=torch.tensor(labels),
        tasks=tasks,
    )
