"""Train the graph layers through a language model's loss on the plain corpus."""

import random
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import torch

from models.training import recipes
from models.training.plain_corpus import PlainStory, read_plain
from models.training.reader import Reader
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import EMBEDDER
from vistdesk.inference.models.embedder import SentenceEmbedder
from vistdesk.inference.models.graph_layer import GraphLayer
from vistdesk.inference.runtime.compact import load_compact, save_compact
from vistdesk.method.plan.weighing import Matrix, first_weighed, matrices_of
from vistdesk.story.graph import Scene, Weights
from vistdesk.text.meaning import Embedder, distinct
from vistdesk.text.words import themes_in

_RUNS: dict[str, tuple[Weights, bool]] = {
    "learned-cosine": ("cosine", True),
    "learned-pmi": ("pmi", True),
    "without edges": ("cosine", False),
}


@dataclass(frozen=True)
class Example:
    scenes: list[Scene]
    sentences: list[str]


Encoder = Callable[[Example], torch.Tensor]
"""Gives a vector for each photo."""


class _Remembering:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, Matrix] = {}

    def embed(self, texts: Sequence[str]) -> Matrix:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._embedder.embed(new), strict=True))
        return np.stack([self._vectors[text] for text in texts])


def examples(stories: Sequence[PlainStory], known: Sequence[PlainStory], embedder: Embedder) -> list[Example]:
    """A caption borrows the commonsense of its likest in other `known` stories, a thousand times as fast as inferring.

    Its own phrases are not used, since they would give its sentence away.
    """
    lenders = [photo for story in known for photo in story.photos]
    owners = np.array([id(story) for story in known for _ in story.photos])
    vectors = embedder.embed([photo.caption for photo in lenders])
    embedder.embed([text for p in lenders for text in (p.before, p.after, ", ".join(themes_in(p.caption)))])
    found = []
    for story in stories:
        likeness = embedder.embed([photo.caption for photo in story.photos]) @ vectors.T - (owners == id(story))
        scenes = []
        for i, (photo, row) in enumerate(zip(story.photos, likeness, strict=True)):
            near = [lenders[k] for k in np.argsort(-row)[: recipes.GRAPH_NEIGHBOURS]]
            before, after = (
                distinct(embedder, [getattr(other, side) for other in near]) for side in ("before", "after")
            )
            scenes.append(Scene(str(i), themes_in(photo.caption), before, photo.caption, after))
        found.append(Example(scenes, [photo.sentence for photo in story.photos]))
    return found


def _through(layer: GraphLayer, weights: Weights, edges: bool, embedder: Embedder, example: Example) -> torch.Tensor:
    graph = first_weighed(example.scenes, weights, embedder)
    vectors, adjacency = map(torch.from_numpy, matrices_of(graph, embedder))
    learnt: torch.Tensor = layer(vectors, adjacency * edges)
    return learnt[[node.kind == "caption" for node in graph.nodes]]


def _train(
    reader: Reader, encode: Encoder, weights: Iterable[torch.nn.Parameter], rate: float, stories: Sequence[Example]
) -> None:
    weights, firsts = list(weights), range(0, len(stories), recipes.GRAPH_STORIES_A_STEP)
    optimizer = torch.optim.AdamW(weights, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(firsts), pct_start=0.05)
    # Stories of like length share a step, so that little is padding.
    by_length = sorted(stories, key=lambda story: len(" ".join(story.sentences)))
    for step, first in enumerate(random.Random(0).sample(firsts, len(firsts))):
        loss = reader.losses(
            [(encode(s), s.sentences) for s in by_length[first : first + recipes.GRAPH_STORIES_A_STEP]]
        ).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 25 == 0:
            print(f"step {step}/{len(firsts)}  loss {loss.item():.3f}", flush=True)


@torch.no_grad()
def _measure(reader: Reader, encode: Encoder, stories: Sequence[Example]) -> torch.Tensor:
    return torch.cat([reader.losses([(encode(story), story.sentences)]) for story in stories])


def _interval(values: torch.Tensor) -> str:
    return f"{values.mean():.3f} ± {1.96 * values.std() / len(values) ** 0.5:.3f}"


def main(out: Path) -> dict[str, object]:
    corpus = read_plain()
    random.Random(0).shuffle(corpus)
    known, unseen = ([story for story in corpus if story.held_out == held] for held in (False, True))
    folder = downloads.fetch([EMBEDDER], lambda progress: None)[EMBEDDER]
    embedder = _Remembering(SentenceEmbedder(folder, torch.device("cpu")))
    stories = examples(known[: recipes.GRAPH_LAYER_STORIES + recipes.GRAPH_READER_STORIES], known, embedder)
    held_out = examples(unseen, known, embedder)

    torch.manual_seed(0)
    untrained = GraphLayer(embedder.embed([""]).shape[1])
    runs = cycle(_RUNS.values())

    @torch.no_grad()
    def untaught(example: Example) -> torch.Tensor:
        """Each run in turn, so that the projection favours none."""
        return _through(untrained, *next(runs), embedder, example)

    vectors = torch.cat([untaught(story) for story in stories])
    reader = Reader(vectors.shape[1], (photo.sentence for story in corpus for photo in story.photos))
    reader.begin_with(vectors, [scene.themes or [scene.caption] for story in stories for scene in story.scenes])
    _train(
        reader,
        untaught,
        reader.projection.parameters(),
        recipes.GRAPH_READER_RATE,
        stories[-recipes.GRAPH_READER_STORIES :],
    )
    reader.projection.requires_grad_(False)
    losses, log = {}, dict[str, object](held_out=len(held_out))
    for name, (weights, edges) in _RUNS.items():
        layer = deepcopy(untrained)
        encode = partial(_through, layer, weights, edges, embedder)
        before = _measure(reader, encode, held_out)
        _train(reader, encode, layer.parameters(), recipes.GRAPH_LAYER_RATE, stories[: recipes.GRAPH_LAYER_STORIES])
        if edges:
            save_compact(layer, out / f"{name}.safetensors")
            layer.load_state_dict(load_compact(out / f"{name}.safetensors"))
        losses[name] = after = _measure(reader, encode, held_out)
        log[name] = {"before": round(before.mean().item(), 3), "after": round(after.mean().item(), 3)}
        log[f"{name}, after less before"] = _interval(after - before)
        print(log, flush=True)
    for name in ("learned-cosine", "learned-pmi"):
        log[f"{name}, less without edges"] = _interval(losses[name] - losses["without edges"])
    return log
