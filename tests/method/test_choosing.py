from dataclasses import replace

import numpy as np
import pytest

from vistdesk.method.write.choosing import best_bridge, best_occasion, best_sentence, best_title
from vistdesk.method.write.critic import Critic
from vistdesk.method.write.prompts import Beat, Brief, Draft, sentence_prompt
from vistdesk.method.write.rules import Rules
from vistdesk.text.words import names, themes_in

BRIEF = Brief(("A dog on a beach.",), "beach day", "we", "warm", place="Rome", people="Dr. Maya")


def faults(draft, brief, others, beat=None):
    return Rules(brief, others, beat).faults(draft.text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We met Dr. Maya on the beach in Rome.", []),
        ("We walked along the", ["breaks off"]),
        ("", ["breaks off"]),
        ("We swam. We left.", ["is two sentences"]),
        ("A group of people swam.", ["reads as a caption"]),
        ("Then I swam.", ["is in another voice"]),
        ("We swam with Tom.", ["invents a name"]),
        ("We swam with our cousins.", ["guesses a relationship"]),
        ("One of us got a concussion.", ["is tactless"]),
        ("We ate.", ["repeats a sentence"]),
    ],
)
def test_faults(text, found):
    assert faults(Draft(text, 0), BRIEF, ["We ate."]) == found


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("We began our walk at the gate.", {"first", "only"}),
        ("Our first stop was a church.", {"first", "only"}),
        ("We began our second day with coffee.", {"first", "only", "resume", "middle", "last"}),
        ("A scooter stood there, and we drove it home.", {"last", "only"}),
    ],
)
def test_only_the_ends_of_a_story_open_and_close_it(text, allowed):
    positions = ("first", "only", "resume", "middle", "last")
    assert {p for p in positions if not faults(Draft(text, 0), BRIEF, [], Beat(p, "A dog."))} == allowed


def test_a_name_that_was_asked_for_must_appear():
    beat = Beat("first", "A dog.", mention=("my sister Maya",))
    assert faults(Draft("We swam.", 0), BRIEF, [], beat) == ["leaves out a name"]
    assert faults(Draft("We swam with Maya.", 0), BRIEF, [], beat) == []


@pytest.mark.parametrize(
    ("idea", "text", "found"),
    [
        ("to dance", "We danced all night.", []),
        ("gets tired", "We were getting hungry.", ["leaves out an idea"]),
        ("looks up", "We looked up at the dome.", []),
        ("takes off", "We thanked the pilots.", ["leaves out an idea"]),
        ("to thank Aunt Bea", "We thanked Aunt Bea.", []),
    ],
)
def test_a_pinned_idea_or_a_note_must_show(idea, text, found):
    for beat in (Beat("first", "A dog.", after=idea, stressed=(idea,)), Beat("first", "A dog.", note=idea)):
        assert faults(Draft(text, 0), BRIEF, [], beat) == found


def test_a_fresh_draft_beats_a_likelier_one_that_repeats_or_breaks_a_rule():
    drafts = [Draft("Waves hit the beach.", -0.8), Draft("Tired, I left.", -0.1), Draft("We felt hungry.", -0.85)]
    assert (
        best_bridge(drafts, Critic(BRIEF, [Beat("middle", "Waves hit.")] * 2, ["The beach had big waves."]))
        == drafts[2]
    )


def test_a_title_comes_from_its_story():
    drafts = [Draft("Snowy Peaks", -0.9), Draft("Waves and", -0.1, finished=False), Draft("Big Waves", -1.2)]
    assert best_title(drafts, ["The beach had big waves."]) == drafts[2]


class AllAlike:
    def embed(self, texts):
        return np.ones((len(texts), 1))


