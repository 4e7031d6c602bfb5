from types import SimpleNamespace

import pytest
import torch

from benchmarks.quality.lockstep import Lockstep
from benchmarks.quality.measures import distinct, evened, non_repetition
from benchmarks.quality.ranking import MARKS, share_marked, unblinded, wins
from vistdesk.inference.runtime.llama import Pass


def test_non_repetition_of_a_story_worked_out_from_the_formula():
    # Between the sentences, (2 + 1) / 5. Within the first, "the dog saw the" and "cat" share nothing.
    assert non_repetition(evened("the dog saw the cat . the cat ran .")) == pytest.approx(0.70)
    # "a b c d" and "a e": one pair among five tokens.
    assert non_repetition(["a b c d a e."]) == pytest.approx(0.90)


def test_no_writer_can_be_told_by_case_or_spacing():
    assert evened("We didn't see Tom's dog, sadly. St. Ives was next!") == evened(
        "we did n't see tom 's dog , sadly . st. ives was next !"
    )
    assert len(evened("We left. St. Ives was next! Good.")) == 3


def test_distinct_counts_across_stories_within_its_budget():
    stories = [["we had fun."], ["we had tea."]]
    assert (distinct(stories, 2, 99), distinct(stories, 2, 2)) == (3 / 4, 1)


def test_verdicts_go_back_to_their_writers():
    sheet = {"judge": "1", "sheet": "01", "letters": {"person": "A", "ours": "B"}}
    sheet |= {"stories": {"A": ["a."], "B": ["b.", "c."]}}
    verdict = {mark: [] for mark in MARKS} | {"ranking": "BA", MARKS[0]: ["B2"], MARKS[1]: ["A1"]}
    judged = unblinded(sheet, verdict)
    assert (wins([judged], "ours", "person"), judged["ours"].marks) == (1, {2: MARKS[0]})
    assert [share_marked([judged["ours"]], [mark]) for mark in MARKS[:2]] == [0.5, 0]
    with pytest.raises(ValueError, match="sheet 01"):
        unblinded(sheet, verdict | {"ranking": "BB"})


def test_tellings_in_lockstep_share_passes_and_each_gets_its_own_answers():
    sizes = []

    def run(passes):
        sizes.append(len(passes))
        return [one.vectors + 1 for one in passes]

    lockstep = Lockstep(SimpleNamespace(device=None, embed=None, run=run, logits=lambda states: states * 2))

    def task(steps):
        value = torch.zeros(steps)
        for _ in range(steps):
            value = lockstep.logits(lockstep.run([Pass(value, None, None, None)])[0])
        return value.tolist()

    assert lockstep.map(task, [9, 1, 2, 3], 3) == [[1022] * 9, [2], [6, 6], [14, 14, 14]]
    assert sizes == [3, 3, 2, 2, 1, 1, 1, 1, 1]
