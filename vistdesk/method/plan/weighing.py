"""SCO-VIST's four ways to weigh the edges of a story graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vistdesk.method.plan.pmi import counts
from vistdesk.method.see.themes import Themes
from vistdesk.story.graph import Graph, Scene, Weights, connect
from vistdesk.text.meaning import Embedder, cosines

Matrix = NDArray[np.float32]
_PHOTO_FIT = 0.1


class GraphLayers(Protocol):
    def learnt(self, weights: Weights, vectors: Matrix, adjacency: Matrix) -> Matrix:
        """The nodes' vectors after the layer that was trained for that weighting."""


def weighed(scenes: Sequence[Scene], weights: Weights, embedder: Embedder, layers: GraphLayers) -> Graph:
    graph = first_weighed(scenes, weights, embedder)
    if not weights.startswith("learned-"):
        return graph
    learnt = layers.learnt(weights, *matrices_of(graph, embedder))
    vectors = {node.id: vector / np.linalg.norm(vector) for node, vector in zip(graph.nodes, learnt, strict=True)}
    edges = (
        edge
        if edge.target == graph.nodes[-1].id
        else replace(edge, weight=round(float(vectors[edge.source] @ vectors[edge.target]), 4))
        for edge in graph.edges
    )
    return replace(graph, edges=tuple(edges))


def first_weighed(scenes: Sequence[Scene], weights: Weights, embedder: Embedder) -> Graph:
    """With the weights that a learnt weighting starts from, and the others end with."""
    if weights.endswith("pmi"):
        return connect(scenes, lambda pairs: [counts().weight(*pair) for pair in pairs])
    return connect(scenes, lambda pairs: cosines(embedder, pairs))


def matrices_of(graph: Graph, embedder: Embedder) -> tuple[Matrix, Matrix]:
    """The nodes' sentence embeddings, and the weights between them.

    Edges count both ways, or a caption would never hear of what comes after it.
    """
    place = {node.id: i for i, node in enumerate(graph.nodes)}
    adjacency = np.zeros((len(place), len(place)), np.float32)
    for edge in graph.edges:
        ends = [place[edge.source], place[edge.target]]
        adjacency[ends, ends[::-1]] = edge.weight
    return embedder.embed([node.text for node in graph.nodes]), adjacency


def with_photo_fit(graph: Graph, photo: str, themes: Themes) -> Graph:
    """The edge into an idea gains if the photo shows what the idea names, and loses if the photo denies it."""
    ideas = {n.id: n.text for n in graph.nodes if n.photo == photo and n.kind in ("before", "after")}
    fits = {node: _PHOTO_FIT * min(themes.beliefs(text).values(), default=0) for node, text in ideas.items()}
    edges = (replace(edge, weight=round(edge.weight + fits.get(edge.target, 0), 4)) for edge in graph.edges)
    return replace(graph, edges=tuple(edges))
