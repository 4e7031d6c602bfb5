import numpy as np
import pytest
import torch

from vistdesk.inference.models.graph_layer import GraphLayer, TrainedLayers
from vistdesk.inference.models.term_model import MaskedTerms, load_term_model
from vistdesk.inference.runtime.compact import load_compact, save_compact
from vistdesk.method.bridge.scoring import Scorer, TermSet, terms_in
from vistdesk.system.folders import trained_model

WORDS = ["ant", "bee", "cow", "dog"]


@pytest.fixture
def model():
    torch.manual_seed(0)
    model = MaskedTerms(WORDS).eval()
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    return model


@pytest.mark.parametrize("others", [(), ("ant", "bee", "ant")])
def test_a_terms_guess_never_sees_the_term(model, others):
    """If it did, the probabilities of the words that could stand there would not sum to 1."""
    stories = [[TermSet(others[:2]), TermSet((word,), True), TermSet(others[2:])] for word in WORDS]
    assert np.exp([model.log_probabilities(sets)[len(others[:2])] for sets in stories]).sum() == pytest.approx(1)


def test_padding_and_unknown_words_change_nothing(model):
    short, long = [TermSet(("ant", "zebra")), TermSet(("cow",))], [TermSet(tuple(WORDS))] * 2
    alone = model.log_probabilities([TermSet(("ant",)), TermSet(("cow",))])
    assert model([short, long])[:2].tolist() == pytest.approx(alone, abs=1e-5)
    assert model.log_probabilities([TermSet(("zebra",))]) == []


def test_the_shipped_scorer_prefers_a_bridge_that_belongs():
    captions = ["Children are building a sandcastle on a beach.", "People are swimming in the ocean."]
    scorer = Scorer(load_term_model(trained_model("scorer")), [terms_in(caption) for caption in captions])
    assert scorer.around(0, {0: "to jump in the waves"}) < scorer.around(0, {0: "to sign the papers"})


def test_a_node_hears_of_those_within_two_edges():
    torch.manual_seed(0)
    layer, vectors = GraphLayer(8), torch.randn(4, 8)
    chain = torch.ones(3).diag(1) + torch.ones(3).diag(-1)
    changed = torch.cat([-vectors[:1], vectors[1:]])
    assert (layer(vectors, chain) != layer(changed, chain)).any(1).tolist() == [True, True, True, False]


def test_the_two_shipped_layers_differ_and_use_the_edges():
    layers, vectors = TrainedLayers(trained_model("graph")), np.eye(3, 384, dtype=np.float32)
    edges = np.ones((3, 3), np.float32) / 3
    outputs = [
        layers.learnt(name, vectors, a) for name in ("learned-cosine", "learned-pmi") for a in (edges, 0 * edges)
    ]
    assert len({output.round(3).tobytes() for output in outputs}) == 4


def test_compact_weights_come_back_within_their_step(model, tmp_path):
    save_compact(model, tmp_path / "weights")
    torch.testing.assert_close(load_compact(tmp_path / "weights"), dict(model.state_dict()), atol=0.005, rtol=0)
