from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vistdesk.story.graph import END_WEIGHT, Scene, connect, heaviest_path
from vistdesk.text.meaning import cosines, distinct


def scene(photo, before, after):
    return Scene(str(photo), ["t"], [f"b{i}" for i in range(before)], "c", [f"a{i}" for i in range(after)])


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=5), st.data())
def test_the_path_weighs_what_floyd_warshall_finds(sizes, data):
    def weigh(pairs):
        return data.draw(st.lists(st.floats(-1, 1), min_size=len(pairs), max_size=len(pairs)))

    graph = connect([scene(i, *size) for i, size in enumerate(sizes)], weigh)
    path = heaviest_path(graph)
    negated = nx.DiGraph()
    negated.add_weighted_edges_from((edge.source, edge.target, -edge.weight) for edge in graph.edges)
    assert (path[0], path[-1]) == (graph.nodes[0].id, graph.nodes[-1].id)
    assert nx.path_weight(negated, path, "weight") == pytest.approx(
        nx.floyd_warshall(negated)[path[0]][path[-1]], abs=1e-9
    )


def test_the_graph_has_the_shape_of_the_paper():
    graph = connect([scene(0, 2, 3), scene(1, 1, 2)], lambda pairs: [0.5] * len(pairs))
    kind = {node.id: f"{node.kind}{node.photo}" for node in graph.nodes}
    order = ["theme0", "before0", "caption0", "after0", "theme1", "before1", "caption1", "after1", "end1"]
    assert {(kind[edge.source], kind[edge.target]) for edge in graph.edges} == set(pairwise(order))
    assert len(graph.edges) == 2 * (2 + 3 + 1 + 2)
    assert [edge.weight for edge in graph.edges if kind[edge.target] == "end1"] == [END_WEIGHT] * 2


@given(st.data())
def test_a_steered_path_is_the_heaviest_that_takes_every_pin_and_no_ban(data):
    def steered(photo):
        plain = scene(photo, 2, 2)
        ideas = [("before", text) for text in plain.before] + [("after", text) for text in plain.after]
        pinned = data.draw(st.lists(st.sampled_from(ideas), unique_by=lambda idea: idea[0]))
        banned = [idea for idea in ideas if idea not in pinned and data.draw(st.booleans())]
        return replace(plain, pinned=pinned, banned=banned)

    graph = connect([steered(0), steered(1)], lambda pairs: [data.draw(st.floats(-1, 1)) for _ in pairs])
    network, path = graph.to_networkx(), heaviest_path(graph)
    pins, bans = ({node.id for node in graph.nodes if node.state == state} for state in ("pinned", "banned"))
    allowed = [p for p in nx.all_simple_paths(network, path[0], path[-1]) if pins <= set(p) and not bans & set(p)]
    assert list(path) in allowed
    assert nx.path_weight(network, path, "weight") == pytest.approx(
        max(nx.path_weight(network, p, "weight") for p in allowed)
    )


def test_a_tie_goes_to_the_first_phrase():
    graph = connect([scene(0, 3, 3)], lambda pairs: [0.5] * len(pairs))
    assert [node.text for node in graph.nodes if node.id in heaviest_path(graph)] == ["t", "b0", "c", "a0", ""]


class Compass:
    """Embeds an angle in degrees."""

    def embed(self, texts):
        angles = np.radians([float(text) for text in texts])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def test_weights_are_cosines():
    assert cosines(Compass(), [("0", "60"), ("0", "180"), ("60", "60")]) == [0.5, -1, 1]


def test_a_phrase_is_compared_only_with_those_kept():
    assert distinct(Compass(), ["0", "59", "61", "100", "130"]) == ("0", "61", "130")
