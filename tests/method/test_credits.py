"""A story names the models that made its present words, and no others."""

from dataclasses import replace

import pytest

from tests.scripted import LEXICON, tell
from vistdesk.story import edits

OLD, NEW = {"scripted eyes", "scripted"}, {"new eyes", "new pen"}


@pytest.fixture
def newer(scripted):
    lexicon = replace(LEXICON, occasions=(LEXICON.occasions[1], LEXICON.occasions[0], LEXICON.occasions[2]))
    return replace(scripted.models(), seers=(("new eyes", "2"),), tellers=(("new pen", "2"),), lexicon=lexicon)


def names(story):
    return {name for name, _ in story.models}


def test_other_models_alone_change_nothing(story, newer, copies):
    assert (tell(story, newer, copies), names(story)) == (story, OLD)


def test_a_small_edit_credits_the_new_writer_too_and_keeps_the_captions(story, newer, scripted, copies):
    after = tell(edits.with_note(story, story.moments[0].photo.id, "windy"), newer, copies)
    assert (names(after), scripted.asked("see")) == (OLD | {"new pen"}, [])


def test_another_story_sees_the_photos_and_the_occasion_anew(story, newer, scripted, copies):
    after = tell(edits.another_story(story), newer, copies)
    assert (names(after), len(scripted.asked("see")), after.chapters[0].occasion.text) == (NEW, 5, "picnic")


def test_words_that_the_user_typed_over_credit_nobody_and_kept_ones_do(story, newer, copies):
    photo = story.moments[0].photo.id
    typed = edits.with_caption(edits.with_sentence(story, photo, "photo", "Mine."), photo, "A cat.")
    assert names(tell(edits.another_story(typed), newer, copies)) == NEW
    kept = edits.with_kept(story, photo, "photo", True)
    assert names(tell(edits.another_story(kept), newer, copies)) == NEW | {"scripted"}


def test_two_revisions_of_one_model_are_both_named(story, scripted, copies):
    models = replace(scripted.models(), tellers=(("scripted", "2"),))
    after = tell(edits.another_sentence(story, story.moments[1].photo.id, "photo"), models, copies)
    assert dict(after.models)["scripted"] == "1, 2"
