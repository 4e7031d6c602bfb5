from dataclasses import dataclass, replace

import pytest

from vistdesk.library.conflicts import is_edited, loses, merged
from vistdesk.method import pipeline
from vistdesk.story import edits
from vistdesk.story.value import Made, Moment, Settings, Story, Text


def grown(old):
    """The value with two fields that the merge has never heard of."""

    @dataclass(frozen=True)
    class Later(type(old)):
        typed: str = ""
        guessed: Made[str] = ""

    return Later(**vars(old))


def changed(story, kind, change):
    first = story.moments[0]
    return {
        Story: lambda: change(story),
        Settings: lambda: replace(story, settings=change(story.settings)),
        Moment: lambda: story.with_moment(change(first)),
        Text: lambda: story.with_moment(replace(first, sentence=change(first.sentence))),
    }[kind]()


@pytest.mark.parametrize("kind", [Story, Settings, Moment, Text])
def test_a_new_field_is_the_users_unless_it_is_marked(story, kind):
    base = changed(story, kind, grown)

    def given(**values):
        return changed(base, kind, lambda old: replace(old, **values))

    theirs = given(typed="theirs")
    assert is_edited(theirs, base)
    assert not is_edited(given(guessed="a model's"), base)
    assert merged(theirs, base, edits.with_title(base, "Mine")) == edits.with_title(theirs, "Mine")
    assert loses(merged(theirs, base, given(typed="ours")), theirs, base)
    assert not loses(merged(theirs, base, given(guessed="a model's")), theirs, base)


def test_every_field_that_the_pipeline_fills_is_marked_as_made(draft, scripted, copies):
    told = pipeline.run(pipeline.update(draft, scripted.models(), copies), lambda progress: None)[0]
    assert told.is_told
    assert not is_edited(told, draft)


def test_two_rotations_leave_a_photo_with_the_size_of_one_of_them(story):
    photo = story.moments[0].photo
    theirs, ours = (edits.turned(story, photo.id, quarters) for quarters in (1, 2))
    assert merged(theirs, story, ours).moments[0].photo == photo.turned(2)


def test_the_slider_alone_never_makes_a_second_story(story):
    theirs, ours = (replace(story, chosen_length=length) for length in (6, 7))
    assert not loses(merged(theirs, story, edits.with_title(ours, "Mine")), theirs, story)
