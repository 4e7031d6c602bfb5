"""The people, the notes and the text about the day each reach the writer once, in the right place."""

from dataclasses import replace

import numpy as np
import pytest

from tests.scripted import Scripted, tell
from vistdesk.method.plan.facts import facts_in
from vistdesk.method.write.beats import beats_of
from vistdesk.story import edits
from vistdesk.story.stretch import current_length, sentences
from vistdesk.story.value import Settings

FACTS = ["It was the first warm day.", "The number 3 flew highest.", "We forgot the sandwiches."]


class ByNumber(Scripted):
    """A fact fits the photo whose number it has, and no other."""

    def embed(self, texts):
        vectors = super().embed(texts)
        for row, text in zip(vectors, texts, strict=True):
            if "number" in text or text.startswith(("It was", "We ")):
                row[:] = np.eye(len(row))[int(text.partition("number ")[2][:1] or 9)]
        return vectors


def about(story, facts):
    return edits.with_settings(story, replace(story.settings, about=" ".join(facts)))


def places(story):
    found = [(fact, "photo", i) for i, moment in enumerate(story.moments) for fact in moment.facts]
    return found + [(moment.aside, "bridge", i) for i, moment in enumerate(story.moments) if moment.aside]


def test_a_fact_is_a_sentence_with_whatever_leans_on_it():
    typed = "We met Dr. Bo in St. Ives. She brought cake! Rain came; nobody minded. Rain came;"
    assert facts_in(typed) == ["We met Dr. Bo in St. Ives. She brought cake!", "Rain came;", "nobody minded."]


def test_each_fact_is_told_once_where_it_fits_or_in_a_bridge_that_is_shown(draft, copies):
    story = tell(about(draft, FACTS), ByNumber().models(), copies)
    first, fitting, spare = places(story)
    assert (first, fitting, spare[:2]) == ((FACTS[0], "photo", 0), (FACTS[1], "photo", 3), (FACTS[2], "bridge"))
    told = " ".join(sentence.text for sentence in sentences(story))
    assert ([told.count(fact) for fact in FACTS], current_length(story)) == ([1, 1, 1], 6)


def test_a_fact_keeps_its_place_and_its_sentence_when_another_comes_or_goes(draft, copies):
    story = tell(about(draft, FACTS), ByNumber().models(), copies)
    more = tell(about(story, [*FACTS, "Bo liked number 1 best."]), ByNumber().models(), copies)
    assert set(places(more)) - set(places(story)) == {("Bo liked number 1 best.", "photo", 1)}
    assert [sentence.photo for sentence in sentences(story) if sentence not in sentences(more)] == [1]
    fewer = tell(about(story, FACTS[::2]), ByNumber().models(), copies)
    assert places(fewer) == places(story)[::2]
    assert "highest" not in fewer.moments[3].sentence.text


def test_more_facts_than_places_are_all_told(draft, copies):
    facts = [f"We saw bird {n}." for n in range(12)]
    story = tell(about(draft, facts), ByNumber().models(), copies)
    told = " ".join(sentence.text for sentence in sentences(story))
    assert [told.count(fact) for fact in facts] == [1] * 12


def test_a_fact_goes_to_no_sentence_that_the_user_wrote(story, copies):
    story = edits.with_sentence(story, story.moments[3].photo.id, "photo", "Mine.")
    story = tell(about(story, FACTS[:2]), ByNumber().models(), copies)
    assert any(FACTS[1] in sentence.text for sentence in sentences(story))


def test_a_fact_is_shown_even_in_a_gap_whose_bridge_was_retried(story, copies):
    for moment in story.moments[:-1]:
        story = tell(edits.another_sentence(story, moment.photo.id, "bridge"), ByNumber().models(), copies)
    story = tell(about(story, FACTS), ByNumber().models(), copies)
    assert any(FACTS[2] in sentence.text for sentence in sentences(story))


@pytest.fixture
def family(draft):
    return replace(draft, settings=Settings(people="our daughter Noor, Tom, Lina (me)"))


def test_names_are_only_on_their_photos_and_a_relation_is_given_once(family):
    ids = [moment.photo.id for moment in family.moments]
    family = edits.with_people(edits.with_people(family, ids[1], ["Noor"]), ids[3], ["Lina", "Tom", "Noor"])
    family = edits.with_note(family, ids[4], "Tom fell asleep")
    beats = beats_of(family).values()
    assert [beat.people for beat in beats] == ["", "Noor (our daughter)", "", "Noor, Tom", "Tom"]
    assert not any(beat.company for beat in beats)
    third_person = replace(family, settings=replace(family.settings, voice="they"))
    assert beats_of(third_person)[ids[3]].people == "Noor, Tom, Lina"


@pytest.mark.parametrize(("note", "named"), [("Tom fell asleep", "Tom"), ("It rained", "Noor (our daughter), Tom")])
def test_what_a_note_says_of_one_person_is_not_told_of_the_others_in_the_photo(family, note, named):
    photo = family.photos[1].id
    family = edits.with_note(edits.with_people(family, photo, ["Noor", "Tom"]), photo, note)
    assert beats_of(family)[photo].people == named


@pytest.mark.parametrize(("said", "company"), [("", "Noor (our daughter), Tom"), ("Tom drove.", "Noor (our daughter)")])
def test_without_ticks_the_people_are_the_openings_company_unless_a_fact_names_them(family, said, company):
    beats = beats_of(about(family, [said])).values()
    assert [(beat.company, beat.people) for beat in beats] == [(company, ""), *[("", "")] * 4]


def test_a_sight_is_named_where_it_is_new(draft):
    for moment, sight in zip(draft.moments, ["", "Big Ben", "Big Ben", "Kew", ""], strict=True):
        draft = edits.with_landmark(draft, moment.photo.id, sight)
    assert [beat.sight for beat in beats_of(draft).values()] == ["", "Big Ben", "", "Kew", ""]


def test_a_note_carries_through_to_the_bridges_beside_it(story, scripted, copies):
    for moment in story.moments:
        story = story.with_moment(replace(moment, details=("ribbons",)))
    story = tell(edits.with_note(story, story.moments[2].photo.id, "it is a sail"), scripted.models(), copies)
    assert [told[2][0].note for _, told, _ in scripted.asked("bridge")] == ["it is a sail"] * 2
    sources = [{rival.source for rival in moment.bridge.rivals} for moment in story.moments[1:3]]
    assert ["detail" in each for each in sources] == [True, False]


def test_a_fact_about_someone_does_not_join_one_about_nobody():
    assert facts_in("The gym was hot. She starts college.") == ["The gym was hot.", "She starts college."]
