from dataclasses import replace
from functools import partial

import pytest

from tests.scripted import make_photo, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.export.formats.record import story_record
from vistdesk.story import edits
from vistdesk.story.stretch import current_length, length_range, sentences, stretched
from vistdesk.story.value import Idea
from vistdesk.system.errors import VistdeskError


@pytest.fixture
def retell(scripted, copies):
    return lambda story: tell(story, scripted.models(), copies)


@pytest.fixture
def ids(story):
    return [moment.photo.id for moment in story.moments]


def rewritten(before, after, part="photo"):
    """The places, in `after`, of the photos whose sentence or bridge is new."""
    old = {moment.photo.id: edits.text_of(moment, part).text for moment in before.moments}
    return [i for i, m in enumerate(after.moments) if edits.text_of(m, part).text != old.get(m.photo.id)]


def passed_by(story, photo, side):
    graph = story.chapters[0].graph
    return next(
        Idea(side, n.text) for n in graph.nodes if (n.photo, n.kind) == (photo, side) and n.id not in graph.path
    )


@pytest.mark.parametrize("part", ["photo", "bridge"])
def test_another_sentence_rewrites_that_one_and_nothing_moves(story, ids, retell, part):
    story = stretched(story, 7)
    place = next(s.photo for s in sentences(story) if s.kind == "bridge")
    after = retell(edits.another_sentence(story, ids[place], part))
    changed = [(new.photo, new.kind) for old, new in zip(sentences(story), sentences(after), strict=True) if old != new]
    assert changed == [(place, part)]
    assert retell(edits.another_sentence(after, ids[place], part)) != after


def test_the_users_words_are_never_overwritten(story, ids, retell):
    story = edits.with_title(stretched(story, 9), "Mine")
    story = edits.with_sentence(
        edits.with_sentence(story, ids[0], "photo", " My  sentence. "), ids[0], "bridge", "My bridge."
    )
    assert story.settled
    for change in (
        edits.another_story,
        lambda story: edits.another_sentence(story, ids[0], "photo"),
        lambda story: edits.with_caption(story, ids[0], "A boat."),
        lambda story: edits.pinned(story, ids[0], Idea("after", "to swim")),
        lambda story: edits.without_photo(story, ids[1]),
        lambda story: edits.moved(story, ids[0], 2),
    ):
        story = retell(change(story))
        assert story.title.text == "Mine"
        texts = [sentence.text for sentence in sentences(stretched(story, len(story.moments) + 1))]
        assert texts[texts.index("My sentence.") + 1] == "My bridge."


@pytest.mark.parametrize("fix", [partial(edits.with_sentence, typed="Mine."), partial(edits.with_kept, kept=True)])
def test_a_photo_with_its_own_bridge_moves_to_the_end_and_back(story, ids, retell, fix):
    story = fix(stretched(story, 9), ids[0], "bridge")
    last = retell(edits.moved(story, ids[0], 4))
    assert (length_range(last), sentences(last)[-1].kind) == ((5, 9), "photo")
    assert len(story_record(last, 1)["bridges"]) == 4
    assert sentences(retell(edits.moved(last, ids[0], 0)))[1] == sentences(story)[1]


@pytest.mark.parametrize("part", ["photo", "bridge"])
def test_nothing_rewrites_a_kept_sentence_until_it_is_let_go(story, ids, retell, part):
    kept = edits.with_kept(story, ids[1], part, True)
    assert kept.settled
    kept = retell(
        edits.another_sentence(edits.with_caption(edits.another_story(kept), ids[1], "A boat."), ids[1], part)
    )
    assert 1 not in rewritten(story, kept, part)
    assert rewritten(kept, retell(edits.with_kept(kept, ids[1], part, False)), part) == [1]


def test_a_runner_up_trades_places_with_the_sentence_and_stays(story, ids, retell):
    moment = story.moments[1]
    story = story.with_moment(replace(moment, sentence=replace(moment.sentence, others=("A.", "B."))))
    chosen = edits.with_runner_up(story, ids[1], "photo", "B.")
    assert chosen.moments[1].sentence.others == ("A.", moment.sentence.text)
    assert retell(edits.with_note(chosen, ids[4], "windy")).moments[1].sentence.text == "B."


def test_a_deleted_bridge_stays_deleted_and_one_can_be_asked_for_again(story, ids, retell):
    story = edits.without_bridge(edits.with_sentence(stretched(story, 9), ids[2], "bridge", "Mine."), ids[2])
    again = retell(edits.another_story(story))
    assert [s.photo for s in sentences(again) if s.kind == "bridge"] == [0, 1, 3]
    asked = retell(edits.with_bridge(story, ids[2]))
    assert (len(sentences(asked)), "Mine." in repr(asked)) == (9, False)


@pytest.mark.parametrize("correct", [edits.with_note, edits.with_caption])
def test_a_correction_reaches_the_title_and_the_bridge_that_had_it_wrong(story, ids, retell, correct):
    story = retell(edits.with_caption(story, ids[1], "A stone cross."))
    moment = story.moments[1]
    wrong = replace(moment.bridge, sentence=replace(moment.bridge.sentence, generated="Beyond the cross we rested."))
    story = replace(story.with_moment(replace(moment, bridge=wrong)), title=replace(story.title, generated="Crosses"))
    after = retell(correct(story, ids[1], "the obelisk"))
    assert "cross" not in f"{after.title.text} {after.moments[1].bridge.sentence.text}".lower()
    assert retell(correct(story, ids[3], "the obelisk")).title == story.title


