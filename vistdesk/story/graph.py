"""The story graph of SCO-VIST, and the heaviest path through it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Literal

import networkx as nx

Kind = Literal["theme", "before", "caption", "after", "end"]

END_WEIGHT = 1.0
"""Every path takes exactly one edge to the end, so its value cannot change the choice."""


@dataclass(frozen=True)
class Node:
    id: str
    kind: Kind
    text: str
    photo: str


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    weight: float


@dataclass(frozen=True)
class Graph:
    """Nodes run in story order: the first is where every path starts, and the last where it ends."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    path: tuple[str, ...] = ()

    def to_networkx(self) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((n.id, {"kind": n.kind, "text": n.text, "photo": n.photo}) for n in self.nodes)
        graph.add_weighted_edges_from((e.source, e.target, e.weight) for e in self.edges)
        return graph

    def chosen(self, photo: str, kind: Kind) -> str:
        """The text of the photo's node of that kind on the path, or "" if it has none."""
        return next((n.text for n in self.nodes if (n.photo, n.kind) == (photo, kind) and n.id in self.path), "")


@dataclass(frozen=True)
class Scene:
    """The phrases that one photo brings to the graph."""

    photo: str
    themes: Sequence[str]
    before: Sequence[str]
    caption: str
    after: Sequence[str]


Weighting = Callable[[Sequence[tuple[str, str]]], Sequence[float]]
"""Gives each pair of phrases its weight."""


def connect(scenes: Sequence[Scene], weigh: Weighting) -> Graph:
    """theme → each before → caption → each after → the next theme, and at last the end. An empty group is skipped."""
    layers = []
    for scene in scenes:
        groups: dict[Kind, Sequence[str]] = {
            "theme": [", ".join(scene.themes) or scene.caption],
            "before": scene.before,
            "caption": [scene.caption],
            "after": scene.after,
        }
        for kind, texts in groups.items():
            if texts:
                layers.append(
                    [Node(f"{scene.photo[:12]}:{kind}:{i}", kind, t, scene.photo) for i, t in enumerate(texts)]
                )
    pairs = [pair for left, right in pairwise(layers) for pair in product(left, right)]
    weights = weigh([(u.text, v.text) for u, v in pairs])
    end = Node(f"{scenes[-1].photo[:12]}:end", "end", "", scenes[-1].photo)
    return Graph(
        nodes=(*(node for layer in layers for node in layer), end),
        edges=(
            *(Edge(u.id, v.id, weight) for (u, v), weight in zip(pairs, weights, strict=True)),
            *(Edge(node.id, end.id, END_WEIGHT) for node in layers[-1]),
        ),
    )


def heaviest_path(graph: Graph) -> tuple[str, ...]:
    """The path from the first node to the last with the largest sum of weights. A tie goes to the earlier node.

    The paper negates the weights and runs Floyd-Warshall. On an acyclic graph one pass gives the same
    total. networkx's `dag_longest_path` does not serve: it starts and ends wherever weights turn negative.
    """
    network = graph.to_networkx()
    start = graph.nodes[0].id
    best: dict[str, tuple[float, tuple[str, ...]]] = {start: (0.0, (start,))}
    for node in graph.nodes[1:]:
        ways = [(best[u][0] + edge["weight"], best[u][1]) for u, edge in network.pred[node.id].items()]
        total, path = max(ways, key=lambda way: way[0])
        best[node.id] = total, (*path, node.id)
    return best[graph.nodes[-1].id][1]
