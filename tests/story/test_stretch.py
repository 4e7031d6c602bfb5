from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vistdesk.album.photo import Photo
from vistdesk.story.stretch import recommended_length, sentences, stretched
from vistdesk.story.value import Bridge, Chapter, Moment, Story, Text
from vistdesk.system.errors import VistdeskError


def scored(bridges):
    moments = [
        Moment(
            Photo(str(i), "", 1, 1),
            sentence=Text(f"s{i}", score=-1),
            bridge=None if score is None else Bridge(str(i + 1), "idea", Text(f"b{i}"), score),
        )
        for i, score in enumerate([*bridges, None])
    ]
    return Story((Chapter(tuple(moments)),))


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


@pytest.mark.parametrize(("bridges", "length"), [([-2, -3], 3), ([-2, -0.5], 4), ([-0.4, -0.5], 5), ([], 1)])
def test_the_recommended_length_has_the_best_mean_score(bridges, length):
    assert recommended_length(scored(bridges)) == len(sentences(scored(bridges))) == length


@pytest.mark.parametrize("length", [-1, 0, 2, 6])
def test_a_length_out_of_range_is_refused_with_the_range(length):
    with pytest.raises(VistdeskError, match="3 photos give 3 to 5"):
        stretched(scored([-1, -1]), length)


@pytest.mark.parametrize(("gains", "length"), [([-0.1, -0.2], 3), ([0.3, -0.1], 4), ([-0.1, 0.3], 5), ([0.2, 0], 4)])
def test_scored_bridges_come_in_their_turn_and_stop_at_the_lowest_perplexity(gains, length):
    story = scored(gains[::-1])
    for turn, moment in zip((2, 1), story.moments, strict=False):
        story = story.with_moment(replace(moment, bridge=replace(moment.bridge, turn=turn)))
    assert recommended_length(story) == length
    assert [s.text for s in sentences(stretched(story, 4))] == ["s0", "s1", "b1", "s2"]
