"""The story graph of SCO-VIST, and the heaviest path through it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import networkx as nx

Kind = Literal["theme", "before", "caption", "after", "end", "bridge"]
"""A bridge's ideas are drawn with the graph, and are no part of it."""
State = Literal["free", "pinned", "banned"]
Weights = Literal["cosine", "pmi", "learned-cosine", "learned-pmi"]

DEFAULT_WEIGHTS: Weights = "learned-pmi"
"""SCO-VIST's best."""
END_WEIGHT = 1.0
"""Every path takes exactly one edge to the end, so its value cannot change the choice."""
UNWEIGHED = 0.0
"""Stands in for the weight of a new edge until a model has given it one."""


@dataclass(frozen=True)
class Node:
    id: str
    kind: Kind
    text: str
    photo: str
    state: State = "free"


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
    basis: str = ""

    def to_networkx(self) -> "nx.DiGraph[str]":
        import networkx as nx  # a fifth of a second, which the window's start cannot spare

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
    pinned: Sequence[tuple[Kind, str]] = ()
    banned: Sequence[tuple[Kind, str]] = ()

    def node(self, kind: Kind, number: int, text: str) -> Node:
        state: State = "pinned" if (kind, text) in self.pinned else "banned" if (kind, text) in self.banned else "free"
        return Node(f"{self.photo[:12]}:{kind}:{number}", kind, text, self.photo, state)


Weighting = Callable[[Sequence[tuple[str, str]]], Sequence[float]]
"""Gives each pair of phrases its weight."""


def connect(scenes: Sequence[Scene], weigh: Weighting) -> Graph:
    """theme → each before → caption → each after → the next theme, and at last the end.

    An edge leads past a group that is empty or wholly banned.
    """
    layers = []
    for scene in scenes:
        groups: dict[Kind, Sequence[str]] = {
            "theme": [", ".join(scene.themes) or scene.caption],
            "before": scene.before,
            "caption": [scene.caption],
            "after": scene.after,
        }
        layers += [[scene.node(kind, i, text) for i, text in enumerate(texts)] for kind, texts in groups.items()]
    end = Node(f"{scenes[-1].photo[:12]}:end", "end", "", scenes[-1].photo)
    layers.append([end])
    pairs = [pair for left, right in pairwise(layers) for pair in product(left, right)]
    for left, middle, right in zip(layers, layers[1:], layers[2:], strict=False):
        if all(node.state == "banned" for node in middle):
            pairs += product(left, right)
    weights = iter(weigh([(u.text, v.text) for u, v in pairs if v is not end]))
    return Graph(
        nodes=tuple(node for layer in layers for node in layer),
        edges=tuple(Edge(u.id, v.id, END_WEIGHT if v is end else next(weights)) for u, v in pairs),
    )


def heaviest_path(graph: Graph) -> tuple[str, ...]:
    """The path from the first node to the last with the largest sum of weights. A tie goes to the earlier node.

    It takes every pinned node and no banned one.

    The paper negates the weights and runs Floyd-Warshall. On an acyclic graph one pass gives the same
    total. networkx's `dag_longest_path` does not serve: it starts and ends wherever weights turn negative.
    """
    network = graph.to_networkx()
    start = graph.nodes[0].id
    best: dict[str, tuple[float, tuple[str, ...]]] = {start: (0.0, (start,))}
    pinned = {(node.photo, node.kind) for node in graph.nodes if node.state == "pinned"}
    for node in graph.nodes[1:]:
        if node.state == "banned" or (node.state == "free" and (node.photo, node.kind) in pinned):
            continue
        ways = [(best[u][0] + edge["weight"], best[u][1]) for u, edge in network.pred[node.id].items() if u in best]
        total, path = max(ways, key=lambda way: way[0])
        best[node.id] = total, (*path, node.id)
    return best[graph.nodes[-1].id][1]
