from math import log

import pytest

from vistdesk.method.bridge.scoring import Scorer, TermSet, perplexity, score, terms_in


@pytest.mark.parametrize(
    ("probabilities", "expected_score", "expected_perplexity"),
    [
        ([1 / 4, 1 / 16], 3, 9),  # (4^(1/2) + 16^(1/2)) / 2
        ([1 / 8, 1 / 27, 1], 2, 8),  # (2 + 3 + 1) / 3
        ([1 / 5], 5, 5),
        ([], 1, 1),
    ],
)
def test_the_score_is_the_formulas(probabilities, expected_score, expected_perplexity):
    logs = [log(probability) for probability in probabilities]
    assert (score(logs), perplexity(logs)) == pytest.approx((expected_score, expected_perplexity))


def test_the_papers_score_prefers_a_longer_and_worse_sequence_and_the_perplexity_does_not():
    short, long = [log(1 / 50)] * 20, [log(1 / 100)] * 30
    assert score(long) < score(short)
    assert (perplexity(short), perplexity(long)) == pytest.approx((50, 100))


class Whole:
    """Gives every story the perplexity that its bridges' terms, in order, have in a table."""

    def __init__(self, table):
        self.table, self.longest = table, 0

    def log_probabilities(self, sets):
        self.longest = max(self.longest, len(sets))
        return [-log(self.table.get(" ".join(s.terms[0] for s in sets if s.bridge), 100))]


def test_each_insertion_is_the_best_given_those_before_it():
    table = {"ant": 80, "bee": 50, "cow": 90, "ant bee": 60, "bee cow": 25, "ant bee cow": 50}
    scorer, ideas = Scorer(Whole(table), [TermSet(())] * 4), {0: "ant", 1: "bee", 2: "cow"}
    assert scorer.greedy_order(ideas) == [1, 2, 0]
    assert scorer.gains(ideas, [1, 2, 0]) == [0.6931, 0.6931, -0.6931]


def test_a_long_story_is_scored_near_each_gap():
    model = Whole({})
    assert len(Scorer(model, [TermSet(())] * 60).greedy_order(dict.fromkeys(range(59), "ant"))) == 59
    assert 8 < model.longest <= 15


def test_a_term_is_a_telling_word_in_any_form():
    assert terms_in("Two dogs are running in the background.", "dog", "park").terms == ("dog", "run", "park")