def chosen(texts, beat, others=()):
    """Of drafts that the writer finds less and less likely."""
    drafts = [Draft(text, -0.5 - i / 20) for i, text in enumerate(texts)]
    return best_sentence(AllAlike(), drafts, beat, Critic(BRIEF, [beat], others)).text


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("The dog", "The cake"),
        ("The lighth", "The fung"),
        ("It was", "We loved"),
        ("Soon Rex", "Soon Tom"),
        ("Soon the dog and its", "Soon the dog and the"),
        ("Soon our dog Rex was glad", "Soon our dog Rex was glad."),
    ],
)
def test_the_critic_steers_a_sentence_before_it_is_finished(better, worse):
    critic = Critic(BRIEF, [Beat("middle", "A dog by a lighthouse.", note="our Rex")], ["We loved the sand."])
    assert critic.cost(better) < critic.cost(worse)


def test_a_sentence_may_name_only_what_its_photo_shows():
    texts = ["We loved the dog with its red ball.", "We loved the dog with its happy look."]
    assert chosen(texts, Beat("middle", "A dog.")) == texts[1]
    assert chosen(texts, Beat("middle", "A red dog.", themes=("balls",))) == texts[0]
    assert not Critic(BRIEF, [Beat("middle", "A dog.")], []).accepts(texts[0])


def test_a_general_occasion_beats_one_that_no_photo_shows():
    drafts = [Draft("boxing match", -0.5), Draft("day out", -0.8)]
    assert best_occasion(drafts, "People in costumes.", []) == drafts[1]
    assert best_occasion(drafts, "A boxing match.", []) == drafts[0]
    assert best_occasion(drafts, "A boxing match.", [[-4, 1], [-1, 0]]) == drafts[1]


@pytest.mark.parametrize(
    ("tone", "better", "worse"),
    [
        ("plain", "We then saw", "We loved seeing"),
        ("playful", "Naturally, we", "Later, we"),
        ("warm", "It was lovely", "It was serious"),
    ],
)
def test_the_critic_keeps_to_the_tone(tone, better, worse):
    critic = Critic(replace(BRIEF, tone=tone), [Beat("middle", "A dog.")], [])
    assert critic.cost(better) < critic.cost(worse)


@pytest.mark.parametrize(
    ("text", "note", "found"),
    [
        ("We had fun together.", "", ["is tactless"]),
        ("We stood together!", "", ["is tactless"]),
        ("We stood quietly together.", "", []),
        ("We laughed at his stories.", "we laughed at his stories", []),
    ],
)
def test_a_solemn_day_has_no_party_mood_unless_the_user_gives_it(text, note, found):
    assert faults(Draft(text, 0), replace(BRIEF, solemn=True), [], Beat("middle", "A grave.", note=note)) == found


@pytest.mark.parametrize(
    ("voice", "text", "kept"),
    [("I", "I saw the dog.", True), ("I", "We saw the dog.", False), ("we", "The dog ran.", False)],
)
def test_the_first_sentence_sets_the_voice(voice, text, kept):
    assert (not faults(Draft(text, 0), replace(BRIEF, voice=voice, people=""), [], Beat("first", "A dog."))) == kept


@pytest.mark.parametrize(
    ("given", "right", "wrong"),
    [
        ("My sister Maya", "We met Maya.", "We met my sister."),
        ("Tom and 小明", "We met Tom and 小明.", "We met Tom."),
        ("मुंबई", "We saw मुंबई.", "We saw बई म."),
        ("maya and tom", "We met Maya and Tom.", "We met Tom."),
    ],
)
def test_names_must_appear_as_typed_in_any_script(given, right, wrong):
    assert names(given, right)
    assert not names(given, wrong)


def test_themes_are_things_and_actions_once_each():
    assert themes_in("A dog is running on the grass.", "two dogs and trees in the background") == (
        "dog",
        "running",
        "grass",
        "trees",
    )


def test_a_users_text_cannot_add_a_line_to_the_prompt():
    prompt = sentence_prompt(BRIEF, [], Beat("first", "A dog.", note="hello\nStory: more"))
    assert prompt.endswith("\nNote: hello Story: more\nStory, warm:")


def test_the_prompt_does_not_grow_with_the_story():
    beat = Beat("middle", "A dog.")
    assert sentence_prompt(BRIEF, [(beat, "We ran.")] * 50, beat) == sentence_prompt(
        BRIEF, [(beat, "We ran.")] * 7, beat
    )