def test_clearing_a_sentence_brings_back_the_writers_up_to_date(story, ids, retell):
    story = retell(edits.with_caption(edits.with_sentence(story, ids[1], "photo", "Mine."), ids[1], "A boat."))
    cleared = edits.with_sentence(story, ids[1], "photo", " ")
    assert not cleared.settled
    assert "a boat" in retell(cleared).moments[1].sentence.text


@pytest.mark.parametrize("weights", ["cosine", "learned-pmi"])
def test_a_corrected_caption_rewrites_only_what_it_reaches(story, ids, retell, scripted, weights):
    """The path may change at its neighbours too, and their sentences stand."""
    story = retell(edits.with_weights(story, weights))
    after = retell(edits.with_caption(story, ids[2], "A red balloon."))
    assert rewritten(story, after) == [2]
    assert rewritten(story, after, "bridge") == [1, 2]
    assert "a red balloon" in after.moments[2].sentence.text
    assert after.moments[2].shown_themes == ("balloon",)
    assert (after.title, scripted.asked("see"), scripted.asked("infer")) == (story.title, [], [("A red balloon.",)])


def test_a_note_rewrites_its_sentence_and_the_bridges_beside_it(story, ids, retell):
    after = retell(edits.with_note(story, ids[3], "first flight"))
    assert (rewritten(story, after), rewritten(story, after, "bridge")) == ([3], [2, 3])
    assert "first flight" in after.moments[3].sentence.text


def test_a_turned_photo_is_looked_at_again(story, ids, retell):
    after = retell(edits.turned(story, ids[0], -1))
    photo = after.moments[0].photo
    assert (photo.turns, photo.width, photo.height, rewritten(story, after)) == (3, 48, 64, [0])
    assert "tall kite" in after.moments[0].sentence.text


def test_adding_removing_and_moving_leave_the_far_sentences_alone(story, ids, retell, tmp_path, copies):
    story = stretched(story, 6)
    added = retell(edits.with_photos(story, copied(gather([make_photo(tmp_path / "new.jpg", 9)]), copies).photos))
    assert (rewritten(story, added), current_length(added), length_range(added)) == ([4, 5], 7, (6, 11))
    removed = retell(edits.without_photo(story, ids[4]))
    assert (rewritten(story, removed), current_length(removed), length_range(removed)) == ([3], 5, (4, 7))
    moved = retell(edits.moved(story, ids[4], 3))
    assert {3, 4} <= set(rewritten(story, moved)) <= {2, 3, 4}
    assert [moment.bridge.to for moment in moved.moments[:-1]] == [ids[1], ids[2], ids[4], ids[3]]
    assert added.title == removed.title == moved.title == story.title


def test_a_story_is_whole_between_an_edit_and_its_rewrite(story, ids):
    record = story_record(edits.without_photo(story, ids[2]), 1)
    assert len(record["sentences"]) == record["length"]
    assert {node["photo"] for node in record["graph"]["nodes"]} == {0, 1, 2, 3}


@pytest.mark.parametrize("typed", [False, True])
def test_a_pin_moves_the_path_at_once_and_the_sentence_follows(story, ids, retell, typed):
    idea = Idea("after", "to warm up") if typed else passed_by(story, ids[1], "after")
    pinned = edits.pinned(story, ids[1], idea)
    assert pinned.chapters[0].graph.chosen(ids[1], "after") == idea.text
    after = retell(pinned)
    assert (rewritten(story, after), rewritten(story, after, "bridge")) == ([1], [])
    assert idea.text in after.moments[1].sentence.text
    assert all(edge.weight for edge in after.chapters[0].graph.edges)
    assert retell(edits.with_caption(after, ids[1], "A boat.")).chapters[0].graph.chosen(ids[1], "after") == idea.text


def test_bans_turn_the_path_away_until_no_idea_is_left_and_can_be_lifted(story, ids, retell):
    first, steered = story.chapters[0].graph.chosen(ids[0], "before"), story
    for _ in story.moments[0].commonsense.before:
        taken = steered.chapters[0].graph.chosen(ids[0], "before")
        steered = edits.banned(steered, ids[0], Idea("before", taken))
        assert steered.chapters[0].graph.chosen(ids[0], "before") != taken
    assert retell(steered).chapters[0].graph.chosen(ids[0], "before") == ""
    assert edits.released(steered, ids[0], Idea("before", first)).chapters[0].graph.chosen(ids[0], "before") == first


def test_limits_are_named(story, ids):
    with pytest.raises(VistdeskError, match="note has 201 characters"):
        edits.with_note(story, ids[0], "x" * 201)
    for photo in ids[1:]:
        story = edits.without_photo(story, photo)
    with pytest.raises(VistdeskError, match="at least one photo"):
        edits.without_photo(story, ids[0])


def test_companions_join_an_old_photo_and_none_is_shown_twice(story):
    host = story.moments[0].photo
    first, second = (replace(host, id=name) for name in "ab")
    story = edits.with_photos(story, [host], {host.id: (first, second, story.moments[1].photo)})
    assert story.moments[0].companions == (first, second)
    story = edits.with_photos(story, [first])
    assert (story.moments[0].companions, story.moments[-1].photo) == ((second,), first)
