"""What a bridge tells, and when it is worth showing."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from tests.scripted import Scripted, make_photo, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.method.steps import picture_of
from vistdesk.story import edits
from vistdesk.story.stretch import length_range, ranked_bridges, recommended_length, sentences, stretched
from vistdesk.story.value import Idea, Settings


@pytest.fixture
def unpicked(tmp_path, copies):
    return copied(gather([make_photo(tmp_path / "unpicked.jpg", 9)]), copies).photos[0]


def changed(story, place, **fields):
    return story.with_moment(replace(story.moments[place], **fields))


def source(bridge):
    return next(rival.source for rival in bridge.rivals if rival.idea == bridge.idea)


def test_with_nothing_new_to_say_five_is_recommended_and_nine_can_be_had(story):
    assert (recommended_length(story), length_range(story)) == (5, (5, 9))


def test_an_unpicked_photo_is_seen_and_told(draft, unpicked, scripted, copies):
    story = tell(changed(draft, 2, companions=(unpicked,)), scripted.models(), copies)
    (bridge,) = (
        sentence for sentence in sentences(stretched(story, len(story.moments) + 1)) if sentence.kind == "bridge"
    )
    assert (bridge.photo, source(story.moments[2].bridge)) == (2, "photo")
    assert "A kite number 9." in bridge.text
    without = tell(edits.without_companion(story, story.moments[2].photo.id, unpicked.id), scripted.models(), copies)
    assert "number 9" not in without.moments[2].bridge.sentence.text


def test_an_unpicked_photo_of_the_same_scene_is_not(draft, unpicked, copies):
    class AllAlike(Scripted):
        def embed_photos(self, pictures):
            return super().embed_photos([picture_of(draft.photos[0], copies)] * len(pictures))

    models = AllAlike()
    story = tell(changed(draft, 2, companions=(unpicked,)), models.models(), copies)
    assert (recommended_length(story), (9,) in models.asked("see")) == (5, False)


def test_new_matter_comes_before_a_guess_and_only_it_is_recommended(draft, unpicked, scripted, copies):
    draft = changed(draft, 3, companions=(replace(unpicked, landmark="Big Ben"),))
    for place in (1, 2):
        taken = datetime(2024, 8, 10, 5) + timedelta(hours=5 * place)
        draft = changed(draft, place, photo=replace(draft.moments[place].photo, taken=taken))
    story = tell(draft, scripted.models(), copies)
    assert (ranked_bridges(story)[:2], recommended_length(story)) == ([3, 1], 6)
    assert [story.moments[i].bridge.idea for i in (3, 1)] == ["Big Ben", "5 hours later, afternoon"]


def test_a_banned_idea_is_no_bridges_matter(story, scripted, copies):
    moment = story.moments[1]
    idea, holder = Idea("after", moment.bridge.idea), moment
    if idea.text not in moment.commonsense.after:
        idea, holder = replace(idea, side="before"), story.moments[2]
    bridge = tell(edits.banned(story, holder.photo.id, idea), scripted.models(), copies).moments[1].bridge
    assert idea.text not in [bridge.idea, *(rival.idea for rival in bridge.rivals)]


@pytest.mark.parametrize(("occasion", "kept"), [("a picnic", True), ("a funeral", False)])
def test_a_solemn_day_has_no_festive_idea_and_no_day_a_tactless_one(draft, copies, occasion, kept):
    class Merry(Scripted):
        def ideas(self, brief, numbers):
            return [(["to call her mother"], ["to dance", "gets hurt"])] * len(numbers)

    story = tell(replace(draft, settings=Settings(occasion=occasion)), Merry().models(), copies)
    first = story.moments[0]
    assert (first.commonsense.before, first.commonsense.after) == ((), ("to dance",) * kept)
    assert ("dance" in first.bridge.sentence.text) == kept
