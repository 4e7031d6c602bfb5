from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.camera import FLORENCE, MORNING, ROME, make_trip
from tests.scripted import tell
from vistdesk.album.gathering import copied, gather
from vistdesk.album.photo import Photo
from vistdesk.library.store import Library
from vistdesk.method.write.beats import beats_of
from vistdesk.story import edits
from vistdesk.story.chapters import LONGEST, dateline, divide, times_of_day
from vistdesk.story.stretch import length_range, sentences, stretched
from vistdesk.story.value import new_story


def at(minutes, position=None, place=None):
    taken = None if minutes is None else MORNING + timedelta(minutes=minutes)
    return Photo(str(minutes), "", 4, 3, taken, position, place)


@pytest.fixture
def trip(tmp_path, scripted, copies):
    return tell(new_story(copied(gather([make_trip(tmp_path / "trip")]), copies).photos), scripted.models(), copies)


@pytest.mark.parametrize(
    ("photos", "sizes"),
    [
        ([at(i + 1440 * (i > 3)) for i in range(12)], [12]),
        ([at(i + 1440 * (i > 3)) for i in range(13)], [4, 9]),
        ([at(i + 150 * (i > 4)) for i in range(13)], [5, 8]),
        ([at(i, *((ROME, "Rome") if i < 9 else (FLORENCE, "Florence"))) for i in range(13)], [9, 4]),
        ([at(None)] * 24, [12, 12]),
        ([at(1440 * i) for i in range(16)], [8, 8]),
    ],
    ids=["short", "day", "pause", "place", "undated", "a photo a day"],
)
def test_where_chapters_begin(photos, sizes):
    assert [len(part) for part in divide(photos)] == sizes


@given(st.lists(st.none() | st.integers(0, 6000), min_size=1, max_size=60))
def test_chapters_hold_every_photo_once_and_none_is_too_long(minutes):
    parts = divide([at(minute) for minute in minutes])
    assert [i for part in parts for i in part] == list(range(len(minutes)))
    assert all(0 < len(part) <= LONGEST for part in parts)


def test_the_small_hours_belong_to_the_evening_before():
    photos = [at(0, ROME, "Rome"), at(11 * 60), at(16 * 60), at(24 * 60)]
    assert times_of_day(photos) == ["morning", "evening", "night", "next morning"]
    assert dateline(photos[:3]) == "Wednesday 1 May 2024 · Rome"


def test_a_trip_opens_once_ends_once_and_names_each_town_on_arrival(trip, scripted, copies):
    assert all(len({photo.day for photo in chapter.photos}) == 1 for chapter in trip.chapters)
    assert all(chapter.heading.text and chapter.graph.path for chapter in trip.chapters)
    beats = list(beats_of(trip).values())
    assert [i for i, beat in enumerate(beats) if beat.opens or beat.closes] == [0, 39]
    assert {i: beat.place for i, beat in enumerate(beats) if beat.place} == {0: "Rome", 14: "Florence", 28: "Siena"}
    assert max(len(brief.photos) for brief, *_ in scripted.asked("sentence")) <= LONGEST
    assert length_range(trip) == (40, 79)
    assert [len(sentences(stretched(trip, length))) for length in (40, 60, 79)] == [40, 60, 79]
    assert Library().get(Library().add(trip, copies)) == trip


def test_a_town_is_named_again_when_the_photo_that_named_it_goes(trip, scripted, copies):
    after = tell(edits.without_photo(trip, trip.moments[14].photo.id), scripted.models(), copies)
    assert [i for i, moment in enumerate(after.moments) if "Florence" in moment.sentence.text] == [14]
    assert [beat.time for beat in beats_of(after).values()][14:16] == ["next morning", ""]


def test_a_typed_heading_outlives_new_chapters_and_another_story(trip, scripted, copies):
    number = next(c for c, chapter in enumerate(trip.chapters) if chapter.photos[0].place == "Siena")
    story = edits.with_heading(trip, number, "The Palio")
    for moment in trip.moments[:14]:
        story = edits.without_photo(story, moment.photo.id)
    story = tell(edits.another_story(story), scripted.models(), copies)
    assert [c.photos[0].place for c in story.chapters if c.heading.text == "The Palio"] == ["Siena"]
