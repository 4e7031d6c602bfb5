import pytest
from hypothesis import given
from hypothesis import strategies as st

from vistdesk.album.photo import Photo
from vistdesk.story import edits
from vistdesk.story.stretch import length_range, recommended_length, sentences, stretched
from vistdesk.story.value import Bridge, Chapter, Moment, Story, Text
from vistdesk.system.errors import VistdeskError


def scored(gains, turns=None):
    """Unless `turns` says otherwise, the bridge that gains most comes first."""
    order = sorted(range(len(gains)), key=lambda i: -gains[i])
    turns = turns or [order.index(i) + 1 for i in range(len(gains))]
    bridges = [Bridge(str(i + 1), "idea", Text(f"b{i}"), gain, turns[i]) for i, gain in enumerate(gains)]
    moments = [
        Moment(Photo(str(i), "", 1, 1), sentence=Text(f"s{i}"), bridge=bridge)
        for i, bridge in enumerate([*bridges, None])
    ]
    return Story((Chapter(tuple(moments)),))


def told(story, length=None):
    return " ".join(sentence.text for sentence in sentences(stretched(story, length)))


@given(st.lists(st.floats(-3, 0), max_size=11))
def test_each_length_is_exact_and_holds_the_one_before(scores):
    story, photos = scored(scores), len(scores) + 1
    shorter = sentences(stretched(story, photos))
    assert [sentence.text for sentence in shorter] == [f"s{i}" for i in range(photos)]
    for length in range(photos + 1, 2 * photos):
        longer = sentences(stretched(story, length))
        assert len(longer) == length
        assert [sentence for sentence in longer if sentence in shorter] == shorter
        shorter = longer


def test_the_best_bridge_comes_first_and_sits_in_its_gap():
    assert [s.text for s in sentences(stretched(scored([-2, -0.5]), 4))] == ["s0", "s1", "b1", "s2"]


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ([-0.1, -0.2], "s0 s1 s2"),
        ([-0.1, 0.3], "s0 s1 b1 s2"),
        ([0.3, -0.1], "s0 b0 s1 b1 s2"),  # the first to come loses less than the second gains
        ([0.3, -0.4], "s0 s1 s2"),
        ([0.0, 0.2], "s0 s1 b1 s2"),
    ],
)
def test_bridges_come_in_their_turn_and_stop_at_the_lowest_perplexity(gains, expected):
    story = scored(gains, turns=[2, 1])
    assert (told(story), recommended_length(story)) == (expected, len(expected.split()))
    assert told(story, 4) == "s0 s1 b1 s2"


@pytest.mark.parametrize("length", [-1, 0, 2, 6])
def test_a_length_out_of_range_is_refused_with_the_range(length):
    with pytest.raises(VistdeskError, match="3 photos give 3 to 5"):
        stretched(scored([-1, -1]), length)


def test_a_deleted_bridge_is_at_no_length_and_no_other_takes_its_place():
    story = edits.without_bridge(scored([0.5, -0.1, 0.2]), "0")
    assert (told(story), length_range(story)) == ("s0 s1 s2 b2 s3", (4, 6))
    assert told(story, 6) == "s0 s1 b1 s2 b2 s3"
    with pytest.raises(VistdeskError, match="without its deleted bridges, the story has at most 6"):
        stretched(story, 7)
    assert told(edits.with_bridge(story, "0")) == "s0 b0 s1 s2 b2 s3"


def test_an_added_bridge_joins_those_that_are_shown_and_is_the_last_to_go():
    story = edits.with_bridge(scored([0.5, -0.1, -0.2]), "2")
    assert (told(story), told(story, 5)) == ("s0 b0 s1 s2 b2 s3", "s0 s1 s2 b2 s3")
    with pytest.raises(VistdeskError, match="this one is the last"):
        edits.with_bridge(story, "3")


def test_the_users_own_bridge_never_follows_the_last_photo_and_comes_back_with_a_gap():
    story = edits.with_sentence(scored([0.5, 0.4]), "0", "bridge", "mine")
    last = edits.moved(story, "0", 2)
    assert (length_range(last), told(last, 5)) == ((3, 4), "s1 b1 s2 s0")
    assert told(edits.moved(last, "0", 0), 5) == "s0 mine s1 b1 s2"
