import pytest

from benchmarks.quality.measures import evened, non_repetition
from benchmarks.quality.ranking import MARKS, share_marked, unblinded, wins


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


def test_verdicts_go_back_to_their_writers():
    sheet = {"judge": "1", "sheet": "01", "letters": {"person": "A", "ours": "B"}}
    sheet |= {"stories": {"A": ["a."], "B": ["b.", "c."]}}
    verdict = {mark: [] for mark in MARKS} | {"ranking": "BA", MARKS[0]: ["B2"], MARKS[1]: ["A1"]}
    judged = unblinded(sheet, verdict)
    assert (wins([judged], "ours", "person"), judged["ours"].marks) == (1, {2: MARKS[0]})
    assert [share_marked([judged["ours"]], [mark]) for mark in MARKS[:2]] == [0.5, 0]
    with pytest.raises(ValueError, match="sheet 01"):
        unblinded(sheet, verdict | {"ranking": "BB"})
