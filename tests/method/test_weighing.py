from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from models.training.pmi import counted
from tests.scripted import LEXICON, tell
from vistdesk.method.plan.pmi import counts
from vistdesk.method.plan.weighing import matrices_of, weighed, with_photo_fit
from vistdesk.method.see.themes import Themes
from vistdesk.method.write.beats import beats_of
from vistdesk.story import edits
from vistdesk.story.graph import END_WEIGHT, Scene, Weights, connect

# Of 8 sentences, dog is in 4, ball in 2, park in 4 and cat in 2. Dog and ball share 2, dog and park 2, cat and park 1.
SENTENCES = [
    "The dog had a ball.",
    "Dogs, dogs and balls in the park.",
    "A dog in a park.",
    "One dog.",
    "The park.",
    "A cat in the park.",
    "Cats.",
    "Rain.",
]


@pytest.mark.parametrize(
    ("first", "second", "npmi"),
    [
        ("dog", "ball", 0.5),  # log(1/4 / (1/2 * 1/4)) / -log(1/4) = log 2 / log 4
        ("ball", "dog", 0.5),
        ("dog", "park", 0),  # 1/4 = 1/2 * 1/2
        ("cat", "park", 0),  # 1/8 = 1/4 * 1/2
        ("ball", "park", 0),
        ("dog", "dog", 1),
        ("dog", "cat", -1),
        ("dog", "zebra", -1),
    ],
)
def test_npmi_is_the_formulas(first, second, npmi):
    assert counted(SENTENCES, 1, 1).npmi(first, second) == pytest.approx(npmi)


def test_words_that_avoid_each_other_are_negative():
    # Each is in 3 of 5 and both in 1: log(0.2 / 0.36) / -log(0.2) = -0.5878 / 1.6094
    assert counted(["sun", "sun", "sun rain", "rain", "rain"], 1, 1).weight("sun", "rain") == -0.3652


def test_two_phrases_weigh_what_their_best_pair_of_words_does():
    table = counted(SENTENCES, 1, 1)
    assert table.weight("to walk the dogs", "A cat, a ball and a park.") == 0.5
    assert table.weight("to be", "A cat.") == -1


def test_the_shipped_counts_know_what_goes_together():
    assert counts().weight("candles", "A cake.") > 0.3 > counts().weight("candles", "A boat.")


def test_messages_go_both_ways_by_the_edges_weights(scripted):
    graph = connect([Scene("p", ["t"], ["b0", "b1"], "c", ["a"])], lambda pairs: [0.2, 0.4, 0.6, 0.9, 0.3])
    vectors, adjacency = matrices_of(graph, scripted)
    assert [node.text for node in graph.nodes] == ["t", "b0", "b1", "c", "a", ""]
    np.testing.assert_allclose(adjacency[3], [0, 0.6, 0.9, 0, 0.3, 0], rtol=1e-6)
    np.testing.assert_allclose(adjacency[1], [0.2, 0, 0, 0.6, 0, 0], rtol=1e-6)
    assert len(vectors) == 6


def test_a_learnt_weight_is_the_cosine_of_the_layers_outputs(scripted):
    class Turning:
        def learnt(self, weights, vectors, adjacency):
            return np.array([[2, 0], [3, 4], [0, 5], [-4, 3], [1, 1]], np.float32)

    graph = weighed([Scene("p", ["t"], ["b"], "c", ["a"])], "learned-pmi", scripted, Turning())
    assert [edge.weight for edge in graph.edges] == pytest.approx([0.6, 0.8, 0.6, END_WEIGHT])


def test_other_weights_move_the_path_and_the_writer_follows_it(story, scripted, copies):
    told = {w: tell(edits.with_weights(story, w), scripted.models(), copies) for w in get_args(Weights)}
    assert all(a.chapters[0].graph.edges != b.chapters[0].graph.edges for a, b in combinations(told.values(), 2))
    assert not scripted.asked("see") + scripted.asked("infer")
    assert len({each.chapters[0].graph.path for each in told.values()}) > 2
    for each in told.values():
        beats = beats_of(each)
        for moment in each.moments:
            on_path = (each.chapters[0].graph.chosen(moment.photo.id, side) for side in ("before", "after"))
            assert beats[moment.photo.id].ideas == tuple(on_path)
            assert (moment.sentence == story.moment(moment.photo.id).sentence) == (each.weights == story.weights)


def test_an_idea_gains_if_the_photo_shows_it_and_loses_if_the_photo_denies_it():
    scene = Scene("p", ["t"], ["to eat cake", "to rest", "to fly a kite"], "c", ["a"])
    graph = connect([scene], lambda pairs: [0.5] * len(pairs))
    fitted = with_photo_fit(graph, "p", Themes(-np.arange(768), LEXICON))
    cake, rest, kite = (edge.weight for edge in fitted.edges if edge.source == graph.nodes[0].id)
    assert cake < rest == 0.5 < kite
