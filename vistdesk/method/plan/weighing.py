"""SCO-VIST's four ways to weigh the edges of a story graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vistdesk.method.plan.association import counts
from vistdesk.story.graph import Graph, Scene, Weights, connect
from vistdesk.text.meaning import Embedder, cosines

Matrix = NDArray[np.float32]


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
